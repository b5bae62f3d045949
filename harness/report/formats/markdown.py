"""Markdown: a summary to post on a pull request, and tables for an article."""

import re
from collections.abc import Iterable

from harness.report.content import change_notes, encodings, numbers, playing, rankings, win_checks
from harness.report.content.conclusions import conclusions
from harness.report.content.leaderboard import Leaderboard
from harness.report.content.parts import Conclusion
from harness.report.content.ranks import RANK_RULE
from harness.report.content.table import Cell, Table, Value, annotated
from harness.report.content.words import made_by
from harness.report.formats.terminal import describe
from harness.stats.regression import Changes
from harness.system.console import printable

# GitHub refuses a comment of more than 65,536 characters.
_MOST_ROWS = 30
_MOST_FAULTS = 8


def summary(leaderboard: Leaderboard, changes: Changes | None) -> str:
    results, blocks, tables = leaderboard.results, ["## mnk-harness"], []
    if changes:
        blocks.append(f"**{_literal(change_notes.verdict(changes))}**")
        blocks.append(_bullets(change_notes.notes(changes)[:_MOST_ROWS]))
        blocks += [f"> Warning: {_literal(warning)}" for warning in changes.warnings]
    blocks += ["### Findings", _bullets(conclusions(leaderboard))]
    for featured in leaderboard.featured_contests:
        tables += [rankings.ranking(featured), *rankings.overviews(leaderboard, featured.task)]
    tables += win_checks.featured_workloads(leaderboard)
    tables += [table for contest in leaderboard.played_contests for table in playing.tables(leaderboard, contest)]
    tables += map(encodings.size_table, encodings.contests(leaderboard))
    blocks.append(document(each.shortened(_MOST_ROWS) for each in tables).strip() if tables else "")
    if leaderboard.faulty:
        blocks.append("### Faults")
        blocks += [_fenced(describe(contestant.main_row)) for contestant in leaderboard.faulty[:_MOST_FAULTS]]
    about = [numbers.moment(results.started), results.environment.cpu, made_by(results)]
    return "\n\n".join(filter(None, [*blocks, _literal(" · ".join(filter(None, about)))])) + "\n"


def _bullets(said: Iterable[Conclusion]) -> str:
    return "\n".join(f"- {_literal(each.text)}" for each in said)


def document(tables: Iterable[Table]) -> str:
    blocks = [block for each in tables for block in (f"### {_literal(each.title)}", draw(each), _literal(each.caption))]
    return "\n\n".join([*filter(None, blocks), RANK_RULE]) + "\n"


def draw(table: Table) -> str:
    lines = [
        [_literal(annotated(column)) for column in table.columns],
        [":--" if column.left_aligned else "--:" for column in table.columns],
        *([_cell(cell) for cell in row] for row in table.rows),
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(cell: Cell) -> str:
    stands_out = not isinstance(cell, str) and (cell.tone == "best" if isinstance(cell, Value) else cell.look.mine)
    text = _literal(annotated(cell))
    return f"**{text.strip()}**" if stands_out else text


def _literal(text: str) -> str:
    """One line that makes no markup, and no mention of a person or an issue."""
    escaped = re.sub(r"[\\`*_\[\]<>|~&$]", r"\\\g<0>", printable(text).replace("\n", " "))
    return re.sub(r"[@#]", "\\g<0>\N{WORD JOINER}", escaped)


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"
