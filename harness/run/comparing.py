"""The part of a run that only `compare` has: time what was verified, and rank it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from harness.loading.contestant import Contestant
from harness.measure import parts
from harness.measure.groups import GroupResult, TimingGroup
from harness.measure.rounds import TimingJob
from harness.results import Results, Row
from harness.run import rank, timing, verifying
from harness.run.request import Request
from harness.run.stores import Stores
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
        own = [each for each in contestants if each.is_users]
        self._reusable = TASKS.keys() - {each.task for each in own} if own else set()
        """The tasks whose last timings will do, as the user has brought strategies, but none to them."""
        self._groups: list[TimingGroup] = []
        self._timed: dict[str, GroupResult] = {}

    def measure(self, executor: Executor, stores: Stores) -> None:
        jobs = []
        for task in sorted(self._comparisons, key=lambda task: task.key in self._reusable):
            comparison, extra_rows = self._comparisons[task], list[Row]()
            verifying.verify(
                *task.extra_checks(comparison), executor, stores, extra_rows.append, title="Verifying more"
            )
            self._comparisons[task] = comparison = replace(comparison, extra_rows=extra_rows)
            for groups in filter(None, task.timing_plan(comparison)):
                self._groups += groups
                jobs.append((TimingJob(tuple(groups), self._settings), task.key in self._reusable))
        timing.measure(jobs, executor, stores, self._timed)

    def finish(self, results: Results) -> Results:
        timed = self._timed | {whole.label: whole for whole in parts.wholes(self._groups, self._timed)}
        rows = list(rank.with_crashes(results.results, timed))
        controls = rank.controls(rows, timed)
        timed = rank.ranked(rows, timed, controls)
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
