"""Tables as text that fits the terminal."""

import math
from collections.abc import Iterator, Sequence

from rich.text import Text

from harness.report.content import encodings, numbers
from harness.report.content.leaderboard import ContestGroup, Leaderboard, Placing, either
from harness.report.content.table import Cell, Column, Judged, Name, Table, overview, ranking
from harness.report.content.task_words import task_words
from harness.report.formats.terminal.rows import VERDICT_STYLES, paragraph
from harness.system.console import printable
from harness.terms import Task

MINE = "bold cyan"
_GAP = 2
_DETAILED_UP_TO = 2
_NAME_WIDTH, _CODEC_WIDTH = 30, 24


def aligned(lines: Sequence[Sequence[Text]], left: Sequence[int]) -> Text:
    """Columns, set to the right unless their index is in `left`."""
    widths = [max(cell.cell_len for cell in column) for column in zip(*lines, strict=True)]
    joined = []
    for line in lines:
        pads = [" " * (width - cell.cell_len) for cell, width in zip(line, widths, strict=True)]
        cells = [Text.assemble(*((cell, pads[i]) if i in left else (pads[i], cell))) for i, cell in enumerate(line)]
        joined.append(Text(" " * _GAP).join(cells))
        joined[-1].rstrip()
    return Text("\n").join(joined)


def one_line(text: str, width: int) -> str:
    return numbers.shorten(printable(text).replace("\n", "\\n"), width)


def draw(table: Table, name_width: int = _NAME_WIDTH) -> Text:
    lines = [[Text(printable(column.title), "dim") for column in table.columns]]
    lines += [[_cell(cell, name_width) for cell in row] for row in table.rows]
    return aligned(lines, left=[index for index, column in enumerate(table.columns) if column.left_aligned])


def _cell(cell: Cell, name_width: int) -> Text:
    match cell:
        case Name() if cell.mine:
            return Text(f"{one_line(cell.strategy, name_width - 2)} *", MINE)
        case Name():
            return Text(one_line(cell.strategy, name_width))
        case Judged():
            return Text(cell.text, VERDICT_STYLES[cell.verdict])
        case Placing():
            return _placing(cell)
    return Text(printable(cell))


def _placing(placing: Placing) -> Text:
    time = placing.time(">", digits=2).replace(" ", "")
    if placing.timing.rank:
        return Text.assemble((time, "bold green" if placing.timing.rank == 1 else ""), " ", (placing.rank("#"), "dim"))
    if time and placing.barred_as:
        return Text(f"{time}  x", "red")
    if placing.timing.verdict.is_fault:
        return Text(placing.timing.verdict, "red")
    return Text(f"{time or '-'}   ", "dim")


def _fits(text: Text, width: int) -> bool:
    return all(line.cell_len <= width for line in text.split())


def rankings(leaderboard: Leaderboard, task: Task, width: int) -> Iterator[Text]:
    """A few games get a table each. More are set side by side."""

    def titled(about: str, body: Text) -> Text:
        words = task_words(task)
        return Text.assemble((printable(f"{words.title}{about}: time per {words.unit}"), "bold"), "\n", body)

    contests, groups = leaderboard.contests_at(task), leaderboard.groups(task)
    if len(contests) <= _DETAILED_UP_TO:
        groups = [ContestGroup(task, None, (contest,)) for contest in contests]
    for group in groups:
        if len(group.contests) == 1:
            yield titled(f" on {group.contests[0].title}", draw(ranking(leaderboard, group.contests[0])))
        else:
            about = f", {group.series or 'other games'}" if len(groups) > 1 or group.series else ""
            yield titled(about, _side_by_side(overview(leaderboard, group), width))


def _side_by_side(table: Table, width: int) -> Text:
    """The strategies that were timed, with the games in as few parts of even size as fit the width."""
    rows = [row for row in table.rows if any(isinstance(cell, Placing) and cell.time() for cell in row)]
    games = len(table.columns) - 1
    for number in range(1, games + 1):
        size = math.ceil(games / number)
        spans = [slice(start, start + size) for start in range(1, games + 1, size)]
        text = Text("\n\n").join(
            draw(Table([Column("", "words"), *table.columns[span]], [[r[0], *r[span]] for r in rows if any(r[span])]))
            for span in spans
        )
        if _fits(text, width):
            break
    return text


def encoding_tables(leaderboard: Leaderboard, width: int) -> Iterator[Text]:
    for contest in encodings.size_contests(leaderboard):
        title = Text(printable(f"Encodings on {contest.game}: {contest.positions}"), "bold")
        table = encodings.size_table(leaderboard, contest)
        if not _fits(body := draw(table, _CODEC_WIDTH), width):
            body = draw(table.without("mean bytes"), _CODEC_WIDTH)
        notes = Text(paragraph(" ".join(contest.notes), width), "dim")
        refusals = (Text(paragraph(refusal, width), "yellow") for refusal in contest.refusals)
        yield Text("\n").join([title, body, notes, *refusals])
    if claims := leaderboard.results.size_claims:
        body = draw(encodings.claim_table(claims).without("measured on"))  # the findings say it, and have the room
        notes = Text("\n".join(paragraph(note, width) for note in encodings.claim_notes(leaderboard)), "dim")
        yield Text("\n").join([Text("Claims made for the prefix scheme", "bold"), body, notes])


def legend(leaderboard: Leaderboard) -> str:
    placings = [leaderboard.placing(row, contest.rows) for contest in leaderboard.contests for row in contest.rows]
    barred = either(placing.barred_as for placing in placings)
    tasks = {contest.task for contest in leaderboard.contests}
    compact = any(len(leaderboard.contests_at(task)) > _DETAILED_UP_TO for task in tasks)
    keys = {
        "# rank": compact,
        "= tied": any(placing.tied for placing in placings),
        f"x {barred}": compact and barred,
        "> past the cap": any(placing.timing.slower_than for placing in placings),
        "- not timed": compact and any(placing.status == "not timed" for placing in placings),
        "* yours": any(row.source for contest in leaderboard.contests for row in contest.rows),
    }
    return "   ".join(key for key, used in keys.items() if used)
