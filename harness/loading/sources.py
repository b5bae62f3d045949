"""Where strategies come from: the package, ./strategies, entry points, and the paths that the user names."""

import os
from collections.abc import Iterator, Sequence
from importlib.metadata import entry_points
from pathlib import Path

from harness.errors import UsageError, suggestion
from harness.loading.build import WEIGHTS_SUFFIX
from harness.loading.contestant import Code
from harness.system.paths import OWN_MODULES, STRATEGIES

ENTRY_POINT_GROUP = "mnk_harness.strategies"
SUFFIXES = (".py", ".ipynb")
_KINDS = ("win_checks", "selectors", "codecs")
_RESERVED = frozenset(
    """alpha-beta base3 bitboard cached-symmetric counters easyai-negamax equidistant-tree fen last-move mcts
    minimax neural nibble openspiel openspiel-alpha-beta packed-counters prefix prefix-lean prover quadrant-
    masks ranked scan sorted-tracker twist-scan two-bit window-counters""".split()  # noqa: SIM905
)
"""The names of release 1.0. A later built-in strategy gives way to a user's of the same name."""
_FOLDERS_OF_TOOLS = {"__pycache__", "__MACOSX", "node_modules", "site-packages"}


def built_in() -> list[Code]:
    return [
        Code(path=str(file), module=f"strategies.{kind}.{file.stem}")
        for kind in _KINDS
        for file in sorted((STRATEGIES / kind).glob("[!_.]*.py"))
    ]


def is_reserved(name: str) -> bool:
    """Is it a built-in strategy's name, and not one that a user's strategy may have had first?"""
    return name.replace("_", "-") in _RESERVED


def installed() -> list[Code]:
    return [
        Code(module=point.module, attribute=point.attr, shown=point.value)
        for point in entry_points(group=ENTRY_POINT_GROUP)
    ]


def local() -> list[Code]:
    """./strategies/*.py. In a clone that folder is our own package, whose modules hold no contestants."""
    files = sorted(Path("strategies").glob("[!_.]*.py"))
    if Path("strategies").resolve() == STRATEGIES:
        files = [file for file in files if file.stem not in OWN_MODULES]
    return [_file(file) for file in files]


def named(paths: Sequence[str]) -> list[Code]:
    """Files, `file.py:function`, and folders with their sub-folders."""
    codes: list[Code] = []
    for text in paths:
        path, function = _split(text)
        if path.is_dir():
            files = list(_walk(path))
            if not files:
                raise UsageError(f"{text} holds no .py or .ipynb file")
            codes += map(_file, files)
        elif not path.is_file():
            near = suggestion(path.name, os.listdir(path.parent)) if path.parent.is_dir() else ""
            hint = " A built-in strategy is named with --only." if not path.suffix else ""
            raise UsageError(f"there is no file or folder {str(path)!r}.{near or hint}")
        elif path.suffix.lower() not in (*SUFFIXES, WEIGHTS_SUFFIX, ".pyw", ""):
            raise UsageError(f"{path} is not a Python file, a notebook or a network's weights (.py, .ipynb or .npz)")
        else:
            codes.append(_file(path, function))
    return codes


def is_path(text: str) -> bool:
    """Does this stand for a file, rather than for a strategy's name?"""
    path = _split(text)[0]
    return path.suffix.lower() in (*SUFFIXES, WEIGHTS_SUFFIX) or path.is_file() or len(path.parts) > 1


def shown(path: Path) -> str:
    """Relative to the working directory where the file is under it, else as the user wrote it."""
    absolute = Path(os.path.abspath(path))
    return (absolute.relative_to(Path.cwd()) if absolute.is_relative_to(Path.cwd()) else path).as_posix()


def _file(path: Path, function: str | None = None) -> Code:
    return Code(path=str(path.resolve()), shown=shown(path), attribute=function)


def _split(text: str) -> tuple[Path, str | None]:
    head, colon, function = text.rpartition(":")
    is_name = all(part.isidentifier() for part in function.split(".")) or head.lower().endswith(SUFFIXES)
    if colon and is_name and not os.path.exists(text):
        return Path(head).expanduser(), function or None
    return Path(text).expanduser(), None


def _walk(root: Path) -> Iterator[Path]:
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = sorted(name for name in subfolders if not _belongs_to_a_tool(Path(folder, name)))
        for name in sorted(names):
            if name.lower().endswith(SUFFIXES) and not name.startswith(".") and name != "__init__.py":
                yield Path(folder, name)


def _belongs_to_a_tool(folder: Path) -> bool:
    return folder.name.startswith(".") or folder.name in _FOLDERS_OF_TOOLS or (folder / "pyvenv.cfg").exists()
