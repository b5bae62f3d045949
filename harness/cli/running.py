"""What `check` and `compare` share: their options, and a run with its folder and its journal."""

import os
import secrets
import shlex
import signal
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import count
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING, Literal

from harness.cli import convention, options, resuming
from harness.errors import UsageError
from harness.loading import dependencies, sources
from harness.results import Results, Row, to_json
from harness.run.journal import Invocation, Journal
from harness.run.pipeline import Run
from harness.run.request import Request
from harness.settings import Settings
from harness.system.console import err, printable
from harness.workers.runner import Executor, LocalExecutor

if TYPE_CHECKING:
    from harness.run.folder import RunFolder

DEFAULT_OUT = Path("reports/latest")
_Handler = Callable[[int, FrameType | None], object]


def add_arguments(parser: ArgumentParser, out_help: str) -> None:
    defaults = Settings()
    parser.add_argument("paths", nargs="*", metavar="PATH", help="your files, FILE:FUNCTION, or folders of them")
    parser.add_argument(
        "--games", nargs="+", action="extend", type=options.game, metavar="G", help="such as 3x3, 15x15k5 or tritego"
    )
    parser.add_argument(
        "--only", nargs="+", action="extend", metavar="NAME", help="only these, such as scan or minimax+scan"
    )
    parser.add_argument("--out", type=Path, metavar="DIR", help=out_help)
    parser.add_argument("--quick", action="store_true", help="fewer games, cases and samples")
    options.add_set(parser)
    options.add_seed(parser)
    options.add_timeout(parser, defaults.timeout, "the limit on one call of a strategy")
    options.add_memory(parser, defaults.memory, "the limit on the resident memory of one worker")
    parser.add_argument(
        "--budget",
        type=options.positive_number,
        metavar="SECONDS",
        help="time for verifying one strategy on one game, after which a slow one's verdict rests on a sample",
    )
    parser.add_argument("--positions", metavar="FILE", help="your own positions for the codecs")
    parser.add_argument("--resume", action="store_true", help="continue the run in --out")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    options.add_json(parser)
    convention.add_arguments(parser)


class Session:
    """A run in its folder, if it has one."""

    def __init__(self, args: Namespace, run: Run, folder: "RunFolder | None", log: Journal) -> None:
        self.args, self.run, self.folder, self._journal = args, run, folder, log
        self.is_saved = False

    def carry_out(self, on_row: Callable[[Row], None] = lambda row: None) -> Results:
        """Save results.json before anything is drawn, so that no failure or Ctrl-C after this can lose it."""
        loaded = self._journal.reused
        with _interruptible(_sparing_the_second()):
            results = self.run.carry_out(self._journal, on_row)
            if self.folder:
                self.folder.write({"results.json": to_json(results).encode()})
                self.is_saved = True
        if self.args.resume:
            err.print(f"Resumed: kept {self._journal.reused - loaded:,} of the verdicts and timings made earlier.")
        if results.partial:
            hint = f" {_how_to_resume(self.args, self.folder.path)}" if self.folder else ""
            err.print(printable(f"Interrupted: these results are partial.{hint}"))
        return results


@contextmanager
def session(command: Literal["check", "compare"], args: Namespace, out: Path | None) -> Iterator[Session]:
    with ExitStack() as stack:
        stack.enter_context(_interruptible(signal.default_int_handler))
        request, folder, finished = _request(command, args), None, dict[str, object]()
        if out is not None:
            from harness.run.folder import RunFolder

            if args.resume and not RunFolder(out).latest_journal():
                raise UsageError(f"there is no run to resume in {out}")
            folder = stack.enter_context(RunFolder(out))
        path = None if folder is None else folder.latest_journal() if args.resume else folder.first_journal
        if path and args.resume:
            finished = resuming.pick_up(command, args, path)
            request = _request(command, args)
        executor = stack.enter_context(closing(_executor(args.scheduler)))
        log = Journal(path, finished, _digest_of_positions(request.settings))
        started = Session(args, _loaded(args, request, executor, folder, log), folder, log)
        try:
            yield started
        except BaseException as error:
            if folder and not started.is_saved:
                err.print(printable(f"The finished work is kept. {_how_to_resume(args, folder.path)}"))
            elif folder and not isinstance(error, UsageError | BrokenPipeError):
                words = ["mnk-harness", "report", str(folder.path), "--out", str(folder.path)]
                err.print(printable(f"The results are saved. Draw them with: {shlex.join(words)}"))
            raise


def _loaded(args: Namespace, request: Request, executor: Executor, folder: "RunFolder | None", log: Journal) -> Run:
    """Loading may show the request to be at fault, so until it is over the earlier run and its arguments stay."""
    if folder is None:
        return Run(request, executor)
    invocation = Invocation(tuple(args.words), os.getcwd())
    if not args.resume:
        folder.first_journal.unlink(missing_ok=True)
        log.begin(invocation)
    try:
        run = Run(request, executor, log)
    except UsageError:
        if not args.resume:
            folder.first_journal.unlink()
        raise
    except KeyboardInterrupt:
        err.print(printable(f"Nothing has been judged yet. {_how_to_resume(args, folder.path)}"))
        raise
    if args.resume:
        log.begin(invocation)
    if log.path == folder.first_journal:
        folder.set_aside()
        log.move_to(folder.journal)
    return run


def _how_to_resume(args: Namespace, out: Path) -> str:
    cluster = ["--scheduler", args.scheduler] if args.scheduler else []
    return f"Continue with: {shlex.join(['mnk-harness', args.words[0], '--resume', '--out', str(out), *cluster])}"


@contextmanager
def _interruptible(handler: _Handler) -> Iterator[None]:
    """A polite kill counts as Ctrl-C, and so keeps what that keeps."""
    earlier = {number: signal.signal(number, handler) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, each in earlier.items():
            signal.signal(number, each)


def _sparing_the_second() -> _Handler:
    """People press Ctrl-C twice. The second press would throw away the results that the first is saving."""
    presses = count(1)

    def handler(number: int, frame: FrameType | None) -> None:
        if next(presses) != 2:
            raise KeyboardInterrupt

    return handler


def _digest_of_positions(settings: Settings) -> str:
    if settings.positions is None:
        return ""
    path = Path(settings.positions)
    return dependencies.digest([path]) if os.path.isfile(path) else secrets.token_hex(8)  # a pipe cannot be read twice


def _request(command: Literal["check", "compare"], args: Namespace) -> Request:
    settings = Settings(
        seed=args.seed,
        quick=args.quick,
        thorough=command == "check",
        timeout=args.timeout,
        memory=args.memory,
        budget=args.budget,
        cap=getattr(args, "cap", Settings().cap),
        positions=args.positions,
        min_accuracy=getattr(args, "min_accuracy", None),
    )
    return Request(
        command=command,
        given=tuple(sources.named(args.paths)),
        only=tuple(args.only or ()),
        games=tuple(dict.fromkeys(args.games or ())),
        sweeps=tuple(args.set or ()),
        fresh=getattr(args, "fresh", False),
        settings=settings,
        convention=convention.from_args(args),
    )


def _executor(scheduler: str | None) -> Executor:
    if scheduler is None:
        return LocalExecutor()
    from harness.workers.cluster import connect

    return connect(scheduler)
