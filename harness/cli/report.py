"""`report`: draw saved runs again, without measuring."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from harness import report
from harness.cli import options
from harness.cli.running import DEFAULT_OUT
from harness.errors import UsageError
from harness.report.charts.files import FORMATS
from harness.report.content.selection import Selection
from harness.report.formats import terminal
from harness.report.saved import load_run
from harness.report.tournament import page, saved
from harness.report.tournament.terminal import print_tournament
from harness.results import Results, to_document, to_json
from harness.run.folder import RunFolder
from harness.run.redaction import redacted_again
from harness.stats import regression
from harness.system.console import err, out, print_json, printable, warn
from harness.system.run_files import RESULTS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "runs", nargs="+", type=Path, metavar="RESULTS.json", help="a saved run, or its folder; several draw a history"
    )
    parser.add_argument(
        "--out", type=Path, default=DEFAULT_OUT, metavar="DIR", help="where to write (default %(default)s)"
    )
    parser.add_argument("--only", nargs="+", action="extend", metavar="NAME", help="draw only these strategies")
    parser.add_argument(
        "--games", nargs="+", action="extend", type=options.game, metavar="G", help="draw only these games"
    )
    parser.add_argument(
        "--figures",
        nargs="+",
        action="extend",
        type=str.lower,
        choices=FORMATS,
        metavar="FORMAT",
        help="write every chart as png, svg or pdf, and the tables as Markdown and LaTeX",
    )
    options.add_json(parser)


def run(args: Namespace) -> int:
    is_tournament = any(map(saved.is_tournament, args.runs))
    (_draw_tournament if is_tournament else _draw_runs)(args)
    (err if args.json else out).print(printable(f"Report: {args.out / 'index.html'}"))
    return 0


def _draw_tournament(args: Namespace) -> None:
    if len(args.runs) > 1:
        raise UsageError("a tournament is drawn alone: its ratings cannot be set beside those of another run")
    (whole,) = redacted_again([saved.load(args.runs[0])])
    if args.games and whole.game not in map(str, args.games):
        raise UsageError(f"this tournament was played on {whole.game}, which --games leaves out")
    shown = saved.narrowed(whole, args.only) if args.only else whole
    with RunFolder(args.out) as folder:
        folder.write({RESULTS: to_json(whole).encode(), **page.render(shown, args.figures or ())})
    if args.json:
        print_json(to_document(whole))
    else:
        print_tournament(shown)


def _draw_runs(args: Namespace) -> None:
    *history, latest = redacted_again(_in_order(args.runs))
    changes = regression.compare_runs(history[-1], latest) if history else None
    selection = _selection(args, latest)
    with RunFolder(args.out) as folder:
        folder.write(report.render(latest, changes, history, selection))
    if args.json:
        print_json(to_document(latest))
    elif latest.command == "check":
        terminal.print_check_summary(latest)
        if changes:
            terminal.print_changes(changes)
    else:
        terminal.print_comparison(selection.of(latest) if selection else latest, changes, latest)


def _selection(args: Namespace, run: Results) -> Selection | None:
    if not (args.only or args.games or args.figures):
        return None
    if run.command == "check":
        raise UsageError("--only, --games and --figures need a run of compare: check times nothing, and has no charts")
    selection = Selection(args.only or (), [str(game) for game in args.games or ()], args.figures or ("png",))
    selection.check(run)
    return selection


def _in_order(paths: Sequence[Path]) -> list[Results]:
    """Oldest first, and each once: a run that was drawn again is in two folders."""
    loaded = [(path, load_run(path)) for path in paths]
    any_timed = any(each.command != "check" for _, each in loaded)
    runs: list[Results] = []
    for path, each in loaded:
        if any_timed and each.command == "check":
            warn(f"{path} comes from check, which times nothing, so it is left out of the history")
        elif each not in runs:
            runs.append(each)
    return sorted(runs, key=lambda each: each.started)
