"""Room for labels that would otherwise cover each other."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from harness.report.charts.shapes import XY

_FURTHER = (0, 10, 24, 40, 58, 78, 100)
_DIRECTIONS = ((1, 0), (0, -1), (0, 1), (-1, 0), (0.6, -0.8), (0.6, 0.8), (-0.6, -0.8), (-0.6, 0.8))


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def meets(self, other: "Box") -> bool:
        return self[0] < other[2] and other[0] < self[2] and self[1] < other[3] and other[1] < self[3]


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


def stairs(spans: Sequence[tuple[float, float]]) -> list[int]:
    """A level for each label that ends above its point, given from left to right, so that none covers a leader."""
    levels: list[int] = []
    for left, _ in spans:
        levels.append(1 + max((level for level, (_, x) in zip(levels, spans, strict=False) if x > left), default=0))
    return levels


def beside(point: XY, size: XY, frame: Box, taken: list[Box], nearest: float = 12) -> tuple[Box, list[XY]]:
    """The nearest free place for a label, and the line that leads to it if it is far. Both join `taken`."""
    chosen, fewest = None, math.inf
    for box, leader in _places(point, size, frame, nearest):
        parts = [box, *dots(leader)]
        clashes = sum(part.meets(other) * (5 if part is box else 1) for other in taken for part in parts)
        if clashes < fewest:
            chosen, fewest = (box, leader), clashes
        if not clashes:
            break
    assert chosen is not None
    taken += [chosen[0], *dots(chosen[1])]
    return chosen


def _places(point: XY, size: XY, frame: Box, nearest: float) -> Iterator[tuple[Box, list[XY]]]:
    """Nearest first, each pushed inside the frame."""
    (x, y), (width, height) = point, size
    for distance in (nearest + further for further in _FURTHER):
        for dx, dy in _DIRECTIONS:
            end = x + dx * distance, y + dy * distance
            left = end[0] - (0 if dx > 0 else width if dx < 0 else width / 2)
            top = end[1] - (height / 2 if dx else height if dy < 0 else 0)
            left, top = max(frame.left, min(left, frame.right - width)), max(frame.top, min(top, frame.bottom - height))
            box = Box(left, top, left + width, top + height)
            end = min(max(x, box.left), box.right), min(max(y, box.top), box.bottom)
            length = math.dist(point, end)
            start = (x + (end[0] - x) * 8 / length, y + (end[1] - y) * 8 / length) if length else point
            yield box, [start, end] if length > nearest + 4 else []


def dots(line: Sequence[XY]) -> list[Box]:
    """Small boxes along a line, from just after its start to just before its end."""
    centres = []
    for (x0, y0), (x1, y1) in pairwise(line):
        steps = math.ceil(math.dist((x0, y0), (x1, y1)) / 9)
        centres += [(x0 + (x1 - x0) * step / steps, y0 + (y1 - y0) * step / steps) for step in range(steps)]
    return [Box(x - 1, y - 1, x + 1, y + 1) for x, y in centres[1:]]
