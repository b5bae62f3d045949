"""The text of a script or a notebook, however it was saved."""

import ast
import json
import re
import warnings
from pathlib import Path

from harness.system.text_input import decode

_CODING_LINE = re.compile(rb"(?:[ \t]*(?:#.*)?\r?\n)??[ \t]*#.*?coding[:=][ \t]*([-\w.]+)")  # PEP 263
_MAGIC = re.compile(r"(\s*)(?:[%!?]\s*[A-Za-z_./]|\w+\s*=\s*[%!][A-Za-z]|[\w.]+\?{1,2}\s*$|pip3? install\s)")
_PYTHON_CELL_MAGICS = ("%%time", "%%capture", "%%writefile", "%%file", "%%prun")
_PYTHON_2_LINE = re.compile(r"""^\s*(?:.*:\s*)?(?:print|exec)\s+[\w"'>\[]|^\s*except\s+[\w.]+\s*,\s*\w+\s*:|\s<>\s""")


def read(path: Path) -> str:
    data = path.read_bytes()
    coding = _CODING_LINE.match(data)
    text = decode(data, coding[1].decode() if coding else None).replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    return _notebook_code(text, path) if path.suffix.lower() == ".ipynb" else text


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


def _notebook_code(text: str, path: Path) -> str:
    try:
        cells = ["".join(cell["source"]) for cell in json.loads(text)["cells"] if cell["cell_type"] == "code"]
    except (ValueError, KeyError, TypeError):
        raise SyntaxError("this is not a Jupyter notebook", (str(path), 1, 1, "")) from None
    return "\n".join(_cell_code(cell.replace("\r\n", "\n")) for cell in cells) + "\n"


def _cell_code(cell: str) -> str:
    """A cell as Python, line for line. One that cannot run becomes comments, as it stops no other cell."""
    lines = cell.split("\n")
    if _parses(cell):
        return cell
    if not cell.lstrip().startswith("%%") or cell.lstrip().startswith(_PYTHON_CELL_MAGICS):
        plain = "\n".join(map(_without_magic, lines))
        if _parses(plain) or re.search(r"^(def|class) ", plain, re.MULTILINE):  # a broken definition is reported
            return plain
    return "\n".join(f"# {line}" for line in lines)


def _without_magic(line: str) -> str:
    if line.startswith("%%"):
        return f"# {line}"
    magic = _MAGIC.match(line)
    return f"{magic[1]}pass  # {line.strip()}" if magic else line


def _parses(text: str) -> bool:
    try:
        parse(text, "<cell>")
    except SyntaxError:
        return False
    return True
