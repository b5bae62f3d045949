"""What `check` and `compare` print. It imports neither pandas nor matplotlib, so that a verdict comes at once."""

from collections import Counter

from rich.console import Console
from rich.text import Text

from harness.report.content import change_notes
from harness.report.content.contests import WORST_FIRST
from harness.report.content.leaderboard import Leaderboard
from harness.report.content.numbers import count
from harness.report.content.submission import Submission, gather
from harness.report.content.table import Column, Value, tabulate
from harness.report.formats.terminal.comparison import comparison_text
from harness.report.formats.terminal.rows import row_text
from harness.report.formats.terminal.text import (
    STYLES,
    WIDEST_PROSE,
    draw,
    one_line,
    paragraph,
    print_blocks,
    prose_width,
    said,
    short_paths,
)
from harness.results import Results, Row
from harness.stats.regression import Changes
from harness.system.console import out
from harness.terms import Verdict

_MOST_LISTED = 300
"""A longer table is for finding what needs attention, and leaves out what is correct."""
_MOST_NOTICES = 40


def describe(row: Row, min_accuracy: float | None = None) -> str:
    """The row as plain text, with its board."""
    return row_text(row, WIDEST_PROSE, min_accuracy=min_accuracy).plain


def print_row(row: Row, min_accuracy: float | None = None) -> None:
    text = row_text(row, prose_width(), min_accuracy=min_accuracy)
    out.print(text, end="\n\n" if "\n" in text.plain else "\n")


def print_check_summary(results: Results) -> None:
    """The closing lines of `check`. Several files or strategies get a table, one line each."""
    submissions, rows = gather(results), results.results
    if len(submissions) > 1:
        is_long = len(submissions) > _MOST_LISTED
        if listed := [each for each in submissions if not is_long or each.verdict is not Verdict.CORRECT]:
            out.print(Text.assemble("\n", _submissions_table(listed), "\n"))
        _print_tally("files" if all(each.is_file for each in submissions) else "strategies", submissions)
    elif len(rows) > 1:
        _print_tally("checks", rows)
    elif not rows:
        out.print("Nothing was checked.")
    least = results.settings.min_accuracy
    if least is not None and (scored := [row for row in rows if row.accuracy]):
        passed = sum(not row.fails(least) for row in scored)
        out.print(f"{passed:,} of {count(len(scored), 'check')} of selectors passed --min-accuracy {least:g}.")
    for notice in results.notices[:_MOST_NOTICES]:
        out.print(paragraph(short_paths(f"{notice.source}: {notice.text}", rows), prose_width()), style="yellow")
    if unlisted := results.notices[_MOST_NOTICES:]:
        out.print(f"--json and --out give {count(len(unlisted), 'more such notice')}.", style="yellow")
    if results.partial:
        out.print("The run was stopped before its end, so this is partial.", style="yellow")


def _print_tally(things: str, judged: list[Submission] | tuple[Row, ...]) -> None:
    counts = Counter(each.verdict for each in judged)
    tally = Text(", ").join(Text(f"{counts[each]:,} {each}", STYLES[each]) for each in Verdict if counts[each])
    out.print(Text.assemble(f"{len(judged):,} {things}: ", tally, "."))


def _submissions_table(submissions: list[Submission]) -> Text:
    """With no headings, the worst last, and each line cut to the terminal's width."""
    columns: list[Column[Submission]] = [
        Column("", lambda each: one_line(each.name, out.width * 3 // 5), "words"),
        Column("", lambda each: Value(each.verdict, tone=each.verdict), "words"),
        Column("", lambda each: each.note.replace("\n", "\\n"), "words"),
    ]
    lines = draw(tabulate(sorted(submissions, key=lambda each: -WORST_FIRST.index(each.verdict)), columns)).split()[1:]
    for line in lines:
        line.truncate(out.width, overflow="ellipsis")
    return Text("\n").join(lines)


def print_comparison(results: Results, changes: Changes | None = None, whole: Results | None = None) -> None:
    """`results` may be a part of a `whole` run."""
    print_blocks([comparison_text(Leaderboard(results, whole), prose_width())])
    if changes:
        print_changes(changes)


def print_changes(changes: Changes, console: Console = out) -> None:
    print_blocks([said(change_notes.conclusions(changes), prose_width(console), listed=True)], console)
