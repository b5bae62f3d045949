"""Cancellation and progress for the job that is running."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import NamedTuple

from harness.workers.reaper import Reaper


class Cancelled(BaseException):
    """The run is ending. Not an Exception, so that nothing takes it for a contestant's failure."""


class JobContext(NamedTuple):
    should_stop: Callable[[], bool] = lambda: False
    reached: Callable[[float], None] = lambda share: None
    reaper: Reaper | None = None
    """The process that cleans up after the job, should the job's own process be killed."""


_OUTSIDE_A_JOB = JobContext()
current = ContextVar("job_context", default=_OUTSIDE_A_JOB)


def check_cancelled() -> None:
    if current.get().should_stop():
        raise Cancelled


def report_progress(share: float) -> None:
    """Say what share of the current job is done."""
    current.get().reached(share)
