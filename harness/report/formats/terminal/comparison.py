"""A comparison in about one screen: the user's result, the rankings that matter to them, and what else has room."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from rich.text import Text

from harness.report.content import conclusions, encodings, explanation, places, playing, rankings, solving, win_checks
from harness.report.content.contests import Contest, ContestantResults
from harness.report.content.leaderboard import Leaderboard
from harness.report.content.numbers import count
from harness.report.content.table import Cell, Name, Table, Value
from harness.report.formats.terminal.rows import row_text
from harness.report.formats.terminal.text import draw, fits, paragraph, said, titled
from harness.terms import Task, Verdict

_LINES = 42
_MOST_FAULTS = 3
_MOST_ROWS = 16
_ABBREVIATED = {"cannot play": "n/a", "other machine": "-", "not run": "-", "not timed": "-", "too slow": "slow"}
_LEGEND = {
    "#": "rank",
    "=": "too close to tell apart",
    "x": "failed a check",
    "n/a": "cannot play it",
    "-": "not timed",
}


def comparison_text(leaderboard: Leaderboard, width: int) -> Text:
    def drawn(tables: Iterable[Table]) -> list[Text]:
        return [titled(table.shortened(_MOST_ROWS), width) for table in tables]

    say = partial(said, width=width, rows=leaderboard.results.results)
    asked = {row.task for row in leaderboard.results.results if row.source or row.variant_of}
    tasks = [task for task in leaderboard.tasks if task in asked] or leaderboard.timed_tasks or leaderboard.tasks
    tables = [table for task in tasks for table in _tables(leaderboard, task, width)]
    opening = [*conclusions.unfinished(leaderboard), *conclusions.mine(leaderboard)]
    opening += islice(win_checks.other_winners(leaderboard), 1)
    blocks = [say(opening), *_explained(leaderboard.own, width), *drawn(tables), _legend(tables, width)]
    caveats = say(conclusions.caveats(leaderboard))
    for optional in (
        [say([*places.lead_changes(leaderboard), *conclusions.at_fault(leaderboard)])],
        [say(places.winners(leaderboard))],
        [say(solving.savings(leaderboard))],
        drawn(replace(table, caption="") for table in win_checks.featured_workloads(leaderboard)),
        [*_explained([each for each in leaderboard.faulty if not each.mine], width)],
        drawn(_tables(leaderboard, Task.ENCODING, width) if not asked and Task.ENCODING not in tasks else ()),
    ):
        if sum(block.plain.count("\n") + 2 for block in (*blocks, *optional, caveats) if block) <= _LINES:
            blocks += optional
    return Text("\n\n").join(filter(None, [*blocks, caveats]))


def _explained(contestants: Iterable[ContestantResults], width: int) -> Iterator[Text]:
    """Each that has a fault, a warning or a reading to show. One variant of a strategy stands for the others."""
    found = [c for c in contestants if c.verdict is not Verdict.CORRECT or c.main_row.reading or c.main_row.warnings]
    distinct: dict[object, ContestantResults] = {}
    for each in found:
        distinct.setdefault(each.main_row.variant_of or id(each), each)
    shown = [*distinct.values()][:_MOST_FAULTS]
    for each in shown:
        yield row_text(each.main_row, width, explanation.elsewhere(each))
        if played := [row for row in each.other_faults if row.skills and not each.main_row.skills]:
            yield row_text(played[-1], width, brief=True)
    if hidden := len(found) - len(shown):
        yield Text(f"The report has {count(hidden, 'more such verdict')}.")


def _tables(leaderboard: Leaderboard, task: Task, width: int) -> list[Table]:
    if task == Task.ENCODING:
        sizes = map(encodings.size_table, encodings.contests(leaderboard))
        return [*filter(None, [*sizes, encodings.claim_table(leaderboard.results)])]
    timed = leaderboard.timed_contests(task)
    tables = [_overview(timed, width)] if len(timed) > 1 else [*map(rankings.ranking, timed)]
    for contest in leaderboard.played_contests if task is Task.MOVE_SELECTION else ():
        tables += playing.tables(leaderboard, contest)
    return [replace(table, caption="") for table in tables]


def _overview(every_contest: Sequence[Contest], width: int) -> Table:
    """As many of the user's games as fit, spread from the smallest to the largest."""
    contests = [each for each in every_contest if any(row.source or row.variant_of for row in each.rows)]
    contests = contests or [*every_contest]
    for number in range(len(contests), 0, -1):
        shown = [contests[round(index * (len(contests) - 1) / max(number - 1, 1))] for index in range(number)]
        table = rankings.overview(shown)
        table = replace(table, rows=[[_brief(cell) for cell in row] for row in table.rows])
        if fits(draw(table), width):
            break
    games = len(every_contest)
    return replace(table, title=f"{table.title} ({len(shown)} of {games} games)") if len(shown) < games else table


def _brief(cell: Cell) -> Cell:
    """A cell of an overview, in as few letters as the legend can explain."""
    if not isinstance(cell, Value):
        return cell
    if cell.tone in (Verdict.WRONG, Verdict.CRASHED) and cell.note:
        return replace(cell, note="x")
    note = "" if cell.tone == "muted" else cell.note.partition(" · ")[0]
    return replace(cell, text=_ABBREVIATED.get(cell.text, cell.text), note=note)


def _legend(tables: list[Table], width: int) -> Text:
    cells = [cell for table in tables for row in table.rows for cell in row]
    values = [Value(cell) if isinstance(cell, str) else cell for cell in cells if not isinstance(cell, Name)]
    words = {word.rstrip("0123456789") for value in values for word in f"{value.text} {value.note}".split()}
    keys = [f"{key} {meaning}" for key, meaning in _LEGEND.items() if key in words]
    if any(isinstance(cell, Name) and cell.look.mine for cell in cells):
        keys.append("* yours")
    return Text(paragraph(", ".join(keys), width), "dim")
