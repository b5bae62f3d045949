"""The measuring stage: what is timed against what, and running it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from harness.loading.contestant import Contestant
from harness.measure.rounds import GroupResult, TimingGroup, TimingJob
from harness.measure.sampling import Workload
from harness.results import Row
from harness.run.journal import Journal, key_of
from harness.run.progress import run_stage
from harness.run.schedule import by_size, series_of
from harness.settings import Settings
from harness.tasks.move_selection import timing as move_selection_timing
from harness.tasks.win_check import timing as win_check_timing
from harness.terms import Task, Verdict
from harness.workers.runner import Executor
from strategies import Game

_WORK: dict[Task, Callable[[Game, int], Workload]] = {
    Task.WIN_CHECK: win_check_timing.for_win_checks,
    Task.MOVE_SELECTION: move_selection_timing.for_selectors,
}
_CONTROLS = ("window-counters", "alpha-beta")
"""Preferred as the strategy that is timed against itself, being neither very quick nor very slow."""


def label(task: Task | None, game: Game | str | None) -> str:
    return f"{task} {game}"


def unranked(rows: Sequence[Row]) -> set[str]:
    """Whoever is wrong, or crashes, on one game is ranked on none."""
    return {row.strategy for row in rows if row.verdict in (Verdict.WRONG, Verdict.CRASHED)}


def plan(
    contestants: Sequence[Contestant],
    rows: Sequence[Row],
    games: Mapping[Task, Sequence[Game]],
    settings: Settings,
    *,
    are_short: bool,
) -> list[TimingJob]:
    """A job for each series; games in none share the workers of the last. A wrong strategy is timed too.

    Series that `are_short` make one job, since starting workers is a good part of their time.
    """
    answered = {(row.strategy, row.game) for row in rows if row.verdict in (Verdict.CORRECT, Verdict.WRONG)}

    def heats(task: Task, series: str, members: Sequence[Game]) -> Iterator[TimingGroup]:
        for game in members:
            if field := tuple(each for each in contestants if each.task is task and (each.name, game.name) in answered):
                load, ladder = _WORK[task](game, settings.seed), series if series and game.is_mnk else None
                yield TimingGroup(label(task, game), game, load, field, _control(field), series=ladder)

    checks = {name: [*heats(Task.WIN_CHECK, name, each)] for name, each in series_of(games[Task.WIN_CHECK]).items()}
    odd = checks.pop("", [])
    *groups, last = [[*chain(*checks.values())]] if are_short or not checks else checks.values()
    selectors = [*heats(Task.MOVE_SELECTION, "empty board", by_size(games[Task.MOVE_SELECTION]))]
    return [TimingJob(tuple(group), settings) for group in (*groups, last + odd, selectors) if group]


def joined(jobs: Sequence[TimingJob], heats: Sequence[TimingGroup]) -> list[TimingJob]:
    """The jobs, with more heats for the one that times selectors, whose workers can be slow to start."""
    return [
        replace(job, heats=(*job.heats, *heats)) if job.heats[0].contestants[0].task is Task.MOVE_SELECTION else job
        for job in jobs
    ]


def measure(jobs: Sequence[TimingJob], executor: Executor, journal: Journal, results: dict[str, GroupResult]) -> None:
    """Fill in `results` as they come. A heat is reused only whole, so that its rounds stay paired."""

    def done(job: TimingJob, found: list[GroupResult]) -> None:
        for heat, result in zip(job.heats, found, strict=True):
            results[heat.label] = result
            if result.complete:
                journal.record(keys[heat.label], result)

    keys = {heat.label: _key(heat, job.settings) for job in jobs for heat in job.heats}
    remaining = []
    for job in jobs:
        heats, capped = [], defaultdict[str | None, set[str]](set)
        for heat in job.heats:
            if all(each.digest for each in heat.contestants) and (
                result := journal.recall(keys[heat.label], GroupResult)
            ):
                results[heat.label] = result
                capped[heat.series] |= {
                    name for name, each in result.timings.items() if each.slower_than and heat.series
                }
            else:
                heats.append(_without(heat, capped[heat.series]))
        if heats:
            remaining.append(replace(job, heats=tuple(heats)))
    run_stage("Timing", executor, remaining, done, total=sum(map(_weight, remaining)), weight=_weight, alone=True)


def _control(field: Sequence[Contestant]) -> Contestant:
    return min(field, key=lambda each: (each.name not in _CONTROLS, each.source is not None))


def _without(heat: TimingGroup, names: set[str]) -> TimingGroup:
    control = None if heat.control is None or heat.control.name in names else heat.control
    return replace(
        heat, contestants=tuple(each for each in heat.contestants if each.name not in names), control=control
    )


def _weight(job: TimingJob) -> float:
    """Roughly in proportion to its time."""
    return sum(
        (1 if heat.brief else 2) * (2 if each.task is Task.MOVE_SELECTION else 1)
        for heat in job.heats
        for each in heat.contestants
    )


def _key(heat: TimingGroup, settings: Settings) -> str:
    return key_of("time", heat.label, [(each.name, each.digest, each.reading) for each in heat.contestants], settings)
