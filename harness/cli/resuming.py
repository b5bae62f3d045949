"""The arguments of a resumed run: those that it had, with whatever is given again in their place."""

import os
from argparse import Namespace
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from harness.cli import Parser
from harness.errors import UsageError
from harness.run import journal
from harness.system.console import warn

_NOT_CARRIED_OVER = ("out", "json", "resume", "scheduler", "baseline")
"""A baseline is among these because it is often the run that was moved to previous/ to make room for this one."""


def pick_up(command: str, args: Namespace, path: Path) -> dict[str, Any]:
    """Complete `args` from the journal at `path`, and return its finished work."""
    contents = journal.read(path)
    first = contents.invocations[0]
    if first.arguments[:1] != (command,):
        raise UsageError(f"the run in {path.parent} is not one of {command}, but of {' '.join(first.arguments[:1])}")
    earlier: dict[str, Any] = {}
    for invocation in contents.invocations:
        earlier |= _given(command, invocation.arguments[1:])
    now = _given(command, args.words[1:])
    for name in earlier.keys() - now.keys() - set(_NOT_CARRIED_OVER):
        setattr(args, name, earlier[name])
    if "baseline" in earlier and "baseline" not in now:
        warn("the run had a --baseline. Give one again to have it compared.")
    if contents.damaged:
        warn(f"{path} has damaged lines ({contents.damaged:,}). Their work is done again.")
    if (directory := contents.invocations[-1].directory) != os.getcwd():
        warn(f"the run was started in {directory}. Its relative paths now start from the current folder.")
    return contents.finished


def _given(command: str, words: Sequence[str]) -> dict[str, Any]:
    """Only the options that the words name, even where they name the default."""
    parser = Parser(prog=f"mnk-harness {command}")
    import_module(f"harness.cli.{command}").add_arguments(parser)
    blank = Namespace(**dict.fromkeys(vars(parser.parse_args([]))))  # argparse fills in no default that is set already
    return {
        name: value
        for name, value in vars(parser.parse_intermixed_args(words, blank)).items()
        if value not in (None, [])
    }
