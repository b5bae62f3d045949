"""Finding the student's file, copying its folder, and reading its statements."""

import ast
import atexit
import builtins
import json
import os
import re
import shutil
import sys
import tempfile
import time
from pathlib import Path

THIS_FILE = Path(__file__).resolve()
MOST_FILES = 300
MOST_BYTES = 10**6
ENCODINGS = ["utf-8-sig"]


def find(name: str) -> Path:
    """Your file: the one named on the command line, or else the one here whose name is most like `name`."""
    if __name__ == "__main__" and len(sys.argv) > 1:
        return Path(sys.argv[1]).resolve()
    others = sorted(
        (file for file in THIS_FILE.parent.rglob("*") if file.is_file() and file != THIS_FILE),
        key=lambda f: len(f.parts),
    )
    code = [file for file in others if file.suffix in (".py", ".ipynb", ".pyw", ".txt", "")]
    code = [file for file in code if not file.name.startswith(("test_", "."))]
    alike = [file for file in code if Path(name).stem in file.stem or file.stem in name]
    found = [file for file in others if file.name == name] or alike or code[: len(code) == 1]
    if not found:
        raise SystemExit(f"{name} is not here. If it has another name, run: python {THIS_FILE.name} YOUR_FILE")
    return found[0]


def work_on_a_copy(path: Path) -> None:
    """So that the test changes no saved game or list of scores, does not wait, and does not clear the screen."""
    copy = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, copy, ignore_errors=True)
    for _, file in zip(range(MOST_FILES), path.parent.rglob("*")):  # noqa: B905 (older Pythons have no `strict`)
        if file.is_file() and file.stat().st_size < MOST_BYTES:
            (target := Path(copy, file.relative_to(path.parent))).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)
    os.chdir(copy)
    os.environ.update(HOME=copy, USERPROFILE=copy)
    sys.path[:0] = copy, str(path.parent)
    vars(time).update(sleep=lambda seconds: None)
    vars(os).update(system=lambda command: 0)
    vars(builtins).update(display=print)


def statements(path: Path) -> "list[ast.stmt]":
    try:
        text = path.read_text(ENCODINGS[0])
    except UnicodeError:  # the test has added the encoding in which the file was handed in
        text = path.read_text(ENCODINGS[-1], "replace")
    return of_notebook(text, path) if path.suffix.lower() == ".ipynb" else ast.parse(text, str(path)).body


def of_notebook(text: str, path: Path) -> "list[ast.stmt]":
    """Its code, without the lines that only Jupyter runs."""
    found, line = [], 0
    for cell in ["".join(each["source"]) for each in json.loads(text)["cells"] if each["cell_type"] == "code"]:
        written = re.match(r"\s*%%(?:write)?file +(\w+)\.py", cell)
        if written and re.search(rf"(from|import) {written[1]}\b", text):
            Path(f"{written[1]}.py").write_text(cell[written.end() :], "utf-8")
        cell = re.sub(r"(?m)^%run +(\w+)\.py", r"from \1 import *", cell)
        plain = re.sub(r"(?m)^( *)(%%.*|%time |>>> ?|\.\.\. |In \[\d+\]: )", r"\1", cell)
        plain = re.sub(r"(?m)^( *)((\w+ *= *)?[%!][A-Za-z]|[\w.]*\?|pip3? install ).*", r"\1pass", plain)
        indent = re.search(r"(?m)^ *(?=[^\s#])", plain)
        for version in cell, re.sub(f"(?m)^{indent[0] if indent else ''}", "", plain):
            try:
                found += ast.parse("\n" * line + version, str(path)).body
                break
            except SyntaxError as error:
                if version is not cell and re.search(r"(?m)^(def|class) ", plain):
                    raise error
        line += cell.count("\n") + 1
    return found
