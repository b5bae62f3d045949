"""A game's suite: the seeded, solved positions on which every selector is scored."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from random import Random
from typing import TypeVar

from harness.games.family import family_of
from harness.games.referee import Referee
from harness.system.cache import cached
from harness.system.locked_cache import remembered
from harness.system.store import key_of
from harness.tasks.base import is_exhaustive
from harness.tasks.move_selection import cases
from harness.tasks.move_selection.cases import SolvedPosition
from harness.truth import oracle
from harness.truth.mnk.position import lines_of
from harness.truth.mnk.puzzles import DEFENCE, SKILLS, Puzzle, puzzles
from strategies import Game
from strategies.symmetry import least_image

T = TypeVar("T")
Positions = tuple[SolvedPosition, ...]
Levels = list[list[SolvedPosition]]
"""Positions by their number of open cells, the fewest first."""

PART_SIZE = 24
_FEWEST_FOR_A_SKILL = 12
"""A board on which fewer positions of a kind are found does not test that skill."""
_MOST_OPEN_CELLS_FROM_THE_TABLE = 12
"""On a board that is not solved whole. Each further cell triples the time to make the suite."""
_MOST_CELLS_FOR_A_MIDDLE_GAME_FROM_THE_TABLE = 30
_LOST_POSITIONS = 8


@dataclass(frozen=True)
class Suite:
    skills: dict[str, Positions]
    """On a larger m,n,k board, equally many positions for each skill. Where there are any, only they are scored."""
    others: dict[str, Positions]
    """Mostly from the table: by how far the game has gone, the earliest first."""
    lost: Positions
    """Endings in which every move loses, and the opponent threatens to win at once. They are never scored."""

    @property
    def scored(self) -> list[SolvedPosition]:
        return [position for _, position in _mixed(self.skills or self.others)]

    @property
    def name(self) -> str:
        """It differs between any two suites whose scores cannot be compared."""
        return key_of([(each.moves, each.best, each.unsettled) for each in self.scored])[:8]

    def in_order(self) -> list[tuple[str, SolvedPosition]]:
        """Each position with the name of its part, so mixed that a selector with little time still meets every kind."""
        return _mixed(self.skills | self.others)


@remembered(16)
@cached
def suite_of(game: Game, seed: int) -> Suite:
    """Some legal move is wrong in each position, unless no such position was found at all."""
    levels = _every_position(game, seed) if is_exhaustive(game) else _from_the_table(game, seed)
    skills, spare = ({}, ()) if is_solved(game) else _by_skill(game, seed)
    decisive = [kept for level in levels if (kept := [each for each in level if each.is_decisive])]
    rng, others = Random(f"{seed} {game} suite"), {"threats": spare}
    for name, stage in _by_stage(game, decisive if decisive or skills or spare else levels).items():
        positions = list(chain(*stage)) if is_exhaustive(game) else _varied(game, stage)
        others[name] = tuple(rng.sample(positions, len(positions)))
    lost = [each for level in levels for each in level if each.is_lost and each.blocks]
    return Suite(
        skills,
        {name: part for name, part in others.items() if part},
        tuple(each for each in lost if is_ending(game, game.cells - len(each.moves)))[:_LOST_POSITIONS],
    )


def is_solved(game: Game) -> bool:
    """Is the best move known in every position? That is so on up to 16 cells."""
    return game.rules in oracle.SOLVERS and oracle.reach(game) >= game.cells


def is_ending(game: Game, open_cells: int) -> bool:
    """With so few moves left any search is quick, so one that gives no answer has hung."""
    return open_cells <= (6 if family_of(game).moves_per_cell == 1 else 3)


def _mixed(parts: dict[str, Positions]) -> list[tuple[str, SolvedPosition]]:
    spread = [(index / len(part), name, each) for name, part in parts.items() for index, each in enumerate(part)]
    return [(name, position) for _, name, position in sorted(spread, key=lambda entry: entry[0])]


def _by_stage(game: Game, levels: Levels) -> dict[str, Levels]:
    late = [level for level in levels if is_ending(game, game.cells - len(level[0].moves))]
    if not is_solved(game):
        return {"middle game": levels[len(late) :], "ending": late}
    late = late[: max(1, len(levels) // 3)]
    earlier = levels[len(late) :]
    half = len(earlier) // 2
    return {"opening": earlier[half:], "middle game": earlier[:half], "ending": late}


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
    return _in_turn([quiet[::2], blocks, quiet[1::2], [each for each in positions if each.wins]])[:PART_SIZE]


def _in_turn(lists: Iterable[Sequence[T]]) -> list[T]:
    return [each for each in chain(*zip_longest(*lists)) if each is not None]


def _every_position(game: Game, seed: int) -> Levels:
    """One of each set of positions that are the same but for a symmetry of the board, and not the empty board."""
    plies = cases.every_question(game, seed)
    classes = ({least_image(game, Referee(game, each.moves).board): each for each in ply} for ply in plies[1:] or plies)
    return [list(ply.values()) for ply in classes][::-1]


def _from_the_table(game: Game, seed: int) -> Levels:
    if is_solved(game):
        most, tries = game.cells - 1, 300 if oracle.is_solved_whole(game) else 12
    else:
        most, tries = _MOST_OPEN_CELLS_FROM_THE_TABLE, max(4, min(24, 6000 // game.cells))
    levels = (
        cases.solve(game, cases.seeded_positions(game, seed, open_cells, tries))
        for open_cells in range(2, most + 1)
        if is_ending(game, open_cells) or _table_has_middle_games(game)
    )
    return [level for level in levels if level]


def _by_skill(game: Game, seed: int) -> tuple[dict[str, Positions], Positions]:
    """Equal shares of the skills that this board can test, and the attacks that are left over."""
    found = {skill: puzzles(game, seed, skill, PART_SIZE) for skill in SKILLS}
    sizes = {skill: len(part) for skill, part in found.items() if len(part) >= _FEWEST_FOR_A_SKILL}
    share = min(sizes.values(), default=0)
    spare = (each for skill, part in found.items() if skill != DEFENCE for each in part[share * (skill in sizes) :])
    return (
        {skill: tuple(_position(game, skill, each) for each in found[skill][:share]) for skill in sizes},
        tuple(_position(game, "", each) for each in spare),
    )


def _position(game: Game, skill: str, puzzle: Puzzle) -> SolvedPosition:
    """A defence is not decisive, as the position may be lost whatever is played."""
    referee, is_attack = Referee(game, puzzle.moves), skill != DEFENCE
    position = cases.with_answer(referee, referee.player if is_attack else 0, puzzle.best)
    return replace(position, is_decisive=is_attack, unsettled=puzzle.unsettled)
