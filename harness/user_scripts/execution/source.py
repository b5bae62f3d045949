"""The text of a script or a notebook, however it was saved."""

import ast
import json
import re
import warnings
from pathlib import Path
from textwrap import shorten

from harness.system.text_input import decode

_CODING_LINE = re.compile(rb"(?:[ \t]*(?:#.*)?\r?\n)??[ \t]*#.*?coding[:=][ \t]*([-\w.]+)")  # PEP 263
_MAGIC = re.compile(r"(\s*)(?:[%!?]\s*[A-Za-z_./]|\w+\s*=\s*[%!][A-Za-z]|[\w.]+\?{1,2}\s*$|pip3? install\s)")
_PYTHON_CELL_MAGICS = ("%%time", "%%capture", "%%writefile", "%%file", "%%prun")
_FIRST_PROMPT = re.compile(r"\s*(?:>>>|In \[\d+\]:)")
_PROMPT = re.compile(r"^[ \t]*(?:>>>|In \[\d+\]:|\.{3,}:?)(?: |$)", re.MULTILINE)
_TIMED_STATEMENT = re.compile(r"^(\s*(?:\w+\s*=\s*)?)%time\s+")
_PYTHON_2_LINE = re.compile(r"""^\s*(?:.*:\s*)?(?:print|exec)\s+[\w"'>\[]|^\s*except\s+[\w.]+\s*,\s*\w+\s*:|\s<>\s""")


def read(path: Path) -> str:
    if path.suffix.lower() != ".ipynb":
        return _text(path)
    return "\n".join(re.sub("(?m)^", "# ", cell) if why else cell for cell, why in _cells(path)) + "\n"


def cells_left_out(path: Path) -> list[str]:
    """A sentence for each cell of a notebook that `read` turns into comments."""
    cells = _cells(path) if path.suffix.lower() == ".ipynb" else []
    return [
        f"Code cell {number} (`{shorten(cell, 40, placeholder=' …')}`) was left out: {why}."
        for number, (cell, why) in enumerate(cells, 1)
        if why
    ]


def cell_lengths(path: Path) -> list[int]:
    """How many lines of `read` each code cell of a notebook gives."""
    return [cell.count("\n") + 1 for cell, _ in _cells(path)]


def _text(path: Path) -> str:
    data = path.read_bytes()
    coding = _CODING_LINE.match(data)
    return decode(data, coding[1].decode() if coding else None).replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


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


def _cells(path: Path) -> list[tuple[str, str | None]]:
    """Each code cell, with the reason for leaving it out, if there is one."""
    try:
        cells = ["".join(cell["source"]) for cell in json.loads(_text(path))["cells"] if cell["cell_type"] == "code"]
    except (ValueError, KeyError, TypeError):
        raise SyntaxError("this is not a Jupyter notebook", (str(path), 1, 1, "")) from None
    return [_as_python(cell.replace("\r\n", "\n")) for cell in cells]


def _as_python(cell: str) -> tuple[str, str | None]:
    """The cell as IPython would run it, line for line. One that cannot run stops no other cell."""
    if not _FIRST_PROMPT.match(cell) and not _syntax_error(cell):
        return cell, None
    plain = _unindented(_PROMPT.sub("", cell) if _FIRST_PROMPT.match(cell) else cell)
    if plain.lstrip().startswith("%%"):
        if not plain.lstrip().startswith(_PYTHON_CELL_MAGICS):
            return cell, f"{plain.split()[0]} is not run"
        above, _, body = re.split(r"(%%.*)", plain, maxsplit=1)
        plain = above + _unindented(body)
    if _syntax_error(plain):
        plain = "\n".join(map(_without_magic, plain.split("\n")))
    error = _syntax_error(plain)
    if error and not re.search(r"^(def|class) ", plain, re.MULTILINE):  # a broken definition fails the whole file
        return cell, f"it is not valid Python ({error})"
    return plain, None


def _unindented(cell: str) -> str:
    """Without the indentation of its first statement."""
    indentation = re.search(r"^[ \t]*(?=[^\s#])", cell, re.MULTILINE)
    return re.sub(f"(?m)^{indentation[0]}", "", cell) if indentation else cell


def _without_magic(line: str) -> str:
    line = _TIMED_STATEMENT.sub(r"\1", line)
    magic = _MAGIC.match(line)
    return f"{magic[1]}pass  # {line.strip()}" if magic else line


def _syntax_error(text: str) -> str | None:
    try:
        parse(text, "<cell>")
    except SyntaxError as error:
        return error.msg
    return None
