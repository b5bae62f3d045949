"""A fixed piece of plain Python, timed in every round, which shows how fast the machine was just then.

This runs in a worker. Stored baselines are relative to it, so any change here needs a new `groups.METHOD`.
"""

from dataclasses import dataclass
from functools import partial

from harness.measure.sampling import Pass
from harness.workers.session import Session

_CELLS = 64
_MOVES = [(cell * 27 % _CELLS, 1 if cell % 2 else -1) for cell in range(_CELLS)]
_RUNS = [[(cell + step * stride) % _CELLS for step in range(3)] for cell in range(_CELLS) for stride in (1, 8)]


class _Board:
    """Calls, attributes, lists and small integers, as strategies use them."""

    def __init__(self) -> None:
        self.marks, self.bits = [0] * _CELLS, 0

    def play(self, cell: int, player: int) -> bool:
        self.marks[cell] = player
        self.bits ^= 1 << cell
        won = False
        for run in _RUNS[2 * cell], _RUNS[2 * cell + 1]:
            total = 0
            for other in run:
                total += self.marks[other]
            won |= abs(total) == len(run)
        return won


def _fill_a_board() -> None:
    board = _Board()
    for cell, player in _MOVES:
        board.play(cell, player)


@dataclass(frozen=True)
class Reference:
    units: int = 1

    def bound(self, cap: float) -> float:
        return cap

    def begin(self, session: Session) -> Pass:
        return partial(iter, [_fill_a_board])
