"""Requests that make a selector choose. They only collect its answers; the judge knows which are right."""

import io
import operator
import pickle
import random
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from harness.system import heartbeat
from harness.tasks.replay import PLAYER_AT_DEPTH, Moves, in_own_terms, move_to
from harness.workers import tracebacks
from harness.workers.session import Session, reseed
from harness.workers.tracebacks import Returned
from strategies import Selector, clock

_SLOW_SECONDS = 0.01
_SECONDS_FOR_A_SECOND_TRY = 1.0
_SHARED: dict[int, object] = {}
"""What copies have in common with their original, by `id`."""


class Query(NamedTuple):
    """One instance of a selector is shown these moves, and asked to choose after each of these numbers of them."""

    moves: Moves
    asks: tuple[int, ...]
    seed: int
    on_a_copy: bool = False
    """Instances are slow to build, so take a copy of one that has seen no move."""


class Choice(NamedTuple):
    move: int | str
    """The `repr` of an answer that is no integer."""
    used_chance: bool
    changed_board: bool
    seconds: float = 0.0
    """By the wall clock, with the moves that led to the position."""
    read_its_clock: bool = False


def accepts(cls: type[Any]) -> bool:
    return hasattr(cls, "choose")


def try_copying(session: Session) -> bool:
    """Are instances so slow to build that queries had better be put to copies?"""
    session.notes["instances"] = instances = Instances(session)
    return instances.pickled is not None


def choose_all(session: Session, queries: Sequence[Query]) -> list[Choice]:
    """The selector's choice at each ask of each query. Each ask is a case."""
    choices: list[Choice] = []
    for query in queries:
        choices += _run_query(session, query, first_case=len(choices))[0]
    return choices


def watch_choice(session: Session, earlier: Sequence[Query], query: Query) -> tuple[Choice, Returned | None]:
    """The last choice of a query, after some earlier queries, and the line that returned it."""
    choose_all(session, earlier)
    choices, returned = _run_query(session, query, watch=True)
    return choices[-1], returned


def _run_query(
    session: Session, query: Query, first_case: int = 0, watch: bool = False
) -> tuple[list[Choice], Returned | None]:
    heartbeat.beat()
    heartbeat.slots[heartbeat.CASE] = first_case
    reseed(query.seed)
    first_draws, looks = _draws(), clock.looks
    if query.on_a_copy and "instances" not in session.notes:
        try_copying(session)
    selector = session.notes["instances"].take() if query.on_a_copy else session.instance()
    choices, returned, shown = [], None, 0
    for case, ask in enumerate(query.asks, first_case):
        heartbeat.slots[heartbeat.CASE], started = case, time.perf_counter()
        heartbeat.slots[heartbeat.CAPPED] = True
        move_to(selector, query.moves[:shown], query.moves[:ask])
        shown, player = ask, PLAYER_AT_DEPTH[ask & 1]
        reseed(query.seed)
        board = _board(selector)
        heartbeat.beat()
        if session.code and session.code.check and selector.outcome() is not None:
            choices.append(Choice("no move, as its win check says that the game is over", False, False))
            continue
        if watch and ask == query.asks[-1]:
            answer, returned = tracebacks.watch_return(session.code, selector.choose, player)
        else:
            answer = selector.choose(player)
        seconds = time.perf_counter() - started
        used_chance = any(map(operator.ne, _draws(), first_draws))
        choices.append(Choice(as_move(answer), used_chance, _board(selector) != board, seconds, clock.looks > looks))
    heartbeat.slots[heartbeat.CAPPED] = False
    return choices, in_own_terms(selector, returned)


def as_move(answer: Any) -> int | str:
    if not isinstance(answer, bool):
        try:
            if abs(move := operator.index(answer)) < 2**31:
                return int(move)
        except TypeError:
            pass
    return tracebacks.shorten(lambda: repr(answer))


def _board(selector: object) -> list[int] | None:
    """The board that `Selector` keeps. A subclass may have put something of its own under the name `board`."""
    position = getattr(selector, "_position", None) if isinstance(selector, Selector) else None
    return list(position.board) if position is not None and hasattr(position, "board") else None


def _draws() -> list[float]:
    """The next number of each usual source of chance. To compare their states would take longer than most choices."""
    return [source.random() for source in (random, sys.modules.get("numpy.random")) if source]


class Instances:
    """A selector may train or solve the game when it is built. Copies of one that has seen no move are then quicker."""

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
