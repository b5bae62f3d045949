"""How a job hears that it should stop, and tells how far it has come."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass

from harness.workers.reaper import Reaper


class Cancelled(BaseException):
    """The run is ending. Not an Exception, so that nothing takes it for a contestant's failure."""


@dataclass(frozen=True)
class Control:
    should_stop: Callable[[], bool] = lambda: False
    reached: Callable[[float], None] = lambda share: None
    reaper: Reaper | None = None


current: ContextVar[Control | None] = ContextVar("control", default=None)


def check_cancelled() -> None:
    control = current.get()
    if control is not None and control.should_stop():
        raise Cancelled


def reaper() -> Reaper | None:
    """Who cleans up after the current job, should its process be killed."""
    control = current.get()
    return control.reaper if control else None


def report_progress(share: float) -> None:
    """Say what share of the current job is done."""
    if control := current.get():
        control.reached(share)
