"""The verifying stage: a row for each contestant on each of its games."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from harness.loading.contestant import Code, Contestant
from harness.results import Row
from harness.run.schedule import Entry
from harness.run.stores import Stores, WithFiles, identity
from harness.settings import Settings
from harness.system.cpu import usable_cores
from harness.system.store import key_of
from harness.tasks import evidence
from harness.tasks.base import is_exhaustive
from harness.tasks.registry import TASKS
from harness.tasks.rows import row_of
from harness.terms import Task, Verdict
from harness.workers.runner import Executor, run_jobs
from harness.workers.worker import WorkerFailure
from strategies import Game


@dataclass(frozen=True)
class VerifyJob:
    contestant: Contestant
    game: Game
    settings: Settings
    cores: int = 1
    """More than one where its task has fewer jobs than there are cores."""
    loop: Code | None = None
    """The console program that uses it, whose keys can show its fault."""

    def run(self) -> Row:
        assert self.contestant.task is not None
        try:
            task, cores = TASKS[self.contestant.task], min(self.cores, usable_cores())
            row = task.verify(self.contestant, self.game, self.settings, cores)
            return evidence.added(row, self.contestant.code, self.game, self.settings, self.loop)
        except WorkerFailure as failure:  # it could not even get ready
            return row_of(self.contestant, self.game, failure.verdict, message=str(failure))


def verify(
    wanted: Sequence[Entry],
    settings: Settings,
    executor: Executor,
    stores: Stores,
    found: Callable[[Row], None],
    *,
    give_up_after_timeout: bool = False,
) -> None:
    """Hand each row to `found` as soon as it is known.

    With `give_up_after_timeout`, one that only fills in the tables is also spared larger boards once it passes the cap.
    """
    verdicts = _Verdicts(stores, found, give_up_after_timeout)
    jobs, loops = [], evidence.loops_by_file(contestant for contestant, _ in wanted)
    for contestant, game in wanted:
        if contestant.refusal or game is None or game not in contestant.games:
            found(_refused(contestant, game))
            continue
        job = VerifyJob(contestant, game, settings, loop=loops.get(contestant.code.path))
        if not verdicts.recall(job):
            jobs.append(job)
    slots, counts = executor.slots(alone=False), Counter(map(_kind, jobs))
    still_wanted = (  # each is asked for only when there is room for it, and so after the verdicts before it
        WithFiles(replace(job, cores=max(1, slots // counts[_kind(job)])), bool(stores.journal.path))
        for job in _in_order(jobs)
        if not verdicts.spares(job)
    )
    total = sum(map(_weight, jobs))
    run_jobs(
        executor, still_wanted, verdicts.record, title="Verifying", total=total, weight=lambda each: _weight(each.job)
    )


class _Verdicts:
    """Passes on each row, keeps it for later runs, and learns from it which games need not be tried."""

    def __init__(self, stores: Stores, found: Callable[[Row], None], gives_up: bool) -> None:
        self._stores, self._found, self._gives_up = stores, found, gives_up
        self._most_cells: defaultdict[str, float] = defaultdict(lambda: math.inf)
        """For each contestant, the size of the largest board that is still worth trying."""

    def spares(self, job: VerifyJob) -> bool:
        return job.game.cells > self._most_cells[job.contestant.name]

    def recall(self, job: VerifyJob) -> bool:
        """Pass on the row of an earlier run, and say whether there was one."""
        row = None
        if job.contestant.digest and (outcome := self._stores.journal.recall_with_files(_key(job), Row)):
            row, files = outcome
            self._stores.files[job.contestant.name] |= files
        elif job.contestant.code.is_built_in:
            row = self._stores.cache.recall(_key(job), Row)
        if row:
            self._pass_on(job, row)
        return row is not None

    def record(self, wrapped: WithFiles[VerifyJob], outcome: tuple[Row, dict[str, str]]) -> None:
        job, (row, files) = wrapped.job, outcome
        self._stores.files[row.strategy] |= files
        try:
            self._pass_on(job, row)  # first, so that Ctrl-C leaves no row that is in the journal and not in the results
        finally:
            self._stores.journal.record_with_files(_key(job), row, files)
        # A crash or a timeout of our own code is the machine's doing, and may not happen again.
        if job.contestant.code.is_built_in and row.verdict not in (Verdict.CRASHED, Verdict.TIMEOUT):
            self._stores.cache.record(_key(job), row)

    def _pass_on(self, job: VerifyJob, row: Row) -> None:
        name = job.contestant.name
        if self._gives_up and row.verdict is Verdict.TIMEOUT:
            self._most_cells[name] = 0
            row = replace(row, warnings=(*row.warnings, "It was not tried on further games."))
        elif self._gives_up and row.slower_than and not job.contestant.effort.is_asked_about:
            self._most_cells[name] = min(self._most_cells[name], job.game.cells)
        self._found(row)


def _refused(contestant: Contestant, game: Game | None) -> Row:
    message = contestant.message if contestant.refusal else f"It does not play {game or 'any game that was tried'}."
    return row_of(contestant, game, contestant.refusal or Verdict.UNSUPPORTED, message=message)


def _kind(job: VerifyJob) -> tuple[Task | None, bool, bool]:
    """Each kind may share out all the cores, as the jobs of one are often over long before another's."""
    return job.contestant.task, job.contestant.is_users, is_exhaustive(job.game)


def _weight(job: VerifyJob) -> float:
    """Roughly in proportion to its time: seeing every case takes the longest."""
    return 7 if is_exhaustive(job.game) else 1


def _in_order(jobs: Sequence[VerifyJob]) -> Iterator[VerifyJob]:
    """The user's come first. After that, each game's first job starts one game early, to make its cases."""
    jobs = sorted(jobs, key=_sort_key)
    yield from (job for job in jobs if job.contestant.is_users)
    jobs = [job for job in jobs if not job.contestant.is_users]
    waiting: list[VerifyJob] = []
    for _, (first, *others) in groupby(jobs, lambda job: (job.contestant.task, job.game)):
        yield from (first, *waiting)
        waiting = others
    yield from waiting


def _sort_key(job: VerifyJob) -> tuple[object, ...]:
    """Jobs on one game stay together, so that its cases are made once."""
    return (
        job.game != job.contestant.default_game,
        [*TASKS, None].index(job.contestant.task),
        job.game.cells,
        job.game.name,
    )


def _key(job: VerifyJob) -> str:
    return key_of("verify", identity(job.contestant), job.game, job.settings)
