"""Sharing a compiled loop between the cores.

The kernels release the GIL and run on plain threads. Numba's own `prange` would abort the process when two threads
enter it at once under its default layer, and could be stopped neither by Ctrl-C nor by a deadline.
"""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from harness.system.cpu import usable_cores

Result = TypeVar("Result")

_POSITIONS_PER_SLICE = 1 << 18


def over_rows(
    work: Callable[[int, int], Result],
    rows: int,
    columns: int,
    deadline: float | None = None,
    advance: Callable[[float], None] | None = None,
) -> list[Result]:
    """Call `work(start, stop)` on slices that cover the rows, and return the results in order.

    `advance` is told of each slice's positions. Past `deadline`, on the monotonic clock, raise TimeoutError.
    """
    step = max(1, _POSITIONS_PER_SLICE // columns)
    starts = range(0, rows, step)
    stops = [min(start + step, rows) for start in starts]

    def gather(results: Iterator[Result]) -> list[Result]:
        gathered = []
        for start, stop, result in zip(starts, stops, results, strict=True):
            gathered.append(result)
            if advance:
                advance((stop - start) * columns)
            if deadline is not None and time.monotonic() > deadline:
                raise TimeoutError
        return gathered

    if len(starts) < 2:
        return gather(map(work, starts, stops))
    pool = ThreadPoolExecutor(usable_cores())
    try:
        return gather(pool.map(work, starts, stops))
    finally:
        pool.shutdown(cancel_futures=True)
