"""What `check` and `compare` share: their options, and a run with its folder and its journal."""

import signal
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from harness.cli import convention, options, parse
from harness.console import err, printable
from harness.errors import UsageError
from harness.loading import sources
from harness.results import Results, Row
from harness.run import journal
from harness.run.journal import Journal
from harness.run.pipeline import Run
from harness.run.request import Request
from harness.settings import Settings
from harness.workers.runner import Place, ThisMachine

if TYPE_CHECKING:
    from harness.runfolder import RunFolder

DEFAULT_OUT = Path("reports/latest")
_NOT_CARRIED_OVER = ("out", "json", "resume", "scheduler", "baseline", "words", "run")
"""A resumed run takes its other options from the run that it continues, unless they are given again."""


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

    def carry_out(self, on_row: Callable[[Row], None] = lambda row: None) -> Results:
        results = self.run.carry_out(self._journal, on_row)
        if self.args.resume:
            err.print(f"Resumed: {self._journal.reused:,} finished pieces of work were kept.")
        if results.partial:
            hint = (
                f" Continue with: mnk-harness {results.command} --resume --out {self.folder.path}"
                if self.folder
                else ""
            )
            err.print(printable(f"Interrupted: these results are partial.{hint}"))
        return results


@contextmanager
def session(command: Literal["check", "compare"], args: Namespace, out: Path | None) -> Iterator[Session]:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a polite kill keeps what Ctrl-C keeps
    with ExitStack() as stack:
        request, folder, finished, words = _request(command, args), None, dict[str, object](), args.words
        if out is not None:
            from harness.runfolder import RunFolder

            if args.resume and not RunFolder(out).journal.is_file():
                raise UsageError(f"there is no run to resume in {out}")
            folder = stack.enter_context(RunFolder(out))
        if folder and args.resume:
            words, finished = journal.read(folder.journal)
            if words[:1] != [command]:
                raise UsageError(f"the run in {out} is not one of {command}, but of {' '.join(words[:1])}")
            request = _request(command, _carried_over(args, parse(words), parse([command])))
        run = Run(request, stack.enter_context(closing(_place(args.scheduler))))
        log = Journal(folder.journal if folder else None, finished)
        if folder and not args.resume:
            folder.set_aside()
            log.open_with(words)
        yield Session(args, run, folder, log)


def _carried_over(args: Namespace, earlier: Namespace, defaults: Namespace) -> Namespace:
    for name, default in vars(defaults).items():
        if name not in _NOT_CARRIED_OVER and getattr(args, name) == default:
            setattr(args, name, getattr(earlier, name))
    return args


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
    )
    return Request(
        command=command,
        given=tuple(sources.named(args.paths)),
        only=tuple(args.only or ()),
        games=tuple(dict.fromkeys(args.games or ())),
        settings=settings,
        convention=convention.from_args(args),
    )


def _place(scheduler: str | None) -> Place:
    if scheduler is None:
        return ThisMachine()
    from harness.cluster import connect

    return connect(scheduler)
