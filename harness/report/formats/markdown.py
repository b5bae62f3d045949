"""A summary to post on a pull request."""

import re
from collections.abc import Iterator

from harness.report.content import change_notes, encodings, numbers
from harness.report.content.conclusions import conclusions
from harness.report.content.leaderboard import Leaderboard, Placing
from harness.report.content.table import Cell, Judged, Name, Table, overview
from harness.report.content.task_words import task_words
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
    blocks += ["### Findings", "\n".join(f"- {_literal(conclusion.text)}" for conclusion in conclusions(leaderboard))]
    for task in leaderboard.timed_tasks:
        for group in leaderboard.groups(task):
            series = f", {_literal(group.series)}" if group.series else ""
            title = f"### {task_words(task).title}{series}: median time per {task_words(task).unit} (rank)"
            blocks += [title, draw(overview(leaderboard, group))]
    for contest in encodings.size_contests(leaderboard):
        table = draw(encodings.size_table(leaderboard, contest))
        blocks += [f"### Encodings on {_literal(contest.game)}", table, _literal(contest.floor)]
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


def draw(table: Table) -> str:
    lines = [
        [_literal(column.title) for column in table.columns],
        [":--" if column.left_aligned else "--:" for column in table.columns],
        *([_cell(cell) for cell in row] for row in table.rows[:_MOST_ROWS]),
    ]
    hidden = len(table.rows) - _MOST_ROWS
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) + (f"\n\nand {hidden:,} more." if hidden > 0 else "")


def _cell(cell: Cell) -> str:
    match cell:
        case Name():
            return f"**{_literal(cell.strategy)}** (yours)" if cell.mine else _literal(cell.strategy)
        case Placing() if cell.timing.seconds:
            text = f"{cell.time()} ({cell.status or cell.rank()})"
            return f"**{text}**" if cell.timing.rank == 1 else text
        case Placing():
            return cell.time() or cell.status
    return _literal(cell.text if isinstance(cell, Judged) else cell)


def _literal(text: str) -> str:
    """One line that makes no markup, and no mention of a person or an issue."""
    escaped = re.sub(r"[\\`*_\[\]<>|~&$]", r"\\\g<0>", printable(text).replace("\n", " "))
    return re.sub(r"[@#]", "\\g<0>\N{WORD JOINER}", escaped)


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"
