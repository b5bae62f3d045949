"""The part of a run that only `compare` has: time what was verified, and rank it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from harness.loading.contestant import Contestant
from harness.measure.rounds import GroupResult
from harness.results import Results, Row
from harness.run import rank, schedule, sweeps, timing, verifying
from harness.run.journal import Journal
from harness.run.request import Request
from harness.run.sweeps import Sweeps
from harness.tasks.encoding import timing as codecs
from harness.tasks.encoding.size_claims import size_claims
from harness.terms import Task
from harness.workers.runner import Executor
from strategies import Game


class Comparison:
    """`measure` may be interrupted; `finish` makes the most of whatever it got."""

    def __init__(
        self, request: Request, contestants: Sequence[Contestant], games: Mapping[Task, Sequence[Game]]
    ) -> None:
        self._request, self._contestants, self._games = request, contestants, games
        self._sweeps = Sweeps()
        self._pairing_rows: list[Row] = []
        self._heats: dict[str, GroupResult] = {}

    def measure(self, rows: Sequence[Row], executor: Executor, journal: Journal) -> None:
        settings = self._request.settings
        if not settings.quick and not self._request.games:
            self._sweeps = Sweeps.among(self._contestants, rows)
        pairings = [(pairing, schedule.SWEEP_GAME) for pairing in self._sweeps.pairings]
        briefly = sweeps.for_pairings(settings)
        verifying.verify(pairings, briefly, executor, journal, self._pairing_rows.append, title="Verifying pairings")
        jobs = timing.plan(self._contestants, rows, self._games, settings, are_short=not self._request.games)
        jobs = timing.joined(jobs, self._sweeps.open_cells_heats(settings))
        jobs += codecs.jobs(self._contestants, rows, self._games[Task.ENCODING], settings)
        timing.measure([*jobs, *self._sweeps.matrix_jobs(self._pairing_rows, settings)], executor, journal, self._heats)

    def finish(self, results: Results) -> Results:
        seed = self._request.settings.seed
        rows = list(rank.with_crashes(results.results, self._heats))
        controls = rank.controls(rows, self._heats, seed)
        timings = rank.ranked(rows, self._heats, controls, seed)
        rows = list(rank.with_timings(rows, timings))
        rows = list(codecs.with_ranks(list(codecs.with_times(rows, self._heats, seed)), timing.unranked(rows)))
        series = {name: games for name, games in schedule.series_of(self._games[Task.WIN_CHECK]).items() if name}
        machines = {heat.environment.machine: heat.environment for heat in self._heats.values()}
        machines.pop(results.environment.machine, None)
        return replace(
            results,
            results=tuple(rows),
            series={name: tuple(game.name for game in games) for name, games in series.items()},
            growth=tuple(rank.growth(rows, series, seed)),
            controls=tuple(controls.values()),
            open_cells=tuple(self._sweeps.open_cells(timings)),
            matrix=tuple(self._sweeps.matrix(self._pairing_rows, timings)),
            size_claims=tuple(size_claims(rows)),
            machines=tuple(machines.values()),
        )
