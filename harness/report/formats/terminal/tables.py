"""Tables as text that fits the terminal."""

from collections.abc import Sequence

from rich.text import Text

from harness.report.content import numbers
from harness.report.content.table import Cell, Name, Table, Value
from harness.report.formats.terminal.rows import VERDICT_STYLES
from harness.system.console import printable

_MINE = "bold cyan"
_TONES: dict[str, str] = {
    "best": "bold green",
    "muted": "dim",
    **{str(key): style for key, style in VERDICT_STYLES.items()},
}
_GAP = 2
_NAME_WIDTH = 30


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
    """The notes of a column stand in line, after its values."""
    columns = []
    for index, column in enumerate(table.columns):
        cells = [row[index] for row in table.rows]
        notes = [Text(printable(cell.note) if isinstance(cell, Value) else "", "dim") for cell in cells]
        room = max((note.cell_len + 1 for note in notes if note), default=0)
        texts = [_cell(cell, name_width) for cell in cells]
        if room:
            texts = [
                Text.assemble(text, " ", note, " " * (room - 1 - note.cell_len))
                for text, note in zip(texts, notes, strict=True)
            ]
        title = printable(column.title)
        padding = 0 if column.left_aligned else min(room, max(map(len, texts), default=0) - len(title))
        columns.append([Text(title + " " * padding, "dim"), *texts])
    lines = list(zip(*columns, strict=True))
    return aligned(lines, left=[index for index, column in enumerate(table.columns) if column.left_aligned])


def _cell(cell: Cell, name_width: int) -> Text:
    match cell:
        case Name():
            name = Text(one_line(cell.text, name_width) + " *" * cell.look.mine, _MINE if cell.look.mine else "")
            return Text.assemble(name, (printable(f" ({cell.note})") if cell.note else "", "dim"))
        case Value():
            return Text(printable(cell.text), _TONES.get(cell.tone, ""))
    return Text(printable(cell))


def fits(text: Text, width: int) -> bool:
    return all(line.cell_len <= width for line in text.split())
