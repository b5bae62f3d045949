"""Which move to try next, and which need no trial."""

import numpy as np

from strategies.game import Game
from strategies.proving.bits import compiled, count, first, rest
from strategies.proving.frames import SEARCHING, Array, Frame

# WEIGHTS[mover, owner, gaps] is what a line adds to each of its gaps. They were fitted to node counts on a spread of
# boards. The attacker all but ignores the defender's lines; the defender gains most by threats of its own.
WEIGHTS = np.array(
    [
        [[0, 0, 410, 192, 64, 20, 8, 4, 2], [0, 0, 16, 8, 4, 2, 1, 1, 1]],
        [[0, 0, 200, 128, 64, 32, 16, 8, 4], [0, 0, 410, 128, 32, 24, 12, 6, 3]],
    ]
)


@compiled
def weigh_cells(frame: Frame, centrality: Array) -> None:
    """Give each open cell the weight of the lines through it. Ties go to the centre."""
    for cell in range(64):
        frame.weights[cell] = centrality[cell]
    for side in range(2):
        for index in range(frame.size[side]):
            gaps = frame.lines[side, index] & frame.open
            share = WEIGHTS[frame.mover, side, min(count(gaps), 8)] << 6
            while gaps:
                frame.weights[first(gaps)] += share
                gaps = rest(gaps)


@compiled
def heaviest(frame: Frame, cells: int) -> int:
    """The heaviest of these cells, as a set of one."""
    best = 0
    while cells:
        cell = first(cells)
        best = max(best, frame.weights[cell] << 6 | cell)
        cells = rest(cells)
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


@compiled
def taken_by_others(stacks: Array, worker: int, ply: int) -> int:
    """The moves that other threads are searching from this position. A stale reading only changes the order."""
    frame, moves = stacks[worker, ply], 0
    for other in range(len(stacks)):
        twin = stacks[other, ply]
        if other != worker and twin.open == frame.open and twin.key[0] == frame.key[0] and twin.stage == SEARCHING:
            moves |= twin.move
    return moves


def centrality_of(game: Game) -> Array:
    """For each cell, 63 less its place in order of distance from the centre."""
    rows, cols = np.divmod(np.arange(64), game.cols)
    distance = (2 * rows - game.rows + 1) ** 2 + (2 * cols - game.cols + 1) ** 2
    centrality: Array = 63 - distance.argsort(kind="stable").argsort()
    return centrality
