"""What is timed for win checks. This runs in a worker."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from harness.loading.native import has_undo
from harness.measure.sampling import Pass
from harness.tasks.replay import Turns, instance_after, play_all, turns_of
from harness.user_scripts.interface import BoardAdapter
from harness.workers.session import Session

Moves = tuple[int, ...]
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
        games = [turns_of(moves) for moves in self.games]
        openings, slices = [turns[: self.start] for turns in games], [turns[self.start :] for turns in games]

        def by_new_instances() -> Iterator[Callable[[], object]]:
            strategies = [instance_after(session, opening) for opening in openings]
            yield partial(play_all, [(each.play, turns) for each, turns in zip(strategies, slices, strict=True)])

        def one_at_a_time() -> Iterator[Callable[[], object]]:
            for opening, turns in zip(openings, slices, strict=True):
                yield partial(play_all, [(instance_after(session, opening).play, turns)])

        compared = games[: 1 if session.code and session.code.is_built_in else _GAMES_TO_COMPARE]
        if any(_instances_interfere(session, turns[:_TURNS_TO_COMPARE]) for turns in compared):
            return one_at_a_time
        if not has_undo(session.cls):
            return by_new_instances

        strategies = [instance_after(session, opening) for opening in openings]
        forth = partial(play_all, [(each.play, turns) for each, turns in zip(strategies, slices, strict=True)])
        back = [(each.undo, turns[::-1]) for each, turns in zip(strategies, slices, strict=True)]

        def by_undo() -> Iterator[Callable[[], object]]:
            yield forth
            play_all(back)

        return by_undo

    def _on_ready_boards(self, adapter: BoardAdapter) -> Pass:
        calls = [adapter.bind(moves[: end + 1]) for moves in self.games for end in range(self.start, len(moves))]
        calls[0]()

        def call_each() -> None:
            for call in calls:
                call()

        return lambda: iter([call_each])


@dataclass(frozen=True)
class OneGame:
    """One instance and its first moves, which is what a program that used the win check would hold."""

    moves: Moves

    @property
    def units(self) -> int:
        return len(self.moves)

    def bound(self, cap: float) -> float:
        return cap / self.units

    def begin(self, session: Session) -> Pass:
        turns, strategy = turns_of(self.moves), session.instance()
        play_all([(strategy.play, turns[:1])])  # sets off any compilation, which no cap is meant for
        return lambda: (partial(strategy.play, *turn) for turn in turns[1:])


def _instances_interfere(session: Session, turns: Turns) -> bool:
    """Code that keeps its board in a global, and clears it in `__init__`, is right for one game at a time."""
    first, second = session.instance(), session.instance()
    try:
        answers = [[bool(each.play(cell, player)) for cell, player in turns] for each in (second, first)]
    except Exception:
        return True
    return answers[0] != answers[1]
