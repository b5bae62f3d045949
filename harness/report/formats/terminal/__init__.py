"""What `check` and `compare` print. It imports neither pandas nor matplotlib, so that a verdict comes at once."""

from collections import Counter

from rich.console import Console
from rich.text import Text

from harness.report.content import change_notes
from harness.report.content.leaderboard import WORST_FIRST, Leaderboard
from harness.report.content.numbers import count
from harness.report.content.submission import Submission, gather
from harness.report.formats.terminal.comparison import comparison_text
from harness.report.formats.terminal.rows import VERDICT_STYLES, paragraph, row_text, short_paths
from harness.report.formats.terminal.tables import aligned, one_line
from harness.results import Results, Row
from harness.stats.regression import Changes
from harness.system.console import out
from harness.terms import Verdict

_WIDEST_PROSE = 110
_MOST_LISTED = 300
_MOST_NOTICES = 40


def describe(row: Row, min_accuracy: float | None = None) -> str:
    """The row as plain text, with its board."""
    return row_text(row, _WIDEST_PROSE, min_accuracy=min_accuracy).plain


def print_row(row: Row, min_accuracy: float | None = None) -> None:
    text = row_text(row, _width(), min_accuracy=min_accuracy)
    out.print(text, end="\n\n" if "\n" in text.plain else "\n")


def print_check_summary(results: Results) -> None:
    """The closing lines of `check`. Several files or strategies get a table, one line each."""
    submissions = gather(results)
    if len(submissions) > 1:
        # A long table is for finding what needs attention.
        listed = [
            each for each in submissions if len(submissions) <= _MOST_LISTED or each.verdict is not Verdict.CORRECT
        ]
        if listed:
            out.print(Text.assemble("\n", _submissions_table(listed), "\n"))
        noun = "file" if all(each.is_file for each in submissions) else "strategy"
        total = count(len(submissions), noun, "files" if noun == "file" else "strategies")
        out.print(Text.assemble(f"{total}: ", _tally([each.verdict for each in submissions]), "."))
    elif len(results.results) > 1:
        out.print(
            Text.assemble(f"{len(results.results):,} checks: ", _tally([r.verdict for r in results.results]), ".")
        )
    elif not results.results:
        out.print("Nothing was checked.")
    least = results.settings.min_accuracy
    if least is not None and (scored := [row for row in results.results if row.accuracy]):
        passed = sum(not row.fails(least) for row in scored)
        out.print(f"{passed:,} of {count(len(scored), 'check')} of selectors passed --min-accuracy {least:g}.")
    for notice in results.notices[:_MOST_NOTICES]:
        out.print(paragraph(short_paths(f"{notice.source}: {notice.text}", results.results), _width()), style="yellow")
    if unlisted := results.notices[_MOST_NOTICES:]:
        out.print(f"--json and --out give {count(len(unlisted), 'more such notice')}.", style="yellow")
    if results.partial:
        out.print("The run was stopped before its end, so this is partial.", style="yellow")


def _tally(verdicts: list[Verdict]) -> Text:
    counts = Counter(verdicts)
    return Text(", ").join(Text(f"{counts[each]:,} {each}", VERDICT_STYLES[each]) for each in Verdict if counts[each])


def _submissions_table(submissions: list[Submission]) -> Text:
    name_width = min(max(len(each.name) for each in submissions), out.width * 3 // 5)
    room = max(20, out.width - name_width - max(len(each.verdict) for each in submissions) - 4)
    lines = []
    for each in sorted(submissions, key=lambda each: -WORST_FIRST.index(each.verdict)):
        note = one_line(each.note, 9999)
        note = note if len(note) <= room else note[: room - 1] + "…"
        lines.append(
            [Text(one_line(each.name, name_width)), Text(each.verdict, VERDICT_STYLES[each.verdict]), Text(note)]
        )
    return aligned(lines, left=(0, 1, 2))


def print_comparison(results: Results, changes: Changes | None = None, whole: Results | None = None) -> None:
    """`results` may be a part of a `whole` run."""
    out.print(comparison_text(Leaderboard(results, whole), _width()), end="\n\n")
    if changes:
        print_changes(changes)


def print_changes(changes: Changes, console: Console = out) -> None:
    width = min(console.width, _WIDEST_PROSE)
    console.print(paragraph(change_notes.verdict(changes), width), style="bold red" if changes.regressed else "bold")
    for note in change_notes.notes(changes):
        console.print(paragraph(note.text, width, "- ", "  "), style="red" if note.regression else "")
    for warning in changes.warnings:
        console.print(paragraph(f"Warning: {warning}", width), style="yellow")
    console.print()


def _width() -> int:
    return min(out.width, _WIDEST_PROSE)
