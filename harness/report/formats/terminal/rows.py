"""One row as text: what happened, the board, and how the file was read."""

import re
import textwrap
from collections.abc import Sequence
from itertools import zip_longest

from rich.text import Text

from harness.games.family import family_of
from harness.games.notation import MARKS, draw_board
from harness.games.referee import Referee
from harness.report.content import explanation
from harness.report.content.explanation import Scene
from harness.results import Row
from harness.system.console import printable
from harness.terms import Verdict

VERDICT_STYLES = {
    Verdict.CORRECT: "green",
    Verdict.WRONG: "red",
    Verdict.CRASHED: "red",
    Verdict.TIMEOUT: "red",
    Verdict.UNSUPPORTED: "yellow",
}
_INDENT = "   "
_WHOLE_SIDE = 19  # a Go board is drawn whole; of a larger one, only the part that matters
_WINDOW = 24
_LONGEST_FACT, _ABRIDGED = 400, 120
_UNBROKEN_SPACE = "~"  # keeps the words of one twist move on one line


def paragraph(text: str, width: int, first: str = "", rest: str = "") -> str:
    """Wrapped at spaces only, so that a path can still be clicked. Indented lines are code, and stay as they are."""
    lines: list[str] = []
    for line in printable(text).split("\n"):
        indent = rest if lines else first
        if line.startswith(" ") or not line:
            lines.append((indent + line).rstrip())
        else:
            lines += textwrap.wrap(
                line,
                width,
                initial_indent=indent,
                subsequent_indent=rest,
                break_long_words=False,
                break_on_hyphens=False,
            )
    return "\n".join(lines)


def row_text(row: Row, width: int, more: Sequence[str] = ()) -> Text:
    """`more` holds sentences to add to the remarks."""
    scenes = explanation.scenes(row)
    opening = explanation.headline(row)
    if scenes:
        opening += ("\n" if "\n" in opening else " ") + scenes[0].lead
    head = Text(paragraph(opening, width))
    head.highlight_regex(r"(?<=\sis\s)(right|wrong)(?=\son\s)|(?<=\()" + row.verdict, VERDICT_STYLES[row.verdict])
    head.stylize("bold", 0, len(printable(explanation.subject(row))))
    blocks = [head]
    for index, scene in enumerate(scenes):
        blocks += [Text(scene.lead)] if index else []
        blocks.append(_scene_text(scene, width))
    if facts := explanation.round_trip(row):
        blocks.append(Text("\n".join(f"{_INDENT}{label:<10} {printable(value)}" for label, value in facts)))
    closing = [Text(paragraph(remark, width)) for remark in (*explanation.remarks(row), *more)]
    closing += [Text(paragraph(f"Warning: {warning}", width), "yellow") for warning in row.warnings]
    if reading := explanation.reading(row):
        closing.append(Text(paragraph(reading, width), "dim"))
    gap = Text("\n\n" if len(blocks) > 1 else "\n")
    return gap.join([*blocks, Text("\n").join(closing)] if closing else blocks)


def _scene_text(scene: Scene, width: int) -> Text:
    board = _board_lines(scene)
    board_width = max(len(line) for line in board)
    room = width - len(_INDENT) - board_width - 6
    if room < 36:
        lines = [*board, Text(), *map(Text, _fact_lines(scene, width - len(_INDENT)))]
    else:
        lines = [
            (left or Text()) + " " * (board_width + 6 - len(left or "")) + (fact or "")
            for left, fact in zip_longest(board, _fact_lines(scene, room))
        ]
    lines = [Text(_INDENT) + line for line in lines]
    for line in lines:
        line.rstrip()
    return Text("\n").join(lines)


def _fact_lines(scene: Scene, width: int) -> list[str]:
    lines = []
    for label, value in scene.facts:
        has_phrases = family_of(scene.game).moves_per_cell > 1 and label in ("earlier", "moves")
        if has_phrases:
            value = re.sub(r"(?<!,) ", _UNBROKEN_SPACE, value)
        if len(value) > _LONGEST_FACT:
            value = _abridged(value)
        wrapped = paragraph(value, width, f"{label:<10}", " " * 10)
        lines += (wrapped.replace(_UNBROKEN_SPACE, " ") if has_phrases else wrapped).split("\n")
    return lines


def _abridged(value: str) -> str:
    """Its start and its end, cut between whole items: half of a twist move would read as another move."""
    gap = "; " if "; " in value else " "
    head = value[:_ABRIDGED].rpartition(gap)[0] or value.partition(gap)[0][:_LONGEST_FACT]
    tail = value[-_ABRIDGED:].partition(gap)[2]
    return f"{gap.join(filter(None, (head, '...', tail)))} (in full with --json)"


def _board_lines(scene: Scene) -> list[Text]:
    game, family = scene.game, family_of(scene.game)
    board = Referee(game, scene.moves).board
    highlighted = set(scene.line or (() if family.shifts_marks else map(family.cell_of, scene.moves[-1:])))
    if max(game.rows, game.cols) > _WHOLE_SIDE:
        return _window_lines(scene, board, highlighted)
    text = Text("\n".join(draw_board(game, board)))
    for cell, mark in enumerate(re.finditer(r"[XO.]", text.plain)):
        if cell in highlighted:
            text.stylize("bold reverse", *mark.span())
    return list(text.split())


def _window_lines(scene: Scene, board: Sequence[int], highlighted: set[int]) -> list[Text]:
    game = scene.game
    places = [divmod(cell, game.cols) for cell in (*scene.line, *scene.moves)] or [(0, 0)]
    rows = _span([row for row, _ in places], game.rows)
    cols = _span([col for _, col in places], game.cols)
    lines = [Text(f"rows {rows[0]}-{rows[-1]}, columns {cols[0]}-{cols[-1]} of {game}:", "dim")]
    for row in rows:
        cells = [row * game.cols + col for col in cols]
        lines.append(Text(" ").join(Text(MARKS[board[c]], "bold reverse" if c in highlighted else "") for c in cells))
    return lines


def _span(used: list[int], size: int) -> range:
    """All that is used with a margin of one, or failing that a window about the last."""
    start, stop = max(0, min(used) - 1), min(size, max(used) + 2)
    if stop - start > _WINDOW:
        start = min(max(start, used[-1] - _WINDOW // 2), stop - _WINDOW)
        stop = start + _WINDOW
    return range(start, stop)
