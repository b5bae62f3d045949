"""Which move to try next, and which need no trial."""

from strategies.proving.bits import compiled, first
from strategies.proving.frames import ATTACKER, Frame
from strategies.proving.potential import weight


@compiled
def weigh_cells(frame: Frame) -> None:
    """Give each open cell the weight of the lines through it. The attacker's count for more: they are the question."""
    for cell in range(64):
        frame.weights[cell] = 0
    for side in range(2):
        for index in range(frame.size[side]):
            gaps = frame.lines[side, index] & frame.open
            share = weight(gaps) * (4 if side == ATTACKER else 1)
            while gaps:
                frame.weights[first(gaps)] += share
                gaps &= gaps - 1


@compiled
def heaviest(frame: Frame, cells: int) -> int:
    """The heaviest of these cells, as a set of one."""
    best = 0
    while cells:
        cell = first(cells)
        best = max(best, frame.weights[cell] << 6 | cell)
        cells &= cells - 1
    return 1 << (best & 63)


@compiled
def dominators(frame: Frame, move: int) -> int:
    """The open cells that lie in every line through this one. Each is as good a move, for either side."""
    cells: int = frame.open
    for side in range(2):
        for index in range(frame.size[side]):
            line = frame.lines[side, index]
            cells &= line if line & move else -1
    return cells & ~move
