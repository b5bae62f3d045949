"""What is timed for a selector. This runs in a worker."""

import gc
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from harness.measure.sampling import Pass
from harness.system import heartbeat
from harness.tasks.move_selection.instances import Instances
from harness.tasks.replay import Moves, Turns, to_move, turns_of
from harness.user_scripts.interface import Adapter
from harness.workers.session import Session, reseed
from strategies import Game, Selector

_SLOW_START_SECONDS = 0.1
_SECONDS_OF_THINKING = 0.002
"""Keeping a position up to date takes far less. A `play` that takes this long is searching."""


@dataclass(frozen=True)
class Choices:
    """For a selector: one turn in each position, each from a cold start. A turn is the opponent's move and a choice."""

    positions: tuple[Moves, ...]
    warm_up: Moves | None
    """A late position, whose choice sets off any compilation."""
    seed: int

    @property
    def units(self) -> int:
        return len(self.positions)

    def bound(self, cap: float) -> float:
        """Not of the mean: what is known is that one choice took so long."""
        return cap

    def begin(self, session: Session) -> Pass:
        starts = _ColdStarts.of(session)
        selector = starts.first()
        thinks_in_play = False
        if self.warm_up is not None:
            thinks_in_play = _play(selector, turns_of(self.warm_up)) > _SECONDS_OF_THINKING
            selector.choose(to_move(self.warm_up))

        def one_pass() -> Iterator[Callable[[], object]]:
            nodes = 0
            for moves in self.positions:
                reseed(self.seed)
                turn = _Turn(starts.next(), moves, thinks_in_play)
                session.notes["only_once"] = starts.is_slow
                reseed(self.seed)
                gc.collect()
                yield turn.take
                nodes += turn.finish()
            session.notes["nodes"] = round(nodes / self.units) or None

        return one_pass


class _Turn:
    def __init__(self, selector: Any, moves: Moves, thinks_in_play: bool) -> None:
        turns = turns_of(moves)
        # A script's adapter only converts the board in `play`, which is our work.
        untimed = len(turns) if isinstance(selector, Adapter) else 0 if thinks_in_play else max(0, len(turns) - 1)
        _play(selector, turns[:untimed])
        self._selector, self._turns, self._player = selector, turns[untimed:], to_move(moves)
        self._nodes_before = _nodes(selector) + (len(self._turns) if isinstance(selector, Selector) else 0)

    def take(self) -> object:
        for cell, player in self._turns:
            self._selector.play(cell, player)
        return self._selector.choose(self._player)

    def finish(self) -> int:
        """Free the instance before the next is built. Returns its nodes."""
        nodes, self._selector = _nodes(self._selector) - self._nodes_before, None
        return max(0, nodes)


class _ColdStarts:
    """New instances from source that has just been executed, so that no cache survives.

    Where that is slow, as for a player that trains, it is done once, and the process may see each position only once.
    """

    def __init__(self, session: Session) -> None:
        self.is_slow = False
        self._session, self._instances = session, Instances(session)

    @classmethod
    def of(cls, session: Session) -> "_ColdStarts":
        return _SLOW_STARTERS.get((session.cls, session.game)) or cls(session)

    def first(self) -> Any:
        if not self.is_slow:
            self._note(self._instances.build())
        return self._instances.take()

    def next(self) -> Any:
        if not self.is_slow:
            heartbeat.beat()
            started = time.perf_counter()
            self._session.reload()
            self._session.cls.prepare(self._session.game)
            self._instances.build()
            self._note(time.perf_counter() - started)
        return self._instances.take()

    def _note(self, seconds: float) -> None:
        session = self._session
        if seconds > _SLOW_START_SECONDS and not (session.code and session.code.is_built_in):
            self.is_slow, _SLOW_STARTERS[session.cls, session.game] = True, self
            self._instances.copy_if_quicker()


_SLOW_STARTERS: dict[tuple[type, Game], _ColdStarts] = {}


def _play(selector: Any, turns: Turns) -> float:
    """Returns the processor seconds of the longest move."""
    longest = 0.0
    for cell, player in turns:
        heartbeat.beat()
        started = time.process_time()
        selector.play(cell, player)
        longest = max(longest, time.process_time() - started)
    return longest


def _nodes(selector: object) -> int:
    nodes = getattr(selector, "nodes", 0)
    return nodes if type(nodes) is int else 0
