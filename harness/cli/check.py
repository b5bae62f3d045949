"""`check`: verify, and say what is wrong."""

from argparse import ArgumentParser, Namespace
from functools import partial

from harness import report
from harness.cli import INTERRUPTED, options, running
from harness.errors import UsageError
from harness.loading.contestant import Contestant
from harness.report.content.marks import marks
from harness.report.content.numbers import count, listing
from harness.report.content.scope import closing_lines
from harness.report.formats import terminal
from harness.results import Results, Row, to_document
from harness.run.pipeline import Pipeline
from harness.system.console import err, out, print_json, printable
from harness.terms import Verdict

_FURTHER_GAMES = ("3x4", "6x7k4", "15x15k5")
_MOST_FILES_IN_FULL = 20
"""More than this get only their line in the closing table."""


def add_arguments(parser: ArgumentParser) -> None:
    running.add_arguments(parser, "write a table of the verdicts here, as HTML, CSV, JSON and JUnit XML")
    options.add_cap(parser)
    meaning = "play each file as a console program; {} is the file, as in 'node {}' or 'gcc {} -o game && ./game'"
    parser.add_argument("--run", dest="run_command", metavar="COMMAND", help=meaning)
    meaning = "a selector that is sometimes wrong passes from this share of right moves"
    parser.add_argument("--min-accuracy", type=options.number, metavar="PERCENT", help=meaning)


def run(args: Namespace) -> int:
    folder = args.out or (running.DEFAULT_OUT if args.resume else None)
    with running.session("check", args, folder) as session:
        pipeline = session.load(Pipeline)
        is_class = len({each.source for each in pipeline.contestants} - {None}) > _MOST_FILES_IN_FULL

        def show(row: Row) -> None:
            if not (args.json or is_class) and (row.source or args.only or row.verdict is not Verdict.UNSUPPORTED):
                terminal.print_row(row, args.min_accuracy)

        results = session.carry_out(partial(pipeline.carry_out, on_row=show))
        if args.json:
            print_json(to_document(results))
        else:
            terminal.print_check_summary(results)
            _say_what_is_left_to_do(results, bool(session.folder))
            if is_class:
                out.print("To see how a file was read, and the game that shows its fault: mnk-harness check FILE")
            if not args.games:
                _suggest_games(results, pipeline.contestants)
            for line in closing_lines(results):
                out.print(printable(line), soft_wrap=True)
        if session.folder:
            session.folder.write(report.render(results))
            written = f"Table: {session.folder.path / 'index.html'}"
            if results.students:
                written += (
                    f"\nScores: {session.folder.path / 'students.csv'}, with a page for each student in feedback/"
                )
            (err if args.json else out).print(printable(written))
    return INTERRUPTED if results.partial else _status(results, bool(args.only or args.paths))


def _say_what_is_left_to_do(results: Results, is_marking: bool) -> None:
    """A student without code has no row. A folder that is only checked may be a project, whose docs/ is no student."""
    if not results.students:
        return
    for student in results.students:
        for problem in student.problems if is_marking or not student.sources else ():
            out.print(printable(f"{student.name}: {problem}"), style="yellow")
    names = [each.name for each in results.students if not (each.sources or each.problems)]
    if names and (is_marking or len(results.students) > 2 * len(names) + 1):
        out.print(printable(f"No code from: {', '.join(names)}."), style="yellow")
    if is_marking and (flagged := [mark.student.name for mark in marks(results) if mark.to_review]):
        who = listing(flagged, _MOST_FILES_IN_FULL)
        out.print(printable(f"To review, {len(flagged):,} of {count(len(results.students), 'student')}: {who}."))


def _status(results: Results, all_were_named: bool) -> int:
    rows = results.results
    if any(row.fails(results.settings.min_accuracy) and (row.source or all_were_named) for row in rows):
        return 1
    if all(row.verdict is Verdict.UNSUPPORTED for row in rows):
        raise UsageError(f"nothing could be judged{': every row is unsupported' if rows else ''}")
    return 0


def _suggest_games(results: Results, contestants: list[Contestant]) -> None:
    """Many faults cannot show on 3x3, so a clean result there should not pass for more than it is."""
    if len(contestants) <= 3 and all(row.verdict is Verdict.CORRECT for row in results.results):
        further = [name for name in _FURTHER_GAMES if any(name in map(str, each.games) for each in contestants)]
        if further := [name for name in further if all(row.game != name for row in results.results)]:
            out.print(f"It plays other games too, which were not checked. Try: --games {' '.join(further)}")
