"""Sets of the 256 ways in which Pentago's four quadrants can stand.

A mark never moves within its quadrant, so a later position is a *placement* of marks on the starting board and an
*orientation*: how many quarter turns clockwise each quadrant has made since. Every move makes one quarter turn, so the
total has the parity of the ply, and only 128 orientations can occur at each. A set of them is 128 bits: two bits of
the index for each of the first three quadrants, and one for the last, whose low bit follows from the parity.
"""

from collections.abc import Sequence
from functools import cache
from itertools import product

from harness.games.lines import winning_lines
from harness.games.twist import TURNS, turned
from strategies.game import PENTAGO

AXES = ((1, 0x1111_1111_1111_1111), (4, 0x000F_000F_000F_000F), (16, 0x0000_0000_0000_FFFF))
"""For each of the first three quadrants: how far a quarter turn moves a bit in its word, and the bits at no turn."""

_WORD = (1 << 64) - 1
_WIDE_AXES = tuple((step, first | first << 64) for step, first in AXES)


def index(quarters: Sequence[int]) -> int:
    """The bit that stands for an orientation."""
    return quarters[0] + 4 * quarters[1] + 16 * quarters[2] + 64 * (quarters[3] // 2)


def after_turn(turn: int) -> int:
    """The set that holds only the orientation after one turn of the starting board."""
    quadrant, anticlockwise = divmod(turn, 2)
    return 1 << index([(3 if anticlockwise else 1) * (each == quadrant) for each in range(TURNS // 2)])


def one_turn_from(orientations: int) -> int:
    """The orientations, of the other parity, that one quarter turn joins to any of these."""
    either_word = (orientations | orientations >> 64) & _WORD
    near = either_word | either_word << 64
    for step, first in _WIDE_AXES:
        opposite_pairs = orientations | orientations >> 2 * step
        odd, even = opposite_pairs >> step & first, (opposite_pairs & first) << step
        near |= odd | even | (odd | even) << 2 * step
    return near


@cache
def line_placements() -> dict[int, tuple[int, int]]:
    """Every mask of five cells that turns can bring into line, with the even and the odd orientations that do."""
    found: dict[int, list[int]] = {}
    for quarters in product(range(4), repeat=4):
        origins = list(range(PENTAGO.cells))
        for quadrant, count in enumerate(quarters):
            for _ in range(count):
                origins = turned(PENTAGO, origins, quadrant * 2)
        for line in winning_lines(PENTAGO):
            by_parity = found.setdefault(sum(1 << origins[cell] for cell in line), [0, 0])
            by_parity[sum(quarters) % 2] |= 1 << index(quarters)
    return {cells: (even, odd) for cells, (even, odd) in found.items()}


def mask_of(board: Sequence[int], mark: int) -> int:
    return sum(1 << cell for cell, held in enumerate(board) if held == mark)
