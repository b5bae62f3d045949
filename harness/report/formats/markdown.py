"""A summary to post on a pull request."""

import re
from collections.abc import Iterator

from harness.report.content import change_notes, encodings, numbers
from harness.report.content.conclusions import findings
from harness.report.content.leaderboard import RANKED_TASKS, Contest, Leaderboard, Table
from harness.report.formats.terminal import describe
from harness.results import Results
from harness.stats.regression import Changes
from harness.system.console import printable

# GitHub refuses a comment of more than 65,536 characters.
_MOST_ROWS = 30
_MOST_FAULTS = 8


def summary(results: Results, changes: Changes | None) -> str:
    leaderboard = Leaderboard(results)
    blocks = ["## mnk-harness", *(_changes(changes) if changes else ())]
    blocks += ["### Findings", "\n".join(f"- {_literal(finding.text)}" for finding in findings(leaderboard))]
    for task in RANKED_TASKS:
        for table in leaderboard.tables(task):
            series = f", {_literal(table.series)}" if table.series else ""
            title = f"### {numbers.TITLES[task]}{series}: median time per {numbers.WORK[task]} (rank)"
            blocks += [title, _table(leaderboard, table)]
    for contest in encodings.size_contests(leaderboard):
        blocks += [f"### Encodings on {_literal(contest.game)}", _sizes(contest), _literal(contest.floor)]
    if leaderboard.faulty:
        blocks.append("### Faults")
        blocks += [_fenced(describe(contestant.main_row)) for contestant in leaderboard.faulty[:_MOST_FAULTS]]
    environment = results.environment
    about = [numbers.moment(results.started), environment.cpu, environment.python]
    return "\n\n".join(filter(None, [*blocks, _literal(" · ".join(filter(None, about)))])) + "\n"


def _changes(changes: Changes) -> Iterator[str]:
    yield f"**{_literal(change_notes.verdict(changes))}**"
    yield "\n".join(f"- {_literal(note.text)}" for note in change_notes.notes(changes)[:_MOST_ROWS])
    yield from (f"> Warning: {_literal(warning)}" for warning in changes.warnings)


def _table(leaderboard: Leaderboard, table: Table) -> str:
    lines = [["Strategy", *(_literal(contest.title) for contest in table.contests)]]
    lines.append([":--", *["--:"] * len(table.contests)])
    for name in table.names[:_MOST_ROWS]:
        label = f"**{_literal(name)}** (yours)" if leaderboard.is_mine(name, table.task) else _literal(name)
        lines.append([label, *(_cell(leaderboard, contest, name) for contest in table.contests)])
    hidden = len(table.names) - _MOST_ROWS
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) + (f"\n\nand {hidden:,} more." if hidden > 0 else "")


def _sizes(contest: encodings.SizeContest) -> str:
    lines = [contest.columns, ["--:", ":--", *["--:"] * (len(contest.columns) - 2)]]
    lines += [[_literal(each.cells.get(name, "")) for name in lines[0]] for each in contest.entries[:_MOST_ROWS]]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(leaderboard: Leaderboard, contest: Contest, name: str) -> str:
    row = contest.row_of(name)
    if row is None:
        return ""
    if row.seconds is None:
        return f"over {numbers.round_duration(row.slower_than)}" if row.slower_than else leaderboard.status(row)
    place = leaderboard.status(row) or f"{'=' if contest.is_tied(row) else ''}{row.rank}"
    text = f"{numbers.duration(row.seconds.median)} ({place})"
    return f"**{text}**" if row.rank == 1 else text


def _literal(text: str) -> str:
    """One line that makes no markup, and no mention of a person or an issue."""
    escaped = re.sub(r"[\\`*_\[\]<>|~&$]", r"\\\g<0>", printable(text).replace("\n", " "))
    return re.sub(r"[@#]", "\\g<0>\N{WORD JOINER}", escaped)


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"
