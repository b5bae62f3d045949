"""The shape of a game: its board, and the lines that win on it."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

X = 1
O = -1
EMPTY = 0

MAX_SIDE = 128
DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))
"""Steps in (row, column) along a row, a column and the two diagonals."""


class Rules(StrEnum):
    MNK = "mnk"
    """A move is a cell."""
    TWIST = "twist"
    """A move is `cell * 8 + quadrant * 2 + turn`: a mark, then a quarter turn of one quadrant."""
    CHESS = "chess"
    """Positions to encode. Nothing here plays it."""


@dataclass(frozen=True)
class Game:
    """K or more in a line wins, on a board whose cells count from 0, row by row."""

    rows: int
    cols: int
    k: int
    rules: Rules = Rules.MNK

    def __post_init__(self) -> None:
        if not (1 <= self.rows <= MAX_SIDE and 1 <= self.cols <= MAX_SIDE):
            raise ValueError(f"a board has 1 to {MAX_SIDE} rows and columns, not {self.rows}x{self.cols}")
        if not 1 <= self.k <= max(self.rows, self.cols):
            raise ValueError(
                f"k must be 1 to {max(self.rows, self.cols)} on a {self.rows}x{self.cols} board, not {self.k}"
            )

    @classmethod
    def parse(cls, text: str) -> "Game":
        """Read `ROWSxCOLS[kK]`, or a game's name. Raise ValueError for anything else."""
        spelled = text.strip().lower().replace("×", "x")
        if spelled in NAMED_GAMES:
            return NAMED_GAMES[spelled]
        match = re.fullmatch(r"([0-9]{1,9})x([0-9]{1,9})(?:k([0-9]{1,9}))?", spelled)
        if not match:
            raise ValueError(f"write ROWSxCOLS[kK], as in 3x3 or 15x15k5, or one of {', '.join(NAMED_GAMES)}")
        rows, cols = int(match[1]), int(match[2])
        return cls(rows, cols, int(match[3] or min(rows, cols)))

    def __hash__(self) -> int:
        return hash((self.rows, self.cols, self.k))  # searches look tables up by game, and an enum hashes slowly

    def __str__(self) -> str:
        return self.name

    @cached_property
    def name(self) -> str:
        """The spelling that `parse` reads, without a k that is the default."""
        plain = f"{self.rows}x{self.cols}" + ("" if self.k == min(self.rows, self.cols) else f"k{self.k}")
        return next((name for name, game in NAMED_GAMES.items() if game == self), plain)

    @cached_property
    def cells(self) -> int:
        return self.rows * self.cols

    @property
    def is_mnk(self) -> bool:
        return self.rules is Rules.MNK

    @cached_property
    def lines(self) -> tuple[tuple[int, ...], ...]:
        """Every run of k cells, once, in ascending order of cell."""
        reach = self.k - 1
        runs = (
            tuple((row + i * down) * self.cols + col + i * across for i in range(self.k))
            for down, across in DIRECTIONS
            for row in range(self.rows - reach * down)
            for col in range(self.cols)
            if 0 <= col + reach * across < self.cols
        )
        return tuple(dict.fromkeys(runs))  # with k = 1, all four directions give the same runs

    @cached_property
    def lines_through(self) -> tuple[tuple[int, ...], ...]:
        """For each cell, the indices in `lines` of the runs that hold it."""
        through: list[list[int]] = [[] for _ in range(self.cells)]
        for index, line in enumerate(self.lines):
            for cell in line:
                through[cell].append(index)
        return tuple(map(tuple, through))


TRITEGO = Game(4, 4, 3, Rules.TWIST)
PENTAGO = Game(6, 6, 5, Rules.TWIST)
CHESS = Game(8, 8, 8, Rules.CHESS)
NAMED_GAMES = {"tritego": TRITEGO, "pentago": PENTAGO, "chess": CHESS}
