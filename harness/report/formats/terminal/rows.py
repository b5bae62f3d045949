"""One row as text: what happened, the board, and how the file was read."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from itertools import product, zip_longest

from rich.text import Text

from harness.games.coordinates import has_coordinates
from harness.games.family import family_of
from harness.games.notation import draw_board, format_board
from harness.games.referee import Referee
from harness.report.content import explanation
from harness.report.content.board_text import numbered, with_boards_drawn
from harness.report.content.explanation import Scene
from harness.report.formats.terminal.text import STYLES, near_paths, paragraph, short_paths
from harness.results import Row
from harness.system.console import printable

_INDENT = "   "
_LONGEST_FACT, _ABRIDGED = 400, 120
_UNBROKEN_SPACE = "~"  # keeps the words of one twist move on one line


def row_text(
    row: Row, width: int, more: Sequence[str] = (), min_accuracy: float | None = None, brief: bool = False
) -> Text:
    """`more` holds sentences to add to the remarks. A brief text has one board at most, and quotes no code."""
    scenes = explanation.scenes(row)[: 1 if brief else None]
    subject = short_paths(near_paths(explanation.subject(row)), [row])
    opening = with_boards_drawn(explanation.headline(row).replace(explanation.subject(row), subject, 1))
    if scenes:
        opening += ("\n" if "\n" in opening else " ") + scenes[0].lead
    head = Text(paragraph(opening, width))
    head.highlight_regex(r"(?<=\sis\s)(right|wrong)(?=\son\s)|(?<=\()" + row.verdict, STYLES[row.verdict])
    head.stylize("bold", 0, len(printable(subject)))
    blocks = [head]
    for index, scene in enumerate(scenes):
        blocks += [Text(scene.lead)] if index else []
        if scene.keys:
            blocks.append(Text("\n".join([explanation.HOW_TO_TYPE, *(_INDENT + printable(key) for key in scene.keys)])))
        facts = tuple((label, short_paths(value, [row])) for label, value in scene.facts)
        blocks.append(_scene_text(replace(scene, facts=facts), width))
    if row.counterexample and (printed := row.counterexample.printed):
        quoted = textwrap.indent(printable(printed.strip("\n")), f"{_INDENT}| ", lambda line: True)
        blocks.append(Text(f"After the last key, it printed:\n{quoted}"))
    for lead, code in () if brief else explanation.deciding_lines(row):
        blocks.append(Text(printable(f"{lead}\n{textwrap.indent(code, _INDENT)}")))
    if facts := explanation.round_trip(row):
        blocks.append(Text("\n".join(f"{_INDENT}{label:<10} {printable(value)}" for label, value in facts)))
    closing = [Text(paragraph(remark, width)) for remark in (*explanation.remarks(row, min_accuracy), *more)]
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
    if scene.command:
        lines += [Text(), Text(scene.command)]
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
    line = scene.line or scene.false_line
    highlighted = set(line or (() if family.shifts_marks else map(family.cell_of, scene.moves[-1:])))
    lines, rows, cols = draw_board(game, board), range(game.rows), range(game.cols)
    if has_coordinates(game):
        used = [divmod(cell, game.cols) for cell in (*line, *scene.moves)]
        lines, rows, cols = numbered(format_board(game, board).split("/"), used)
    text = Text("\n".join(lines))
    text.highlight_regex("[0-9a-z]+", "dim")
    for (row, col), mark in zip(product(rows, cols), re.finditer(r"[XO.]", text.plain), strict=True):
        if row * game.cols + col in highlighted:
            text.stylize("bold reverse", *mark.span())
    is_cropped = len(rows) * len(cols) < game.cells
    return [Text(f"part of {game}:", "dim")] * is_cropped + list(text.split())
