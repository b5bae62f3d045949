"""What is timed for a selector. This runs in a worker."""

import gc
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from harness.measure.sampling import Pass
from harness.tasks.replay import Moves, instance_after, to_move, turns_of
from harness.workers.session import Session, reseed


@dataclass(frozen=True)
class Choices:
    """For a selector: one choice in each position, each from a cold start."""

    positions: tuple[Moves, ...]
    warm_up: Moves | None
    """A late position, whose choice sets off any compilation."""
    seed: int

    @property
    def units(self) -> int:
        return len(self.positions)

    def bound(self, cap: float) -> float:
        return cap / self.units

    def begin(self, session: Session) -> Pass:
        if self.warm_up is not None:
            instance_after(session, turns_of(self.warm_up)).choose(to_move(self.warm_up))

        def one_pass() -> Iterator[Callable[[], object]]:
            nodes = 0
            for moves in self.positions:
                session.reload()
                session.cls.prepare(session.game)
                reseed(self.seed)
                selector = instance_after(session, turns_of(moves))
                before = _nodes(selector)
                gc.collect()
                yield partial(selector.choose, to_move(moves))
                nodes += _nodes(selector) - before
            session.notes["nodes"] = round(nodes / self.units) or None

        return one_pass


def _nodes(selector: object) -> int:
    nodes = getattr(selector, "nodes", 0)
    return nodes if type(nodes) is int else 0
