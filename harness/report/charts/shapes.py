"""The few shapes that a chart is made of, in pixels from its top left corner."""

import math
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from harness.report.content.palette import INK, PAPER, Look

XY = tuple[float, float]


@dataclass(frozen=True)
class Path:
    """A line, or with a fill a polygon."""

    points: Sequence[XY]
    colour: str
    width: float = 1.0
    fill: str | None = None
    dash: tuple[float, float] | None = None


@dataclass(frozen=True)
class Circle:
    centre: XY
    radius: float
    colour: str
    width: float = 1.0
    fill: str | None = None


@dataclass(frozen=True)
class Text:
    x: float
    y: float
    """The middle of the line."""
    text: str
    size: float
    colour: str = INK
    anchor: Literal["start", "middle", "end"] = "start"
    bold: bool = False

    @property
    def baseline(self) -> float:
        return self.y + 0.35 * self.size


@dataclass(frozen=True)
class Group:
    """What a reader can point at."""

    kind: Literal["series", "point", "name"]
    shapes: Sequence["Shape"]
    tip: str = ""
    link: str = ""


Shape = Path | Circle | Text | Group


@dataclass(frozen=True)
class Drawing:
    width: float
    height: float
    shapes: Sequence[Shape]


def rectangle(left: float, top: float, width: float, height: float) -> list[XY]:
    return [(left, top), (left + width, top), (left + width, top + height), (left, top + height), (left, top)]


def flattened(shapes: Sequence[Shape]) -> Iterator[Path | Circle | Text]:
    for shape in shapes:
        yield from flattened(shape.shapes) if isinstance(shape, Group) else [shape]


def text_width(text: str, size: float, bold: bool = False) -> float:
    """About its width in DejaVu Sans, which is as wide as any font that it may be shown in."""
    return sum(map(_ems, text)) * size * (1.13 if bold else 1)


@cache
def _ems(char: str) -> float:
    if char in "mwMW%@…" or unicodedata.east_asian_width(char) in "WF":
        return 0.97
    return 0.35 if char in " .,:;-/()[]fijlrtI" else 0.72 if char.isupper() or char in "=+×" else 0.62


def _regular(corners: int, turn: float, *radii: float) -> list[XY]:
    angles = (math.radians(turn + 360 * corner / corners) for corner in range(corners))
    return [
        (math.sin(angle) * radii[index % len(radii)], -math.cos(angle) * radii[index % len(radii)])
        for index, angle in enumerate(angles)
    ]


_CROSS = [(-0.4, -1.2), (0.4, -1.2), (0.4, -0.4), (1.2, -0.4), (1.2, 0.4), (0.4, 0.4)]
_OUTLINES = {
    **{name: _regular(3, turn, 1.35) for name, turn in zip("^>v<", (0, 90, 180, 270), strict=True)},
    "s": _regular(4, 45, 1.25),
    "D": _regular(4, 0, 1.3),
    "d": _regular(4, 0, 1.45, 0.95),
    "p": _regular(5, 0, 1.15),
    "h": _regular(6, 0, 1.1),
    "*": _regular(10, 0, 1.65, 0.75),
    "P": _CROSS + [(-x, -y) for x, y in _CROSS],
}


def marker(look: Look, x: float, y: float, hollow: bool = False) -> list[Shape]:
    """Its one shape, or none for a look that has no marker."""
    radius = 5.4 if look.mine else 4.4
    edge, width, fill = (look.colour, 1.4, PAPER) if hollow else (PAPER, 0.6, look.colour)
    if look.marker not in _OUTLINES:
        return [Circle((x, y), radius, edge, width, fill)] if look.marker else []
    return [Path([(x + dx * radius, y + dy * radius) for dx, dy in _OUTLINES[look.marker]], edge, width, fill)]
