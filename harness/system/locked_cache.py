"""Cases are made once, however many jobs want them at the same moment."""

import threading
from collections.abc import Callable, Iterator
from functools import lru_cache, wraps
from itertools import count, islice
from typing import Generic, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def remembered(size: int) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """`lru_cache`, except that a second thread with the same arguments waits for the first one's result."""

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        lock = threading.Lock()

        @lru_cache(size)
        def entry(*key: object) -> tuple[threading.Lock, list[T]]:
            return threading.Lock(), []

        @wraps(function)
        def wrapper(*args: P.args, **kwargs: P.kwargs) -> T:
            with lock:
                own_lock, made = entry(args, tuple(kwargs.items()))
            with own_lock:
                if not made:
                    made.append(function(*args, **kwargs))
            return made[0]

        return wrapper

    return decorate


class Lazy(Generic[T]):
    """Items that are made when some thread first reaches them, and kept for the others."""

    def __init__(self, items: Iterator[T]) -> None:
        self._rest, self._made, self._lock = items, list[T](), threading.Lock()

    def __iter__(self) -> Iterator[T]:
        for index in count():
            if index == len(self._made):
                with self._lock:
                    self._made += islice(self._rest, index == len(self._made))
            if index == len(self._made):
                return
            yield self._made[index]
