"""Positions to put to a selector, with their right answers."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from random import Random

from harness.games.random_games import Moves, unfinished
from harness.games.referee import Referee
from harness.system.locked_cache import remembered
from harness.tasks.game_trees import Status, every_position
from harness.truth import oracle
from harness.truth.mnk import forcing
from strategies.game import Game, O, X

_MOST_CELLS_FOR_OPENINGS = 256
_TRIES_FOR_AN_OPENING = 8


@dataclass(frozen=True)
class SolvedPosition:
    moves: Moves
    value: int
    best: tuple[int, ...]
    is_decisive: bool
    """Some legal move is wrong."""
    wins: tuple[int, ...]
    """The moves that win at once."""

    @property
    def player(self) -> int:
        return O if len(self.moves) % 2 else X


def solve(game: Game, positions: Iterable[Moves]) -> list[SolvedPosition]:
    referees = [Referee(game, moves) for moves in positions]
    analyses = oracle.analyse_many(game, [referee.board for referee in referees])
    return [
        SolvedPosition(
            tuple(referee.history),
            analysis.value,
            analysis.best,
            len(analysis.best) < len(referee.moves()),
            _wins_at_once(referee, analysis.best) if analysis.value == referee.player else (),
        )
        for referee, analysis in zip(referees, analyses, strict=True)
    ]


@remembered(2)
def every_question(game: Game, seed: int) -> tuple[tuple[SolvedPosition, ...], ...]:
    """All unfinished positions by ply, each ply shuffled so that any first part of it is a fair sample."""
    questions = solve(game, [moves for moves, status in every_position(game) if status == Status.GOES_ON])
    plies = [list(ply) for _, ply in groupby(questions, lambda question: len(question.moves))]
    return tuple(tuple(Random(seed).sample(ply, len(ply))) for ply in plies)


@remembered(256)
def with_open_cells(game: Game, seed: int, open_cells: int, count: int) -> tuple[SolvedPosition, ...]:
    """Seeded positions, first those where a move can be wrong and none wins at once."""
    rng = Random(f"{seed} {game} {open_cells}")
    positions = dict.fromkeys(unfinished(game, rng, open_cells) for _ in range(2 * count))
    questions = solve(game, [moves for moves in positions if moves is not None])
    return tuple(sorted(questions, key=lambda question: (not question.is_decisive, bool(question.wins)))[:count])


@remembered(16)
def openings(game: Game, seed: int, count: int) -> tuple[SolvedPosition, ...]:
    """Seeded positions that are too early for the table, and that threats decide. The fullest come first.

    Where k is small, nearly every late position is a win or a block at once, and tells little.
    """
    if not game.is_mnk or game.k < 3 or not oracle.reach(game) + 1 < game.cells <= _MOST_CELLS_FOR_OPENINGS:
        return ()
    rng, found = Random(f"{seed} {game} openings"), dict[Moves, SolvedPosition]()
    most_marks = max(2, min(2 * game.k - 2, game.cells - oracle.reach(game)))  # too few for a line
    for _ in range(_TRIES_FOR_AN_OPENING * count):
        moves = tuple(rng.sample(range(game.cells), rng.randint(2, most_marks)))
        referee = Referee(game, moves)
        if len(found) < count and (best := forcing.winning_moves(game, referee.board)):
            found[moves] = SolvedPosition(moves, referee.player, best, len(best) < game.cells - len(moves), ())
    return tuple(sorted(found.values(), key=lambda question: -len(question.moves)))


@remembered(64)
def whole_games(game: Game, seed: int, open_cells: int, count: int) -> tuple[tuple[SolvedPosition, ...], ...]:
    """The positions of seeded games from so many open cells to the end. Half the moves are best moves."""
    rng = Random(f"{seed} {game} {open_cells} games")
    games = []
    for _ in range(count):
        if (opening := unfinished(game, rng, open_cells)) is not None:
            referee, questions = Referee(game, opening), []
            while referee.outcome is None:
                questions += solve(game, [tuple(referee.history)])
                referee.play(rng.choice(questions[-1].best if rng.random() < 0.5 else referee.moves()))
            games.append(tuple(questions))
    return tuple(games)


def _wins_at_once(referee: Referee, moves: tuple[int, ...]) -> tuple[int, ...]:
    player, wins = referee.player, []
    for move in moves:
        if referee.play(move) == player:
            wins.append(move)
        referee.undo()
    return tuple(wins)
