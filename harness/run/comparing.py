"""The part of a run that only `compare` has: time what was verified, and rank it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from harness.loading.contestant import Contestant
from harness.measure.groups import GroupResult
from harness.measure.rounds import TimingJob
from harness.results import Results, Row
from harness.run import rank, timing, verifying
from harness.run.journal import Journal
from harness.run.request import Request
from harness.tasks.base import Comparison
from harness.tasks.registry import TASKS
from harness.terms import Task
from harness.workers.runner import Executor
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
        }
        self._timed: dict[str, GroupResult] = {}

    def measure(self, executor: Executor, journal: Journal) -> None:
        jobs = []
        for task, comparison in self._comparisons.items():
            extra_rows: list[Row] = []
            verifying.verify(
                *task.extra_checks(comparison), executor, journal, extra_rows.append, title="Verifying more"
            )
            self._comparisons[task] = comparison = replace(comparison, extra_rows=extra_rows)
            jobs += [TimingJob(tuple(groups), self._settings) for groups in task.timing_plan(comparison) if groups]
        timing.measure(jobs, executor, journal, self._timed)

    def finish(self, results: Results) -> Results:
        rows = list(rank.with_crashes(results.results, self._timed))
        controls = rank.controls(rows, self._timed, self._settings.seed)
        timed = rank.ranked(rows, self._timed, controls, self._settings.seed)
        machines = {group.environment.machine: group.environment for group in timed.values()}
        machines.pop(results.environment.machine, None)
        results = replace(
            results,
            results=tuple(rank.with_timings(rows, timed)),
            controls=tuple(controls.values()),
            machines=tuple(machines.values()),
        )
        for task, comparison in self._comparisons.items():
            results = task.finish(comparison, results, timed)
        return results
