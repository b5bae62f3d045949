"""What is timed for win checks. This runs in a worker."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any

from harness.loading.native import has_undo
from harness.measure.sampling import Clocks, Pass, measure
from harness.system import heartbeat
from harness.tasks.replay import Moves, Turns, instance_after, move_to, play_all, turns_of
from harness.user_scripts.interface import BoardAdapter
from harness.workers.session import Session

PassOver = Callable[[Sequence[Moves]], Pass]
"""For the first few games, or others that have their openings."""
_GAMES_TO_COMPARE, _TURNS_TO_COMPARE = 4, 16
_TURNS_FOR_THE_TRIAL = 32
_SPEED_UP_FROM_MEMORY, _LEAST_SECONDS_SAVED = 2, 0.3e-6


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

    def each_call(self, session: Session) -> Iterator[tuple[Callable[[], object], bool]]:
        """One pass on new instances, call by call, each with whether it makes a move."""
        for moves in self.games:
            if issubclass(session.cls, BoardAdapter):
                adapter = session.instance()
                yield from ((adapter.bind(moves[: end + 1]), True) for end in range(self.start, len(moves)))
            else:
                play = instance_after(session, turns_of(moves[: self.start])).play
                yield from ((partial(play, *turn), True) for turn in turns_of(moves)[self.start :])

    def rehearsal(self) -> "Slices":
        """The same moves in other positions. Playing them fills a table that goes by cell, but not one of positions."""
        return Slices(tuple(moves[self.start - self.start % 2 :] for moves in self._shuffled(self.games, 0)), 0)

    def begin(self, session: Session) -> Pass:
        """Passes repeat the same moves, so a check that remembers positions starts each from its source."""
        pass_over = self._passes(session)
        if session.code is None or session.notes.get("is_taken_on_trust") or not self._remembers(pass_over):
            return pass_over(self.games)

        def from_a_cold_start() -> Iterator[Callable[[], object]]:
            heartbeat.beat()
            session.reload()
            session.cls.prepare(session.game)
            pass_over = self._passes(session)
            seconds_of(pass_over(self._shuffled(self.games, 0)))  # fills any table that goes by cell
            yield from pass_over(self.games)()

        return from_a_cold_start

    def _remembers(self, pass_over: PassOver) -> bool:
        """Are new positions far slower than repeated ones, though their moves have all been played before?"""
        length = min(len(self.games[0]) - self.start, _TURNS_FOR_THE_TRIAL)
        games = [moves[: self.start + length] for moves in self.games[: _TURNS_FOR_THE_TRIAL // max(1, length)]]
        least_saved = _LEAST_SECONDS_SAVED * length * len(games)
        seconds_of(pass_over(games))
        others = (pass_over(self._shuffled(games, seed)) for seed in (1, 2))
        return all(seconds_of(each) > _SPEED_UP_FROM_MEMORY * seconds_of(each) + least_saved for each in others)

    def _shuffled(self, games: Sequence[Moves], seed: int) -> list[Moves]:
        """Each player's timed moves in another order. The last move stays, as it may end the game."""
        rng, shuffled = Random(seed), [list(moves) for moves in games]
        for moves in shuffled:
            for first in self.start, self.start + 1:
                own = moves[first:-1:2]
                moves[first:-1:2] = rng.sample(own, len(own))
        return [tuple(moves) for moves in shuffled]

    def _passes(self, session: Session) -> PassOver:
        if issubclass(session.cls, BoardAdapter):
            return partial(self._on_ready_boards, session.instance())
        openings = [turns_of(moves[: self.start]) for moves in self.games]
        compared = {*self.games[: 1 if session.notes.get("is_taken_on_trust") else _GAMES_TO_COMPARE]}
        is_alone = any(_instances_interfere(session, turns_of(moves[:_TURNS_TO_COMPARE])) for moves in compared)
        kept = [instance_after(session, each) for each in openings] if has_undo(session.cls) and not is_alone else []

        def pass_over(games: Sequence[Moves]) -> Pass:
            slices = [turns_of(moves)[self.start :] for moves in games]
            if kept:
                return _by_undo(kept, slices)
            return partial(_one_at_a_time if is_alone else _by_new_instances, session, openings, slices)

        return pass_over

    def _on_ready_boards(self, adapter: BoardAdapter, games: Sequence[Moves]) -> Pass:
        calls = [adapter.bind(moves[: end + 1]) for moves in games for end in range(self.start, len(moves))]
        calls[0]()

        def call_each() -> None:
            for call in calls:
                call()

        return lambda: iter([call_each])


@dataclass(frozen=True)
class SearchCalls(Slices):
    """The calls that a search made from the end of the one game. They lead back to that position."""

    calls: tuple[tuple[bool, int, int], ...]
    """Whether it is a `play` rather than an `undo`, the move, and the player."""

    @property
    def units(self) -> int:
        return len(self.calls) // 2

    def each_call(self, session: Session) -> Iterator[tuple[Callable[[], object], bool]]:
        strategy = instance_after(session, turns_of(self.games[0]))
        for is_move, *turn in self.calls:
            yield partial(strategy.play if is_move else strategy.undo, *turn), is_move

    def rehearsal(self) -> "SearchCalls":
        return SearchCalls(((),), 0, self.calls)

    def _shuffled(self, games: Sequence[Moves], seed: int) -> list[Moves]:
        """With a few marks less on the board, the same calls are still legal."""
        return [games[0][: max(0, self.start - 2 * (seed + 1))]]

    def _passes(self, session: Session) -> PassOver:
        standing = self.games[0]
        strategy = instance_after(session, turns_of(standing))
        calls = [(strategy.play if is_move else strategy.undo, cell, player) for is_move, cell, player in self.calls]

        def call_each() -> None:
            for call, cell, player in calls:
                call(cell, player)

        def one_pass(opening: Moves) -> Iterator[Callable[[], object]]:
            nonlocal standing
            move_to(strategy, standing, opening)
            standing = opening
            yield call_each

        return lambda games: partial(one_pass, games[0])


def _by_undo(strategies: Sequence[Any], slices: Sequence[Turns]) -> Pass:
    forth = partial(play_all, [(each.play, turns) for each, turns in zip(strategies, slices, strict=False)])
    back = [(each.undo, turns[::-1]) for each, turns in zip(strategies, slices, strict=False)]

    def one_pass() -> Iterator[Callable[[], object]]:
        yield forth
        play_all(back)

    return one_pass


def _by_new_instances(
    session: Session, openings: Sequence[Turns], slices: Sequence[Turns]
) -> Iterator[Callable[[], object]]:
    games = zip(openings, slices, strict=False)
    yield partial(play_all, [(instance_after(session, opening).play, turns) for opening, turns in games])


def _one_at_a_time(
    session: Session, openings: Sequence[Turns], slices: Sequence[Turns]
) -> Iterator[Callable[[], object]]:
    for opening, turns in zip(openings, slices, strict=False):
        yield partial(play_all, [(instance_after(session, opening).play, turns)])


def seconds_of(one_pass: Pass) -> float:
    return measure(one_pass, 1, 1, Clocks()).seconds()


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
