"""A drawing as a PDF, with its font embedded."""

import io

from matplotlib import patches
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D

from harness.report.charts.shapes import Circle, Drawing, Text, flattened
from harness.report.charts.style import styled

_POINTS_PER_INCH = 72  # a pixel of the drawing is a point
_ALIGNMENTS = {"start": "left", "middle": "center", "end": "right"}


@styled()
def pdf(drawing: Drawing) -> bytes:
    figure = Figure(figsize=(drawing.width / _POINTS_PER_INCH, drawing.height / _POINTS_PER_INCH))
    place = Affine2D().scale(1 / drawing.width, -1 / drawing.height).translate(0, 1) + figure.transFigure
    for shape in flattened(drawing.shapes):
        if isinstance(shape, Text):
            font = {"size": shape.size, "color": shape.colour, "weight": "bold" if shape.bold else "normal"}
            figure.text(shape.x, shape.baseline, shape.text, font, ha=_ALIGNMENTS[shape.anchor], transform=place)
            continue
        patch: patches.Patch
        if isinstance(shape, Circle):
            patch = patches.Circle(shape.centre, shape.radius)
        else:
            patch = patches.Polygon(shape.points, closed=bool(shape.fill), joinstyle="round")
            patch.set_linestyle((0, [length / shape.width for length in shape.dash]) if shape.dash else "-")
        patch.set(edgecolor=shape.colour, facecolor=shape.fill or "none", linewidth=shape.width, transform=place)
        figure.add_artist(patch)
    content = io.BytesIO()
    figure.savefig(content, format="pdf", metadata={"CreationDate": None})
    return content.getvalue()
