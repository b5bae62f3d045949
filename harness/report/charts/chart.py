"""What a chart shows. `layout` turns it into shapes, which `svg` and `files` draw."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from harness.report.content.numbers import plain_number
from harness.report.content.palette import ALWAYS_IN_VIEW
from harness.report.content.table import Name
from harness.results import Interval

INTERVALS = "Whiskers are 95% intervals."
_MOST_SERIES = 24


def middle(value: float | Interval) -> float:
    return value.median if isinstance(value, Interval) else value


@dataclass(frozen=True, kw_only=True)
class Axis:
    title: str = ""
    format: Callable[[float], str] = plain_number
    log: bool = False
    whole: bool = False
    """Its ticks are whole numbers."""
    ticks: Mapping[float, str] = field(default_factory=dict)
    """In place of round numbers. A label may have two lines."""
    ceiling: float | None = None
    """No value can be above this, and the axis is stretched near it."""


@dataclass(frozen=True, kw_only=True)
class Point:
    x: float | Interval
    y: float | Interval = 0.0
    tip: str = ""
    """Its figures, shown on hover, tap or focus."""
    label: str = ""
    bound: Literal["x", "y"] | None = None
    """The coordinate that is only a lower bound."""
    best: bool = False
    """It gets a ring."""
    hollow: bool = False
    """Its strategy failed a check."""


@dataclass(frozen=True)
class Series:
    """Points that are joined by a line."""

    name: Name
    points: Sequence[Point]


def join(points: Iterable[tuple[str, Name, Point]]) -> list[Series]:
    """A line, from left to right, through the points that have the same key."""
    lines: dict[str, list[tuple[Name, Point]]] = defaultdict(list)
    for key, name, point in sorted(points, key=lambda each: middle(each[2].x)):
        lines[key].append((name, point))
    return [Series(line[0][0], [point for _, point in line]) for line in lines.values()]


@dataclass(frozen=True, kw_only=True)
class Chart:
    name: str = ""
    """Of its file, without the suffix."""
    title: str
    caption: str
    x: Axis
    y: Axis = field(default_factory=Axis)
    series: Sequence[Series]
    labels: Literal["ends", "points", "rows"] = "ends"
    """Series are named in the right margin; or only by their points' labels; or each has a row, and no y."""
    references: Mapping[str, float | Sequence[tuple[float, float]]] = field(default_factory=dict)
    """Dashed lines to compare the series with, by name: the points of each, or one value of y (of x, for rows)."""

    def __bool__(self) -> bool:
        return bool(self.series)

    @property
    def drawn_series(self) -> list[Series]:
        """As many as can be told apart. The project's main strategies and the user's are the last to be left out."""
        by_need = sorted(self.series, key=lambda each: (each.name.text not in ALWAYS_IN_VIEW, not each.name.look.mine))
        left_out = {each.name for each in by_need[_MOST_SERIES:]}
        return [each for each in self.series if each.name not in left_out]

    @property
    def full_caption(self) -> str:
        """With a sentence for each kind of mark that is drawn."""
        said, points = [self.caption], [point for each in self.series for point in each.points]
        if self.labels == "points" and len(points) > len(self.series):
            said.append("A line joins the variants of one strategy.")
        if any(point.bound for point in points):
            said.append("An arrow marks the time cap, which a call went past.")
        if any(point.hollow for point in points):
            said.append("A hollow marker failed a check on some game, so it has no rank for speed.")
        if len(self.series) > _MOST_SERIES:
            said.append(f"{_MOST_SERIES} of {len(self.series):,} strategies are drawn.")
        return " ".join(said).strip()
