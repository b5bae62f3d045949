"""Taking a census: everything for a small game, and what symmetry alone can tell for any other."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from math import factorial
from typing import Any

from harness.games.board_arrays import as_game
from harness.games.family import family_of
from harness.games.referee import Referee
from harness.system.memory import require_room
from harness.tools.census import polya
from harness.truth import indexing, twist
from harness.truth.twist import tritego
from strategies.game import EMPTY, TRITEGO, Game, O, X
from strategies.symmetry import board_id, symmetries

FORMAT = 1
_TRITEGO_ONLY = "opening_values", "opening_plies", "shortest_forced_win", "main_line"
MAX_CELLS = 20
"""The largest m,n,k game whose positions are counted."""

Advance = Callable[[float], None]


@dataclass(frozen=True)
class Split:
    """A count, split by who wins."""

    x: int
    o: int
    draw: int

    @classmethod
    def sum_of(cls, counts: Sequence[Mapping[int, int]]) -> "Split":
        return cls(*(sum(by_value[value] for by_value in counts) for value in (X, O, 0)))


@dataclass(frozen=True)
class Bounds:
    games: int
    """cells!, the orders in which the cells can be filled; in a game that twists, times eight turns for each."""
    positions: int
    """3^cells."""


@dataclass(frozen=True, kw_only=True)
class Census:
    """Exact counts. A tuple has an entry for each ply from 0, and what was not counted is None."""

    game: str
    value: int | None = None
    """Of the empty board, for X."""
    positions: int | None = None
    """Boards reachable in legal play, the empty and the finished ones included."""
    positions_by_ply: tuple[int, ...] | None = None
    classes: int | None = None
    """The same, up to the board's symmetries."""
    classes_by_ply: tuple[int, ...] | None = None
    terminal: Split | None = None
    """Finished positions, by result."""
    positions_by_value: Split | None = None
    games: int | None = None
    """Move sequences that end a game."""
    games_by_ply: tuple[int, ...] | None = None
    game_results: Split | None = None
    inventory: int
    """Pólya's count of boards with a legal number of each mark, wins ignored, up to symmetry."""
    inventory_by_ply: tuple[int, ...]
    bounds: Bounds
    cycle_index: tuple[polya.CycleType, ...]
    opening_values: tuple[int, ...] | None = None
    """Tritego only, like the rest: for each cell, the value once the first move has left its X there."""
    opening_plies: tuple[int | None, ...] | None = None
    """How long each of those games lasts when the winner hurries and the loser holds out."""
    shortest_forced_win: int | None = None
    """The same for the empty board."""
    main_line: tuple[int, ...] | None = None
    """The moves of one such game."""

    @property
    def left_out(self) -> tuple[str, ...]:
        """The names of the counts that were not made."""
        names = (field.name for field in fields(self) if field.name not in _TRITEGO_ONLY)
        return tuple(name for name in names if getattr(self, name) is None)

    def to_json(self) -> dict[str, object]:
        counted = {name: count for name, count in asdict(self).items() if count is not None}
        return {"format": FORMAT, **counted, "left_out": self.left_out}


def census(game: Game | str, *, memory: int | None = None, advance: Advance = lambda share: None) -> Census:
    """Count a game's games, positions and classes, within `memory` megabytes.

    `advance` is told of each further share of the work; the shares add up to 1.
    """
    game = as_game(game)
    if game.is_mnk and game.cells <= MAX_CELLS:
        return _count_in_full(game, memory, advance)
    if game == TRITEGO:
        return _count_tritego(memory, advance)
    return _count_by_symmetry(game, advance)


def _count_by_symmetry(game: Game, advance: Advance = lambda share: None) -> Census:
    inventory = polya.inventory_by_ply(game, advance)
    turns = family_of(game).moves_per_cell
    return Census(
        game=game.name,
        inventory=sum(inventory),
        inventory_by_ply=inventory,
        bounds=Bounds(games=factorial(game.cells) * turns**game.cells, positions=3**game.cells),
        cycle_index=polya.cycle_index(game),
    )


def _count_in_full(game: Game, memory: int | None, advance: Advance) -> Census:
    from harness.truth.mnk import reachable  # numba is slow to load, and larger games do without

    require_room(indexing.memory_needed(game.cells), memory, f"the census of {game}")
    total = indexing.positions_in_table(game.cells)
    plies = reachable.count_plies(game, lambda done: advance(done / total))
    positions = tuple(sum(ply.by_value.values()) for ply in plies)
    games = tuple(sum(ply.games.values()) for ply in plies)
    # Burnside's lemma: the classes number as many as the positions that the average symmetry leaves unchanged.
    fixed = [[len(boards) for boards in reachable.boards_by_ply(game, each)] for each in symmetries(game)[1:]]
    classes = tuple(sum(counts) // len(counts) for counts in zip(positions, *fixed, strict=True))
    return replace(
        _count_by_symmetry(game),
        value=next(value for value, count in plies[0].by_value.items() if count),
        positions=sum(positions),
        positions_by_ply=positions,
        classes=sum(classes),
        classes_by_ply=classes,
        terminal=Split.sum_of([ply.finished for ply in plies]),
        positions_by_value=Split.sum_of([ply.by_value for ply in plies]),
        games=sum(games),
        games_by_ply=games,
        game_results=Split.sum_of([ply.games for ply in plies]),
    )


def _count_tritego(memory: int | None, advance: Advance) -> Census:
    require_room(twist.memory_needed(TRITEGO, [EMPTY] * TRITEGO.cells), memory, f"the census of {TRITEGO}")
    counts: dict[str, Any] = tritego.census(advance)
    for name, count in counts.items():
        counts[name] = tuple(count) if isinstance(count, list) else Split(**count) if isinstance(count, dict) else count
    return replace(_count_by_symmetry(TRITEGO), **counts, main_line=main_line())


def main_line() -> tuple[int, ...]:
    """Of moves that are equally good, each player takes the one that leaves the other the fewest best replies."""
    referee = Referee(TRITEGO)
    while referee.outcome is None:
        referee.play(min(_best_moves(referee), key=lambda move: _best_replies(referee, move)))
    return tuple(referee.history)


def _best_moves(referee: Referee) -> list[int]:
    """The moves that keep the score, which holds both the result and the ply on which it comes."""
    scores = tritego.solved()
    score, best = scores[board_id(referee.board)], []
    for move in referee.moves():
        referee.play(move)
        if scores[board_id(referee.board)] == score:
            best.append(move)
        referee.undo()
    return best


def _best_replies(referee: Referee, move: int) -> int:
    referee.play(move)
    replies = len(_best_moves(referee))
    referee.undo()
    return replies
