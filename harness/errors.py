"""The exceptions whose messages users are meant to see."""

from collections.abc import Iterable
from importlib.util import find_spec


class UsageError(ValueError):
    """Bad usage or input. The message names the cause; the command line prints it and exits 2."""


class ProgramFault(Exception):
    """A program that a worker started has misbehaved. The message follows "It"."""


def suggestion(given: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, with a leading space, or nothing if none is near."""
    from difflib import get_close_matches

    nearest = get_close_matches(given.lower(), list(known), n=1, cutoff=0.5)
    return f" Did you mean {nearest[0]}?" if nearest else ""


def require_extra(module: str, extra: str, feature: str) -> None:
    """Refuse, with the install command, unless `module` can be imported."""
    if find_spec(module) is None:
        command = f'pip install ".[{extra}]"'
        raise UsageError(f'{feature} needs the "{extra}" extra. In a clone of mnk-harness, run: {command}')
