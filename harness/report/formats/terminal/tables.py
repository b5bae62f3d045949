"""Rankings as text that fits the terminal."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from harness.report.content import numbers
from harness.report.content.explanation import score
from harness.report.content.leaderboard import Contest, Leaderboard, Table, cost
from harness.results import Row
from harness.system.console import printable
from harness.terms import Task

MINE = "bold cyan"
_GAP = 2
_DETAILED_UP_TO = 2
_NAME_WIDTH = 30


def aligned(lines: Sequence[Sequence[Text]], left: Sequence[int] = (0,)) -> Text:
    """Columns, set to the right unless their index is in `left`. A column with only a heading is left out."""
    kept = [i for i in range(len(lines[0])) if any(line[i] for line in lines[1:])]
    widths = {i: max(line[i].cell_len for line in lines) for i in kept}
    joined = []
    for line in lines:
        pads = {i: Text(" " * (widths[i] - line[i].cell_len)) for i in kept}
        cells = [Text.assemble(line[i], pads[i]) if i in left else Text.assemble(pads[i], line[i]) for i in kept]
        joined.append(Text(" " * _GAP).join(cells))
        joined[-1].rstrip()
    return Text("\n").join(joined)


def heading(*titles: str) -> list[Text]:
    return [Text(printable(title), "dim") for title in titles]


def one_line(text: str, width: int) -> str:
    return numbers.shorten(printable(text).replace("\n", "\\n"), width)


def rankings(leaderboard: Leaderboard, task: Task, width: int) -> Iterator[Text]:
    """A few games get a table each. More are set side by side."""
    contests = leaderboard.contests_at(task)
    title = f"{numbers.TITLES[task]}%s: time per {numbers.WORK[task]}"
    if len(contests) <= _DETAILED_UP_TO:
        for contest in contests:
            yield Text.assemble(
                (title % f" on {printable(contest.title)}", "bold"), "\n", _detail(leaderboard, contest)
            )
        return
    tables = leaderboard.tables(task)
    for table in tables:
        if len(table.contests) == 1:
            about, body = f" on {table.contests[0].title}", _detail(leaderboard, table.contests[0])
        else:
            about, body = (
                f", {table.series or 'other games'}" if len(tables) > 1 or table.series else "",
                _overview(leaderboard, table, width),
            )
        yield Text.assemble((title % printable(about), "bold"), "\n", body)


def _name(leaderboard: Leaderboard, name: str, task: Task) -> Text:
    if leaderboard.is_mine(name, task):
        return Text(f"{one_line(name, _NAME_WIDTH - 2)} *", MINE)
    return Text(one_line(name, _NAME_WIDTH))


def _detail(leaderboard: Leaderboard, contest: Contest) -> Text:
    lines = [heading("rank", "strategy", "time", "95% interval", "to best", "nodes", "right")]
    for row in contest.rows:
        status = leaderboard.status(row)
        wrong = leaderboard.is_wrong(row.strategy, row.task) or row.verdict.is_fault
        rank = Text("wrong" if status == "wrong elsewhere" else str(row.verdict), "red") if wrong else Text("-")
        cells = (
            numbers.duration(row.seconds.median) if row.seconds else _bound(row),
            numbers.duration_range(row.seconds) if row.seconds else "",
            numbers.times(row.ratio.median) if row.ratio and row.rank else "",
            f"{row.nodes:,}" if row.nodes else "",
            score(row) or "",
        )
        lines.append(
            [
                Text(f"{'=' if contest.is_tied(row) else ''}{row.rank}") if row.rank else rank,
                _name(leaderboard, row.strategy, contest.task),
                *map(Text, cells),
            ]
        )
    return aligned(lines, left=(1,))


def _bound(row: Row) -> str:
    return f">{numbers.round_duration(row.slower_than)}" if row.slower_than else ""


def _overview(leaderboard: Leaderboard, table: Table, width: int) -> Text:
    timed = {row.strategy for contest in table.contests for row in contest.rows if cost(row)}
    names = [name for name in table.names if name in timed]
    first = [Text(), *(_name(leaderboard, name, table.task) for name in names)]
    columns = [
        [*heading(contest.title), *(_cell(leaderboard, contest, contest.row_of(name)) for name in names)]
        for contest in table.contests
    ]
    room = width - max(name.cell_len for name in first)
    parts = []
    for group in _groups(columns, room):
        lines = [line for line in zip(first, *group, strict=True) if any(line[1:])]
        parts.append(aligned(lines))
    return Text("\n\n").join(parts)


def _groups(columns: list[list[Text]], room: int) -> list[list[list[Text]]]:
    """As few groups of columns as fit the room, of even sizes."""
    for parts in range(1, len(columns)):
        size = -(-len(columns) // parts)
        groups = [columns[start : start + size] for start in range(0, len(columns), size)]
        if all(sum(_GAP + max(cell.cell_len for cell in column) for column in group) <= room for group in groups):
            return groups
    return [[column] for column in columns]


def _cell(leaderboard: Leaderboard, contest: Contest, row: Row | None) -> Text:
    if row is None:
        return Text()
    time = (numbers.duration(row.seconds.median, 2) if row.seconds else _bound(row)).replace(" ", "")
    if row.rank:
        rank = f"{'=' if contest.is_tied(row) else '#'}{row.rank}"
        return Text.assemble((time, "bold green" if row.rank == 1 else ""), " ", (rank, "dim"))
    if time and leaderboard.is_wrong(row.strategy, row.task):
        return Text(f"{time}  x", "red")
    if row.verdict.is_fault:
        return Text(row.verdict, "red")
    return Text(f"{time or '-'}   ", "dim")


def legend(leaderboard: Leaderboard) -> str:
    rows = [(contest, row) for contest in leaderboard.contests for row in contest.rows]
    tasks = {contest.task for contest in leaderboard.contests}
    compact = any(len(leaderboard.contests_at(task)) > _DETAILED_UP_TO for task in tasks)
    keys = {
        "# rank": compact,
        "= tied": any(contest.is_tied(row) for contest, row in rows),
        "x wrong": compact and any(leaderboard.is_wrong(row.strategy, row.task) for _, row in rows),
        "> past the cap": any(row.slower_than for _, row in rows),
        "- not timed": compact and any(leaderboard.status(row) == "not timed" for _, row in rows),
        "* yours": any(row.source for _, row in rows),
    }
    return "   ".join(key for key, used in keys.items() if used)
