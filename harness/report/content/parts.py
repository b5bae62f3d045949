"""What a report is made of, besides tables and charts. Nothing here has markup, so every format can draw it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from harness.report.charts.chart import Chart
from harness.report.content.explanation import Scene
from harness.report.content.table import Name, Table


@dataclass(frozen=True)
class Conclusion:
    text: str
    link: str = ""
    """The anchor of the table, chart or fault that holds the evidence."""
    tone: Literal["", "good", "bad", "caveat"] = ""

    @property
    def parts(self) -> tuple[str, str]:
        """The first sentence, which is written to stand alone, and the rest."""
        lead, stop, rest = self.text.partition(". ")
        return lead + stop.strip(), rest


@dataclass(frozen=True)
class Panel:
    """One game or series. The page shows one panel of a part at a time."""

    anchor: str
    title: str
    items: Sequence[Chart | Table]
    """Those with nothing in them are not drawn."""
    is_featured: bool = True
    """Its charts are written as files without being asked for. The first such panel is the one that is open."""
    misses: Sequence[tuple[Name, Sequence[Scene]]] = ()
    """Selectors, each with the positions in which it missed the move."""


@dataclass(frozen=True)
class Part:
    anchor: str
    title: str
    intro: str
    panels: Sequence[Panel]
    tables: Sequence[Table] = ()
    """They follow the panels."""

    def __bool__(self) -> bool:
        return any(self.items())

    def items(self, featured_only: bool = False) -> list[Chart | Table]:
        panels = [panel for panel in self.panels if panel.is_featured or not featured_only]
        return [*filter(None, (item for panel in panels for item in panel.items)), *filter(None, self.tables)]

    @property
    def opening(self) -> int:
        return next((index for index, panel in enumerate(self.panels) if panel.is_featured), 0)
