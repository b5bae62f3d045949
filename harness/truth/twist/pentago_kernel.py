"""The compiled step of the Pentago table: one layer from the next.

An entry is a placement. Its row is the rank of the open cells taken by the player who has just moved, the *mover*. Its
column is the rank of those taken by the *replier*, counted among the cells that the mover has left. Its four words
are two sets of orientations: those in which the mover wins, and those in which the mover does not lose.

Every reply to a row leaves the mover's cells alone, so the replies are fetched once into a buffer that fits the
processor's nearest cache, and the many reads of each come from there.
"""

from functools import cache
from math import comb
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from harness.truth.indexing import Masks, ranks, subsets
from harness.truth.twist.orientations import AXES

Word = np.uint64
Words = NDArray[Word]
Entry = tuple[Word, Word, Word, Word]

WORDS_PER_ENTRY = 4
_HALF = 9
_LOW = np.uint32((1 << _HALF) - 1)
MAX_OPEN = 2 * _HALF
"""A set of open cells is looked up in two halves."""

_AXES = tuple((np.uint64(step), np.uint64(first)) for step, first in AXES)


class Halves(NamedTuple):
    """Tables over half a set of cells, each indexed [mover's cells, replier's cells or pattern]."""

    spread: NDArray[np.uint16]
    """The replier's cells, from their pattern among the cells that the mover has left."""
    squeezed: NDArray[np.uint16]
    """The mover's pattern among the cells that the replier has left."""
    left: NDArray[np.uint8]
    """How many cells a set leaves."""


class Columns(NamedTuple):
    """What all the rows of a layer have in common."""

    patterns: Masks
    """The replier's pattern in each column."""
    reply_patterns: Masks
    """The patterns with one mark more."""
    replies: Masks
    """[column, i]: which of `reply_patterns` the i-th reply leads to."""


@cache
def halves() -> Halves:
    mover, replier = np.indices((1 << _HALF, 1 << _HALF), np.uint16)
    spread, squeezed, mover_left, replier_left = np.zeros((4, *mover.shape), np.uint16)
    for cell in range(_HALF):
        mover_has, replier_has = mover >> cell & 1, replier >> cell & 1
        spread |= (replier >> mover_left & 1 - mover_has) << cell
        squeezed |= mover_has << replier_left
        mover_left += 1 - mover_has
        replier_left += 1 - replier_has
    return Halves(spread, squeezed, replier_left[0].astype(np.uint8))


@cache
def columns(left: int, marks: int) -> Columns:
    """The columns where the replier has `marks` of the `left` cells."""
    patterns = subsets(left, marks)
    grown = patterns[:, None] | np.uint32(1) << np.arange(left, dtype=np.uint32)
    replies = ranks(left)[grown[grown != patterns[:, None]]].reshape(comb(left, marks), left - marks)
    return Columns(patterns, subsets(left, marks + 1) if marks < left else patterns[:0], replies)


@njit(cache=True, nogil=True)
def solve_rows(
    layer: Words,
    later: Words,
    movers: Masks,
    shared: Columns,
    tables: Halves,
    rank: Masks,
    movers_lines: Words,
    repliers_lines: Words,
    start: int,
    stop: int,
) -> None:
    """Fill rows `start` to `stop`. The two tables of lines give, for any open cells, the orientations with a line."""
    replies = len(shared.reply_patterns)
    cells, patterns = np.empty(replies + layer.shape[1], np.uint32), np.empty(replies + layer.shape[1], np.uint32)
    turned, placed = np.empty(replies * WORDS_PER_ENTRY, np.uint64), np.empty(replies * WORDS_PER_ENTRY, np.uint64)
    for row in range(start, stop):
        mover = movers[row]
        _locate(cells, patterns, tables, mover, shared.reply_patterns)
        _fetch(turned, later, rank, cells, patterns)
        _take_back_turns(placed, turned, cells, repliers_lines)
        _locate(cells, patterns, tables, mover, shared.patterns)
        own = movers_lines[mover, 0], movers_lines[mover, 1]
        _take_back_marks(layer[row], placed, shared.replies, own, cells, repliers_lines)


