"""Codecs' size against their time."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, NullLocator

from harness.report.charts import style
from harness.report.charts.line_chart import MOST_CURVES, Chart, label, log_axis, marker
from harness.report.content import numbers
from harness.report.content.encodings import SizeContest, worst_case
from harness.report.content.leaderboard import Leaderboard
from harness.results import Row
from harness.terms import Task
from strategies import CHESS

_MOST_PANELS = 3


def size_charts(leaderboard: Leaderboard, contests: Sequence[SizeContest]) -> list[Chart]:
    timed = [contest for contest in contests if _drawn(leaderboard, contest)]
    boards = [contest for contest in timed if contest.game != CHESS.name]
    if len(boards) > _MOST_PANELS:
        boards = [boards[0], boards[len(boards) // 2], boards[-1]]
    groups = {"boards": boards, "chess": [contest for contest in timed if contest.game == CHESS.name]}
    return [_chart(leaderboard, f"encoding-{name}.png", group) for name, group in groups.items() if group]


def _drawn(leaderboard: Leaderboard, contest: SizeContest) -> list[Row]:
    """The user's own first. Times from different machines never share a chart."""
    rows = [row for row in contest.ranked if row.seconds]
    rows = [row for row in rows if leaderboard.machine_of(row) == leaderboard.machine_of(rows[0])]
    return sorted(rows, key=lambda row: row.source is None)[:MOST_CURVES]


@style.styled()
def _chart(leaderboard: Leaderboard, name: str, contests: Sequence[SizeContest]) -> Chart:
    title = f"Encodings on {numbers.listing(contest.game for contest in contests)}: size against time"
    caption = "Lower is smaller, and left is faster. Points are mean bits at median times, with 95% intervals."
    figure = style.new_figure(title, caption, (7.6, 5.2))
    panels = figure.subplots(1, len(contests), squeeze=False)[0]
    keys: dict[str, Line2D] = {}
    for axes, contest in zip(panels, contests, strict=True):
        keys |= _panel(axes, leaderboard, contest)
        axes.set_title(f"{contest.game}: floor {contest.sample.floor_bits:,.1f} bits", fontsize=10)
        if len(contests) > 1 and len(ticks := axes.get_xticks()) > 2:
            axes.set_xticks([ticks[0], ticks[-1]])  # a narrow panel has room for no more
    panels[0].set_ylabel("Bits per position (log scale)")
    panels[len(panels) // 2].set_xlabel("Time to encode and decode (log scale)")
    keys["floor"] = Line2D([], [], color=style.MUTED, linestyle="--", linewidth=1.2)
    keys["up to the worst case"] = Line2D([], [], color=style.MUTED, linestyle=":", marker="_")
    if not any(worst_case(row) > (row.bits or 0) for contest in contests for row in _drawn(leaderboard, contest)):
        del keys["up to the worst case"]
    columns = min(len(keys), 90 // (max(map(len, keys)) + 6))
    figure.legend(keys.values(), keys, loc="outside lower center", ncols=columns, fontsize=9)
    return Chart(name, title, caption, style.to_png(figure))


def _panel(axes: Axes, leaderboard: Leaderboard, contest: SizeContest) -> dict[str, Line2D]:
    """Draw one game, and return the legend's key for each codec."""
    rows, floor = _drawn(leaderboard, contest), contest.sample.floor_bits
    keys = {}
    for row in rows:
        assert row.seconds is not None
        look, seconds, bits = leaderboard.look(row.strategy, Task.ENCODING), row.seconds, row.bits or 0
        axes.hlines(bits, seconds.low, seconds.high, colors=look.colour, linewidth=2)
        if worst_case(row) > bits:
            axes.plot([seconds.median] * 2, [bits, worst_case(row)], ":_", color=look.colour, markevery=[1])
        (keys[label(row.strategy, look, None)],) = axes.plot([seconds.median], [bits], **marker(look, None))
    axes.axhline(floor, color=style.MUTED, linestyle="--", linewidth=1.2)
    axes.set(xscale="log", yscale="log")
    times = [end for row in rows if row.seconds for end in (row.seconds.low, row.seconds.high)]
    axes.set_xlim(log_axis(axes.xaxis, times, numbers.round_duration))
    sizes = [size for size in (floor, *map(worst_case, rows), *(row.bits for row in rows)) if size]
    axes.set_ylim(min(sizes) / 1.06, max(sizes) * 1.06)
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.yaxis.set_minor_locator(NullLocator())
    return keys
