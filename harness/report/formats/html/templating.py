"""The template engine that every page uses, which escapes every value; and a page of sections."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from harness.report.charts import layout, svg
from harness.report.charts.chart import Chart
from harness.report.content import explanation, numbers, table, words
from harness.report.content.board_text import with_boards_drawn
from harness.report.content.generated_tests import generated_test
from harness.report.content.palette import DARK
from harness.report.content.parts import Part
from harness.report.content.ranks import RANK_RULE
from harness.report.formats.html.board import replay
from harness.results import Results
from harness.system.console import printable
from harness.system.version import __version__
from harness.tournament_results import TournamentResults


def _shown(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _typeset(sentence: str) -> Markup:
    """Raise exponents, and keep a hyphenated name or a time on one line."""
    text = re.sub(r"(?<=[0-9]) (?=[nµm]?s\b)", "\N{NO-BREAK SPACE}", str(escape(printable(sentence))))
    text = re.sub(r"\b[a-z]{1,14}-[a-z]{1,14}\b", r'<span class="whole">\g<0></span>', text)
    return Markup(re.sub(r"cells\^(-?[0-9]+\.[0-9]+)", r"cells<sup>\1</sup>", text))


def _drawn(chart: Chart) -> Markup:
    """Laid out twice, since a chart that was only shrunk could not be read on a phone."""
    widths = {"wide": layout.WIDE, "narrow": layout.NARROW}
    return Markup("".join(svg.inline(layout.for_page(chart, widths[name]), chart.title, name) for name in widths))


def _classes(column: table.Column[Any]) -> str:
    kind = {"numbers": "", "ranks": "rank", "words": "left", "prose": "left text"}[column.holds]
    return f"{kind} wide".strip() if column.minor else kind


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("harness.report.formats.html"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(numbers=numbers, explanation=explanation, words=words, version=__version__)
    environment.globals.update(replay=replay, generated_test=generated_test, with_boards_drawn=with_boards_drawn)
    environment.globals.update(dark=DARK, rank_rule=RANK_RULE)
    environment.tests.update(name=lambda cell: isinstance(cell, table.Name), chart=lambda item: isinstance(item, Chart))
    environment.filters.update(drawn=_drawn, css_variable=svg.css_variable, classes=_classes, typeset=_typeset)
    environment.filters.update(thousands="{:,}".format)
    return environment


def compile_templates() -> None:
    """Ahead of their use. That takes longer than filling them in."""
    for name in _environment().list_templates():
        _environment().get_template(name)


def fill(template: str, **values: object) -> Markup:
    return Markup(_environment().get_template(template).render(values))


class Section(NamedTuple):
    anchor: str
    title: str
    body: Markup


def section_of(part: Part) -> Section:
    return Section(part.anchor, part.title, fill("part.html", part=part))


def page(title: str, run: Results | TournamentResults, sections: Sequence[Section], footer: str) -> bytes:
    """The first section stands under the page's own heading, so its title shows only in the navigation."""
    ending = f"{words.made_by(run)} {footer}"
    return fill("sections.html", heading=title, results=run, sections=sections, ending=ending).encode()
