"""What `check`, `compare` and `tournament` share: their options, and a run with its folder and its journal."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from importlib import import_module
from itertools import count
from pathlib import Path
from types import FrameType
from typing import Any, Generic, TypeVar

from harness.cli import Parser, convention, options
from harness.errors import UsageError
from harness.loading import sources
from harness.results import Results, Row, to_json
from harness.run import journal
from harness.run.journal import Invocation, Journal
from harness.run.pipeline import Pipeline
from harness.run.request import Command, Request
from harness.run.setup import RunResults, Setup, Start, set_up
from harness.settings import Settings
from harness.system import interrupts, shell
from harness.system.console import err, printable, warn
from strategies import Game

DEFAULT_OUT = Path("reports/latest")


R = TypeVar("R")
T = TypeVar("T", bound=RunResults)
_NOT_CARRIED_OVER = ("out", "json", "resume", "scheduler", "baseline")
"""A baseline is among these because it is often the run that was moved to previous/ to make room for this one."""


def add_arguments(parser: ArgumentParser, out_help: str) -> None:
    parser.add_argument(
        "--games", nargs="+", action="extend", type=options.game, metavar="G", help="such as 3x3, 15x15k5 or tritego"
    )
    add_shared_arguments(parser, out_help)
    parser.add_argument(
        "--budget",
        type=options.positive_number,
        metavar="SECONDS",
        help="time for verifying one strategy on one game, after which a slow one's verdict rests on a sample",
    )
    options.add_move_time(parser)
    parser.add_argument("--positions", metavar="FILE", help="your own positions for the codecs")


def add_shared_arguments(parser: ArgumentParser, out_help: str) -> None:
    """Those that a tournament has too."""
    defaults = Settings()
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="your files, FILE:FUNCTION, or folders or zips of them"
    )
    parser.add_argument(
        "--only",
        nargs="+",
        action="extend",
        metavar="NAME",
        help="only these, such as scan or minimax+scan, and the paths given",
    )
    parser.add_argument("--out", type=Path, metavar="DIR", help=out_help)
    parser.add_argument("--quick", action="store_true", help="fewer games, cases and samples")
    options.add_set(parser)
    options.add_engine(parser)
    options.add_seed(parser)
    options.add_timeout(parser, defaults.timeout, "the limit on one call of a strategy")
    options.add_memory(parser, defaults.memory, "the limit on the resident memory of one worker")
    parser.add_argument("--resume", action="store_true", help="continue the run in --out")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    options.add_json(parser)
    convention.add_arguments(parser)


class CommandRun(Generic[R]):
    """A run that was started from the command line, in its folder if it has one."""

    def __init__(self, args: Namespace, run: R, setup: Setup) -> None:
        self.args, self.run, self.folder, self._journal = args, run, setup.folder, setup.journal
        self.is_saved = False

    def carry_out(self: "CommandRun[Pipeline]", on_row: Callable[[Row], None] = lambda row: None) -> Results:
        return self.carry_out_and_save(lambda log: self.run.carry_out(log, on_row), to_json)

    def carry_out_and_save(self, work: Callable[[Journal], T], as_json: Callable[[T], str]) -> T:
        """Save results.json before anything is drawn, so that no failure or Ctrl-C after this can lose it."""
        loaded = self._journal.reused
        with interrupts.handled_by(_sparing_the_second()):
            results = work(self._journal)
            if self.folder:
                self.folder.write({"results.json": as_json(results).encode()})
                self.is_saved = True
        if self.args.resume:
            err.print(f"Resumed: kept {self._journal.reused - loaded:,} of the verdicts and timings made earlier.")
        if results.partial:
            hint = f" {_how_to_resume(self.args, self.folder.path)}" if self.folder else ""
            err.print(printable(f"Interrupted: these results are partial.{hint}"))
        return results


def session(command: Command, args: Namespace, out: Path | None) -> AbstractContextManager[CommandRun[Pipeline]]:
    return session_of(command, args, out, Pipeline)


@contextmanager
def session_of(command: Command, args: Namespace, out: Path | None, start: Start[R]) -> Iterator[CommandRun[R]]:
    finished = _pick_up(command, args, out or DEFAULT_OUT) if args.resume else None
    request, invocation = _request(command, args, out), Invocation(tuple(args.words), os.getcwd())
    with set_up(request, out, scheduler=args.scheduler, invocation=invocation, finished=finished) as setup:
        folder = setup.folder
        try:
            started = CommandRun(args, setup.load(start), setup)
        except KeyboardInterrupt:
            if folder:
                err.print(printable(f"Nothing has been judged yet. {_how_to_resume(args, folder.path)}"))
            raise
        try:
            yield started
        except BaseException as error:
            if folder and not started.is_saved:
                err.print(printable(f"The finished work is kept. {_how_to_resume(args, folder.path)}"))
            elif folder and not isinstance(error, UsageError):
                words = ["mnk-harness", "report", str(folder.path), "--out", str(folder.path)]
                err.print(printable(f"The results are saved. Draw them with: {shell.join(words)}"))
            raise


def _how_to_resume(args: Namespace, out: Path) -> str:
    cluster = ["--scheduler", args.scheduler] if args.scheduler else []
    return f"Continue with: {shell.join(['mnk-harness', args.words[0], '--resume', '--out', str(out), *cluster])}"


def _sparing_the_second() -> interrupts.Handler:
    """People press Ctrl-C twice. The second press would throw away the results that the first is saving."""
    presses = count(1)

    def handler(number: int, frame: FrameType | None) -> None:
        if next(presses) != 2:
            raise KeyboardInterrupt

    return handler


def _request(command: Command, args: Namespace, out: Path | None) -> Request:
    given = sources.collect(args.paths, run=getattr(args, "run_command", None), out=out)
    return Request(
        command=command,
        arguments=_repeatable(args),
        given=(*given.codes, *(getattr(args, "engine", None) or ())),
        paths=tuple(args.paths),
        students=tuple(given.students),
        only=tuple(args.only or ()),
        games=tuple(dict.fromkeys(args.games or ())),
        sweeps=tuple(args.set or ()),
        fresh=getattr(args, "fresh", False),
        settings=Settings.of(command, vars(args)).with_room_to_move(),
        convention=convention.from_args(args),
    )


def _repeatable(args: Namespace) -> tuple[str, ...]:
    """The arguments, without those that name a program or a place on the user's machine or network."""
    parser = ArgumentParser(add_help=False)
    for name in *_NOT_CARRIED_OVER, "engine", "run", "against":
        parser.add_argument(f"--{name}", action="store_true" if name in ("json", "resume") else "store")
    taken, kept = parser.parse_known_args([*getattr(args, "earlier_words", ()), *args.words[1:]])
    engines = (word for code in getattr(args, "engine", None) or () for word in ("--engine", f"{code.shown}=..."))
    game, against = getattr(args, "game", None), ("--against", taken.against) if taken.against else ()
    rest = (word for word in kept if word not in args.paths and not (game and _spells(word, game)))
    return *([game.name] if game else ()), *args.paths, *against, *rest, *engines


def _spells(word: str, game: Game) -> bool:
    try:
        return Game.parse(word) == game
    except ValueError:
        return False


def _pick_up(command: str, args: Namespace, out: Path) -> dict[str, Any]:
    """Complete `args` with those of the run in `out`, unless they are given again, and return its finished work."""
    from harness.run.folder import RunFolder

    if not (path := RunFolder(out).latest_journal()):
        raise UsageError(f"there is no run to resume in {out}")
    contents = journal.read(path)
    first = contents.invocations[0]
    if first.arguments[:1] != (command,):
        raise UsageError(f"the run in {path.parent} is not one of {command}, but of {' '.join(first.arguments[:1])}")
    earlier: dict[str, Any] = {}
    for invocation in contents.invocations:
        earlier |= _given(command, invocation.arguments[1:])
    args.earlier_words = [word for invocation in contents.invocations for word in invocation.arguments[1:]]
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
