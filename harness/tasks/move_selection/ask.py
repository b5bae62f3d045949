"""Putting questions to a selector in its workers, and marking the answers."""

import zlib
from collections import Counter, deque
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass

from harness.games.random_games import Moves
from harness.games.referee import Referee
from harness.loading.contestant import Contestant
from harness.settings import Settings
from harness.tasks.asking import Stopped, side_by_side
from harness.tasks.move_selection import in_worker
from harness.tasks.move_selection.cases import SolvedPosition
from harness.tasks.move_selection.in_worker import Choice, Query
from harness.workers import job_context
from harness.workers.pool import borrowed
from harness.workers.worker import PastCap, Worker, WorkerFailure
from strategies import Game

Questions = Sequence[SolvedPosition]
"""Positions from one game, all for the same instance."""

_QUICK_BATCH_SECONDS = 0.05
_LARGEST_BATCH = 256
_SEEDS = 100_000
_USUAL_ANSWERS = 8_000
"""Only for showing progress."""


@dataclass(frozen=True)
class MarkedChoice:
    question: SolvedPosition
    query: Query
    """It ends with this question."""
    choice: Choice
    move: int | None
    """The choice as its least integer, or None if it is illegal."""
    counted: bool
    """It is no repeat of another case."""
    process: int
    """Only earlier answers from the same process can have left something behind for this one."""

    @property
    def is_right(self) -> bool:
        return self.question.allows(self.move) and not self.choice.changed_board

    @property
    def is_hit(self) -> bool:
        """It scores. A missed defence does not, although it is no fault."""
        return self.is_right and self.move in (*self.question.best, *self.question.unsettled)

    @property
    def is_alone(self) -> bool:
        """It was the first choice of its instance."""
        return len(self.query.asks) == 1


class SelectorQueries(ExitStack):
    """Use it in a `with`. `answers` holds all that was said, in order, even after the selector has failed.

    The case of a `Stopped` is the query as far as the selector got, and the best moves there.
    """

    def __init__(self, contestant: Contestant, game: Game, settings: Settings, cores: int, may_copy: bool) -> None:
        super().__init__()
        self.contestant, self.game, self.settings = contestant, game, settings
        self.budget = contestant.seconds_to_verify(game)
        self.answers: list[MarkedChoice] = []
        self.seconds = 0.0
        """The selector's time so far. Of workers that run side by side, the busiest counts."""
        self.uses_copies = False
        self.workers: list[Worker] = []
        self._cores, self._may_copy = cores, may_copy
        self._warm_up: list[Questions] = []
        self._times_counted = Counter[Moves]()

    def start(self) -> None:
        """Start the first worker, and find out what an instance costs."""
        self.workers = [worker := self._new_worker()]
        try:
            self.uses_copies = self._may_copy and worker.call(in_worker.try_copying)
        except WorkerFailure as failure:
            raise Stopped(failure, (Query((), (0,), self.settings.seed), None)) from None

    def use_every_core(self) -> None:
        self.workers += [self._new_worker() for _ in range(self._cores - len(self.workers))]

    def warm_up(self, ending: SolvedPosition) -> None:
        """A first choice for each worker, so that what the selector compiles or loads is not held against it."""
        self._warm_up = [[ending]]
        self.ask(self._warm_up, 0, counted=False)

    def ask(self, games: Sequence[Questions], until: float, counted: bool = True, least: int = 1) -> None:
        """Put each game's questions to one new instance, in order: the `least` first, and more until that time."""
        self._replace_if_ended()
        waiting, start = deque(filter(None, map(self.own, games))), self.seconds
        spare = len(waiting) - least

        def work(worker: Worker) -> float:
            size, now = 1, start
            while (now <= until or len(waiting) > spare) and (batch := _take(waiting, size)):
                before = worker.busy_seconds
                try:
                    self._put(worker, batch, counted)
                except BaseException:
                    waiting.clear()
                    raise
                now += (seconds := worker.busy_seconds - before)
                size = min(2 * size, _LARGEST_BATCH) if seconds < _QUICK_BATCH_SECONDS else max(1, size // 4)
                job_context.report_progress(max(now / self.budget, len(self.answers) / _USUAL_ANSWERS))
            return now

        self.seconds = max(side_by_side(work, self.workers))

    def answers_within(self, cap: float | None, questions: Questions, counted: bool = True) -> bool:
        """Slow is not wrong: a choice that outlasts the cap only ends the worker, and another takes its place."""
        self._replace_if_ended()
        worker = self.workers[0]
        before, worker.cap = worker.busy_seconds, cap
        try:
            self._put(worker, [questions], counted)
        except PastCap:
            return False
        finally:
            worker.cap = None
            self.seconds += worker.busy_seconds - before
        job_context.report_progress(self.seconds / self.budget)
        return True

    def _replace_if_ended(self) -> None:
        if not all(worker.is_alive for worker in self.workers):
            self.workers = [worker if worker.is_alive else self._new_worker() for worker in self.workers]
            self.ask(self._warm_up, 0, counted=False)

    def _new_worker(self) -> Worker:
        return self.enter_context(borrowed(self.contestant.code, self.game, self.settings))

    def own(self, positions: Iterable[SolvedPosition]) -> list[SolvedPosition]:
        """Those in which it plays the side to move."""
        return [each for each in positions if each.player in self.contestant.sides]

    def _query(self, questions: Questions) -> Query:
        """Its seed is the same in every run, whatever else there was time to ask, and new when a position recurs."""
        moves = questions[-1].moves
        seed = zlib.crc32(repr((self.settings.seed, moves, self._times_counted[moves])).encode()) % _SEEDS
        return Query(moves, tuple(len(each.moves) for each in questions), seed, self.uses_copies)

    def _put(self, worker: Worker, batch: Sequence[Questions], counted: bool) -> None:
        queries, before = [*map(self._query, batch)], worker.busy_seconds
        cases = [
            (question, query._replace(moves=question.moves, asks=query.asks[:count]))
            for questions, query in zip(batch, queries, strict=True)
            for count, question in enumerate(questions, 1)
        ]
        try:
            choices = worker.call(in_worker.choose_all, queries)
        except WorkerFailure as failure:
            question, so_far = cases[failure.case]
            raise Stopped(failure, (so_far, question.best)) from None
        for (question, so_far), choice in zip(cases, choices, strict=True):
            # The worker's own clock also counts the time that it waited for a core.
            choice = choice._replace(seconds=min(choice.seconds, worker.busy_seconds - before))
            move = legal_move(self.game, question, choice)
            self.answers.append(MarkedChoice(question, so_far, choice, move, counted, id(worker)))
            self._times_counted[question.moves] += counted


def _take(waiting: deque[list[SolvedPosition]], most: int) -> list[Questions]:
    batch: list[Questions] = []
    with suppress(IndexError):  # another thread may take the last one at any moment
        while len(batch) < most:
            batch.append(waiting.popleft())
    return batch


def legal_move(game: Game, question: SolvedPosition, choice: Choice) -> int | None:
    if choice.move in question.best:
        return int(choice.move)
    referee = Referee(game, question.moves)
    return referee.canonical(choice.move) if isinstance(choice.move, int) and referee.is_legal(choice.move) else None
