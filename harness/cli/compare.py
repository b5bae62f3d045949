"""`compare`: verify, time, rank and report."""

from argparse import ArgumentParser, Namespace
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from threading import Thread

from rich.console import Console

from harness import report
from harness.cli import INTERRUPTED, options, running
from harness.report.content import explanation
from harness.report.content.numbers import count
from harness.report.formats import terminal
from harness.report.saved import load_run
from harness.results import Row, to_document
from harness.run.pipeline import Pipeline
from harness.stats import regression
from harness.system.console import err, out, print_json, printable
from harness.terms import Coverage, Verdict


def add_arguments(parser: ArgumentParser) -> None:
    running.add_arguments(parser, f"the folder of the report (default {running.DEFAULT_OUT})")
    options.add_cap(parser)
    parser.add_argument("--fresh", action="store_true", help="reuse nothing from the cache")
    parser.add_argument("--baseline", type=Path, metavar="RESULTS.json", help="exit 1 on a regression from this run")
    parser.add_argument(
        "--threshold",
        type=options.positive_number,
        default=regression.DEFAULT_THRESHOLD,
        metavar="PERCENT",
        help="how much slower than the baseline is a regression (default %(default)g)",
    )


def run(args: Namespace) -> int:
    console = err if args.json else out
    baseline = load_run(args.baseline) if args.baseline else None
    # Loading and verifying leave a core idle now and then. This must be over before anything is timed.
    getting_ready = Thread(target=report.get_ready)
    getting_ready.start()
    with running.session("compare", args, args.out or running.DEFAULT_OUT) as session:
        assert session.folder is not None
        pipeline = session.load(Pipeline)
        announce = _announcer(pipeline, console)
        results = session.carry_out(lambda journal: pipeline.carry_out(journal, announce, getting_ready.join))
        baseline = baseline and pipeline.redacted(baseline)
        changes = regression.compare_runs(baseline, results, args.threshold) if baseline else None
        session.folder.write(report.render(results, changes))
    if args.json:
        print_json(to_document(results))
        if changes:
            terminal.print_changes(changes, err)
    else:
        terminal.print_comparison(results, changes)
    console.print(printable(f"Report: {session.folder.path / 'index.html'}"))
    return INTERRUPTED if results.partial else int(bool(changes and changes.regressed))


def _announcer(pipeline: Pipeline, console: Console) -> Callable[[Row], None]:
    """Prints a line for each strategy of the user's, at its first fault or else at its last row."""
    awaited = Counter(contestant.name for contestant, _ in pipeline.entries() if contestant.source)
    right: defaultdict[str, list[Row]] = defaultdict(list)

    def announce(row: Row) -> None:
        if awaited[row.strategy] <= 0:
            return
        awaited[row.strategy] -= 1
        if row.verdict is Verdict.CORRECT:
            right[row.strategy].append(row)
        if row.verdict.is_fault:
            awaited[row.strategy] = 0
            console.print(printable(explanation.headline(row)), style="red")
        elif not awaited[row.strategy] and right[row.strategy]:
            *others, surest = sorted(
                right[row.strategy], key=lambda each: (each.coverage is Coverage.EXHAUSTIVE, each.cases)
            )
            more = f" It passed on {count(len(others), 'other game')}." if others else ""
            console.print(printable(explanation.headline(surest) + more))

    return announce
