"""A game's suite: the seeded, solved positions on which every selector is scored and timed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from random import Random
from typing import TypeVar

from harness.games.family import family_of
from harness.games.referee import Referee
from harness.system.cache import cached
from harness.system.locked_cache import remembered
from harness.tasks.base import is_exhaustive
from harness.tasks.move_selection import cases
from harness.tasks.move_selection.cases import SolvedPosition
from harness.truth import oracle
from harness.truth.mnk.position import lines_of
from harness.truth.mnk.puzzles import puzzles
from strategies import Game

T = TypeVar("T")
Positions = tuple[SolvedPosition, ...]
Levels = list[list[SolvedPosition]]
"""Positions by their number of open cells, the fewest first."""

STAGES = OPENING, MIDDLE_GAME, ENDING = "opening", "middle game", "ending"
STAGE_SIZE = 24
_MOST_OPEN_CELLS_FROM_THE_TABLE = 12
"""On a board that is not solved whole. Each further cell triples the time to make the suite."""
_MOST_CELLS_FOR_A_MIDDLE_GAME_FROM_THE_TABLE = 30
_LOST_POSITIONS = 8


@dataclass(frozen=True)
class Suite:
    stages: dict[str, Positions]
    """Those that the game has, the earliest first. Any first part of a stage is a fair sample of it."""
    lost: Positions
    """Endings in which every move loses, and the opponent threatens to win at once. They are not scored."""

    def in_order(self) -> list[tuple[str, SolvedPosition]]:
        """The stages mixed in proportion, from an opening on, so that any first part is a fair sample of the whole."""
        spread = [
            (index / len(positions), stage, position)
            for stage, positions in self.stages.items()
            for index, position in enumerate(positions)
        ]
        return [(stage, position) for _, stage, position in sorted(spread, key=lambda entry: entry[0])]


@remembered(16)
@cached
def suite_of(game: Game, seed: int) -> Suite:
    """Some legal move is wrong in each position, unless no such position was found at all."""
    levels = _every_position(game, seed) if is_exhaustive(game) else _from_the_table(game, seed)
    proved = _proved_by_threats(game, seed)
    decisive = [kept for level in levels if (kept := [each for each in level if each.is_decisive])]
    stages = _by_stage(game, decisive if decisive or proved else levels, proved)
    rng = Random(f"{seed} {game} suite")
    lost = [each for level in levels for each in level if each.is_lost and each.blocks]
    return Suite(
        {name: tuple(rng.sample(stage, len(stage))) for name, stage in zip(STAGES, stages, strict=True) if stage},
        tuple(each for each in lost if is_ending(game, game.cells - len(each.moves)))[:_LOST_POSITIONS],
    )


def is_ending(game: Game, open_cells: int) -> bool:
    """With so few moves left any search is quick, so one that gives no answer has hung."""
    return open_cells <= (6 if family_of(game).moves_per_cell == 1 else 3)


def _by_stage(game: Game, levels: Levels, proved: Sequence[SolvedPosition]) -> Iterator[Sequence[SolvedPosition]]:
    late = [level for level in levels if is_ending(game, game.cells - len(level[0].moves))]
    is_solved_whole = oracle.reach(game) >= game.cells
    if is_solved_whole:
        late = late[: max(1, len(levels) // 3)]
    earlier = levels[len(late) :]
    if is_solved_whole:
        half = len(earlier) // 2
        stages = [earlier[half:], earlier[:half]]
    elif _table_has_middle_games(game):
        stages = [[list(proved[:STAGE_SIZE])], earlier]
    else:
        stages = [[list(proved[: len(proved) // 2])], [list(proved[len(proved) // 2 :])]]
    for stage in *stages, late:
        yield list(chain(*stage)) if is_exhaustive(game) else _varied(game, stage)


def _table_has_middle_games(game: Game) -> bool:
    return game.cells <= _MOST_CELLS_FOR_A_MIDDLE_GAME_FROM_THE_TABLE or not game.is_mnk


def _varied(game: Game, levels: Levels) -> list[SolvedPosition]:
    """Random play leaves mostly wins and blocks at once. Where it can be done, half of a stage is neither.

    Of those, the ones in which nobody can fork come first, as no short list of rules answers them.
    """
    positions = _in_turn(sorted(level, key=lambda each: len(each.best)) for level in reversed(levels))
    quiet = [each for each in positions if not each.wins and not each.blocks]
    if game.is_mnk:
        lines = lines_of(game)
        quiet.sort(key=lambda each: any(side.forks for side in lines.sides(Referee(game, each.moves).board)))
    blocks = [each for each in positions if each.blocks and not each.wins]
    return _in_turn([quiet[::2], blocks, quiet[1::2], [each for each in positions if each.wins]])[:STAGE_SIZE]


def _in_turn(lists: Iterable[Sequence[T]]) -> list[T]:
    return [each for each in chain(*zip_longest(*lists)) if each is not None]


def _every_position(game: Game, seed: int) -> Levels:
    """One of each set of positions that are the same but for a symmetry of the board, and not the empty board."""
    plies = cases.every_question(game, seed)
    return [list({_least_image(game, each): each for each in ply}.values()) for ply in reversed(plies[1:] or plies)]


def _least_image(game: Game, position: SolvedPosition) -> tuple[tuple[int, ...], ...]:
    board = Referee(game, position.moves).board
    rows = [tuple(board[start : start + game.cols]) for start in range(0, game.cells, game.cols)]
    grids = [rows, list(zip(*rows, strict=True))] if game.rows == game.cols else [rows]
    return min(tuple(row[::across] for row in grid[::down]) for grid in grids for down in (1, -1) for across in (1, -1))


def _from_the_table(game: Game, seed: int) -> Levels:
    if oracle.reach(game) >= game.cells:
        most, tries = game.cells - 1, 300 if oracle.is_solved_whole(game) else 12
    else:
        most, tries = _MOST_OPEN_CELLS_FROM_THE_TABLE, max(4, min(24, 6000 // game.cells))
    levels = (
        cases.solve(game, cases.seeded_positions(game, seed, open_cells, tries))
        for open_cells in range(2, most + 1)
        if is_ending(game, open_cells) or _table_has_middle_games(game)
    )
    return [level for level in levels if level]


def _proved_by_threats(game: Game, seed: int) -> list[SolvedPosition]:
    """Positions that are too early for the table, the earliest first."""
    if oracle.reach(game) >= game.cells:
        return []
    referees = {puzzle: Referee(game, puzzle.moves) for puzzle in puzzles(game, seed, 2 * STAGE_SIZE)}
    return [cases.with_answer(referee, referee.player, puzzle.best) for puzzle, referee in referees.items()]
