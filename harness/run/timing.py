"""The stage that only `compare` has: time what was verified, and rank it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from harness.loading.contestant import Contestant
from harness.measure.groups import GroupResult, TimingGroup, workload_name
from harness.measure.rounds import TimingJob
from harness.results import Control, Results, Row, unranked
from harness.run.request import Request
from harness.run.stores import Stores, identity
from harness.settings import Settings
from harness.stats import ranking
from harness.system.store import key_of
from harness.tasks.base import Comparison, label
from harness.tasks.registry import TASKS
from harness.terms import Task, Verdict
from harness.workers.runner import Executor, run_jobs
from strategies import Game


class Measurement:
    """`measure` may be interrupted; `finish` makes the most of whatever it got."""

    def __init__(
        self,
        request: Request,
        contestants: Sequence[Contestant],
        games: Mapping[Task, Sequence[Game]],
        rows: Sequence[Row],
    ) -> None:
        self._settings = request.settings
        self._comparisons = {
            task: Comparison(contestants, rows, games[key], request.settings, uses_default_games=not request.games)
            for key, task in TASKS.items()
            if any(each.task == key for each in contestants)
        }
        self._timed: dict[str, GroupResult] = {}
        self._contests = [each for task, comparison in self._comparisons.items() for each in task.contests(comparison)]

    def measure(self, executor: Executor, stores: Stores) -> None:
        plans = (task.timing_plan(comparison) for task, comparison in self._comparisons.items())
        jobs = [TimingJob(tuple(groups), self._settings) for plan in plans for groups in plan if groups]
        _time(jobs, executor, stores, self._timed)
        for contest in self._contests:
            contest.play(executor, stores.journal, stores.cache, stores.files)

    def finish(self, results: Results) -> Results:
        rows = list(_with_crashes(results.results, self._timed))
        for contest in self._contests:
            rows = contest.rated(rows)
        controls = _controls(rows, self._timed)
        timed = _ranked(rows, self._timed, controls)
        machines = {group.environment.machine: group.environment for group in timed.values()}
        machines.pop(results.environment.machine, None)
        results = replace(
            results,
            results=tuple(_with_timings(rows, timed)),
            controls=tuple(controls.values()),
            machines=tuple(machines.values()),
        )
        for task, comparison in self._comparisons.items():
            results = task.finish(comparison, results, timed)
        return results


def _time(jobs: Sequence[TimingJob], executor: Executor, stores: Stores, results: dict[str, GroupResult]) -> None:
    """Fill in `results` as they come. A group is recalled from the journal only whole, so its rounds stay paired."""

    def done(job: TimingJob, found: list[GroupResult]) -> None:
        for group, result in zip(job.groups, found, strict=True):
            results[group.label] = result
            if result.complete:
                stores.journal.record(keys[group.label], result)

    def recall(group: TimingGroup) -> GroupResult | None:
        has_digests = all(each.digest for each in group.contestants)
        return stores.journal.recall(keys[group.label], GroupResult) if has_digests else None

    keys = {group.label: _key(group, job.settings, stores.files) for job in jobs for group in job.groups}
    remaining = []
    for job in jobs:
        groups, capped = [], defaultdict[str | None, set[str]](set)
        for group in job.groups:
            if result := recall(group):
                results[group.label] = result
                capped[group.series] |= {
                    name for name, each in result.timings.items() if each.slower_than and group.series
                }
            else:
                groups.append(_without(group, capped[group.series]))
        if groups:
            remaining.append(replace(job, groups=tuple(groups)))
    run_jobs(executor, remaining, done, title="Timing", total=sum(map(_weight, remaining)), weight=_weight, alone=True)


def _without(group: TimingGroup, names: set[str]) -> TimingGroup:
    control = None if group.control is None or group.control.name in names else group.control
    return replace(
        group, contestants=tuple(each for each in group.contestants if each.name not in names), control=control
    )


def _weight(job: TimingJob) -> float:
    """Roughly in proportion to its time."""
    return sum((1 if group.brief else 2) * len(group.contestants) for group in job.groups)


def _key(group: TimingGroup, settings: Settings, files: Mapping[str, Mapping[str, str]]) -> str:
    contestants = [(identity(each), sorted(files.get(each.name, {}).items())) for each in group.contestants]
    return key_of("time", workload_name(group.label, group.work), group.brief, contestants, settings)


def _with_crashes(rows: Sequence[Row], groups: Mapping[str, GroupResult]) -> Iterator[Row]:
    """Timing tries positions that verifying may not have, such as the empty board of a large game."""
    for row in rows:
        group = groups.get(label(row.task, row.game))
        if group and row.strategy in group.crashes and row.verdict is Verdict.CORRECT:
            message = f"{group.crashes[row.strategy]} That was while it was timed."
            row = replace(row, verdict=Verdict.CRASHED, message=message, summary=None, detail="")
        yield row


def _controls(rows: Sequence[Row], groups: Mapping[str, GroupResult]) -> dict[str, Control]:
    found = {}
    for row in rows:
        group = groups.get(label(row.task, row.game))
        if group and row.task and row.game and group.control == row.strategy and group.twin and group.twin.seconds:
            timing = group.timings.get(row.strategy)
            if timing and timing.seconds:
                found[group.label] = Control(
                    row.strategy, row.task, row.game, *ranking.judge_control(timing, group.twin)
                )
    return found


def _ranked(
    rows: Sequence[Row], groups: Mapping[str, GroupResult], checks: Mapping[str, Control]
) -> dict[str, GroupResult]:
    barred = {name for name, _ in unranked(rows)}

    def with_ranks(group: GroupResult) -> GroupResult:
        gap = checks[group.label].least_gap if group.label in checks else ranking.LEAST_GAP
        return replace(group, timings=ranking.ranked(group.timings, group.timings.keys() - barred, gap))

    return {name: with_ranks(group) for name, group in groups.items()}


def _with_timings(rows: Sequence[Row], groups: Mapping[str, GroupResult]) -> Iterator[Row]:
    for row in rows:
        group = groups.get(label(row.task, row.game))
        timing = group and group.timings.get(row.strategy)
        measured = {key: value for key, value in vars(timing).items() if value is not None} if timing else {}
        yield replace(row, **measured)
