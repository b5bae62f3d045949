"""Selectors' accuracy against their time."""

from collections import defaultdict
from collections.abc import Sequence

from harness.report.charts.chart import Axis, Chart, Point, Series, file_stem
from harness.report.charts.comparison import INTERVALS, key, time_axis, time_tip
from harness.report.content import explanation, numbers
from harness.report.content.leaderboard import Contest, Leaderboard, cost
from harness.report.content.rankings import reuse_note, setup_note
from harness.report.content.task_words import game_in_words
from harness.results import Row


def best_trade_offs(rows: Sequence[Row]) -> list[str]:
    """Those that no other beats: by being more accurate and no slower, or as accurate and clearly faster."""
    scored = [(row.strategy, row.accuracy.median, row.seconds) for row in rows if row.accuracy and row.seconds]
    return [
        name
        for name, share, time in scored
        if not any(
            (other > share and rival.median <= time.median) or (other == share and rival.high < time.low)
            for _, other, rival in scored
        )
    ]


def accuracy_chart(leaderboard: Leaderboard, contest: Contest) -> Chart | None:
    rows = [row for row in contest.rows if row.accuracy and cost(row)]
    best = best_trade_offs(rows)
    families: dict[str, list[Row]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: cost(row) or 0):
        families[row.variant_of or row.strategy].append(row)
    series = [
        Series(
            name=leaderboard.name(family[0].strategy, contest.task),
            points=[_point(row, row.strategy in best) for row in family],
            hollow=all(leaderboard.barred_as(row.strategy, row.task) for row in family),
        )
        for family in families.values()
    ]
    joined = " A line joins the settings of one strategy." * any(len(each.points) > 1 for each in series)
    chart = Chart(
        name=file_stem("accuracy", contest.title),
        title=f"Move selectors on {contest.title}: accuracy against time",
        caption=f"{game_in_words(contest.game)} Up and left is better. A ring is a best trade-off: nothing is both "
        f"faster and as accurate.{joined} {INTERVALS}{key(series)}{reuse_note(rows)}",
        x=time_axis(contest.task),
        y=Axis(title="Share of best moves", format=lambda share: f"{100 * share:.6g}%", ceiling=1),
        series=series,
        labels="points",
    )
    return chart if series else None


def _point(row: Row, is_best: bool) -> Point:
    assert row.accuracy is not None
    facts = [
        row.strategy + " (compiled)" * row.compiled,
        f"{explanation.accuracy(row)} ({numbers.share_range(row.accuracy)})",
        f"{time_tip(row)} {setup_note(row)}".strip(),
        row.reach,
    ]
    return Point(
        x=row.seconds or row.slower_than or 0,
        y=row.accuracy,
        tip="\n".join(filter(None, facts)),
        label=f"{row.strategy} {setup_note(row)}".strip(),
        bound=None if row.seconds else "x",
        best=is_best,
    )
