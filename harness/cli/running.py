"""What `check`, `compare` and `tournament` share: their options, and a run with its folder and its journal."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from itertools import count
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING, Any, TypeVar

from harness.cli import Parser, convention, options
from harness.errors import UsageError
from harness.loading import sources
from harness.results import Results
from harness.run import journal
from harness.run.journal import Invocation, Journal
from harness.run.request import Command, Request
from harness.run.setup import RunSetup, Start, set_up
from harness.settings import Settings
from harness.system import interrupts, shell
from harness.system.console import err, printable, warn
from strategies import Game

if TYPE_CHECKING:
    from harness.tournament_results import TournamentResults

DEFAULT_OUT = Path("reports/latest")
R = TypeVar("R")
T = TypeVar("T", Results, "TournamentResults")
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


@contextmanager
def session(command: Command, args: Namespace, out: Path | None) -> Iterator["CommandRun"]:
    """If the block does not finish, the user is told how to go on."""
    finished = _pick_up(command, args, out or DEFAULT_OUT) if args.resume else None
    request, invocation = _request(command, args, out), Invocation(tuple(args.words), os.getcwd())
    with set_up(request, out, scheduler=args.scheduler, invocation=invocation, finished=finished) as setup:
        run = CommandRun(args, setup)
        try:
            yield run
        except BaseException as error:
            if advice := run.advice_after(error):
                err.print(printable(advice))
            raise


class CommandRun:
    """A run that was started from the command line, in its folder if it has one: `load` it, then `carry_out`."""

    def __init__(self, args: Namespace, setup: RunSetup) -> None:
        self._args, self._setup, self.folder = args, setup, setup.folder
        self._is_loaded = self._is_saved = False

    def load(self, start: Start[R]) -> R:
        run = self._setup.load(start)
        self._is_loaded = True
        return run

    def carry_out(self, work: Callable[[Journal], T]) -> T:
        journal = self._setup.journal
        reused_in_loading = journal.reused
        with interrupts.handled_by(_sparing_the_second()):
            self._setup.save(results := work(journal))
            self._is_saved = True
        if self._args.resume:
            err.print(f"Resumed: kept {journal.reused - reused_in_loading:,} of the verdicts and timings made earlier.")
        if results.partial:
            err.print(printable(f"Interrupted: these results are partial.{self._how_to_resume()}"))
        return results

    def advice_after(self, error: BaseException) -> str | None:
        if self.folder is None:
            return None
        if not self._is_loaded:
            is_interrupted = isinstance(error, KeyboardInterrupt)
            return f"Nothing has been judged yet.{self._how_to_resume()}" if is_interrupted else None
        if not self._is_saved:
            return f"The finished work is kept.{self._how_to_resume()}"
        command = shell.join(["mnk-harness", "report", str(self.folder.path), "--out", str(self.folder.path)])
        return None if isinstance(error, UsageError) else f"The results are saved. Draw them with: {command}"

    def _how_to_resume(self) -> str:
        """A sentence with a leading space, or nothing if the run has no folder."""
        if self.folder is None:
            return ""
        words = ["mnk-harness", self._args.words[0], "--resume", "--out", str(self.folder.path)]
        cluster = ["--scheduler", self._args.scheduler] if self._args.scheduler else []
        return f" Continue with: {shell.join(words + cluster)}"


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
        given=(*given.codes, *(args.engine or ())),
        paths=tuple(args.paths),
        students=tuple(given.students),
        only=tuple(args.only or ()),
        games=tuple(dict.fromkeys(args.games or ())),
        sweeps=tuple(args.set or ()),
        fresh=getattr(args, "fresh", False),
        settings=Settings.of(command, vars(args)),
        convention=convention.from_args(args),
    )


def _repeatable(args: Namespace) -> tuple[str, ...]:
    """The arguments, without those that name a program or a place on the user's machine or network."""
    parser = ArgumentParser(add_help=False)
    for name in *_NOT_CARRIED_OVER, "engine", "run", "against":
        parser.add_argument(f"--{name}", action="store_true" if name in ("json", "resume") else "store")
    taken, kept = parser.parse_known_args([*getattr(args, "earlier_words", ()), *args.words[1:]])
    engines = (word for code in args.engine or () for word in ("--engine", f"{code.shown}=..."))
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
