"""Unpacking a zip into a scratch folder, within limits."""

import lzma
import os
import zipfile
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path, PurePosixPath
from shutil import copyfileobj

from harness.system import scratch
from harness.system.memory import MEGABYTE
from harness.system.text_input import encoding_of

MOST_MEGABYTES, MOST_FILES = 1000, 50_000
"""For one download unpacked, with all the zips inside it."""
_HAS_UTF8_NAME = 0x800
_NAME_ENCODINGS = ["utf-8", "cp850", "cp866", "gb18030", "cp932"]
"""What a Mac writes without saying so, and Windows in the West, Russia, China and Japan.

Where cp437 has a letter of a Western name, cp850 has the same one.
"""
_LONGEST_NAME = 240
"""In bytes. File systems allow 255."""
_FAILURES = zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, RuntimeError, OSError


class CannotUnpack(Exception):
    """The fault is the zip's, and not this machine's. The message gives the cause."""


class Allowance:
    """What may still be unpacked."""

    def __init__(self) -> None:
        self.bytes, self.files = MOST_MEGABYTES * MEGABYTE, MOST_FILES

    def spend(self, size: int, files: int) -> None:
        if size > self.bytes or files > self.files:
            raise CannotUnpack(
                f"it unpacks to {size / MEGABYTE:,.0f} MB in {files:,} file{'s' * (files != 1)}, "
                f"and the limit for a whole download is {MOST_MEGABYTES:,} MB in {MOST_FILES:,}"
            )
        self.bytes, self.files = self.bytes - size, self.files - files


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def unpack(path: Path, folder: Path, allowance: Allowance, is_skipped: Callable[[str], bool]) -> dict[Path, str]:
    """Write the files under `folder` and nowhere else, a link as a plain file. `is_skipped` is asked about folders.

    An entry that cannot be unpacked stops no other. Return the cause for each, by the path where it is missed.
    """
    failed: dict[Path, str] = {}
    try:
        with zipfile.ZipFile(path) as archive:
            named = zip(archive.infolist(), map(_parts, _names(archive.infolist())), strict=True)
            wanted = [(member, parts) for member, parts in named if parts and not any(map(is_skipped, parts[:-1]))]
            allowance.spend(sum(member.file_size for member, _ in wanted), len(wanted))  # zipfile reads no more
            for member, parts in wanted:
                target = folder.joinpath(*parts)
                try:
                    with scratch.needing_room():
                        _extract(archive, member, target)
                except _FAILURES as error:
                    failed[next(filter(os.path.exists, (target, *target.parents)))] = _cause(error)
    except _FAILURES as error:
        raise CannotUnpack(_cause(error)) from None
    return failed


def _cause(error: Exception) -> str:
    """Why the zip is at fault. A full temporary folder is no fault of the zip's, and is raised again."""
    if isinstance(error, scratch.TemporaryFolderFull):
        raise error
    if isinstance(error, FileExistsError):
        return "the zip holds two things of that name"
    if isinstance(error, NotImplementedError):
        return f"it is packed in a way that Python cannot read ({error})"
    if isinstance(error, RuntimeError):
        return "it needs a password"
    return getattr(error, "strerror", None) or f"it is damaged, or is no zip ({error})"


def _extract(archive: zipfile.ZipFile, member: zipfile.ZipInfo, target: Path) -> None:
    is_folder = member.filename.endswith(("/", "\\"))
    for folder in reversed([target, *target.parents] if is_folder else target.parents):
        if not folder.is_dir():  # one at a time, so that a path that is too long leaves its student's folder
            folder.mkdir()
    if not is_folder:
        with target.open("xb") as file, archive.open(member) as packed:
            copyfileobj(packed, file)


def _names(members: Sequence[zipfile.ZipInfo]) -> list[str]:
    """One name is too short to tell its encoding by, so all those that do not state theirs are read together."""
    raw = {each: each.orig_filename.encode("cp437") for each in members if not _is_decoded(each)}
    encoding = encoding_of(b"\n".join(raw.values()), _NAME_ENCODINGS)
    return [raw[each].decode(encoding, "replace") if each in raw else each.filename for each in members]


def _is_decoded(member: zipfile.ZipInfo) -> bool:
    """Since Python 3.12, zipfile also takes the name from an extra field that holds it in UTF-8."""
    has_extra_name = member.filename != member.orig_filename.replace(os.sep, "/")
    return bool(member.flag_bits & _HAS_UTF8_NAME) or has_extra_name or member.filename.isascii()


def _parts(name: str) -> list[str]:
    """The path, without anything that could lead out of a folder."""
    parts = PurePosixPath(name.replace("\\", "/").replace(":", "_")).parts
    return [_shortened(part) for part in parts if part.strip("/. ")]


def _shortened(name: str) -> str:
    """It keeps both ends, where a platform puts the student and the kind of file, and stays distinct."""
    data, kept = name.encode(), _LONGEST_NAME // 2 - 5
    if len(data) <= _LONGEST_NAME:
        return name
    return f"{data[:kept].decode(errors='ignore')}~{zlib.crc32(data):08x}~{data[-kept:].decode(errors='ignore')}"
