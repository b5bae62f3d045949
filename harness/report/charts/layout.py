"""A chart as shapes, at a given width."""

import math
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from harness.report.charts.chart import Axis, Chart, Point, Series, middle
from harness.report.charts.labels import Box, beside, dots, spread, stairs
from harness.report.charts.shapes import XY, Circle, Drawing, Group, Path, Shape, Text, marker, text_width
from harness.report.content.numbers import shorten
from harness.report.content.palette import GRID, INK, MUTED, Look
from harness.report.content.table import Name
from harness.results import Interval
from harness.system.console import printable

WIDE, NARROW = 600, 360
_MARGIN = 14
_ROW = 28
_ARROW = 19
_STEP = 14
_MOST_ROWS_OF_TICKS = 3
_REFERENCE, _REFERENCE_DASH = Look(MUTED, marker=""), (5, 4)
_LEAST_DECADES = 0.71
"""A log axis spans a factor of 5 at least, so that it has two ticks and a small gap does not look large."""


def for_page(chart: Chart, width: int) -> Drawing:
    """With no title or caption, which the page sets as text."""
    plot = _Plot(chart, 0, 0, width)
    return Drawing(width, plot.foot, list(plot.shapes()))


def for_file(*charts: Chart, footnote: str = "") -> Drawing:
    """One below another, and then a small line, such as the command that made them."""
    shapes: list[Shape] = []
    bottom = 0.0
    for chart in charts:
        lines, top = heading(chart.title, chart.full_caption, bottom)
        plot = _Plot(chart, _MARGIN, top, WIDE - 2 * _MARGIN)
        shapes, bottom = [*shapes, *lines, *plot.shapes()], plot.foot
    lines, bottom = _paragraph(footnote, bottom, 9, MUTED)
    return Drawing(WIDE, bottom + _MARGIN / 2, [*shapes, *lines])


def heading(title: str, caption: str, top: float = 0) -> tuple[list[Text], float]:
    """Its lines, and the height at which the picture can start."""
    above, top = _paragraph(title, top + _MARGIN, 14.5, INK, bold=True)
    below, top = _paragraph(caption, top, 11, MUTED)
    return above + below, top + 8


def _paragraph(text: str, top: float, size: float, colour: str, bold: bool = False) -> tuple[list[Text], float]:
    """Its lines, and the height at which they end."""
    letters = int((WIDE - 2 * _MARGIN) * len(text) / (1.04 * text_width(text, size, bold) or 1))
    lines = []
    for line in textwrap.wrap(printable(text), max(letters, 1), break_on_hyphens=False):
        lines.append(Text(_MARGIN, top + size / 2, line, size, colour, bold=bold))
        top += 1.45 * size
    return lines, top


def _ends(value: float | Interval) -> tuple[float, float]:
    return (value.low, value.high) if isinstance(value, Interval) else (value, value)


def _leader(line: Sequence[XY]) -> list[Path]:
    """From a point to a label that is not right beside it."""
    return [Path(line, MUTED, 0.7, dash=(1.5, 2))] if line else []


class Scale:
    """From the pixel `start`, where the least value is, to the pixel `end`."""

    def __init__(self, axis: Axis, values: Iterable[float], start: float, end: float) -> None:
        self.axis, self.start, self.end = axis, start, end
        known = [self._linear(value) for value in (*values, *axis.ticks) if value > 0 or not axis.log] or [0.0]
        low, high = min(known), max(known)
        margin = 0.05 * (high - low)
        if axis.log and not axis.ticks:
            margin = max(margin, (_LEAST_DECADES - (high - low)) / 2)
        margin = margin or 0.05 * abs(high) or 0.3
        self._low, self._high = low - margin, high + margin
        if axis.ceiling is not None:
            self._high = min(self._high, self._linear(axis.ceiling))

    def _linear(self, value: float) -> float:
        if self.axis.ceiling is not None:
            return -math.sqrt(max(0, self.axis.ceiling - value))
        return math.log10(value) if self.axis.log else value

    def at(self, value: float) -> float:
        if self.axis.log and value <= 0:
            return self.start
        return self.start + (self._linear(value) - self._low) / (self._high - self._low) * (self.end - self.start)

    def ticks(self, spacing: float) -> dict[float, str]:
        """Round values that lie about `spacing` pixels apart, or further."""
        if self.axis.ticks:
            return dict(sorted(self.axis.ticks.items()))
        least = (self._high - self._low) * spacing / abs(self.end - self.start)
        if self.axis.ceiling is not None:
            values = [self.axis.ceiling * share for share in (0, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99, 1)]
        elif self.axis.log:
            steps = (1, 2, 5) if least < 0.3 else (1, 3) if least < 0.48 else (1,)
            powers = range(math.floor(self._low), math.ceil(self._high) + 1)
            values = [step * 10.0**power for power in powers if power % math.ceil(least) == 0 for step in steps]
        else:
            least = max(least, 1) if self.axis.whole else least
            unit = 10.0 ** math.floor(math.log10(least))
            step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= least)
            values = [step * index for index in range(math.floor(self._low / step), math.ceil(self._high / step) + 1)]
        inside = (value for value in values if self._low - 1e-9 <= self._linear(value) <= self._high + 1e-9)
        return {value: self.axis.format(value) for value in inside}


