"""Cases are made once, however many jobs want them at the same moment."""

import threading
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import ParamSpec, TypeVar, cast

P = ParamSpec("P")
T = TypeVar("T")


def remembered(size: int) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """`lru_cache`, except that a second thread waits for the first one's result."""

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        cached, lock = cast(Callable[P, T], lru_cache(size)(function)), threading.Lock()

        @wraps(function)
        def wrapper(*args: P.args, **kwargs: P.kwargs) -> T:
            with lock:
                return cached(*args, **kwargs)

        return wrapper

    return decorate
