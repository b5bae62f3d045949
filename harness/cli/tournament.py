"""`tournament GAME [PATH...]`: play the selectors against each other, and rate them."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from functools import partial

from harness.cli import INTERRUPTED, options, running
from harness.errors import UsageError
from harness.report.tournament import page, sentences, terminal
from harness.results import to_document
from harness.run.journal import Journal
from harness.run.request import Request
from harness.settings import OVERRUN, Settings
from harness.system.console import err, out, print_json, printable, warn
from harness.tools.tournament import entry
from harness.tools.tournament.round_robin import (
    DEFAULT_GAPS,
    DEFAULT_MOVE_LIMIT,
    DEFAULT_MOVE_TIME,
    DEFAULT_OPENINGS,
    QUICK_OPENINGS,
    SPRT_OPENINGS,
    Format,
    RoundRobin,
)
from harness.tournament_results import Sprt
from harness.workers.runner import Executor

_MOST_WARNINGS = 5
"""Before the games begin, while it is cheap to stop. The results name all who are left out."""


def add_arguments(parser: ArgumentParser) -> None:
    meaning = "such as 9x9k5, tritego or pentago; needed unless you --resume"
    parser.add_argument("game", nargs="?", type=options.game, metavar="GAME", help=meaning)
    parser.add_argument(
        "--openings",
        type=options.positive_integer,
        metavar="N",
        help=f"each pair plays so many, from both sides (default {DEFAULT_OPENINGS}, or {QUICK_OPENINGS} with --quick)"
        f"; with --sprt, the most (default {SPRT_OPENINGS:,})",
    )
    parser.add_argument("--against", metavar="NAME_OR_PATH", help="play only the pairs that hold this player")
    parser.add_argument(
        "--sprt",
        nargs="?",
        type=_gaps,
        const=DEFAULT_GAPS,
        metavar="ELO0,ELO1",
        help="with two players, play until one of these gaps is accepted (default {:g},{:g}); "
        "write a negative one as --sprt=-30,0".format(*DEFAULT_GAPS),
    )
    meaning = f"{DEFAULT_MOVE_TIME:g}, with a forfeit after {DEFAULT_MOVE_LIMIT:g}; else after {OVERRUN:g} times this"
    options.add_move_time(parser, meaning)
    running.add_shared_arguments(parser, f"the folder of the report (default {running.DEFAULT_OUT})")
    parser.set_defaults(games=None, budget=None, positions=None, cap=Settings.cap)


def _gaps(text: str) -> tuple[float, float]:
    try:
        elo0, elo1 = map(float, text.split(","))
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not two gaps in Elo, as in 0,50. Put files before --sprt") from None
    return elo0, elo1


def _show_progress(test: Sprt) -> None:
    if test.result == "undecided":
        err.print(sentences.progress(test), style="dim")


def run(args: Namespace) -> int:
    def start(request: Request, executor: Executor, journal: Journal | None) -> RoundRobin:
        form = Format(openings=args.openings, against=args.against and entry.named(args.against), gaps=args.sprt)
        return RoundRobin(replace(request, games=(args.game,)), executor, journal, form)

    if args.game is None and not args.resume:
        raise UsageError("name a game, as in: mnk-harness tournament 9x9k5")
    with running.session("tournament", args, args.out or running.DEFAULT_OUT) as session:
        assert session.folder is not None
        round_robin = session.load(start)
        for each in [each for each in round_robin.left_out if each.source or args.only][:_MOST_WARNINGS]:
            warn(f"{each.strategy} is left out ({each.verdict}). {each.message}")
        results = session.carry_out(partial(round_robin.carry_out, on_test=_show_progress))
        session.folder.write(page.render(results))
    if args.json:
        print_json(to_document(results))
    else:
        terminal.print_tournament(results)
    (err if args.json else out).print(printable(f"Report: {session.folder.path / 'index.html'}"))
    return INTERRUPTED if results.partial else 0
