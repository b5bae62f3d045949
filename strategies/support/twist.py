"""Tritego and Pentago as a search sees them.

A player's marks in one quadrant are a small bit pattern. A table gives, for each pattern, the set of lines that have
all they need from that quadrant, so a player has a line when the four sets meet.
"""

from dataclasses import dataclass
from functools import cache

from strategies.base import Strategy
from strategies.game import EMPTY, Game, O, X

Ring = tuple[int, ...]
"""Four cells, each of which passes its mark to the next."""


@cache
def quadrants(game: Game) -> tuple[tuple[int, ...], ...]:
    """The cells of each quadrant. Both count row by row."""
    side = game.cols // 2
    corners = 0, side, side * game.cols, side * game.cols + side
    return tuple(
        tuple(first + row * game.cols + col for row in range(side) for col in range(side)) for first in corners
    )


@cache
def rings(game: Game) -> tuple[tuple[Ring, ...], ...]:
    """The rings of cells that move in each turn, indexed by `move % 8`."""
    clockwise = {2: [(0, 1, 3, 2)], 3: [(0, 2, 8, 6), (1, 5, 7, 3)]}[game.cols // 2]
    return tuple(
        tuple(tuple(cells[place] for place in ring[::direction]) for ring in clockwise)
        for cells in quadrants(game)
        for direction in (1, -1)
    )


def turn_quadrant(board: list[int], moving: tuple[Ring, ...]) -> None:
    for a, b, c, d in moving:
        board[b], board[c], board[d], board[a] = board[a], board[b], board[c], board[d]


@dataclass(frozen=True)
class Tables:
    place: tuple[tuple[int, int], ...]
    """For each cell, its quadrant and its bit in a pattern."""
    turned: tuple[tuple[int, ...], ...]
    """For each direction, what each pattern becomes."""
    lines: tuple[tuple[int, ...], ...]
    """For each quadrant and pattern, a bit for every line that needs nothing more from that quadrant."""


@cache
def tables(game: Game) -> Tables:
    place = {cell: (q, 1 << i) for q, cells in enumerate(quadrants(game)) for i, cell in enumerate(cells)}
    patterns = range(1 << game.cells // 4)

    def turned(moving: tuple[Ring, ...]) -> tuple[int, ...]:
        sources = list(range(game.cells))
        turn_quadrant(sources, moving)
        bits = [(place[sources[cell]][1], place[cell][1]) for cell in quadrants(game)[0]]
        return tuple(sum(new for old, new in bits if pattern & old) for pattern in patterns)

    def lines(quadrant: int) -> tuple[int, ...]:
        needs = [sum(place[cell][1] for cell in line if place[cell][0] == quadrant) for line in game.lines]
        return tuple(sum(1 << i for i, need in enumerate(needs) if pattern & need == need) for pattern in patterns)

    return Tables(
        tuple(place[cell] for cell in range(game.cells)),
        tuple(map(turned, rings(game)[:2])),
        tuple(map(lines, range(4))),
    )


class TwistPosition:
    """A board of four quadrants. A move costs a dozen look-ups, whatever the number of lines."""

    def __init__(self, game: Game) -> None:
        self.board = [EMPTY] * game.cells
        self._patterns = {X: [0] * 4, O: [0] * 4}
        self._turns: list[bool] = []
        """Whether each move so far went on to turn a quadrant."""
        self._rings = rings(game)
        self._place, self._turned, self._lines = tables(game).place, tables(game).turned, tables(game).lines

    def play(self, move: int, player: int) -> int | None:
        board, cell = self.board, move >> 3
        if move < 0 or board[cell]:
            raise ValueError(f"cell {cell} is not open")
        own, other = self._patterns[player], self._patterns[-player]
        a, b, c, d = self._lines
        quadrant, bit = self._place[cell]
        board[cell] = player
        own[quadrant] |= bit
        if a[own[0]] & b[own[1]] & c[own[2]] & d[own[3]]:
            self._turns.append(False)
            return player
        self._turns.append(True)
        quadrant, turned = move >> 1 & 3, self._turned[move & 1]
        own[quadrant], other[quadrant] = turned[own[quadrant]], turned[other[quadrant]]
        turn_quadrant(board, self._rings[move & 7])
        theirs = a[other[0]] & b[other[1]] & c[other[2]] & d[other[3]]
        if a[own[0]] & b[own[1]] & c[own[2]] & d[own[3]]:
            return 0 if theirs else player
        if theirs:
            return -player
        return 0 if len(self._turns) == len(board) else None

    def undo(self, move: int, player: int) -> None:
        own = self._patterns[player]
        if self._turns.pop():
            other, quadrant, back = self._patterns[-player], move >> 1 & 3, self._turned[~move & 1]
            own[quadrant], other[quadrant] = back[own[quadrant]], back[other[quadrant]]
            turn_quadrant(self.board, self._rings[move & 7 ^ 1])
        quadrant, bit = self._place[move >> 3]
        own[quadrant] ^= bit
        self.board[move >> 3] = EMPTY

    def moves(self) -> list[int]:
        """In ascending order. A placement that wins at once is listed once, as the least of its eight integers."""
        own, lines = self._patterns[O if len(self._turns) % 2 else X], self._lines
        a, b, c, d = lines[0][own[0]], lines[1][own[1]], lines[2][own[2]], lines[3][own[3]]
        elsewhere = b & c & d, a & c & d, a & b & d, a & b & c
        moves: list[int] = []
        for cell, mark in enumerate(self.board):
            if not mark:
                quadrant, bit = self._place[cell]
                wins = elsewhere[quadrant] & lines[quadrant][own[quadrant] | bit]
                moves += range(cell * 8, cell * 8 + (1 if wins else 8))
        return moves


class CheckedTwistPosition(TwistPosition):
    """The same, but a win check says whether the mover has won, as it does on an m,n,k board."""

    def __init__(self, game: Game, win_check: type[Strategy]) -> None:
        super().__init__(game)
        self._check = win_check(game)

    def play(self, move: int, player: int) -> int | None:
        outcome = super().play(move, player)
        if self._check.play(move, player):
            return player
        if outcome == player:
            return None if EMPTY in self.board else 0
        return outcome

    def undo(self, move: int, player: int) -> None:
        self._check.undo(move, player)
        super().undo(move, player)
