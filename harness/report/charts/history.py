"""Several runs, one after another."""

import statistics
from collections import Counter
from collections.abc import Iterator, Sequence

from harness.report.charts.chart import Axis, Chart, Point, Series, file_stem, plain_number
from harness.report.charts.comparison import time_axis, time_tip
from harness.report.content import numbers
from harness.report.content.leaderboard import Leaderboard, game_order
from harness.report.content.table import Cell, Column, Table, Value
from harness.report.content.task_words import task_words
from harness.results import Interval, Results, Row
from harness.terms import Task


def history_charts(leaderboard: Leaderboard, runs: Sequence[Results]) -> Iterator[Chart]:
    """For each task, the smallest and the largest of the games that the most rows were timed on.

    Times of another workload than the latest run's are left out.
    """
    for task in leaderboard.timed_tasks:
        workloads = {row.game: row.workload for row in runs[-1].results if row.task == task and row.seconds}
        timed = [[row for row in run.results if row.task == task and row.seconds] for run in runs]
        timed = [[row for row in rows if workloads.get(row.game, row.workload) == row.workload] for rows in timed]
        appearances = Counter(game for rows in timed for game in {row.game for row in rows if row.game})
        often = max(appearances.values(), default=0)
        games = sorted((game for game, number in appearances.items() if number == often > 1), key=game_order)
        sizes = Counter(row.game for rows in timed for row in rows)
        games = [game for game in games if sizes[game] * 2 > max(sizes[each] for each in games)]
        for game in numbers.first_and_last(games):
            by_run = [{row.strategy: row for row in rows if row.game == game} for rows in timed]
            yield _chart(leaderboard, task, game, runs, by_run)


def runs_table(runs: Sequence[Results]) -> Table:
    rows: list[list[Cell]] = [
        [
            str(number),
            Value(numbers.moment(run.started), "partial" * run.partial),
            run.environment.machine,
            numbers.listing((each.name for each in Leaderboard(run).faulty), 8) or "none",
        ]
        for number, run in enumerate(runs, 1)
    ]
    columns = (
        Column("Run", "ranks"),
        Column("Started", "words"),
        Column("Machine", "words"),
        Column("At fault", "prose"),
    )
    caveat = "These runs come from different machines. Ratios take out most of the difference, but not all."
    return Table(columns, rows, "The runs", caveat * (len({run.environment.machine for run in runs}) > 1))


def _chart(
    leaderboard: Leaderboard, task: Task, game: str, runs: Sequence[Results], rows: list[dict[str, Row]]
) -> Chart:
    references = _references([each for each in rows if each])
    scales = [
        statistics.geometric_mean(_median(each[name]) for name in references) if references and each else 1.0
        for each in rows
    ]
    series = [
        Series(
            name=leaderboard.name(name, task),
            hollow=bool(leaderboard.barred_as(name, task)),
            points=[
                Point(
                    x=number,
                    y=Interval(time.median / scale, time.low / scale, time.high / scale),
                    tip=f"{name} in run {number}\n{time_tip(each[name])}",
                )
                for number, (each, scale) in enumerate(zip(rows, scales, strict=True), 1)
                if name in each and (time := each[name].seconds)
            ],
        )
        for name in dict.fromkeys(name for each in rows for name in each)
    ]
    if references:
        caption = (
            f"Each time is divided by the geometric mean of the same run's {numbers.listing(references, 3)}, which "
            "takes out the drift of the machine."
        )
    else:
        caption = (
            "No unchanged built-in strategy is in every run, so these are plain times: they drift with the machine."
        )
    relative = Axis(title="Relative time (log scale)", format=lambda value: f"{plain_number(value)}×", log=True)
    return Chart(
        name=file_stem("history", task, game),
        title=f"{task_words(task).title} on {game}, run by run",
        caption=caption,
        x=Axis(title="Run", ticks={number: f"{number}\n{run.started[5:10]}" for number, run in enumerate(runs, 1)}),
        y=relative if references else time_axis(task),
        series=series,
    )


def _references(rows: list[dict[str, Row]]) -> list[str]:
    """The built-in strategies that every run timed, from the same source."""
    return [
        name
        for name, first in sorted(rows[0].items())
        if first.source is None
        and all(name in each and each[name].digest == first.digest and _median(each[name]) > 0 for each in rows)
    ]


def _median(row: Row) -> float:
    return row.seconds.median if row.seconds else 0.0
