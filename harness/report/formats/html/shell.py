"""A page of sections, with its heading and navigation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from markupsafe import Markup

from harness.report.formats.html.templating import fill
from harness.results import Environment


class Run(Protocol):
    @property
    def started(self) -> str: ...
    @property
    def environment(self) -> Environment: ...
    @property
    def partial(self) -> bool: ...


@dataclass(frozen=True)
class Section:
    anchor: str
    title: str
    body: Markup


def page(title: str, run: Run, sections: Sequence[Section], footer: str = "") -> bytes:
    """The first section stands under the page's own heading, so its title shows only in the navigation."""
    return fill("sections.html", heading=title, results=run, sections=sections, ending=footer).encode()
