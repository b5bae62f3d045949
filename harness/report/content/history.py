"""Several runs, one after another."""

import statistics
from collections import Counter
from collections.abc import Iterator, Sequence

from harness.report.charts.chart import Axis, Chart, Point, join
from harness.report.content import numbers
from harness.report.content.contests import cost, game_order
from harness.report.content.leaderboard import Leaderboard, contestants_by_task
from harness.report.content.parts import Panel, Part
from harness.report.content.table import Column, Table, Value, tabulate
from harness.report.content.time_charts import time_axis, time_tip
from harness.report.content.words import slug, task_words
from harness.results import Interval, Results, Row
from harness.terms import Task


def part(leaderboard: Leaderboard, earlier: Sequence[Results]) -> Part:
    runs = [*earlier, leaderboard.results]
    drawn = [chart for task in leaderboard.timed_tasks for chart in _charts(leaderboard, task, runs)]
    intro = "" if drawn else "No game was timed on the same work in two of these runs."
    return Part("history", "History", intro, [Panel("history-charts", "", drawn)], [_runs_table(runs)])


def _runs_table(runs: Sequence[Results]) -> Table:
    columns: list[Column[Results]] = [
        Column("Run", lambda run: str(runs.index(run) + 1), "ranks"),
        Column("Started", lambda run: Value(numbers.moment(run.started), "partial" * run.partial), "words"),
        Column("Machine", lambda run: run.environment.machine, "words"),
        Column(
            "At fault", lambda run: numbers.listing((e.name for e in Leaderboard(run).faulty), 8) or "none", "prose"
        ),
    ]
    caveat = "These runs come from different machines. Ratios take out most of the difference, but not all."
    return tabulate(runs, columns, "The runs", caveat if len({run.environment.machine for run in runs}) > 1 else "")


def _charts(leaderboard: Leaderboard, task: Task, runs: Sequence[Results]) -> Iterator[Chart]:
    """Of the smallest and the largest of the games that the most rows were timed on, on the latest run's work."""
    workloads = {row.game: row.workload for row in runs[-1].results if row.task == task and row.seconds}
    timed = [[row for row in run.results if row.task == task and row.seconds and cost(row)] for run in runs]
    timed = [[row for row in rows if workloads.get(row.game, row.workload) == row.workload] for rows in timed]
    appearances = Counter(game for rows in timed for game in {row.game for row in rows if row.game})
    often = max(appearances.values(), default=0)
    games = sorted((game for game, number in appearances.items() if number == often > 1), key=game_order)
    sizes = Counter(row.game for rows in timed for row in rows)
    games = [game for game in games if sizes[game] * 2 > max(sizes[each] for each in games)]
    for game in numbers.first_and_last(games):
        by_run = {n: {row.strategy: row for row in rows if row.game == game} for n, rows in enumerate(timed, 1)}
        yield _chart(leaderboard, task, game, runs, {number: rows for number, rows in by_run.items() if rows})


def _chart(
    leaderboard: Leaderboard, task: Task, game: str, runs: Sequence[Results], by_run: dict[int, dict[str, Row]]
) -> Chart:
    contestants = (
        contestants_by_task(tuple(row for run in runs for row in run.results))[task] | leaderboard.by_task[task]
    )
    points, unchanged = [], _unchanged([*by_run.values()])
    for number, rows in by_run.items():
        scale = statistics.geometric_mean([cost(rows[name]) for name in unchanged] or [1])
        for name, row in rows.items():
            assert row.seconds is not None
            time = Interval(row.seconds.median / scale, row.seconds.low / scale, row.seconds.high / scale)
            tip, hollow = f"{name} in run {number}\n{time_tip(row)}", bool(contestants[name].barred_as)
            points.append((name, contestants[name].label(), Point(x=number, y=time, tip=tip, hollow=hollow)))
    caption = "No unchanged built-in strategy is in every run, so these are plain times: they drift with the machine."
    axis = time_axis(f"Time per {task_words(task).unit}")
    if unchanged:
        caption = (
            f"Each time is divided by the geometric mean of the same run's {numbers.listing(unchanged, 3)}, which "
            "takes out the drift of the machine."
        )
        axis = Axis(title="Relative time (log scale)", format=lambda ratio: f"{numbers.plain_number(ratio)}×", log=True)
    return Chart(
        name=slug("history", task, game),
        title=f"{task_words(task).title} on {game}, run by run",
        caption=caption,
        x=Axis(title="Run", ticks={number: f"{number}\n{run.started[5:10]}" for number, run in enumerate(runs, 1)}),
        y=axis,
        series=join(points),
    )


def _unchanged(runs: list[dict[str, Row]]) -> list[str]:
    """The built-in strategies that every run timed, from the same source."""
    sources = [{(name, row.digest) for name, row in rows.items() if row.source is None} for rows in runs]
    return sorted(name for name, _ in set.intersection(*sources))
