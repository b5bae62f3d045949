"""Positions to put to a selector, with their right answers."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from random import Random

from harness.games.lines import longest_run
from harness.games.random_games import Moves, unfinished
from harness.games.referee import Referee
from harness.system.cache import cached
from harness.system.locked_cache import remembered
from harness.tasks.game_trees import Status, every_position
from harness.tasks.replay import to_move
from harness.truth import oracle
from strategies.game import EMPTY, Game


@dataclass(frozen=True)
class SolvedPosition:
    moves: Moves
    value: int
    best: tuple[int, ...]
    is_decisive: bool
    """Some legal move is proved to be worse than another, so that choosing it is a fault."""
    wins: tuple[int, ...]
    """The moves that win at once."""
    blocks: tuple[int, ...]
    """The cells on which the opponent of an m,n,k game threatens to win at once."""
    unsettled: tuple[int, ...] = ()
    """The moves that are not proved to be among the best, nor to lose. They count against nobody."""

    def allows(self, move: int | None) -> bool:
        """Is this move free of fault? None stands for an illegal one."""
        return move is not None and (not self.is_decisive or move in self.best or move in self.unsettled)

    @property
    def player(self) -> int:
        return to_move(self.moves)

    @property
    def is_lost(self) -> bool:
        return self.value == -self.player


def solve(game: Game, positions: Iterable[Moves]) -> list[SolvedPosition]:
    referees = [Referee(game, moves) for moves in positions]
    analyses = oracle.analyse_many(game, [referee.board for referee in referees])
    return [with_answer(referee, each.value, each.best) for referee, each in zip(referees, analyses, strict=True)]


def with_answer(referee: Referee, value: int, best: tuple[int, ...]) -> SolvedPosition:
    wins = _wins_at_once(referee, best) if value == referee.player else ()
    return SolvedPosition(
        tuple(referee.history), value, best, len(best) < len(referee.moves()), wins, _threatened_cells(referee)
    )


def with_any_answer(referee: Referee) -> SolvedPosition:
    """For a position that is not solved, in which only an illegal move is held to be wrong."""
    return SolvedPosition(tuple(referee.history), 0, tuple(referee.moves()), False, (), ())


@remembered(2)
@cached
def every_question(game: Game, seed: int) -> tuple[tuple[SolvedPosition, ...], ...]:
    """All unfinished positions by ply, each ply shuffled so that any first part of it is a fair sample."""
    questions = solve(game, [moves for moves, status in every_position(game) if status == Status.GOES_ON])
    plies = [list(ply) for _, ply in groupby(questions, lambda question: len(question.moves))]
    return tuple(tuple(Random(seed).sample(ply, len(ply))) for ply in plies)


@remembered(16)
@cached
def line_of_best_play(game: Game) -> tuple[SolvedPosition, ...]:
    """The unfinished positions of the game in which both sides always play the first of their best moves."""
    referee, line = Referee(game), []
    while referee.outcome is None:
        line += solve(game, [tuple(referee.history)])
        referee.play(line[-1].best[0])
    return tuple(line)


def seeded_positions(game: Game, seed: int, open_cells: int, tries: int) -> list[Moves]:
    """Unfinished positions from random play, all with different boards."""
    rng = Random(f"{seed} {game} {open_cells}")
    found = (unfinished(game, rng, open_cells) for _ in range(tries))
    return list({tuple(Referee(game, moves).board): moves for moves in found if moves is not None}.values())


@remembered(256)
@cached
def with_open_cells(game: Game, seed: int, open_cells: int, count: int) -> tuple[SolvedPosition, ...]:
    """Seeded positions, first those where a move can be wrong and none wins at once."""
    questions = solve(game, seeded_positions(game, seed, open_cells, 2 * count))
    return tuple(sorted(questions, key=lambda question: (not question.is_decisive, bool(question.wins)))[:count])


@remembered(64)
@cached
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


def _threatened_cells(referee: Referee) -> tuple[int, ...]:
    game, board, cells = referee.game, list(referee.board), []
    for cell in referee.moves() if game.is_mnk else ():
        board[cell] = -referee.player
        if len(longest_run(game, board, cell)) >= game.k:
            cells.append(cell)
        board[cell] = EMPTY
    return tuple(cells)
