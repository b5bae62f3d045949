"""The command line. Each command is a module with `add_arguments(parser)` and `run(args) -> exit status`."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from harness.errors import UsageError, suggestion
from harness.system.console import err, printable
from harness.system.gc_tuning import collecting_rarely
from harness.system.version import __version__

COMMANDS = {
    "compare": "verify, time, rank and report the built-in strategies and yours",
    "check": "verify only: the paths given, else everything",
    "list": "show the strategies",
    "new": "write a working strategy to start from",
    "report": "draw a saved run again",
    "solve": "the exact value and every best move of a position",
    "census": "count a game's games, positions and classes",
    "play": "play against any selector in the terminal",
    "dataset": "export, audit and learn from labelled data",
    "encode": "turn positions into hex strings",
    "decode": "turn hex strings back into positions",
}
INTERRUPTED = 130


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")


@collecting_rarely()
def main(argv: Sequence[str] | None = None) -> int:
    for stream in sys.stdout, sys.stderr:
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")  # a narrow terminal encoding must not end a run
    try:
        args = parse(sys.argv[1:] if argv is None else argv)
        status: int = args.run(args)
        sys.stdout.flush()
        return status
    except UsageError as error:
        err.print(f"error: {printable(str(error))}")
        return 2
    except KeyboardInterrupt:
        err.print("Interrupted.")
        return INTERRUPTED
    except BrokenPipeError:  # the reader has all it wanted
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def parse(argv: Sequence[str]) -> argparse.Namespace:
    """The arguments, with the command's function as `run` and the words that they came from as `words`."""
    parser = Parser(prog="mnk-harness", description="Is your tic-tac-toe algorithm right, and how fast is it?")
    parser.add_argument("--version", action="version", version=f"mnk-harness {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    parsers = {name: commands.add_parser(name, help=text, description=text) for name, text in COMMANDS.items()}
    if not argv or argv[0].startswith("-"):
        parser.parse_args(argv)  # --help and --version exit here; anything else lacks its command
    name = argv[0]
    if name not in COMMANDS:
        raise UsageError(f"unknown command {name!r}.{suggestion(name, COMMANDS) or ' See mnk-harness --help.'}")
    command = import_module(f"harness.cli.{name}")  # only this one, so that start-up pays for no other
    command.add_arguments(parsers[name])
    has_subcommands = getattr(command, "HAS_SUBCOMMANDS", False)
    read = parsers[name].parse_args if has_subcommands else parsers[name].parse_intermixed_args
    return argparse.Namespace(**{**vars(read(argv[1:])), "run": command.run, "words": [*argv]})
