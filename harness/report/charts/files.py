"""Charts as files."""

from collections.abc import Iterable, Sequence

from harness.report.charts import layout
from harness.report.charts.chart import Chart
from harness.report.charts.shapes import Circle, Drawing, Path, Text, flattened
from harness.system.cache import cached

FORMATS = ("png", "svg", "pdf")


def chart_files(charts: Iterable[Chart], formats: Sequence[str] = ("png",), footnote: str = "") -> dict[str, bytes]:
    drawings = {chart.name: layout.for_file(chart, footnote=footnote) for chart in charts}
    return {f"{name}.{kind}": picture(drawing, kind) for name, drawing in drawings.items() for kind in formats}


def picture(drawing: Drawing, kind: str = "png") -> bytes:
    return _picture(tuple(flattened(drawing.shapes)), drawing.width, drawing.height, kind)


@cached
def _picture(shapes: Sequence[Path | Circle | Text], width: float, height: float, kind: str) -> bytes:
    """A picture that has not changed comes from the cache, and if none has changed, matplotlib is never imported."""
    from harness.report.charts import painter

    return painter.png(shapes, width, height) if kind == "png" else painter.vector(shapes, width, height, kind)
