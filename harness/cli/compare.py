"""`compare`: verify, time, rank and report."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from harness import report
from harness.cli import INTERRUPTED, options, running
from harness.report.formats import terminal
from harness.report.saved import load_run
from harness.results import to_document
from harness.settings import Settings
from harness.stats import regression
from harness.system.console import err, out, print_json, printable


def add_arguments(parser: ArgumentParser) -> None:
    running.add_arguments(parser, f"the folder of the report (default {running.DEFAULT_OUT})")
    parser.add_argument(
        "--cap",
        type=options.positive_number,
        default=Settings().cap,
        metavar="SECONDS",
        help="the longest choice that is timed; a slower one is shown as a bound (default %(default)g)",
    )
    parser.add_argument("--fresh", action="store_true", help="reuse no verdict or timing from the cache")
    parser.add_argument("--baseline", type=Path, metavar="RESULTS.json", help="exit 1 on a regression from this run")
    parser.add_argument(
        "--threshold",
        type=options.positive_number,
        default=regression.DEFAULT_THRESHOLD,
        metavar="PERCENT",
        help="how much slower than the baseline is a regression (default %(default)g)",
    )


def run(args: Namespace) -> int:
    baseline = load_run(args.baseline) if args.baseline else None
    with running.session("compare", args, args.out or running.DEFAULT_OUT) as session:
        assert session.folder is not None
        results = session.carry_out()
        changes = regression.compare_runs(baseline, results, args.threshold) if baseline else None
        session.folder.write(report.render(results, changes))
    if args.json:
        print_json(to_document(results))
        if changes:
            terminal.print_changes(changes, err)
    else:
        terminal.print_comparison(results, changes)
    (err if args.json else out).print(printable(f"Report: {session.folder.path / 'index.html'}"))
    return INTERRUPTED if results.partial else int(bool(changes and changes.regressed))
