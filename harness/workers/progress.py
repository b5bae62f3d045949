"""Running one stage's jobs while showing how far they have come."""

import threading
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from typing import Any

from harness.system.console import progress
from harness.workers.runner import Executor, J, run_jobs


def run_stage(
    title: str | None,
    executor: Executor,
    jobs: Iterable[J],
    done: Callable[[J, Any], None],
    *,
    total: float,
    weight: Callable[[J], float] = lambda job: 1,
    alone: bool = False,
) -> None:
    """Without a title it shows nothing, for a stage that is one step of something longer."""
    shares: dict[int, float] = {}
    lock = threading.Lock()
    with progress(title, total) if title else nullcontext(lambda _: None) as advance:

        def reached(job: J, share: float) -> None:
            with lock:
                before = shares.get(id(job), 0.0)
                shares[id(job)] = max(before, min(share, 1.0))
                advance((shares[id(job)] - before) * weight(job))

        def finished(job: J, result: Any) -> None:
            reached(job, 1.0)
            del shares[id(job)]
            done(job, result)

        run_jobs(executor, jobs, finished, alone=alone, reached=reached)
