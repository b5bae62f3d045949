"""New instances of a selector, which may train or solve the game when it is built. This runs in a worker."""

import io
import pickle
import time
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any

from harness.system import heartbeat
from harness.workers.session import Session, reseed

_SLOW_SECONDS = 0.01
_SECONDS_FOR_A_SECOND_TRY = 1.0
_SHARED: dict[int, object] = {}
"""What copies have in common with their original, by `id`."""


class Instances:
    """Each is built anew, unless copies of one that has seen no move are found to be much quicker."""

    def __init__(self, session: Session) -> None:
        self._session, self._unused = session, list[Any]()
        self.pickled: bytes | None = None
        """What the copies are made from."""
        seconds = self._build()
        if _SLOW_SECONDS < seconds < _SECONDS_FOR_A_SECOND_TRY:  # the first may have filled a cache for all the rest
            seconds = self._build()
        if seconds > _SLOW_SECONDS:
            with suppress(Exception):  # it may hold a file, a lock or the like
                _Pickler(stream := io.BytesIO()).dump(self._unused[0])
                started = time.perf_counter()
                pickle.loads(stream.getvalue())
                if time.perf_counter() - started < seconds / 2:
                    self.pickled = stream.getvalue()

    def _build(self) -> float:
        """Make the instance that will be taken first. Returns the seconds that took."""
        heartbeat.beat()
        reseed(0)
        started = time.perf_counter()
        self._unused = [self._session.instance()]
        return time.perf_counter() - started

    def take(self) -> Any:
        """The first is never a copy, so a fault that a fresh process shows is the selector's own."""
        heartbeat.beat()
        if self._unused:
            return self._unused.pop()
        return pickle.loads(self.pickled) if self.pickled else self._session.instance()


class _Pickler(pickle.Pickler):
    """Like `deepcopy`, it shares classes and functions, even nameless ones. It is many times as fast on a table."""

    def reducer_override(self, thing: object) -> Any:
        if isinstance(thing, type | FunctionType | ModuleType) and thing is not _shared:
            _SHARED[id(thing)] = thing
            return _shared, (id(thing),)
        return NotImplemented


def _shared(key: int) -> object:
    return _SHARED[key]
