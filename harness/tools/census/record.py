"""The record of a census, and its JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields

from harness.tools.census.polya import CycleType
from strategies.game import O, X

FORMAT = 1
_TRITEGO_ONLY = "opening_values", "opening_plies", "shortest_forced_win", "main_line"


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
    cycle_index: tuple[CycleType, ...]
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
