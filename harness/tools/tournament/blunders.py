"""Where each lost game was lost. Every proof comes from `harness.truth`, and none from a player.

The searches do a fixed amount of work, so a game gets the same mark in every tournament and on every machine.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Protocol

from harness.games.family import family_of
from harness.games.lines import player_to_move
from harness.games.random_games import Moves
from harness.games.referee import Referee
from harness.system.console import progress
from harness.tools.solving.line import play_out, proved_wins, tactics_of
from harness.tournament_results import PlayedGame
from harness.truth import oracle
from harness.truth.mnk.tactics import MnkReview
from harness.truth.twist.forcing import PentagoReview
from strategies.game import Game, O

_EFFORT_FOR_A_LINE = 0.02
"""A share of what `solve` spends on making a line short."""
_FEW_MOVES = 16
"""A threat leaves fewer defences. Of the moves that survive a brief search, those of so many cells are tried."""
_BRIEFLY, _THOROUGHLY = 1, 2
"""The depths of a review for a move that is only being tried, and for one that is to be called better."""


class Review(Protocol):
    """Questions about the position after some moves."""

    def loses(self, moves: Moves, depth: int = 0) -> bool:
        """Is the last of them proved to lose? A deeper search proves all that a shallower one does, and costs more."""

    def candidates(self, moves: Moves) -> list[int]:
        """The next moves that are worth a search, the likeliest first. Each of the rest is proved to be worse."""


class _TooOpen(Exception):
    """Each move that was tried loses, and there are too many to try them all."""


def with_blunders(game: Game, games: Sequence[PlayedGame]) -> tuple[PlayedGame, ...]:
    reviewed = dict(zip(games, games, strict=True))
    with progress("Finding blunders", len(reviewed)) as advance:
        for played in reviewed:
            reviewed[played] = with_blunder(game, played)
            advance(1)
    return tuple(reviewed[played] for played in games)


def with_blunder(game: Game, played: PlayedGame) -> PlayedGame:
    """The game, with its loser's first blunder if one is found."""
    if not played.result or not played.moves:
        return played
    is_solved = oracle.reach(game) == game.cells
    review: Review = _ExactReview(game) if is_solved else MnkReview(game) if game.is_mnk else PentagoReview()
    if (found := _first_blunder(game, review, played)) is None:
        return played
    blunder, better, refuted = found
    best_moves = (lambda board: oracle.analyse(game, board).best) if is_solved else partial(proved_wins, game)
    board = Referee(game, played.moves[: refuted + 1]).board
    ending = play_out(game, board, played.result, best_moves, effort=1.0 if is_solved else _EFFORT_FOR_A_LINE)
    punishment = () if ending is None else (*played.moves[blunder + 1 : refuted + 1], *ending)
    return replace(played, blunder=blunder, better=better, punishment=punishment)


def _first_blunder(game: Game, review: Review, played: PlayedGame) -> tuple[int, int, int] | None:
    """Its index, a better move, and the index of the move, that one or a later one, that a search refuted.

    If every move loses at some turn, then the loser's move before it lost too, to the reply that was played. So the
    game itself leads the proof further back than a search could see. The moves of the opening are nobody's.
    """
    moves, first = played.moves, played.opening + (played.opening + (played.result != O)) % 2
    examined, depth = first - 1, _BRIEFLY if _overlooked_its_win(game, played) else _THOROUGHLY
    for refuted in range(first, len(moves), 2):
        if review.loses(moves[: refuted + 1]):
            with suppress(_TooOpen):
                for index in range(refuted, examined, -2):
                    replies = moves[index + 1 : refuted : 2]
                    better = _escape(game, review, moves[:index], replies, moves[index], depth)
                    if better is not None:
                        return index, better, refuted
            examined = refuted
    return None


def _overlooked_its_win(game: Game, played: PlayedGame) -> bool:
    """Could the winner have made its last move a turn earlier? A deep win that it had would then explain nothing."""
    before = Referee(game, played.moves[:-3])
    return before.is_legal(played.moves[-1]) and before.play(played.moves[-1]) == played.result


def _escape(
    game: Game, review: Review, moves: Moves, replies: Moves, lost: int | None = None, depth: int = _THOROUGHLY
) -> int | None:
    """A next move that survives both a search and the `replies` with which the winner won. None if every move loses.

    `lost` is the move that was played there, which is not tried again. The answer survives a search to `depth`.
    """
    afters = ((*moves, move) for move in review.candidates(moves) if move != lost)
    for tried, after in enumerate(after for after in afters if not review.loses(after, _BRIEFLY)):
        if tried == _FEW_MOVES * family_of(game).moves_per_cell:
            raise _TooOpen
        is_answered = replies and _goes_on(game, after, replies[0])
        if is_answered and _escape(game, review, (*after, replies[0]), replies[1:], depth=_BRIEFLY) is None:
            continue
        if depth == _BRIEFLY or not review.loses(after, depth):
            return after[-1]
    return None


def _goes_on(game: Game, moves: Moves, reply: int) -> bool:
    referee = Referee(game, moves)
    return referee.outcome is None and referee.is_legal(reply) and referee.play(reply) is None


class _ExactReview:
    """For a game that is solved whole."""

    def __init__(self, game: Game) -> None:
        self._game = game

    def loses(self, moves: Moves, depth: int = 0) -> bool:
        board = Referee(self._game, moves).board
        return oracle.analyse(self._game, board).value == player_to_move(board)

    def candidates(self, moves: Moves) -> list[int]:
        """The best moves, with the quickest win first."""
        board, tactics = Referee(self._game, moves).board, tactics_of(self._game)
        analysis = oracle.analyse(self._game, board)
        worth = analysis.value * player_to_move(board)
        quickest = tactics.quickest_win(board, analysis.best) if tactics and worth > 0 else None
        return [] if worth < 0 else sorted(analysis.best, key=lambda move: move != quickest)
