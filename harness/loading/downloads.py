"""A folder or a zip of submissions, as a course platform gives it: whose files are whose."""

import os
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path, PurePosixPath

from harness.errors import UsageError
from harness.loading import archives, dependencies
from harness.system.console import warn

_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_BLACKBOARD = re.compile(r"(?P<name>.+?)_attempt_(?P<attempt>\d{4}(-\d\d){5})(?P<id>)(?:_(?P<file>.+)|\.txt)")
"""The name begins with the assignment's title. The bare `.txt` is the platform's receipt."""
_CANVAS = re.compile(r"(?P<name>.+?)_(?P<late>(?i:late)_)?(?P<id>\d+)_(?:\d+_|(?=(?:text|link)\.html))(?P<file>.+)")
_CANVAS_RESUBMISSION = re.compile(r"-\d+(?=\.\w+$)")
_FOLDERS_OF_TOOLS = {"__pycache__", "__MACOSX", "node_modules", "site-packages"}
_NO_SUBMISSION = re.compile(
    r"(readme|licen[cs]e|requirements|makefile|index|thumbs|__init__)\b.*|.*\.(md|json|csv|xlsx|toml|cfg|ini|ya?ml|lock|npz)",
    re.IGNORECASE,
)
_HANDOUT = re.compile(
    r"(?<![a-z])(instructions?|rubric|brief|handout|syllabus|specification|marking|grading)(?![a-z])"
    r"|^(assignment|homework|hw|lab|project|task|exercise)[\W_\d]*$",
    re.IGNORECASE,
)
_ARCHIVE = re.compile(r"\.(zip|rar|7z|tgz|tar(\.\w+)?)$", re.IGNORECASE)
_DEEPEST_ZIP, _MOST_WRAPPERS = 3, 8
_SUPPLIED_RUNNER = "runner.py"


@dataclass(frozen=True)
class File:
    path: Path
    """Where it can be read."""
    shown: PurePosixPath
    """Where the user would look for it, through any zips."""


@dataclass
class Folder:
    """All that one student handed in."""

    name: str
    late: bool = False
    code: list[File] = field(default_factory=list)
    others: list[File] = field(default_factory=list)
    supplied: list[File] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def read(path: Path, shown: str, is_code: Callable[[Path], bool]) -> list[Folder]:
    """Each thing at the top of the download is a student's. Nothing is written outside the scratch folder."""
    return _Download(is_code).read(File(path, PurePosixPath(shown)))


class _Download:
    def __init__(self, is_code: Callable[[Path], bool]) -> None:
        self._is_code, self._allowance = is_code, archives.Allowance()
        self._unpacked_to: dict[File, Path] = {}

    def read(self, download: File) -> list[Folder]:
        try:
            entries = self._unwrapped(download)
        except UsageError as error:
            raise UsageError(f"cannot unpack {download.shown}: {error}") from None
        entries = self._without_handouts(_latest_attempts(entries))
        prefix = _assignment_prefix(entries)
        students: dict[tuple[str, str], Folder] = {}
        restored: dict[tuple[str, str], Path] = {}
        for entry in entries:
            name, is_file = entry.path.name, entry.path.is_file()
            match = _platforms_name(entry.path)
            if name == _SUPPLIED_RUNNER and len(entries) > 1 and not _imports_one_of(entry, entries):
                continue  # the teacher's copy, left among the submissions
            stem = Path(_ARCHIVE.sub(".zip", name)).stem if is_file else name
            key = (match["name"].removeprefix(prefix), match["id"]) if match else (stem.removeprefix(prefix), "")
            student = students.setdefault(key, Folder(key[0]))
            if match and match["file"] is None:
                continue
            if match and is_file:
                student.late |= bool(match.groupdict().get("late"))
                restored[key] = restored.get(key) or _new_scratch_folder()
                entry = _restored(entry, match, restored[key])
            self._add(entry, student, depth=0)
        namesakes = Counter(name for name, _ in students)
        for (name, number), student in students.items():
            student.name = f"{name} ({number})" if number and namesakes[name] > 1 else name
        _set_supplied_files_aside(list(students.values()))
        return list(students.values())

    def _without_handouts(self, entries: list[File]) -> list[File]:
        """A loose document is a student's only where students hand in loose files under names of their own."""
        loose = [each for each in entries if each.path.is_file() and not _platforms_name(each.path)]
        loose = [each for each in loose if not _ARCHIVE.search(each.path.name)]
        documents = [each for each in loose if not self._is_code(each.path)]
        are_students_loose = 2 * len(loose) >= len(entries) and not any(_platforms_name(each.path) for each in entries)
        handouts = [each for each in documents if not are_students_loose or _HANDOUT.search(each.path.stem)]
        if handouts:
            warn(f"taken for no student's work: {', '.join(each.path.name for each in handouts)}")
        return [each for each in entries if each not in handouts]

    def _unwrapped(self, download: File) -> list[File]:
        """The top-level entries, inside any folder or zip that only holds the rest."""
        entries, was_zipped = self._submissions(download), download.path.is_file()
        for _ in range(_MOST_WRAPPERS):
            if len(entries) != 1 or _platforms_name(path := entries[0].path):
                break
            inner = self._submissions(entries[0]) if path.is_dir() or archives.is_zip(path) else []
            is_one_students = any(self._is_code(each.path) and not _platforms_name(each.path) for each in inner)
            if not inner or (is_one_students and not (was_zipped and path.is_dir())):
                break
            entries, was_zipped = inner, False
        return entries

    def _submissions(self, holder: File) -> list[File]:
        """What a folder or a zip holds, without the likes of a README or a list of grades."""
        return [
            each
            for each in _entries(holder if holder.path.is_dir() else self._unpacked(holder))
            if each.path.is_dir()
            or self._is_code(each.path)
            or _platforms_name(each.path)
            or not _NO_SUBMISSION.fullmatch(each.path.name)
        ]

    def _add(self, entry: File, student: Folder, depth: int) -> None:
        if entry.path.is_dir():
            for inner in _entries(entry):
                if not (inner.path.is_symlink() and inner.path.is_dir()):  # it may lead in a circle
                    self._add(inner, student, depth)
        elif archives.is_zip(entry.path) and depth < _DEEPEST_ZIP:
            try:
                self._add(self._unpacked(entry), student, depth + 1)
            except UsageError as error:
                student.problems.append(f"{entry.shown.name} could not be unpacked: {error}.")
        elif _ARCHIVE.search(entry.path.name):
            student.problems.append(f"{entry.shown.name} was not unpacked: only zips are, up to {_DEEPEST_ZIP} deep.")
        else:
            (student.code if self._is_code(entry.path) else student.others).append(entry)

    def _unpacked(self, archive: File) -> File:
        if archive not in self._unpacked_to:
            folder = _new_scratch_folder()
            archives.unpack(archive.path, folder, self._allowance, _is_a_tools_name)
            self._unpacked_to[archive] = folder
        return File(self._unpacked_to[archive], archive.shown)


