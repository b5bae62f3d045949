"""The orders format: a list of nine cells numbered 1 to 9, then four digits for its result, as in `123456789 1104`.

The digits say that the list repeats no cell, that someone wins, who (0 X, 1 O), and with which of their own moves.
"""

from collections.abc import Iterator
from functools import cache
from itertools import chain, permutations

import numpy as np
from numpy.typing import NDArray

from harness.games.lines import winning_lines
from strategies.game import Game
from strategies.symmetry import symmetries

GAME = Game(3, 3, 3)
CELLS = GAME.cells
ALL_LISTS: int = CELLS**CELLS
NO_WIN = 0
"""In place of the length of a game that nobody wins."""

LIST, LABEL, LINE_WIDTH = slice(0, 9), slice(10, 14), 15
"""Where the parts of a line are, in bytes."""
REPEAT_LABEL = b"0000"
TIE_LABEL = b"1009"

_VARYING_CELLS = 6  # so that a piece of the whole file is 8 MB


@cache
def valid_lists() -> NDArray[np.uint8]:
    """Every order of the cells 0 to 8, one to a row, ascending."""
    return np.frombuffer(bytes(chain.from_iterable(permutations(range(CELLS)))), np.uint8).reshape(-1, CELLS)


@cache
def win_lengths() -> NDArray[np.uint8]:
    """For each valid list, how many moves have been made when the first line is complete, or NO_WIN."""
    turn_of = np.argsort(valid_lists(), axis=1).astype(np.uint8).T + 1  # by cell, then by list
    never = CELLS + 1
    first = np.full(len(valid_lists()), never, np.uint8)
    for line in winning_lines(GAME):
        turns = turn_of[list(line)]
        one_player = (turns % 2 == turns[0] % 2).all(axis=0)
        first = np.minimum(first, np.where(one_player, turns.max(axis=0), never))
    return np.where(first == never, NO_WIN, first).astype(np.uint8)


@cache
def valid_labels() -> NDArray[np.uint8]:
    """For each valid list, the four characters of its label."""
    by_length = [b"11%d%d" % (length % 2 == 0, (length + 1) // 2) for length in range(1, CELLS + 1)]
    return np.frombuffer(b"".join([TIE_LABEL, *by_length]), np.uint8).reshape(-1, 4)[win_lengths()]


def ranks(lists: NDArray[np.uint8]) -> NDArray[np.int32]:
    """The place of each list among all 9^9: its cells read as a number in base 9."""
    rank = np.zeros(len(lists), np.int32)
    for cells in lists.T:
        rank *= CELLS
        rank += cells
    return rank


@cache
def valid_ranks() -> NDArray[np.int32]:
    return ranks(valid_lists())


def spell(rank: int) -> str:
    """The list at this place, as the file has it."""
    return "".join(str(int(digit) + 1) for digit in np.base_repr(rank, CELLS).zfill(CELLS))


def groups() -> NDArray[np.intp]:
    """For each valid list, a number from 0 that it shares with the lists that are the same game up to symmetry."""
    played = np.arange(CELLS) < np.where(win_lengths() == NO_WIN, CELLS, win_lengths())[:, None]
    images = (np.array(symmetry, np.uint8)[valid_lists()] for symmetry in symmetries(GAME))
    # Cell 0 can stand in for a move never made: no game is the beginning of another, so their ranks still differ.
    least = np.min([ranks(image * played) for image in images], axis=0)
    return np.unique(least, return_inverse=True)[1]


def valid_text() -> bytes:
    """The file of the valid lists."""
    return _lines(valid_lists(), valid_labels()).tobytes()


def whole_text() -> Iterator[bytes]:
    """The file of all lists, in pieces whose lines share their first cells."""
    fixed = CELLS - _VARYING_CELLS
    first_lists = np.indices((1,) * fixed + (CELLS,) * _VARYING_CELLS, np.uint8).reshape(CELLS, -1).T
    repeat = np.frombuffer(REPEAT_LABEL, np.uint8)
    piece = _lines(first_lists, repeat)
    for start in range(0, ALL_LISTS, len(piece)):
        for column, digit in enumerate(spell(start)[:fixed].encode()):
            piece[:, column] = digit
        valid = slice(*np.searchsorted(valid_ranks(), (start, start + len(piece))))
        rows = valid_ranks()[valid] - start
        piece[rows, LABEL] = valid_labels()[valid]
        yield piece.tobytes()
        piece[rows, LABEL] = repeat


def _lines(lists: NDArray[np.uint8], labels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    lines = np.full((len(lists), LINE_WIDTH), ord(" "), np.uint8)
    lines[:, LIST] = lists + ord("1")
    lines[:, LABEL] = labels
    lines[:, -1] = ord("\n")
    return lines
