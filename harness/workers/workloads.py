"""What is timed for win checks and selectors. This runs in a worker."""

import gc
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from harness.loading.adapter import BoardAdapter
from harness.loading.native import has_undo
from harness.workers import pulse
from harness.workers.sampling import Pass
from harness.workers.session import Session, reseed
from strategies import O, X

Moves = tuple[int, ...]
Turns = list[tuple[int, int]]
_GAMES_TO_COMPARE, _TURNS_TO_COMPARE = 4, 16


@dataclass(frozen=True)
class Slices:
    """For a win check: each game's moves from `start` on. The moves before that only set the board up."""

    games: tuple[Moves, ...]
    start: int

    @property
    def units(self) -> int:
        return sum(len(moves) - self.start for moves in self.games)

    def bound(self, cap: float) -> float:
        return cap / max(self.start, self.units)

    def begin(self, session: Session) -> Pass:
        if issubclass(session.cls, BoardAdapter):
            return self._on_ready_boards(session.instance())
        games = [_turns(moves) for moves in self.games]
        openings, slices = [turns[: self.start] for turns in games], [turns[self.start :] for turns in games]

        def by_new_instances() -> Iterator[Callable[[], object]]:
            strategies = [_after(session, opening) for opening in openings]
            yield partial(_play, [(each.play, turns) for each, turns in zip(strategies, slices, strict=True)])

        def one_at_a_time() -> Iterator[Callable[[], object]]:
            for opening, turns in zip(openings, slices, strict=True):
                yield partial(_play, [(_after(session, opening).play, turns)])

        if any(_instances_interfere(session, turns[:_TURNS_TO_COMPARE]) for turns in games[:_GAMES_TO_COMPARE]):
            return one_at_a_time
        if not has_undo(session.cls):
            return by_new_instances

        strategies = [_after(session, opening) for opening in openings]
        forth = partial(_play, [(each.play, turns) for each, turns in zip(strategies, slices, strict=True)])
        back = [(each.undo, turns[::-1]) for each, turns in zip(strategies, slices, strict=True)]

        def by_undo() -> Iterator[Callable[[], object]]:
            yield forth
            _play(back)

        return by_undo

    def _on_ready_boards(self, adapter: BoardAdapter) -> Pass:
        calls = [adapter.bind(moves[: end + 1]) for moves in self.games for end in range(self.start, len(moves))]
        calls[0]()

        def call_each() -> None:
            for call in calls:
                call()

        return lambda: iter([call_each])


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
            _after(session, _turns(self.warm_up)).choose(_to_move(self.warm_up))

        def one_pass() -> Iterator[Callable[[], object]]:
            nodes = 0
            for moves in self.positions:
                session.reload()
                session.cls.prepare(session.game)
                reseed(self.seed)
                selector = _after(session, _turns(moves))
                before = _nodes(selector)
                gc.collect()
                yield partial(selector.choose, _to_move(moves))
                nodes += _nodes(selector) - before
            session.notes["nodes"] = round(nodes / self.units) or None

        return one_pass


def _play(games: Sequence[tuple[Callable[[int, int], object], Turns]]) -> None:
    for play, turns in games:
        for cell, player in turns:
            play(cell, player)


def _instances_interfere(session: Session, turns: Turns) -> bool:
    """Code that keeps its board in a global, and clears it in `__init__`, is right for one game at a time."""
    first, second = session.instance(), session.instance()
    try:
        answers = [[bool(each.play(cell, player)) for cell, player in turns] for each in (second, first)]
    except Exception:
        return True
    return answers[0] != answers[1]


def _after(session: Session, turns: Turns) -> Any:
    """A new instance that has played these moves. They fall under the timing cap, lest they take minutes."""
    pulse.beat()
    strategy = session.instance()
    pulse.beat()
    pulse.slots[pulse.CAPPED] = not hasattr(strategy, "choose")
    _play([(strategy.play, turns)])
    pulse.slots[pulse.CAPPED] = False
    return strategy


def _turns(moves: Moves) -> Turns:
    return [(move, O if index % 2 else X) for index, move in enumerate(moves)]


def _to_move(moves: Moves) -> int:
    return O if len(moves) % 2 else X


def _nodes(selector: object) -> int:
    nodes = getattr(selector, "nodes", 0)
    return nodes if type(nodes) is int else 0