def _platforms_name(path: Path) -> re.Match[str] | None:
    patterns = (_MOODLE, _BLACKBOARD, _CANVAS) if path.is_file() else (_MOODLE,)
    return next(filter(None, (pattern.fullmatch(path.name) for pattern in patterns)), None)


def _latest_attempts(entries: list[File]) -> list[File]:
    """Blackboard gives every attempt. Of each student's, keep the last that has a file."""
    found = {each: match for each in entries if (match := _BLACKBOARD.fullmatch(each.path.name))}
    in_order = sorted(found.values(), key=lambda match: (bool(match["file"]), match["attempt"]))
    latest = {match["name"]: match["attempt"] for match in in_order}
    return [each for each in entries if each not in found or found[each]["attempt"] == latest[found[each]["name"]]]


def _entries(folder: File) -> list[File]:
    try:
        paths = sorted(folder.path.iterdir(), key=lambda path: (path.is_dir(), path.name))
    except PermissionError:
        return []
    return [
        File(path, folder.shown / path.name)
        for path in paths
        if not (_is_a_tools_name(path.name) or path.name == "__init__.py" or os.path.exists(path / "pyvenv.cfg"))
    ]


def _is_a_tools_name(name: str) -> bool:
    return name.startswith(".") or name in _FOLDERS_OF_TOOLS


def _assignment_prefix(entries: list[File]) -> str:
    """GitHub Classroom puts ASSIGNMENT-USER in ASSIGNMENT-submissions. Blackboard writes ASSIGNMENT_USER."""
    if names := [match["name"] for each in entries if (match := _BLACKBOARD.fullmatch(each.path.name))]:
        return "".join(os.path.commonprefix(names).rpartition("_")[:2])  # noqa: RUF071 (these are no paths)
    parents = {entry.shown.parent.name for entry in entries}
    match = re.fullmatch(r"(.+-)submissions(\.zip)?", parents.pop()) if parents else None
    return match[1] if match else ""


def _restored(entry: File, match: re.Match[str], folder: Path) -> File:
    """A copy under the name that the student gave it, beside their other files, so that their imports work."""
    name = (_CANVAS_RESUBMISSION.sub("", match["file"]) if match.re is _CANVAS else match["file"]).strip(". ")
    target = folder / name if name and not (folder / name).exists() else folder / entry.path.name
    try:
        return File(Path(shutil.copyfile(entry.path, target)), entry.shown)
    except OSError:  # loading it will say why
        return entry


def _set_supplied_files_aside(students: list[Folder]) -> None:
    with_company = [student for student in students if len(student.code) > 1]
    texts = {file: _text(file) for student in with_company for file in student.code}
    copies = Counter(text for student in with_company for text in {texts[file] for file in student.code})
    common = {text for text, count in copies.items() if count >= max(2, sum(bool(s.code) for s in students) / 2)}
    supplied = {
        texts[file]
        for student in with_company
        for file in student.code
        if _is_supplied(file, student, texts[file] in common)
    }
    for student in students if supplied and len(students) > 1 else ():
        student.supplied = [file for file in student.code if (texts.get(file) or _text(file)) in supplied]
        student.code = [file for file in student.code if file not in student.supplied]


def _is_supplied(file: File, student: Folder, is_common: bool) -> bool:
    """Any two of these: it is called runner.py, is the same for half of the class, or imports the student's code."""
    signs = is_common + (file.path.name.lower() == _SUPPLIED_RUNNER)
    return signs == 2 or (signs == 1 and _imports_one_of(file, student.code))


def _text(file: File) -> int:
    """A hash that leaves out white space, which editors change."""
    try:
        return hash(b"".join(file.path.read_bytes().split()))
    except OSError:
        return hash(file)


def _imports_one_of(file: File, files: list[File]) -> bool:
    return not {each.path for each in files if each != file}.isdisjoint(dependencies.files_of(file.path))


def _new_scratch_folder() -> Path:
    return Path(tempfile.mkdtemp(dir=_scratch().name)).resolve()


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    """It goes when the program ends, as a caller in Python may go on using what it loaded."""
    return tempfile.TemporaryDirectory(prefix="mnk-harness-", ignore_cleanup_errors=True)
