"""A drawing as a PNG. Every comparison writes these, and Pillow takes a quarter of the time that matplotlib does."""

import io
import math
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import PurePath

from PIL import Image, ImageDraw, ImageFont

from harness.report.charts.shapes import XY, Circle, Drawing, Path, Text, flattened
from harness.report.content.palette import PAPER

_WIDTH = 1368
_OVERSAMPLING = 2  # Pillow smooths the edges of text alone
_ANCHORS = {"start": "ls", "middle": "ms", "end": "rs"}


def png(drawing: Drawing) -> bytes:
    scale, shapes = _WIDTH / drawing.width, list(flattened(drawing.shapes))
    large = Image.new("RGB", (_WIDTH * _OVERSAMPLING, round(drawing.height * scale) * _OVERSAMPLING), PAPER)
    pen = ImageDraw.Draw(large)
    for shape in shapes:
        if not isinstance(shape, Text):
            _paint(pen, shape, scale * _OVERSAMPLING)
    image = large.reduce(_OVERSAMPLING)
    pen = ImageDraw.Draw(image)
    for text in shapes:
        if isinstance(text, Text):
            font = _font(text.size * scale, text.bold)
            pen.text((text.x * scale, text.baseline * scale), text.text, text.colour, font, _ANCHORS[text.anchor])
    content = io.BytesIO()
    image.save(content, "png", compress_level=3)
    return content.getvalue()


def _paint(pen: ImageDraw.ImageDraw, shape: Path | Circle, scale: float) -> None:
    width = round(shape.width * scale)
    if isinstance(shape, Circle):
        (x, y), radius = shape.centre, shape.radius + shape.width / 2
        corners = [value * scale for value in (x - radius, y - radius, x + radius, y + radius)]
        pen.ellipse(corners, shape.fill, shape.colour, width)
        return
    points = [(x * scale, y * scale) for x, y in shape.points]
    if shape.fill:
        pen.polygon(points, shape.fill)
        points += points[:2]
    for stroke in _dashes(points, shape.dash[0] * scale, shape.dash[1] * scale) if shape.dash else [points]:
        pen.line(stroke, shape.colour, width, "curve")


def _dashes(points: list[XY], dash: float, gap: float) -> Iterator[list[XY]]:
    for (x0, y0), (x1, y1) in pairwise(points):
        length = math.hypot(x1 - x0, y1 - y0)
        for start in range(0, int(length), round(dash + gap)):
            shares = start / length, min(1, (start + dash) / length)
            yield [(x0 + (x1 - x0) * share, y0 + (y1 - y0) * share) for share in shares]


@cache
def _font(size: float, bold: bool) -> ImageFont.FreeTypeFont:
    """The one that comes with matplotlib, found without importing it."""
    spec = find_spec("matplotlib")
    assert spec is not None
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    return ImageFont.truetype(str(PurePath(spec.origin or "").parent / "mpl-data" / "fonts" / "ttf" / name), size)
