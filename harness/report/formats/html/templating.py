"""The template engine that both pages use. It escapes every value."""

import base64
import re
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from harness.report.content import change_notes, explanation, numbers, table
from harness.report.content.leaderboard import Placing
from harness.report.content.pytest_case import pytest_case
from harness.report.content.task_words import task_words
from harness.report.formats.html.board import replay
from harness.system.console import printable
from harness.system.version import __version__


def _shown(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _typeset(sentence: str) -> Markup:
    """Raise exponents, and keep a hyphenated name or a time on one line."""
    text = re.sub(r"(?<=[0-9]) (?=[nµm]?s\b)", "\N{NO-BREAK SPACE}", str(escape(printable(sentence))))
    text = re.sub(r"\b[a-z]{1,14}-[a-z]{1,14}\b", r'<span class="whole">\g<0></span>', text)
    return Markup(re.sub(r"cells\^(-?[0-9]+\.[0-9]+)", r"cells<sup>\1</sup>", text))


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
    environment.globals.update(numbers=numbers, explanation=explanation, task_words=task_words, version=__version__)
    environment.globals.update(change_notes=change_notes, replay=replay, pytest_case=pytest_case)
    environment.tests.update(
        name=lambda cell: isinstance(cell, table.Name), placing=lambda cell: isinstance(cell, Placing)
    )
    environment.filters.update(
        base64=lambda data: Markup(base64.b64encode(data).decode()),
        typeset=_typeset,
        thousands=lambda number: f"{number:,}",
    )
    return environment


def fill(template: str, **values: object) -> Markup:
    return Markup(_environment().get_template(template).render(values))
