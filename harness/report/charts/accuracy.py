"""Selectors' accuracy against their time."""

from collections import defaultdict
from collections.abc import Sequence

from harness.report.charts.chart import Axis, Chart, Point, Series, file_stem
from harness.report.charts.comparison import INTERVALS, key, time_axis, time_tip
from harness.report.content import numbers
from harness.report.content.leaderboard import Contest, Leaderboard, cost
from harness.report.content.notes import reuse_note, setup_note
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
        if _at_the_same_spot(row, rows)[0] == row.strategy:
            families[row.variant_of or row.strategy].append(row)
    series = [
        Series(
            name=leaderboard.name(family[0].strategy, contest.task),
            points=[_point(row, _at_the_same_spot(row, rows), row.strategy in best) for row in family],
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
        y=Axis(
            title="Share of best moves (stretched near 100%)", format=lambda share: f"{100 * share:.6g}%", ceiling=1
        ),
        series=series,
        labels="points",
    )
    return chart if series else None


def _at_the_same_spot(row: Row, rows: Sequence[Row]) -> list[str]:
    """Built-in searches that stop at the cap with the same score share one point."""
    capped = [each for each in rows if not (each.seconds or each.source or each.variant_of)]
    alike = [each.strategy for each in capped if (each.accuracy, each.slower_than) == (row.accuracy, row.slower_than)]
    return alike if row.strategy in alike else [row.strategy]


def _point(row: Row, names: list[str], is_best: bool) -> Point:
    assert row.accuracy is not None
    facts = [
        ", ".join(names) + " (compiled)" * (row.compiled and len(names) == 1),
        f"{numbers.share(row.accuracy.median)} best moves ({numbers.share_range(row.accuracy)})",
        f"{time_tip(row)} {setup_note(row)}".strip(),
        row.reach,
    ]
    label = numbers.listing(names, 2) if names[1:] else f"{row.strategy} {setup_note(row)}".strip()
    return Point(
        x=row.seconds or row.slower_than or 0,
        y=row.accuracy,
        tip="\n".join(filter(None, facts)),
        label=label,
        bound=None if row.seconds else "x",
        best=is_best,
    )
