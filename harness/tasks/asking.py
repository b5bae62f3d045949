"""What every verifier needs in order to put its cases to a contestant's workers."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from typing import Any, Concatenate, ParamSpec, TypeVar

from harness.loading.contestant import Code
from harness.settings import Settings
from harness.workers.session import Session
from harness.workers.worker import WorkerFailure, start
from strategies import Game

P = ParamSpec("P")
T = TypeVar("T")
Share = TypeVar("Share")


class Stopped(Exception):
    """The contestant crashed or hung at this case."""

    def __init__(self, failure: WorkerFailure, case: Any) -> None:
        self.failure, self.case = failure, case


def side_by_side(work: Callable[[Share], T], shares: Sequence[Share]) -> list[T]:
    """The work on each share, in a thread of its own that belongs to the current job."""
    with ThreadPoolExecutor(len(shares)) as threads:
        futures = [threads.submit(copy_context().run, work, share) for share in shares]
    return [future.result() for future in futures]


@dataclass(frozen=True)
class FreshProcess:
    """For making a fault happen again, with nothing left over from earlier cases."""

    code: Code
    game: Game
    settings: Settings

    def ask(self, request: Callable[Concatenate[Session, P], T], *args: P.args, **kwargs: P.kwargs) -> T | None:
        """The reply of a worker that has seen nothing else, or None if it fails."""
        try:
            with start(self.code, self.game, self.settings) as worker:
                return worker.call(request, *args, **kwargs)
        except WorkerFailure:
            return None
