"""The encodings of a run as text that fits the terminal."""

from collections.abc import Iterator

from rich.text import Text

from harness.report.content import encodings
from harness.report.content.encodings import SizeContest
from harness.report.content.leaderboard import Leaderboard
from harness.report.formats.terminal.rows import paragraph
from harness.report.formats.terminal.tables import MINE, aligned, heading, one_line
from harness.system.console import printable

_NAME_WIDTH = 24
_RESULT_STYLES = {"holds": "green", "fails": "red"}


def encoding_tables(leaderboard: Leaderboard, width: int) -> Iterator[Text]:
    for contest in encodings.size_contests(leaderboard):
        title = Text(f"Encodings on {printable(contest.game)}: {printable(contest.positions)}", "bold")
        notes = Text(paragraph(" ".join(contest.notes), width), "dim")
        refusals = (Text(paragraph(refusal, width), "yellow") for refusal in contest.refusals)
        yield Text("\n").join([title, _sizes(contest, width), notes, *refusals])
    if leaderboard.results.size_claims:
        notes = Text("\n".join(paragraph(note, width) for note in encodings.claim_notes(leaderboard)), "dim")
        yield Text("\n").join([Text("Claims made for the prefix scheme", "bold"), _claims(leaderboard), notes])


def _sizes(contest: SizeContest, width: int) -> Text:
    table = _columns(contest, contest.columns)
    if max(map(len, table.split())) > width:
        return _columns(contest, [column for column in contest.columns if column != "mean bytes"])
    return table


def _columns(contest: SizeContest, columns: list[str]) -> Text:
    lines = [heading(*columns)]
    for entry in contest.entries:
        name = one_line(entry.row.strategy, _NAME_WIDTH)
        lines.append(
            [
                Text(entry.cells["rank"], "red" if entry.faulty else ""),
                Text(f"{name} *", MINE) if entry.row.source else Text(name),
                *(Text(entry.cells.get(column, "")) for column in columns[2:]),
            ]
        )
    return aligned(lines, left=[index for index, column in enumerate(columns) if column in ("codec", "keeps")])


def _claims(leaderboard: Leaderboard) -> Text:
    """What each was measured on is left to the findings, where there is room."""
    lines = [heading(*encodings.CLAIM_COLUMNS[:-1])]
    for claim in leaderboard.results.size_claims:
        lines.append(
            [Text(printable(cell), _RESULT_STYLES.get(cell, "")) for cell in encodings.claim_cells(claim)[:-1]]
        )
    return aligned(lines, left=range(len(lines[0])))
