"""Codecs' size against their time."""

from harness.report.charts.chart import Axis, Chart, Point, Series, file_stem
from harness.report.charts.comparison import time_tip
from harness.report.content import numbers
from harness.report.content.encodings import SizeContest, worst_case
from harness.report.content.leaderboard import Leaderboard
from harness.report.content.notes import reuse_note
from harness.results import Interval
from harness.terms import Task


def size_chart(leaderboard: Leaderboard, contest: SizeContest) -> Chart | None:
    """Of those timed on the same machine as the first."""
    rows = [row for row in contest.ranked if row.seconds]
    series = []
    for row in rows:
        if row.seconds and row.bits and leaderboard.machine_of(row) == leaderboard.machine_of(rows[0]):
            tip = (
                f"{row.strategy} on {contest.game}\n{row.bits:,.1f} bits, {worst_case(row):,} at worst\n{time_tip(row)}"
            )
            size = Interval(row.bits, row.bits, max(row.bits, worst_case(row)))
            point = Point(x=row.seconds, y=size, tip=tip, label=row.strategy)
            series.append(Series(name=leaderboard.name(row.strategy, Task.ENCODING), points=[point]))
    chart = Chart(
        name=file_stem("encoding", contest.game),
        title=f"Encodings on {contest.game}: size against time",
        caption="Lower is smaller, and left is faster. A whisker across is a 95% interval, and one upwards reaches the "
        f"worst case.{reuse_note(rows)}",
        x=Axis(title="Time to encode and decode (log scale)", format=numbers.round_duration, log=True),
        y=Axis(title="Mean bits per position"),
        series=series,
        labels="points",
        levels={f"floor, {contest.sample.floor_bits:,.1f} bits": contest.sample.floor_bits},
    )
    return chart if series else None
