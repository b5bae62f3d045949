"""The text of a script or a notebook, however it was saved."""

import ast
import re
import warnings
from functools import lru_cache
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING

from harness.system.text_input import decode

if TYPE_CHECKING:
    from harness.user_scripts.execution.notebooks import Cell

_PYTHON_2_LINE = re.compile(r"""^\s*(?:.*:\s*)?(?:print|exec)\s+[\w"'>\[]|^\s*except\s+[\w.]+\s*,\s*\w+\s*:|\s<>\s""")


def is_notebook(path: Path) -> bool:
    return path.suffix.lower() == ".ipynb"


def read(path: Path) -> str:
    """In a notebook, a cell that cannot run, or that writes a module, is turned into comments."""
    return _joined(_cells(path), "") if is_notebook(path) else _text(path)


def read_module(path: Path, script: Path) -> tuple[str, str]:
    """The text of a module that the script imports, and the file in which its lines are to be found."""
    if path in modules_written_by(script):
        return _joined(_cells(script), path.relative_to(script.parent).as_posix()), str(script)
    return read(path), str(path)


def modules_written_by(script: Path) -> set[Path]:
    """The files that a notebook makes with `%%writefile`, and then imports."""
    return {script.parent / cell.module for cell in _cells(script) if cell.module}


def cells_left_out(path: Path) -> list[str]:
    """A sentence for each cell of a notebook that cannot be run."""
    return [
        f"Code cell {number} (`{shorten(cell.code, 40, placeholder=' …')}`) was left out: {cell.left_out}."
        for number, cell in enumerate(_cells(path), 1)
        if cell.left_out
    ]


def cell_numbers(path: Path) -> list[int]:
    """For each line of `read`, the code cell that it is in."""
    return [number for number, cell in enumerate(_cells(path), 1) for _ in cell.code.split("\n")]


def _text(path: Path) -> str:
    return _decoded(path.read_bytes())


@lru_cache(maxsize=64)  # a script is read again for each game
def _decoded(data: bytes) -> str:
    return decode(data).replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def parse(text: str, filename: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(text, filename)
        except ValueError as error:  # null bytes, before Python 3.12
            raise SyntaxError(str(error), (filename, 1, 1, "")) from None


def is_python_2(text: str, error: SyntaxError) -> bool:
    """Is this error only the sign of the older language? A file that mostly calls print() just has a typo."""
    lines = text.split("\n")
    old = sum(bool(_PYTHON_2_LINE.search(line)) for line in lines)
    if isinstance(error, TabError):
        return old > text.count("print(")
    at_fault = lines[min(error.lineno or 1, len(lines)) - 1]
    return bool(_PYTHON_2_LINE.search(at_fault)) and (old > 1 or "raw_input" in text or "print(" not in text)


def _cells(path: Path) -> list["Cell"]:
    if not is_notebook(path):
        return []
    from harness.user_scripts.execution import notebooks  # every worker reads a source, and few a notebook

    try:
        return notebooks.cells(_text(path))
    except (ValueError, KeyError, TypeError):
        raise SyntaxError("this is not a Jupyter notebook", (str(path), 1, 1, "")) from None


def _joined(cells: list["Cell"], module: str) -> str:
    def text(cell: "Cell") -> str:
        return re.sub("(?m)^", "# ", cell.code) if cell.left_out or cell.module != module else cell.code

    return "\n".join(map(text, cells)) + "\n"