class _Plot:
    def __init__(self, chart: Chart, left: float, top: float, width: float) -> None:
        self.chart, self.narrow = chart, width <= NARROW
        self.size = 11.5 if self.narrow else 12
        self.series, self.levels = chart.drawn_series, dict[str, float]()
        for name, values in chart.references.items():
            if isinstance(values, Sequence):
                self.series.append(Series(Name(name, _REFERENCE), [Point(x=x, y=y) for x, y in values]))
            else:
                self.levels[name] = values
        points = [point for series in self.series for point in series.points]

        height = _ROW * len(self.series) if chart.labels == "rows" else max(290, 16 * len(self.series))
        xs = [end for point in points for end in _ends(point.x)]
        ys = [end for point in points for end in _ends(point.y)]
        (xs if chart.labels == "rows" else ys).extend(self.levels.values())
        self.y = Scale(chart.y, ys, height, 0)
        self.y_ticks = {} if chart.labels == "rows" else self.y.ticks(42)

        names = max((self._name_width(series.name) for series in self.series), default=0)
        before = max((text_width(label, self.size) for label in self.y_ticks.values()), default=names) + 8
        after = names + 32 if chart.labels == "ends" else 14 + _ARROW * any(point.bound == "x" for point in points)
        if chart.labels == "rows":
            after += max((text_width(point.label, self.size) for point in points), default=0)
        self.x = Scale(chart.x, xs, left + before, left + width - after)
        self.x_ticks = max(self.x.ticks(62), self.x.ticks(25), key=lambda ticks: min(len(ticks), 2))

        # The room above the plot holds the title of y, then arrows or the labels of the highest points.
        self.stairs = self._stairs(left)
        above = {"rows": 18 if chart.references else 4, "ends": 26, "points": 40}[chart.labels]
        above += _STEP * max(self.stairs.values(), default=0)
        above += 12 * any(point.bound == "y" for point in points)
        self.y = Scale(chart.y, ys, top + above + height, top + above)
        self.tick_labels = self._tick_labels()
        self.foot = self.y.start + 32 + max((box.bottom for box in self.tick_labels.values()), default=_STEP)
        self.frame = Box(left, top, left + width, self.foot)
        self.taken: list[Box] = []
        """What a label should not cover: the series, and then each line and label as it is placed."""
        for index, series in enumerate(self.series):
            self.taken += [box for point in series.points for box in self._covered(index, point)]
            self.taken += dots([self._at(index, point) for point in series.points])

    def shapes(self) -> Iterator[Shape]:
        yield from self._y_axis()
        yield from self._x_axis()
        yield from self._levels()
        labels = {"ends": self._end_labels, "points": self._point_labels, "rows": self._row_labels}[self.chart.labels]()
        for index in sorted(range(len(self.series)), key=lambda index: self.series[index].name.look.mine):
            series = self.series[index]
            points = [self._point(index, point) for point in series.points]
            yield Group("series", [*self._lines(index), *labels[index], *points])

    def _at(self, index: int, point: Point) -> XY:
        in_row = self.chart.labels == "rows"
        return self.x.at(middle(point.x)), self.y.end + _ROW * (index + 0.5) if in_row else self.y.at(middle(point.y))

    def _y_axis(self) -> Iterator[Shape]:
        if self.chart.y.title:
            yield Text(self.frame.left, self.frame.top + 8, self.chart.y.title, self.size, MUTED)
        for value, label in self.y_ticks.items():
            y = self.y.at(value)
            yield Path([(self.x.start, y), (self.x.end, y)], GRID)
            yield Text(self.x.start - 6, y, label, self.size - 0.5, MUTED, "end")

    def _levels(self) -> Iterator[Shape]:
        """Each is named as near as there is room to its top, or to its left end."""
        if self.chart.labels == "rows":
            lines = [
                [(self.x.at(x), self.y.start), (self.x.at(x), self.y.end - _STEP / 2)] for x in self.levels.values()
            ]
        else:
            lines = [[(self.x.end, self.y.at(y)), (self.x.start, self.y.at(y))] for y in self.levels.values()]
        self.taken += [dot for line in lines for dot in dots(line)]
        for name, line in zip(self.levels, lines, strict=True):
            size = text_width(name, self.size - 0.5) + 4, self.size
            box, leader = beside(line[-1], size, self._room(self.x.end), self.taken, nearest=3)
            yield Path(line, MUTED, dash=_REFERENCE_DASH)
            yield from _leader(leader)
            yield Text(box.left + 2, (box.top + box.bottom) / 2, printable(name), self.size - 0.5, MUTED)

    def _tick_labels(self) -> dict[float, Box]:
        """Where each lies below the axis, the two ends first. One that would touch another moves down to find room."""
        boxes: dict[float, Box] = {}
        values, size = list(self.x_ticks), self.size - 0.5
        height = _STEP * max((label.count("\n") + 1 for label in self.x_ticks.values()), default=1)
        rows = _MOST_ROWS_OF_TICKS if self.chart.x.ticks else 1  # a round number can be told from its neighbours
        for value in values[:1] + values[:0:-1]:
            x, half = self.x.at(value), max(text_width(line, size) for line in self.x_ticks[value].split("\n")) / 2
            places = (Box(x - half, row * height, x + half, (row + 1) * height) for row in range(rows))
            if box := next((box for box in places if not any(map(box.meets, boxes.values()))), None):
                boxes[value] = box
        return boxes

    def _x_axis(self) -> Iterator[Shape]:
        base, size = self.y.start, self.size - 0.5
        for value, label in self.x_ticks.items():
            x, box = self.x.at(value), self.tick_labels.get(value)
            if not self.chart.x.ticks:
                yield Path([(x, self.y.end), (x, base)], GRID)
            yield Path([(x, base), (x, base + 4)], MUTED)
            if box:
                for row, line in enumerate(printable(label).split("\n"), 1):
                    yield Text(x, base + box.top + _STEP * row, line, size, MUTED, "middle")
        yield Path([(self.x.start, base), (self.x.end, base)], MUTED)
        half = text_width(self.chart.x.title, self.size) / 2
        centre = min(max((self.x.start + self.x.end) / 2, self.frame.left + half), self.frame.right - half)
        yield Text(centre, self.foot - 11, self.chart.x.title, self.size, MUTED, "middle")

    def _lines(self, index: int) -> Iterator[Path]:
        series = self.series[index]
        colour, width = series.name.look.colour, 3 if series.name.look.mine else 1.6
        line = [self._at(index, point) for point in series.points if not point.bound]
        if series.name.look is _REFERENCE:
            yield Path(line, colour, dash=_REFERENCE_DASH)
        elif len(line) > 1:
            yield Path(line, colour, width, dash=(5, 3) if series.points[0].hollow else None)
        for before, point in pairwise(series.points):
            if point.bound:
                yield Path([self._at(index, before), self._at(index, point)], colour, 1.2, dash=(1.5, 3))

    def _point(self, index: int, point: Point) -> Group:
        series, (x, y) = self.series[index], self._at(index, point)
        colour = series.name.look.colour
        shapes: list[Shape] = []
        if isinstance(point.x, Interval):
            shapes.append(Path([(self.x.at(end), y) for end in _ends(point.x)], colour, 1.4))
        if isinstance(point.y, Interval):
            shapes.append(Path([(x, self.y.at(end)) for end in _ends(point.y)], colour, 1.4))
        if point.bound:
            outline = [(0, 0), (_ARROW - 6, 0), (_ARROW - 6, 3), (_ARROW, 0), (_ARROW - 6, -3), (_ARROW - 6, 0)]
            arrow = [(x + along, y + side) if point.bound == "x" else (x + side, y - along) for along, side in outline]
            shapes.append(Path(arrow, colour, 1.2, fill=colour))
        if point.best:
            shapes.append(Circle((x, y), 10, MUTED, 1.1))
        return Group("point", [*shapes, *marker(series.name.look, x, y, point.hollow)], point.tip)

    def _short(self, text: str) -> str:
        return shorten(printable(text).replace("\n", " "), 20 if self.narrow and self.chart.labels != "points" else 32)

    def _name_width(self, name: Name) -> float:
        return text_width(self._short(name.text), self.size, name.look.mine)

    def _named(self, name: Name, text: Text) -> Group:
        return Group("name", [text], name.about and f"{name.text}\n{name.about}", name.link)

    def _end_labels(self) -> list[list[Shape]]:
        """In the right margin, beside the series' marker and level with its end."""
        ends = [self._at(index, series.points[-1]) for index, series in enumerate(self.series)]
        order = sorted(range(len(ends)), key=lambda index: ends[index][1])
        top, height, last = self.y.end, self.y.start - self.y.end, max((x for x, _ in ends), default=0)
        heights = spread([(ends[index][1] - top) / height for index in order], 15.5 / height)
        labels: list[list[Shape]] = [[] for _ in ends]
        for index, share in zip(order, heights, strict=True):
            name, (x, y), level = self.series[index].name, ends[index], top + share * height
            if x > last - 45:  # from further back, a leader would read as a flat stretch of the line
                labels[index].append(Path([(x + 7, y), (self.x.end + 12, level)], MUTED, 0.5))
            text = Text(self.x.end + 30, level, self._short(name.text), self.size, bold=name.look.mine)
            labels[index] += marker(name.look, self.x.end + 20, level, self.series[index].points[-1].hollow)
            labels[index].append(self._named(name, text))
        return labels

    def _row_labels(self) -> list[list[Shape]]:
        labels: list[list[Shape]] = []
        for index, series in enumerate(self.series):
            name, point = series.name, series.points[0]
            y, x = self._at(index, point)[1], self.x.at(_ends(point.x)[1]) + (_ARROW + 4 if point.bound else 11)
            text = Text(self.x.start - 8, y, self._short(name.text), self.size, anchor="end", bold=name.look.mine)
            guide = Path([(self.x.start, y), self._at(index, point)], GRID, dash=(2, 3))
            labels.append([guide, self._named(name, text), Text(x, y, point.label, self.size, bold=name.look.mine)])
        return labels

    def _stairs(self, left: float) -> dict[tuple[int, Point], int]:
        """Points that crowd the ceiling are labelled above it, in steps that rise to the right."""
        spans = {
            (index, point): (self.x.at(middle(point.x)), self._label_size(index, point)[0])
            for index, series in enumerate(self.series)
            for point in series.points
            if point.label and middle(point.y) == self.chart.y.ceiling
        }
        keys = sorted((key for key, (x, width) in spans.items() if x - width > left), key=lambda key: spans[key])
        levels = stairs([(x - width - 4, x) for x, width in map(spans.__getitem__, keys)])
        return dict(zip(keys, levels, strict=True)) if len(keys) > 2 else {}

    def _label_size(self, index: int, point: Point) -> XY:
        return text_width(self._short(point.label), self.size, self.series[index].name.look.mine) + 4, self.size + 2

    def _room(self, right: float) -> Box:
        """The frame that labels must stay in, which is below any title of y."""
        return Box(self.x.start + 2, self.frame.top + (20 if self.chart.y.title else 0), right, self.y.start - 2)

    def _point_labels(self) -> list[list[Shape]]:
        placed = [(index, point) for index, series in enumerate(self.series) for point in series.points]
        frame, taken = self._room(self.frame.right), self.taken
        labels: list[list[Shape]] = [[] for _ in self.series]
        order = sorted(placed, key=lambda pair: (pair not in self.stairs, -self._crowding(self._at(*pair), taken)))
        for index, point in (pair for pair in order if pair[1].label):
            name, (x, y), size = self.series[index].name, self._at(index, point), self._label_size(index, point)
            if level := self.stairs.get((index, point)):
                bottom = y - _STEP * level
                box, leader = Box(x - size[0], bottom - size[1], x, bottom), [(x, y - 7), (x, bottom - size[1] + 2)]
                taken += [box, *dots(leader)]
            else:
                box, leader = beside((x, y), size, frame, taken)
            labels[index] += _leader(leader)
            labels[index].append(self._named(name, self._boxed(self._short(point.label), box, x, name)))
        return labels

    def _boxed(self, label: str, box: Box, x: float, name: Name) -> Text:
        """Set against the side that faces its point, since a narrower font does not fill the box."""
        y, bold = (box.top + box.bottom) / 2, name.look.mine
        if box.left >= x:
            return Text(box.left + 2, y, label, self.size, bold=bold)
        if box.right <= x:
            return Text(box.right - 2, y, label, self.size, anchor="end", bold=bold)
        return Text((box.left + box.right) / 2, y, label, self.size, anchor="middle", bold=bold)

    def _covered(self, index: int, point: Point) -> list[Box]:
        (x, y), radius = self._at(index, point), 10 if point.best else 6
        (left, right), (bottom, top) = map(self.x.at, _ends(point.x)), map(self.y.at, _ends(point.y))
        right += _ARROW * (point.bound == "x")
        square = Box(x - radius, y - radius, x + radius, y + radius)
        return [square, Box(left, y - 1, right, y + 1), Box(x - 1, top, x + 1, bottom)]

    @staticmethod
    def _crowding(point: XY, taken: Sequence[Box]) -> int:
        """The most hemmed-in points choose first."""
        return sum(map(Box(point[0] - 40, point[1] - 20, point[0] + 40, point[1] + 20).meets, taken))
