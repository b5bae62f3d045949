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
_SPEED_UP_FROM_MEMORY, _LEAST_SECONDS_SAVED = 4, 100e-6


@dataclass(frozen=True)
class Choices:
    """For a selector: one turn in each position, each from a cold start. A turn is the opponent's move and a choice."""

    positions: tuple[Moves, ...]
    warm_up: Moves | None
    """A late position, whose choice sets off any compilation."""
    seed: int
    trial: Moves | None = None
    """An ending on which a user's selector shows how it has to be timed."""

    @property
    def units(self) -> int:
        return len(self.positions)

    def bound(self, cap: float) -> float:
        """Not of the mean: what is known is that one choice took so long."""
        return cap

    def begin(self, session: Session) -> Pass:
        starts = _Starts(session, None)
        if session.code and not session.code.is_built_in and self.trial is not None:
            starts = _STARTS.setdefault((session.code.path, session.game), _Starts(session, self.trial))
        selector = starts.first()
        if self.warm_up is not None:
            _Turn(selector, self.warm_up).take()

        def one_pass() -> Iterator[Callable[[], object]]:
            nodes = 0
            starts.run_the_trial()
            for moves in self.positions:
                reseed(self.seed)
                turn = _Turn(starts.next(), moves, starts.thinks_in_play)
                reseed(self.seed)
                gc.collect()
                yield turn.take
                nodes += turn.finish()
            session.notes.update(nodes=round(nodes / self.units) or None, only_once=starts.is_slow or starts.remembers)

        return one_pass


class _Turn:
    def __init__(self, selector: Any, moves: Moves, thinks_in_play: bool = False) -> None:
        turns = turns_of(moves)
        # A script's adapter only converts the board in `play`, which is our work.
        untimed = len(turns) if isinstance(selector, Adapter) else 0 if thinks_in_play else max(0, len(turns) - 1)
        self.longest_play = _play(selector, turns[:untimed])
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


class _Starts:
    """New instances from source that has just been executed, so that its caches are cold.

    With a trial, what is found out about the selector holds for the rest of this process's work on the game.
    """

    def __init__(self, session: Session, trial: Moves | None) -> None:
        self.is_slow = False
        """A cold start takes so long, as for a player that trains, that it gets no more of them."""
        self.remembers = False
        """It keeps a cache where a cold start does not reach, such as in a library or a file."""
        self.thinks_in_play = False
        self._session, self._instances = session, Instances(session)
        self._trial, self._may_be_spared = trial, trial is not None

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

    def run_the_trial(self) -> None:
        """The same turn twice, the first time that this is called."""
        if self._trial is not None:
            try:
                first, longest_play = self._time(self._trial)
            except Exception:  # a copy may not be as good as new
                self._instances.stop_copying()
                first, longest_play = self._time(self._trial)
            second, _ = self._time(self._trial)
            self.thinks_in_play = longest_play > _SECONDS_OF_THINKING
            self.remembers = first > _SPEED_UP_FROM_MEMORY * second + _LEAST_SECONDS_SAVED
            self._trial = None

    def _time(self, moves: Moves) -> tuple[float, float]:
        selector = self.next()
        gc.collect()
        turn, started = _Turn(selector, moves), time.process_time()
        turn.take()
        return time.process_time() - started + turn.longest_play, turn.longest_play

    def _note(self, seconds: float) -> None:
        if self._may_be_spared and seconds > _SLOW_START_SECONDS:
            self.is_slow = True
            self._instances.copy_if_quicker()


_STARTS: dict[tuple[str | None, Game], _Starts] = {}
"""By the selector's file. A worker runs one selector of the user's, or several of ours on the user's win check."""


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
