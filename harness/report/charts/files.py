"""Charts as files."""

from collections.abc import Iterable, Sequence

from harness.report.charts import layout, svg
from harness.report.charts.chart import Chart
from harness.report.charts.png import png
from harness.report.charts.shapes import Drawing

FORMATS = ("png", "svg", "pdf")


def chart_files(charts: Iterable[Chart], formats: Sequence[str] = ("png",)) -> dict[str, bytes]:
    drawn = [(chart, layout.for_file(chart)) for chart in charts]
    return {f"{chart.name}.{kind}": _file(drawing, chart.title, kind) for chart, drawing in drawn for kind in formats}


def _file(drawing: Drawing, title: str, kind: str) -> bytes:
    if kind == "pdf":
        from harness.report.charts.pdf import pdf  # matplotlib is slow to import

        return pdf(drawing)
    return svg.standalone(drawing, title).encode() if kind == "svg" else png(drawing)
