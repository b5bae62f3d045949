"""The template engine that both pages use. It escapes every value."""

import base64
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from harness import __version__
from harness.console import printable
from harness.report import explanation, wording
from harness.report.board import replay
from harness.report.pytest_case import pytest_case
from harness.terms import Task


def _shown(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("harness.report"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        say=wording, explain=explanation, replay=replay, pytest_case=pytest_case, Task=Task, version=__version__
    )
    environment.filters.update(
        base64=lambda data: Markup(base64.b64encode(data).decode()),
        thousands=lambda number: f"{number:,}",
    )
    return environment


def fill(template: str, **values: object) -> Markup:
    return Markup(_environment().get_template(template).render(values))
