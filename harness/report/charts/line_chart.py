"""A chart of curves on a log axis, each labelled at its end."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FixedLocator, FuncFormatter, NullLocator

from harness.report.charts import style
from harness.report.content.numbers import shorten
from harness.report.content.palette import Look
from harness.results import Interval
from harness.system.console import printable
from harness.terms import Verdict

MOST_CURVES = 16
_LABEL_GAP = 0.058  # of the height of the axes

Point = tuple[float, Interval]


@dataclass(frozen=True)
class Chart:
    name: str
    """Of the file."""
    title: str
    caption: str
    png: bytes


@dataclass(frozen=True, kw_only=True)
class Curve:
    name: str
    look: Look
    points: Sequence[Point]
    bounds: Sequence[tuple[float, float]] = ()
    """Where all that is known is a value that it exceeds."""
    fit: Sequence[tuple[float, float]] = ()
    """Drawn in place of the line that joins the points."""
    barred_as: Verdict | None = None
    note: str = ""

    @property
    def end(self) -> tuple[float, float]:
        return max([*((x, y.median) for x, y in self.points), *self.bounds])


@dataclass(frozen=True, kw_only=True)
class Frame:
    x_label: str
    ticks: dict[float, str]
    y_label: str
    y_format: Callable[[float], str]
    log_x: bool = False
    categories: bool = False
    """The ticks are separate things. Points stand side by side above each, and are not joined."""


@style.styled()
def line_chart(name: str, title: str, caption: str, frame: Frame, curves: Sequence[Curve]) -> Chart:
    shown = sorted(curves, key=lambda curve: (not curve.look.mine, -curve.end[0], curve.end[1]))[:MOST_CURVES]
    if len(shown) < len(curves):
        caption += f" {len(shown)} of {len(curves):,} strategies are drawn."
    figure, axes = style.new_chart(title, caption, (7.6, 5.4))
    if frame.categories:
        shown = _side_by_side(shown)
    for curve in shown:
        _draw(axes, curve, joined=not frame.categories)
    values = [y for curve in shown for _, each in curve.points for y in (each.low, each.high)]
    values += [y * factor for curve in shown for _, y in curve.bounds for factor in (1, 1.6)]
    axes.set_yscale("log")
    axes.set_ylim(log_axis(axes.yaxis, values, frame.y_format))
    axes.set_ylabel(frame.y_label)
    _x_axis(axes, frame)
    _label_ends(axes, shown, leaders=not frame.categories)
    return Chart(name, title, caption, style.to_png(figure))


def _side_by_side(curves: Sequence[Curve]) -> list[Curve]:
    step = min(0.15, 0.72 / len(curves))
    shifted = []
    for index, curve in enumerate(sorted(curves, key=lambda curve: curve.name)):
        shift = (index - (len(curves) - 1) / 2) * step
        points, bounds = [(x + shift, y) for x, y in curve.points], [(x + shift, y) for x, y in curve.bounds]
        shifted.append(replace(curve, points=points, bounds=bounds))
    return shifted


def log_axis(axis: Axis, values: Sequence[float], format_tick: Callable[[float], str]) -> tuple[float, float]:
    """Put round ticks on a log axis, and return limits that hold the values. They span a factor of 4 at least."""
    positive = [value for value in values if value > 0] or [1.0]
    low, high = math.log10(min(positive)), math.log10(max(positive))
    margin = max(0.06 * (high - low), (0.65 - (high - low)) / 2)
    low, high = low - margin, high + margin
    steps = (1, 2, 5) if high - low < 1.8 else (1, 3) if high - low < 3 else (1,)
    ticks = [step * 10.0**power for power in range(math.floor(low), math.ceil(high) + 1) for step in steps]
    axis.set_major_locator(FixedLocator([tick for tick in ticks if 10**low <= tick <= 10**high]))
    axis.set_major_formatter(FuncFormatter(lambda value, _: format_tick(value)))
    axis.set_minor_locator(NullLocator())
    axis.set_tick_params(length=0)
    return 10**low, 10**high


def label(name: str, look: Look, barred_as: Verdict | None) -> str:
    tags = [tag for tag in ("yours" if look.mine else None, barred_as) if tag]
    return shorten(printable(name).replace("\n", " "), 23) + (f" ({', '.join(tags)})" if tags else "")


def marker(look: Look, barred_as: Verdict | None) -> dict[str, Any]:
    """Hollow for a strategy that is barred from ranking."""
    hollow = {"markerfacecolor": "white", "markeredgecolor": look.colour, "markeredgewidth": 1.2} if barred_as else {}
    return style.line(look) | hollow


def _draw(axes: Axes, curve: Curve, joined: bool) -> None:
    colour = curve.look.colour
    xs, ys = [x for x, _ in curve.points], [y.median for _, y in curve.points]
    keywords = marker(curve.look, curve.barred_as)
    keywords["linestyle"] = (0, (4, 2)) if curve.barred_as else "-"
    axes.vlines(xs, [y.low for _, y in curve.points], [y.high for _, y in curve.points], colors=colour, linewidth=1.2)
    if not joined:
        keywords |= {"linestyle": "", "markersize": keywords["markersize"] + 1.5}
    if curve.fit:
        fitted: dict[str, Any] = keywords | {"marker": "", "alpha": 0.75}
        axes.plot(*zip(*curve.fit, strict=True), **fitted)
        keywords["linestyle"] = ""
    axes.plot(xs, ys, **keywords)
    for x, y in curve.bounds:
        arrow = {"arrowstyle": "<|-", "color": colour, "shrinkA": 0, "shrinkB": 0}
        axes.annotate("", (x, y), (0, 19), textcoords="offset points", arrowprops=arrow)
        axes.plot([x], [y], marker="_", markersize=13, markeredgewidth=1.2, color=colour)
        axes.plot([x], [y], **keywords)
    if curve.bounds and xs and joined:
        x, y = curve.bounds[0]
        axes.plot([xs[-1], x], [ys[-1], y], color=colour, linestyle=":", linewidth=1.2)


def _x_axis(axes: Axes, frame: Frame) -> None:
    ticks = sorted(frame.ticks)
    if frame.log_x:
        axes.set_xscale("log")
        margin = (ticks[-1] / ticks[0]) ** 0.03 * 1.01
        axes.set_xlim(ticks[0] / margin, ticks[-1] * margin)
    else:
        margin = 0.5 if frame.categories else 0.03 * (ticks[-1] - ticks[0]) or 0.5
        axes.set_xlim(ticks[0] - margin, ticks[-1] + margin)
    # Labels are about a hundredth of the axis wide for each character. Those that would collide are left out.
    place = axes.transScale + axes.transLimits
    kept: list[float] = []
    edge = -math.inf
    for tick in ticks:
        centre = place.transform((tick, 1))[0]
        half = max(map(len, frame.ticks[tick].split("\n"))) * 0.0085 + 0.004
        if centre - half > edge:
            kept.append(tick)
            edge = centre + half
    axes.set_xticks(ticks, [printable(frame.ticks[tick]) if tick in kept else "" for tick in ticks], fontsize=9)
    axes.xaxis.set_minor_locator(NullLocator())
    axes.grid(visible=False, axis="x")
    for tick in ticks[1::2] if frame.categories else ():
        axes.axvspan(tick - 0.5, tick + 0.5, color=style.GRID, alpha=0.35, linewidth=0, zorder=0)
    axes.spines["left"].set_visible(False)
    axes.set_xlabel(frame.x_label)


def _label_ends(axes: Axes, curves: Sequence[Curve], leaders: bool) -> None:
    """Names stand in the right margin, in ink, beside the curve's marker and level with its end."""
    to_axes = axes.transScale + axes.transLimits
    ends = sorted(((tuple(to_axes.transform(curve.end)), curve) for curve in curves), key=lambda pair: pair[0][1])
    last = max(curve.end[0] for curve in curves)
    heights = spread([y for (_, y), _ in ends], min(_LABEL_GAP, 1 / len(ends)))
    for ((x, y), curve), height in zip(ends, heights, strict=True):
        free: dict[str, Any] = {"transform": axes.transAxes, "clip_on": False}
        if leaders and curve.end[0] == last:  # from further back, a leader would read as a flat stretch of the curve
            axes.plot([x + 0.012, 1.04], [y, height], color=style.MUTED, linewidth=0.5, alpha=0.5, **free)
        axes.plot([1.06], [height], **marker(curve.look, curve.barred_as) | free)
        text = label(curve.name, curve.look, curve.barred_as) + (f"  {curve.note}" if curve.note else "")
        weight = "bold" if curve.look.mine else "normal"
        beside: dict[str, Any] = {"xycoords": "axes fraction", "textcoords": "offset points", "annotation_clip": False}
        axes.annotate(text, (1.06, height), (9, 0), va="center_baseline", fontsize=9.5, weight=weight, **beside)


def spread(wanted: Sequence[float], gap: float) -> list[float]:
    """Heights from 0 to 1, `gap` apart at least, as near to the ascending `wanted` as least squares allows."""
    blocks: list[tuple[float, int]] = []  # pool adjacent violators
    for index, height in enumerate(wanted):
        total, size = height - index * gap, 1
        while blocks and blocks[-1][0] / blocks[-1][1] > total / size:
            pooled = blocks.pop()
            total, size = total + pooled[0], size + pooled[1]
        blocks.append((total, size))
    ceiling = 1 - gap * (len(wanted) - 1)
    bases = [min(max(total / size, 0), ceiling) for total, size in blocks for _ in range(size)]
    return [base + index * gap for index, base in enumerate(bases)]
