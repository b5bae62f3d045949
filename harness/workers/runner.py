"""The one job runner. A job judges on the machine where it runs, and starts its own workers there."""

import sys
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import nullcontext, suppress
from typing import Any, Protocol, TypeVar

from harness.system.console import progress
from harness.system.cpu import usable_cores
from harness.workers import job_context, pool
from harness.workers.job_context import Cancelled, JobContext
from harness.workers.reaper import Reaper

T_co = TypeVar("T_co", covariant=True)
_SECONDS_TO_STOP = 0.25
_SWITCH_INTERVAL = 0.0003
"""While one thread makes cases, another's worker stands idle for this long, several times at every request."""


class Job(Protocol[T_co]):
    def run(self) -> T_co: ...


J = TypeVar("J", bound=Job[Any])


class Executor(Protocol):
    """Runs jobs, on this machine or on a cluster."""

    def slots(self, alone: bool) -> int:
        """How many jobs to keep under way."""

    def submit(self, job: Job[Any], alone: bool, reached: Callable[[float], None]) -> Future[Any]:
        """Start a job. One that runs `alone` has its machine to itself."""

    def stop(self) -> None:
        """Ask the jobs under way to end soon."""

    def close(self) -> None: ...


def run_under(job: Job[T_co], context: JobContext) -> T_co:
    token = job_context.current.set(context)
    try:
        return job.run()
    finally:
        job_context.current.reset(token)


class LocalExecutor:
    """A thread for each core. The threads mostly wait: the work is done in the processes that they start."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(usable_cores())
        self._under_way: set[Future[Any]] = set()
        self._stopping = threading.Event()
        self._reaper = Reaper()
        self._pool = pool.WorkerPool()
        self._switch_interval = sys.getswitchinterval()
        sys.setswitchinterval(_SWITCH_INTERVAL)

    def slots(self, alone: bool) -> int:
        return 1 if alone else usable_cores()

    def submit(self, job: Job[Any], alone: bool, reached: Callable[[float], None]) -> Future[Any]:
        if alone:
            self._pool.close()
        future = self._threads.submit(self._run, job, JobContext(self._stopping.is_set, reached, self._reaper))
        self._under_way.add(future)
        future.add_done_callback(self._under_way.discard)
        return future

    def _run(self, job: Job[T_co], context: JobContext) -> T_co:
        pool.current.set(self._pool)
        return run_under(job, context)

    def stop(self) -> None:
        self._stopping.set()

    def close(self) -> None:
        """A job that is busy in the judge is not waited for. It loses its workers, and ends at its next look."""
        self.stop()
        try:
            self._threads.shutdown(wait=False, cancel_futures=True)
            wait(self._under_way.copy(), timeout=_SECONDS_TO_STOP)
        finally:
            sys.setswitchinterval(self._switch_interval)
            self._pool.close()
            self._reaper.close()


def run_jobs(
    executor: Executor,
    jobs: Iterable[J],
    done: Callable[[J, Any], None],
    *,
    title: str | None = None,
    total: float = 0,
    weight: Callable[[J], float] = lambda job: 1,
    alone: bool = False,
) -> None:
    """Run the jobs, handing each result to `done`. The next job is taken only when there is room for it.

    With a `title`, it shows how much of the jobs' `total` weight is done. After Ctrl-C, whatever the jobs under way
    still return is handed over too.
    """
    under_way: dict[Future[Any], tuple[J, Callable[[float], None]]] = {}

    def collect() -> None:
        # A timeout keeps the wait interruptible on Windows.
        for future in wait(under_way, timeout=0.5, return_when=FIRST_COMPLETED).done:
            job, reached = under_way.pop(future)
            reached(1.0)
            done(job, future.result())

    with progress(title, total) if title else nullcontext(lambda amount: None) as advance:
        try:
            for job in jobs:
                reached = _reporter(advance, weight(job))
                under_way[executor.submit(job, alone, reached)] = job, reached
                while len(under_way) >= executor.slots(alone):
                    collect()
            while under_way:
                collect()
        except KeyboardInterrupt:
            executor.stop()
            for future in wait(under_way, timeout=_SECONDS_TO_STOP).done:
                with suppress(Cancelled, CancelledError):
                    done(under_way[future][0], future.result())
            raise


def _reporter(advance: Callable[[float], None], weight: float) -> Callable[[float], None]:
    """What one job calls, from any of its threads, with the share of it that is done."""
    lock, furthest = threading.Lock(), 0.0

    def reached(share: float) -> None:
        nonlocal furthest
        with lock:
            before, furthest = furthest, max(furthest, min(share, 1.0))
            advance((furthest - before) * weight)

    return reached