@njit(cache=True)
def _locate(cells: Masks, movers_patterns: Masks, tables: Halves, mover: int, patterns: Masks) -> None:
    """For each pattern of the replier: the cells it stands for, and the mover's pattern among those it leaves."""
    mover_low, mover_high = mover & _LOW, mover >> _HALF
    spread_low, spread_high = tables.spread[mover_low], tables.spread[mover_high]
    squeezed_low, squeezed_high = tables.squeezed[mover_low], tables.squeezed[mover_high]
    left, split = tables.left, tables.left[mover_low]
    for i in range(len(patterns)):
        low, high = spread_low[patterns[i] & _LOW], spread_high[patterns[i] >> split & _LOW]
        cells[i] = low | high << _HALF
        movers_patterns[i] = squeezed_low[low] | squeezed_high[high] << left[low]


@njit(cache=True)
def _fetch(entries: Words, layer: Words, rank: Masks, cells: Masks, patterns: Masks) -> None:
    """Copy scattered entries together. The loop is kept bare so that many reads from memory are in flight at once."""
    for i in range(len(entries) // WORDS_PER_ENTRY):
        row, column = rank[cells[i]], rank[patterns[i]]
        _write(entries, i, (layer[row, column, 0], layer[row, column, 1], layer[row, column, 2], layer[row, column, 3]))


@njit(cache=True)
def _take_back_turns(placed: Words, turned: Words, cells: Masks, lines: Words) -> None:
    """A mark just placed is worth the line it makes at once, or else the best of the turns after it."""
    for i in range(len(turned) // WORDS_PER_ENTRY):
        wins0, wins1, holds0, holds1 = _read(turned, i)
        wins, holds = wins0 | wins1, holds0 | holds1  # a turn of the last quadrant leads to either word
        line0, line1 = lines[cells[i], 0], lines[cells[i], 1]
        _write(placed, i, (wins | line0, wins | line1, holds | line0, holds | line1))
    for i in range(len(turned)):
        placed[i] |= _turn(turned[i], _AXES[0]) | _turn(turned[i], _AXES[1]) | _turn(turned[i], _AXES[2])


@njit(cache=True)
def _take_back_marks(
    row: Words, placed: Words, replies: Masks, own: tuple[Word, Word], cells: Masks, lines: Words
) -> None:
    """A position is decided by its lines if it has any, else by the best reply. With neither, it is a draw."""
    nothing = np.uint64(0)
    for column in range(len(row)):
        wins0 = wins1 = nothing
        holds0 = holds1 = nothing if len(placed) else ~nothing
        for i in range(replies.shape[1]):
            reply = _read(placed, replies[column, i])
            wins0, wins1, holds0, holds1 = wins0 | reply[0], wins1 | reply[1], holds0 | reply[2], holds1 | reply[3]
        theirs0, theirs1 = lines[cells[column], 0], lines[cells[column], 1]
        row[column, 0], row[column, 1] = ~theirs0 & (own[0] | ~holds0), ~theirs1 & (own[1] | ~holds1)
        row[column, 2], row[column, 3] = own[0] | ~(theirs0 | wins0), own[1] | ~(theirs1 | wins1)


@njit(cache=True)
def _turn(word: Word, axis: tuple[Word, Word]) -> Word:
    """`orientations.one_turn_from`, for one word and one quadrant."""
    step, first = axis
    opposite_pairs = word | word >> step + step
    near = opposite_pairs >> step & first | (opposite_pairs & first) << step
    return near | near << step + step


@njit(cache=True)
def _read(entries: Words, index: int) -> Entry:
    at = np.uint32(index) * WORDS_PER_ENTRY  # known not to be negative, which spares a test at each word
    return entries[at], entries[at + 1], entries[at + 2], entries[at + 3]


@njit(cache=True)
def _write(entries: Words, index: int, entry: Entry) -> None:
    at = np.uint32(index) * WORDS_PER_ENTRY
    entries[at], entries[at + 1], entries[at + 2], entries[at + 3] = entry
