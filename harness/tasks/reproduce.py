"""Making a fault happen again in a fresh process, with as little before it as it needs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Concatenate, ParamSpec, TypeVar

from harness.loading.contestant import Code
from harness.settings import Settings
from harness.tasks import shrinking
from harness.workers.session import Session
from harness.workers.worker import WorkerFailure, start
from strategies import Game

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class FreshProcess:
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


def needed_history(earlier: Sequence[T], fails_after: Callable[[Sequence[T]], object]) -> list[T]:
    """The fewest of the earlier cases after which the fault shows. Empty if it does not show after them all."""
    return shrinking.fewest(earlier, lambda some: bool(fails_after(some))) if earlier and fails_after(earlier) else []
