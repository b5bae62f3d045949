"""Keeping the user's machine out of results, which they pass on, and from which every page and export is drawn.

A path is given relative to what was checked. Any other path on this machine is cut to its last name.
"""

import os
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from pathlib import Path, PurePath, PureWindowsPath
from typing import Any, TypeVar, cast

from harness.loading import sources
from harness.results import Results
from harness.run.request import Request

T = TypeVar("T")

_STARTS, _ENDS = r"(?:(?<![\w.~-])(?<![\w.~-]/)|(?<=\\n))", r"(?![\w-]|\.\w)"
_REST_OF_A_PATH = r"""(?:[/\\]+[^/\\\s'"`:;,()<>\[\]{}]+)*(?<!\.)"""
_A_DRIVE = r"\b[A-Za-z]:(?!\\[nt])(?=[/\\]+\w+[/\\])"
"""Not the `X:` of a quoted line of code that prints `Player X:` and a new line."""
_AN_ENGINE = "An engine that speaks the Gomocup protocol"
"""How release 1.1.0 described each engine."""
_SCRATCH = "(a temporary folder)"


def redacted(results: T, request: Request, also: Iterable[str] = ()) -> T:
    """A record with the rule applied to all its text. `also` has the files that an earlier run checked."""
    given = (Path(text).expanduser() for text in (*request.paths, request.settings.positions) if text)
    named = [sources.shown(path) for path in given if os.path.exists(path)]
    files = (*(code.shown for code in request.given if code.shown), *also)
    names = _short_names([*named, *(each for each in files if not any(map(PurePath(each).is_relative_to, named)))])
    names = _with_neighbours(names)
    spellings = {
        spell(path): name for spell in (os.path.realpath, os.path.abspath, str) for path, name in names.items()
    }
    redactor = _Redactor(spellings, {code.path: code.shown for code in request.given if code.path and code.shown})
    return cast(T, redactor.everywhere(results))


def redacted_again(runs: Sequence[T]) -> list[T]:
    """Saved runs, which hold whole paths if an earlier release wrote them. A file gets one name in all of them."""
    runs = [_with_engines_by_name(run) for run in runs]
    files = [_sources(run) for run in runs]
    names = _short_names(each for some in files if not all(map(_is_below_the_working_folder, some)) for each in some)
    redactor = _Redactor({path: name for path, name in names.items() if not _is_below_the_working_folder(path)}, {})
    return [redactor.everywhere(run) for run in runs]


def _with_engines_by_name(run: Any) -> Any:
    """Release 1.1.0 stored an engine's command line as its source."""
    key = "results" if isinstance(run, Results) else "players"
    rows = (
        replace(row, source=row.strategy) if row.source and row.description.startswith(_AN_ENGINE) else row
        for row in getattr(run, key)
    )
    return replace(run, **{key: tuple(rows)})


def _sources(run: Any) -> set[str]:
    records: tuple[Any, ...] = (
        (*run.results, *run.notices) if isinstance(run, Results) else (*run.players, *run.left_out)
    )
    return {each.source for each in records if each.source}


def _is_below_the_working_folder(path: str) -> bool:
    """Going by how it is written, on any system."""
    return not PureWindowsPath(path).anchor and ".." not in PurePath(path).parts


def _with_neighbours(names: dict[str, str]) -> dict[str, str]:
    """The modules beside a file are named like it. So is what `..` holds, since mere dots could be a board."""
    moved = {PurePath(path): PurePath(name) for path, name in names.items() if path != name}
    folders = {path.parent: name.parent for path, name in moved.items() if os.path.isfile(path)}
    folders |= {path: name for path, name in moved.items() if path.name == ".."}
    neighbours: dict[str, str] = {}
    for folder, name in folders.items():
        with suppress(OSError):
            neighbours |= {(folder / each).as_posix(): (name / each).as_posix() for each in os.listdir(folder)}
    return {path: name for path, name in (neighbours | names).items() if path.strip("./")}


def _short_names(paths: Iterable[str]) -> dict[str, str]:
    """A path in the working folder stays as it is. Any other keeps its name, and the folders that tell it apart."""
    home = Path(os.path.expanduser("~"))
    parts, kept = {}, {}
    for path in paths:
        whole = Path(os.path.abspath(path))
        is_in_home = whole.is_relative_to(home) and home != home.parent
        parts[path] = ("~", *whole.relative_to(home).parts) if is_in_home else whole.parts[1:]
        is_near = _is_below_the_working_folder(path) and Path.cwd() != Path(whole.anchor)
        if is_near and not (is_in_home and Path.cwd() in home.parents):
            parts[path] = PurePath(path).parts
            kept[path] = len(parts[path])
    for length in range(1, 2 + max(map(len, parts.values()), default=0)):
        tails = {path: parts[path][-kept.get(path, length) :] for path in parts}
        counts = Counter(tail for _, tail in {(os.path.abspath(path), tail) for path, tail in tails.items()})
        kept |= {path: length for path in parts.keys() - kept.keys() if counts[tails[path]] == 1}
    return {path: "/".join(parts[path][-kept.get(path, 0) :]) or "." for path in parts}


class _Redactor:
    def __init__(self, checked: dict[str, str], copies: dict[str, str]) -> None:
        """`checked` has a name for each spelling of a checked path, and `copies` a path for each unpacked file."""
        self._checked = {path: name for path, name in checked.items() if path != name}
        self._copies = copies
        self._home, self._scratch = os.path.expanduser("~"), os.path.realpath(tempfile.gettempdir())
        folders = {self._home, self._scratch, os.getcwd(), sys.prefix, sys.base_prefix}  # their names may have spaces
        with suppress(OSError):
            folders |= {f"/{name}" for name in os.listdir("/")}
        self._a_copy, self._a_checked_path = _any_of(copies), _any_of(self._checked)
        roots = _any_of(each for each in folders if each.strip("/")).pattern
        self._a_path = re.compile(rf"(?:{roots}|{_A_DRIVE}){_REST_OF_A_PATH}")

    def everywhere(self, value: Any) -> Any:
        if is_dataclass(value) and not isinstance(value, type):
            return replace(value, **self.everywhere({each.name: getattr(value, each.name) for each in fields(value)}))
        if isinstance(value, dict):
            return {key: self.everywhere(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(map(self.everywhere, value))
        if not isinstance(value, str) or not ("/" in value or "\\" in value):
            return value
        value = self._a_copy.sub(lambda found: self._copies[found[0]], value)
        value = self._a_checked_path.sub(lambda found: self._checked[found[0]], value)
        return self._a_path.sub(lambda found: self._last_name(found[0]), value)

    def _last_name(self, text: str) -> str:
        path = PurePath(text.replace("\\\\", "\\"))
        if path == PurePath(self._home):
            return "~"
        return _SCRATCH if path.is_relative_to(self._scratch) and not path.suffix else path.name


def _any_of(paths: Iterable[str]) -> re.Pattern[str]:
    """Matches the longest of them, but not as a part of another path or name."""
    choices = "|".join(map(re.escape, sorted(paths, key=len, reverse=True))) or "(?!)"
    return re.compile(f"{_STARTS}(?:{choices}){_ENDS}")
