"""Cancellation and progress for the job that is running."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass

from harness.workers.reaper import Reaper


class Cancelled(BaseException):
    """The run is ending. Not an Exception, so that nothing takes it for a contestant's failure."""


@dataclass(frozen=True)
class JobContext:
    should_stop: Callable[[], bool] = lambda: False
    reached: Callable[[float], None] = lambda share: None
    reaper: Reaper | None = None


current: ContextVar[JobContext | None] = ContextVar("job_context", default=None)


def check_cancelled() -> None:
    context = current.get()
    if context is not None and context.should_stop():
        raise Cancelled


def reaper() -> Reaper | None:
    """The process that cleans up after the current job, should its process be killed."""
    context = current.get()
    return context.reaper if context else None


def report_progress(share: float) -> None:
    """Say what share of the current job is done."""
    if context := current.get():
        context.reached(share)
