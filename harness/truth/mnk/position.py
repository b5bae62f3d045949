"""An m,n,k position as a search by threats sees it: the lines that each player has nearly made.

A set of cells is a bit mask, and a move is a mask of one cell. Positions are never changed, so nothing is undone.
A line is *open* to a player while it holds none of the other's marks.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

from harness.games.lines import player_to_move, winning_lines
from strategies.game import Game


class Side(NamedTuple):
    marks: int
    wins: int
    """The cells that complete a line."""
    pairs: list[int]
    """The two empty cells of each open line that is two marks short."""

    @property
    def fours(self) -> int:
        """The moves that leave a line one mark short."""
        return reduce(or_, self.pairs, 0)

    @property
    def forks(self) -> int:
        """The moves that leave two lines one mark short, in different cells."""
        once = twice = 0
        for pair in set(self.pairs):
            twice |= once & pair
            once |= pair
        return twice


class Lines:
    """The lines of one game."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self._every_cell = (1 << game.cells) - 1
        self._masks = [sum(1 << cell for cell in line) for line in winning_lines(game)]
        self._through: list[list[int]] = [[] for _ in range(game.cells)]
        for line, mask in zip(winning_lines(game), self._masks, strict=True):
            for cell in line:
                self._through[cell].append(mask)

    def through(self, move: int) -> list[int]:
        return self._through[cell_of(move)]

    def sides(self, board: Sequence[int]) -> tuple[Side, Side]:
        """The player to move on an unfinished board, and the other."""
        mover = player_to_move(board)
        own, other = (sum(1 << cell for cell, mark in enumerate(board) if mark == side) for side in (mover, -mover))
        return self._side(own, other), self._side(other, own)

    def play(self, own: Side, other: Side, move: int) -> tuple[Side, Side]:
        """The position after `own` makes a move that does not win. `other`, whose turn it now is, comes first."""
        marks, theirs, wins, pairs, two_short = own.marks | move, other.marks, own.wins, [], self.game.k - 2
        for pair in own.pairs:
            if pair & move:
                wins |= pair ^ move
            else:
                pairs.append(pair)
        for line in self._through[move.bit_length() - 1]:
            if not line & theirs and (line & marks).bit_count() == two_short:
                pairs.append(line & ~marks)
        unblocked = [pair for pair in other.pairs if not pair & move]
        return Side(theirs, other.wins & ~move, unblocked), Side(marks, wins, pairs)

    def empty(self, own: Side, other: Side) -> int:
        return self._every_cell ^ own.marks ^ other.marks

    def threes(self, own: Side, other: Side) -> Counter[int]:
        """For each move, how many lines that `own` has begun it leaves two marks short."""
        near = {line for mark in each(own.marks) for line in self.through(mark)}
        return Counter(move for gaps in self._gaps(sorted(near), own.marks, other.marks, 3) for move in each(gaps))

    def _side(self, own: int, other: int) -> Side:
        return Side(own, reduce(or_, self._gaps(self._masks, own, other, 1), 0), self._gaps(self._masks, own, other, 2))

    def _gaps(self, lines: list[int], own: int, other: int, short: int) -> list[int]:
        held = self.game.k - short
        return [line & ~own for line in lines if not line & other and (line & own).bit_count() == held]


@lru_cache(maxsize=4)
def lines_of(game: Game) -> Lines:
    return Lines(game)


def each(cells: int) -> Iterator[int]:
    """The cells as moves, in ascending order."""
    while cells:
        move = cells & -cells
        yield move
        cells ^= move


def cell_of(move: int) -> int:
    return move.bit_length() - 1


def cells_of(cells: int) -> tuple[int, ...]:
    return tuple(map(cell_of, each(cells)))
