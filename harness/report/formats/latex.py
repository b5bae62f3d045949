"""Tables for LaTeX."""

import re
import textwrap
from collections.abc import Iterable

from harness.report.content.table import Cell, Table, Value
from harness.system.console import printable

_SPELLED = {
    **{char: f"\\{char}" for char in "&%$#_{}"},
    **{char: f"{{{char}}}" for char in "[]*"},  # after the end of a row, they would be read as its options
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "|": r"\textbar{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "µ": r"\textmu{}",
    "×": r"$\times$",
    "–": "--",
    "±": r"$\pm$",
    "\n": " ",
}
_PREAMBLE = r"""% For \input in a document that has \usepackage{booktabs,graphicx}.
\providecommand{\noted}[3]{\begin{tabular}[t]{@{}#1@{}}#2\\\scriptsize #3\end{tabular}}"""
_NOTE_WIDTH = 24
_PROSE = r"p{0.45\linewidth}"


def document(tables: Iterable[Table]) -> str:
    return "\n\n".join([_PREAMBLE, *map(draw, tables)]) + "\n"


def draw(table: Table) -> str:
    kinds = (_PROSE if each.holds == "prose" else "l" if each.left_aligned else "r" for each in table.columns)
    sides = ["l" if column.left_aligned else "r" for column in table.columns]

    def line(cells: Iterable[Cell]) -> str:
        return " & ".join(_cell(cell, side) for cell, side in zip(cells, sides, strict=True)) + r" \\"

    lines = [
        r"\begin{table}[htbp]\centering\small",
        rf"\caption{{{_literal('. '.join(filter(None, [table.title, table.caption])))}}}",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{''.join(kinds)}}}",
        r"\toprule",
        line(Value(column.title, column.note) for column in table.columns),
        r"\midrule",
        *map(line, table.rows),
        r"\bottomrule",
        r"\end{tabular}}",
        r"\end{table}",
    ]
    return "\n".join(lines)


def _cell(cell: Cell, side: str) -> str:
    if isinstance(cell, str):
        return _literal(cell)
    text = _literal(cell.text)
    if isinstance(cell, Value) and cell.tone == "best":
        text = rf"\textbf{{{text}}}"
    if not (text and cell.note):
        return text or _literal(cell.note)
    note = r"\\\scriptsize ".join(map(_literal, textwrap.wrap(cell.note, _NOTE_WIDTH)))
    return rf"\noted{{{side}}}{{{text}}}{{{note}}}"


def _literal(text: str) -> str:
    apart = re.sub(r"-(?=-)", "-\0", printable(text))  # two hyphens would join as a dash
    return "".join(_SPELLED.get(char, char) for char in apart).replace("\0", "{}")
