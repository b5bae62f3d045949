"""One position on the search's stack.

The search asks one question: can the *attacker* force a line? The attacker succeeds if so. The *defender* succeeds
otherwise, by filling the board or by making a line first.

Every answer comes with a *zone*: open cells such that the side that succeeds would still succeed if its opponent
were given all the other open cells. Each rule must keep that promise.
"""

from typing import Any, TypeAlias

import numpy as np

from strategies.proving.bits import compiled

ATTACKER, DEFENDER = 0, 1
FRESH, SEARCHING, DECIDED = 0, 1, 2

MAX_LINES = 210
"""Two in a row on 8x8 has the most lines of any board of 64 cells."""

FRAME = np.dtype(
    [
        ("stage", np.int64),
        ("mover", np.int64),
        ("open", np.int64),  # the empty cells; a line's gaps are `line & open`
        ("winner", np.int64),  # the side that succeeds, once decided
        ("zone", np.int64),
        ("paired", np.int64),  # cells set aside as twins, which the defender needs beside the zone
        ("untried", np.int64),  # the moves not yet shown to fail
        ("move", np.int64),  # the move being searched, as a set of one cell
        ("guard", np.int64),  # gaps of each of the mover's lines that the zone must hold, if moves were ruled out
        ("started", np.int64),  # the node count on arrival
        ("key", np.int64, 2),
        ("mirror", np.int64),  # the symmetry that takes the position to its key
        ("size", np.int64, 2),
        ("weights", np.int64, 64),  # for each cell, its promise as a move
        ("through", np.int64, 64),  # for each cell, the attacking lines that hold it
        ("lines", np.int64, (2, MAX_LINES)),  # for each side, the `size` lines that it can still complete
    ]
)

Frame: TypeAlias = Any
"""A record of type FRAME. Compiled code reads its fields as attributes."""

Array: TypeAlias = np.ndarray[Any, Any]


@compiled
def decide(frame: Frame, winner: int, zone: int) -> None:
    frame.stage = DECIDED
    frame.winner = winner
    frame.zone = zone


@compiled
def zone_needed(frame: Frame) -> int:
    """The zone of a decided frame, as it stood before its twins were set aside."""
    zone: int = frame.zone | (frame.paired if frame.winner == DEFENDER else 0)
    return zone
