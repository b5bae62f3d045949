"""The verifying stage: a row for each contestant on each of its games."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from harness.loading.contestant import Contestant
from harness.results import Row
from harness.run.progress import run_stage
from harness.run.request import Request
from harness.run.stores import Stores, WithFiles, identity
from harness.run.verify_job import VerifyJob
from harness.settings import Settings
from harness.system.store import key_of
from harness.tasks.base import is_exhaustive
from harness.tasks.registry import TASKS
from harness.tasks.rows import row_of
from harness.terms import Task, Verdict
from harness.workers.runner import Executor
from strategies import CHESS, Game

Entry = tuple[Contestant, Game | None]


def entries(request: Request, contestants: Sequence[Contestant], games: Mapping[Task, Sequence[Game]]) -> list[Entry]:
    """What gets a row. In a `check` with no games given, each contestant plays the one that it is written for."""
    wanted: list[Entry] = []
    for contestant in contestants:
        if contestant.task is None or contestant.refusal or (request.command == "check" and not request.games):
            wanted.append((contestant, contestant.default_game))
        elif contestant.source or request.only or not _is_irrelevant(contestant, games[contestant.task], request):
            wanted += [(contestant, game) for game in games[contestant.task]]
    return wanted


def _is_irrelevant(contestant: Contestant, games: Sequence[Game], request: Request) -> bool:
    """Nobody needs telling that a chess codec cannot play 3x3, or a win check chess."""
    is_elsewhere = all((game == CHESS) != (contestant.default_game == CHESS) for game in games)
    return contestant.games.isdisjoint(games) and (is_elsewhere or not request.games)


def verify(
    wanted: Sequence[Entry],
    settings: Settings,
    executor: Executor,
    stores: Stores,
    found: Callable[[Row], None],
    *,
    give_up_after_timeout: bool = False,
    title: str = "Verifying",
) -> None:
    """Hand each row to `found` as soon as it is known, the user's first."""
    hung: set[str] = set()
    users, users_rows = [entry for entry in wanted if entry[0].is_users], list[Row]()

    def done(wrapped: WithFiles[VerifyJob], outcome: tuple[Row, dict[str, str]]) -> None:
        job, (row, files) = wrapped.job, outcome
        stores.files[row.strategy] |= files
        try:
            accept(row)  # first, so that Ctrl-C leaves no row that is in the journal and not in the results
        finally:
            stores.journal.record_with_files(_key(job), row, files)
        # A crash or a timeout of our own code is the machine's doing, and may not happen again.
        if job.contestant.code.is_built_in and row.verdict not in (Verdict.CRASHED, Verdict.TIMEOUT):
            stores.cache.record(_key(job), row)

    def recall(job: VerifyJob) -> Row | None:
        if job.contestant.digest and (outcome := stores.journal.recall_with_files(_key(job), Row)):
            stores.files[job.contestant.name] |= outcome[1]
            return outcome[0]
        return stores.cache.recall(_key(job), Row) if job.contestant.code.is_built_in else None

    def accept(row: Row) -> None:
        if row.verdict is Verdict.TIMEOUT and give_up_after_timeout:
            hung.add(row.strategy)
            row = replace(row, warnings=(*row.warnings, "It was not tried on further games."))
        if row.source or row.variant_of:
            users_rows.append(row)
        found(row)

    def still_wanted(jobs: Sequence[VerifyJob]) -> Iterator[WithFiles[VerifyJob]]:
        slots, counts = executor.slots(alone=False), Counter(map(_kind, jobs))
        for job in _in_order(jobs, {contestant.task for contestant, _ in users}):
            if job.contestant.name not in hung:
                yield WithFiles(replace(job, cores=max(1, slots // counts[_kind(job)])), bool(stores.journal.path))

    def run(some: Sequence[Entry]) -> None:
        jobs = []
        for contestant, game in some:
            if contestant.refusal or game not in contestant.games:
                found(_refused(contestant, game))
            elif game is not None:
                job = VerifyJob(contestant, game, settings)
                if row := recall(job):
                    accept(row)
                else:
                    jobs.append(job)
        total = sum(map(_weight, jobs))
        run_stage(title, executor, still_wanted(jobs), done, total=total, weight=lambda each: _weight(each.job))

    run(users)
    run([(_as_rival(each, game, users_rows), game) for each, game in wanted if not each.is_users])


def _refused(contestant: Contestant, game: Game | None) -> Row:
    message = contestant.message if contestant.refusal else f"It does not play {game or 'any game that was tried'}."
    return row_of(contestant, game, contestant.refusal or Verdict.UNSUPPORTED, message=message)


def _as_rival(contestant: Contestant, game: Game | None, users_rows: Sequence[Row]) -> Contestant:
    if contestant.task is None or game is None:
        return contestant
    rows = [row for row in users_rows if (row.task, row.game) == (contestant.task, game.name)]
    return TASKS[contestant.task].as_rival(contestant, game, rows)


def _kind(job: VerifyJob) -> tuple[Task | None, bool]:
    """Each kind may share out all the cores, as the jobs of one are often over long before another's."""
    return job.contestant.task, is_exhaustive(job.game)


def _weight(job: VerifyJob) -> float:
    """Roughly in proportion to its time: seeing every case takes the longest."""
    return 7 if is_exhaustive(job.game) else 1


def _in_order(jobs: Sequence[VerifyJob], users_tasks: Collection[Task | None]) -> Iterator[VerifyJob]:
    """The user's tasks come first. Each game's first job starts one game early, and makes its cases meanwhile."""
    jobs = sorted(jobs, key=lambda job: (job.contestant.task not in users_tasks, _sort_key(job)))
    if any(job.contestant.is_users for job in jobs):  # for the earliest verdict
        yield from jobs
        return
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
    return key_of("verify", identity(job.contestant), job.contestant.gets_whole_cap, job.game, job.settings)
