"""The files that a user's file needs beside it, found by reading it and not by running it."""

import ast
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from harness.loading.contestant import Code
from harness.system.paths import OWN_MODULES, STRATEGIES
from harness.user_scripts import read_source
from harness.user_scripts.execution import guard
from harness.user_scripts.execution.workspace import is_within

_LONGEST_FILE_NAME = 200


def own_places(code: Code) -> list[Path]:
    """`code.own`, as absolute paths."""
    return [Path(code.path or "").parent.joinpath(each).resolve() for each in code.own]


def admit(code: Code) -> guard.Guard:
    """Give the code a copy of its files to run on."""
    return guard.admit(Path(code.path or ""), own_places(code), lambda: files_used_by(code))


def files_used_by(code: Code) -> list[Path]:
    return files_of(Path(code.path or ""), own_places(code))


def files_of(path: Path, own: Sequence[Path] = (), imports_only: bool = False) -> list[Path]:
    """The file itself, the modules that it imports from its folder, and the files there that its strings name."""
    found = [path]
    for file in found:  # grows as it goes
        if file == path or file.suffix in (".py", ".ipynb"):
            for candidate in _mentioned(file, path.parent, imports_only):
                with suppress(OSError, ValueError):
                    if candidate not in found and candidate.is_file() and is_within(candidate, own):
                        found.append(candidate)
    return found


def digest(files: list[Path], salt: str = "") -> str:
    """A short hash of the files' contents."""
    import hashlib  # slow to load, and workers do without

    hasher = hashlib.sha256(salt.encode())
    for file in files:
        with suppress(OSError), file.open("rb") as content:
            hasher.update(hashlib.file_digest(content, "sha256").digest())
    return hasher.hexdigest()[:16]


def digest_of(code: Code) -> str | None:
    """A hash of the source, with all that it needs beside it."""
    if code.shown is None:
        return digest([Path(code.path or "")], _digest_of_support())
    if code.command is not None:
        return digest([Path(code.path or "")], code.command)
    file = code.path or (code.module and code.shown)
    return digest(files_used_by(replace(code, path=file))) if file else None


@cache
def _digest_of_support() -> str:
    """What the built-in strategies are built on."""
    modules = [STRATEGIES / f"{name}.py" for name in sorted(OWN_MODULES)]
    files = [file for name in ("support", "proving") for file in (STRATEGIES / name).rglob("*")]
    return digest([*modules, *sorted(file for file in files if file.suffix in (".py", ".npz"))])


def _mentioned(file: Path, root: Path, imports_only: bool) -> Iterator[Path]:
    try:
        tree = ast.parse(read_source(file))
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return
    strings = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and isinstance(node.value, str))
    texts = [text for text in dict.fromkeys(strings) if _may_be_a_path(text)]
    folders = [file.parent / text for text in texts if text and os.path.isdir(file.parent / text)]
    roots = dict.fromkeys([root, file.parent, *folders])  # a folder that is named may be put on sys.path
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from _imported(roots, alias.name)
        elif isinstance(node, ast.ImportFrom):
            for dotted in (f"{node.module or ''}.{alias.name}" for alias in node.names):
                if node.level:
                    yield from _module_files(file.parents[min(node.level, len(file.parents)) - 1], dotted)
                else:
                    yield from _imported(roots, dotted)
    if not imports_only:
        yield from (folder / text for folder in (file.parent, *folders) for text in texts if "." in text)


def _imported(roots: Iterable[Path], dotted: str) -> Iterator[Path]:
    """An absolute import may point beside the file, or at a package that the file is in."""
    for root in roots:
        packages = (folder for folder in (root, root.parent) if folder.name == dotted.partition(".")[0])
        for folder in root, *(package.parent for package in packages):
            yield from _module_files(folder, dotted)


def _module_files(folder: Path, dotted: str) -> Iterator[Path]:
    parts = [part for part in dotted.split(".") if part]
    if parts[0] in ("strategies", "harness"):
        return
    for part in parts:
        yield folder / f"{part}.py"
        folder /= part
        yield folder / "__init__.py"


def _may_be_a_path(text: str) -> bool:
    return len(text) < _LONGEST_FILE_NAME and ".." not in text and not Path(text).is_absolute()
