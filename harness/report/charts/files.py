"""Charts as files. Only PNG and PDF need matplotlib, which paints the shapes that `layout` has placed."""

import io
from collections.abc import Iterable, Sequence

from harness.report.charts import layout, svg
from harness.report.charts.chart import Chart
from harness.report.charts.shapes import Circle, Drawing, Text, flattened

FORMATS = ("png", "svg", "pdf")
_PNG_WIDTH = 1368
_POINTS_PER_INCH = 72  # a pixel of the drawing is a point
_ALIGNMENTS = {"start": "left", "middle": "center", "end": "right"}


def chart_files(charts: Iterable[Chart], formats: Sequence[str] = ("png",)) -> dict[str, bytes]:
    files = {}
    for chart in charts:
        drawing = layout.for_file(chart)
        for suffix in formats:
            content = svg.standalone(drawing, chart.title).encode() if suffix == "svg" else _painted(drawing, suffix)
            files[f"{chart.name}.{suffix}"] = content
    return files


def _painted(drawing: Drawing, suffix: str) -> bytes:
    from matplotlib import patches
    from matplotlib.figure import Figure
    from matplotlib.transforms import Affine2D

    from harness.report.charts.style import styled

    with styled():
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
        if suffix == "pdf":
            figure.savefig(content, format="pdf", metadata={"CreationDate": None})
        else:
            dpi = _POINTS_PER_INCH * _PNG_WIDTH / drawing.width
            figure.savefig(content, format="png", dpi=dpi, pil_kwargs={"compress_level": 2})
    return content.getvalue()
