"""What a win check costs beyond its time on typical games: its steps, its worst case, and its cost in a search.

Steps are counted once, beside the verdict. They choose the one worst case that is then worth timing.
"""

from collections.abc import Container, Iterator, Mapping
from dataclasses import replace
from functools import partial
from statistics import median

from harness.loading.contestant import Contestant
from harness.measure.groups import GroupResult, TimingGroup
from harness.measure.reference import Reference
from harness.results import LineCost, MoveCost, Results, Row, Timing, unranked
from harness.settings import Settings
from harness.stats import ranking
from harness.tasks.base import Comparison, label
from harness.tasks.replay import play_all, turns_of
from harness.tasks.win_check import steps, timing
from harness.tasks.win_check.workload import Slices, seconds_of
from harness.tasks.win_check.worst_cases import repeated, worst_cases
from harness.terms import Task, Verdict
from harness.workers.worker import PastCap, Worker, WorkerFailure
from strategies import Game

_TYPICAL = "typical games"
"""The worst case of a check for which none of the constructed ones is dearer."""
_MOST_STEPS_TO_SET_UP = 50_000_000
"""A check that would need more to fill a crowded board is spared that case, which would take it past the cap."""
_SAMPLES_OF_THE_FLOOR, _MOVES_OF_THE_FLOOR = 9, 2_000


def with_steps(row: Row, contestant: Contestant, game: Game, settings: Settings, worker: Worker) -> Row:
    """The row with the steps of each workload, as far as the check gets within the cap."""
    rows = [row]
    try:
        worker.load(contestant.code)  # afresh, as the check may remember the positions that verified it
        worker.prepare(game)
        worker.cap = settings.cap
        rows += _counted(row, contestant, game, settings, worker)  # a failure keeps those that came before it
        worker.cap = None
    except (PastCap, WorkerFailure) as failure:
        worker.close()
        if isinstance(failure, WorkerFailure) and failure.verdict is Verdict.CRASHED and not row.failures:
            return replace(rows[-1], warnings=(*row.warnings, f"Its steps could not all be counted. {failure}"))
    return rows[-1]


def _counted(row: Row, contestant: Contestant, game: Game, settings: Settings, worker: Worker) -> Iterator[Row]:
    """The row after each workload."""

    def count(work: Slices) -> steps.Count:
        if contestant.compiled:
            return steps.Count(None, (), [])
        if (counted := worker.call_patiently(steps.count, work, settings.cap)) is None:
            raise PastCap
        return counted

    typical = count(timing.for_win_checks(game, settings.seed))
    lines = tuple(LineCost(*line) for line in typical.lines)
    yield (row := replace(row, steps=typical.steps, hidden_work=typical.hidden_work, line_costs=lines))
    if not contestant.effort.every_workload:
        return
    if contestant.has_undo and contestant.code.recipe is None:  # a script's `undo` is ours
        yield (row := replace(row, in_search=MoveCost(steps=count(timing.search(game, settings.seed)).steps)))
    most_moves = _MOST_STEPS_TO_SET_UP / (typical.steps or 1)
    if cases := {name: case for name, case in worst_cases(game, settings.seed).items() if case.start <= most_moves}:
        most, to_time = worker.call_patiently(steps.dearest, cases, bool(typical.hidden_work) or not typical.steps)
        worst = count(cases[most])
        cost = MoveCost(steps=worst.steps, case=to_time)
        if (worst.steps or 0) < (typical.steps or 0):
            cost = MoveCost(steps=typical.steps, case=_TYPICAL if to_time == most else to_time)
        yield replace(row, worst_case=cost, hidden_work=tuple(sorted({*typical.hidden_work, *worst.hidden_work})))


def other_workloads(typical: TimingGroup, comparison: Comparison) -> Iterator[TimingGroup]:
    """One group for the search, and one for each check's own worst case."""
    game, seed = typical.game, comparison.settings.seed
    rows = comparison.rows_on(Task.WIN_CHECK, game)
    if searched := tuple(each for each in typical.contestants if rows[each.name].in_search):
        name = _label(rows[searched[0].name], "in_search")
        yield TimingGroup(name, game, timing.search(game, seed), searched, brief=True)
    for contestant in typical.contestants:
        if (worst := rows[contestant.name].worst_case) and worst.case in (cases := worst_cases(game, seed)):
            work = repeated(cases[worst.case], worst.steps)
            yield TimingGroup(_label(rows[contestant.name], "worst_case"), game, work, (contestant,), brief=True)


def _label(row: Row, key: str) -> str:
    """That of the group which times this row's `worst_case` or `in_search`."""
    typical = label(row.task, row.game)
    if key == "in_search":
        return f"{typical}, in a search"
    return typical if row.worst_case and row.worst_case.case == _TYPICAL else f"{typical}, worst case of {row.strategy}"


def with_times(results: Results, timed: Mapping[str, GroupResult], skipped: Container[str | None]) -> tuple[Row, ...]:
    """The rows with their times and ranks on the worst case and in a search, except on the `skipped` games."""
    rows, barred = list(results.results), unranked(results.results)
    gaps = {control.game: control.least_gap for control in results.controls if control.task is Task.WIN_CHECK}
    for key in "worst_case", "in_search":
        contests: dict[tuple[str | None, str | None], dict[int, Timing]] = {}
        for index, row in enumerate(rows):
            group = timed.get(_label(row, key)) if getattr(row, key) and row.game not in skipped else None
            if found := group and group.timings.get(row.strategy):
                contests.setdefault((row.game, found.machine), {})[index] = found
        for (game, _), timings in contests.items():
            eligible = {index for index in timings if (rows[index].strategy, Task.WIN_CHECK) not in barred}
            for index, found in ranking.ranked(timings, eligible, gaps.get(game or "", ranking.LEAST_GAP)).items():
                measured = vars(found) | {"setup_seconds": None, "peak_memory_mb": None}  # the row has those
                rows[index] = replace(rows[index], **{key: replace(getattr(rows[index], key), **measured)})
    return tuple(rows)


def without_untimed(row: Row) -> Row:
    """A workload that was only counted was not run."""
    worst, search = (
        cost if cost and (cost.seconds or cost.slower_than) else None for cost in (row.worst_case, row.in_search)
    )
    return replace(row, worst_case=worst, in_search=search)


class _Empty:
    def play(self, cell: int, player: int) -> bool:
        return False


def empty_play_seconds(results: Results) -> float | None:
    """Measured here, and scaled to the speed of the machine that the times of the win checks are given for."""
    rows = (row for row in results.results if row.task is Task.WIN_CHECK and row.machine == results.environment.machine)
    if not (speeds := [row.reference_seconds for row in rows if row.reference_seconds]):
        return None
    call, reference = partial(play_all, [(_Empty().play, turns_of((0,)) * _MOVES_OF_THE_FLOOR)]), Reference()
    samples = (reference.beside(lambda _: seconds_of(lambda: iter([call]))) for _ in range(_SAMPLES_OF_THE_FLOOR))
    seconds, references = zip(*samples, strict=True)
    return float(min(seconds) / min(references)) * median(speeds) / _MOVES_OF_THE_FLOOR
