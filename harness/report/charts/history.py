"""Several runs, one after another."""

import statistics
from collections import Counter
from collections.abc import Iterator, Sequence

from harness.report.charts.comparison import file_name
from harness.report.charts.line_chart import Chart, Curve, Frame, line_chart
from harness.report.content import numbers
from harness.report.content.leaderboard import Leaderboard, game_order
from harness.report.content.task_words import task_words
from harness.results import Interval, Results, Row
from harness.terms import Task


def history_charts(leaderboard: Leaderboard, runs: Sequence[Results]) -> Iterator[Chart]:
    """For each task, the smallest and the largest of the games that the most rows were timed on."""
    for task in leaderboard.timed_tasks:
        timed = [[row for row in run.results if row.task == task and row.seconds] for run in runs]
        appearances = Counter(game for rows in timed for game in {row.game for row in rows if row.game})
        often = max(appearances.values(), default=0)
        games = sorted((game for game, number in appearances.items() if number == often > 1), key=game_order)
        sizes = Counter(row.game for rows in timed for row in rows)
        games = [game for game in games if sizes[game] * 2 > max(sizes[each] for each in games)]
        for game in numbers.first_and_last(games):
            by_run = [{row.strategy: row for row in rows if row.game == game} for rows in timed]
            yield _chart(leaderboard, task, game, runs, by_run)


def _chart(
    leaderboard: Leaderboard, task: Task, game: str, runs: Sequence[Results], rows: list[dict[str, Row]]
) -> Chart:
    references = _references([each for each in rows if each])
    scales = [
        statistics.geometric_mean(_median(each[name]) for name in references) if references and each else 1.0
        for each in rows
    ]
    curves = [
        Curve(
            name=name,
            look=leaderboard.look(name, task),
            barred_as=leaderboard.barred_as(name, task),
            points=[
                (number, Interval(time.median / scale, time.low / scale, time.high / scale))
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
    frame = Frame(
        x_label="Run",
        ticks={float(number): f"{number}\n{run.started[5:10]}" for number, run in enumerate(runs, 1)},
        y_label=f"{'Relative time' if references else 'Time'} per {task_words(task).unit} (log scale)",
        y_format=(lambda value: f"{value:,.10g}×") if references else numbers.round_duration,
    )
    title = f"{task_words(task).title} on {game}, run by run"
    return line_chart(file_name("history", task, game), title, caption, frame, curves)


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
