"""One part of the page of a comparison."""

from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from harness.report.charts.line_chart import Chart


@dataclass(frozen=True)
class Section:
    anchor: str
    title: str
    body: Markup
    """From `templating.fill`."""
    charts: Sequence[Chart] = ()
    """Written as files beside the page. The template shows one with the `figure` macro of parts.html."""
