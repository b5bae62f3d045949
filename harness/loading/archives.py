"""Unpacking a zip into a scratch folder, within limits."""

import os
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from shutil import copyfileobj

from harness.errors import UsageError
from harness.system.memory import MEGABYTE
from harness.system.text_input import decode

MOST_MEGABYTES, MOST_FILES = 1000, 50_000
"""For one download unpacked, with all the zips inside it."""
_HAS_UTF8_NAME = 0x800


class Allowance:
    """What may still be unpacked."""

    def __init__(self) -> None:
        self.bytes, self.files = MOST_MEGABYTES * MEGABYTE, MOST_FILES

    def spend(self, size: int, files: int) -> None:
        if size > self.bytes or files > self.files:
            raise UsageError(
                f"it unpacks to {size / MEGABYTE:,.0f} MB in {files:,} file{'s' * (files != 1)}, "
                f"and the limit for a whole download is {MOST_MEGABYTES:,} MB in {MOST_FILES:,}"
            )
        self.bytes, self.files = self.bytes - size, self.files - files


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def unpack(path: Path, folder: Path, allowance: Allowance, is_skipped: Callable[[str], bool]) -> None:
    """Write the files under `folder` and nowhere else, a link as a plain file. Raises UsageError with the cause."""
    try:
        with zipfile.ZipFile(path) as archive:
            named = ((member, _parts(member)) for member in archive.infolist())
            wanted = [(member, parts) for member, parts in named if parts and not any(map(is_skipped, parts))]
            allowance.spend(sum(member.file_size for member, _ in wanted), len(wanted))  # zipfile reads no more
            folder.mkdir(parents=True, exist_ok=True)
            for member, parts in wanted:
                _extract(archive, member, folder.joinpath(*parts))
    except (zipfile.BadZipFile, zlib.error, EOFError, UnicodeError) as error:
        raise UsageError(f"it is damaged, or is no zip ({error})") from None
    except NotImplementedError as error:
        raise UsageError(f"it is packed in a way that Python cannot read ({error})") from None
    except RuntimeError:
        raise UsageError("it needs a password") from None
    except OSError as error:
        raise UsageError(str(error.strerror or error)) from None


def _extract(archive: zipfile.ZipFile, member: zipfile.ZipInfo, target: Path) -> None:
    if member.filename.endswith(("/", "\\")):
        target.mkdir(parents=True, exist_ok=True)
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    with archive.open(member) as packed, target.open("wb") as file:
        copyfileobj(packed, file)


def _parts(member: zipfile.ZipInfo) -> list[str]:
    """Its path, without anything that could lead out of a folder. A Mac writes UTF-8 names without saying so."""
    is_decoded = member.flag_bits & _HAS_UTF8_NAME or member.filename != member.orig_filename.replace(os.sep, "/")
    name = member.filename if is_decoded else decode(member.filename.encode("cp437"))
    parts = PurePosixPath(name.replace("\\", "/").replace(":", "_")).parts
    return [part for part in parts if part.strip("/. ")]
