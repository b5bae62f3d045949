"""Refusing work that cannot fit in memory, before it starts."""

from contextlib import suppress
from decimal import Decimal
from pathlib import Path

import psutil

from harness.errors import UsageError

MEGABYTE = 2**20
_PROGRAM = 200 * MEGABYTE
"""What Python and its libraries take before any table is built."""
_ALWAYS_ALLOWED = 32 * MEGABYTE
_CGROUP_LIMITS = "/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"


def room(limit_mb: int | None) -> int:
    """The bytes that tables may take, under the user's limit and within what is free."""
    allowed = _free() if limit_mb is None else min(_free(), limit_mb * MEGABYTE - _PROGRAM)
    return max(allowed, _ALWAYS_ALLOWED)


def require_room(needed: int, limit_mb: int | None, work: str, advice: str = "") -> None:
    """Refuse, with the estimate, unless tables of `needed` bytes fit."""
    if needed <= _ALWAYS_ALLOWED or needed <= room(limit_mb):
        return
    by_limit = limit_mb is not None and limit_mb * MEGABYTE < _free()
    have = f"the limit is {limit_mb:,} MB" if by_limit else f"{format_bytes(_free())} is free"
    raise UsageError(f"{work} needs about {format_bytes(needed + _PROGRAM)} of memory, and {have}. {advice}".strip())


def format_bytes(size: int) -> str:
    if size < 1024 * MEGABYTE:
        return f"{size / MEGABYTE:.0f} MB"
    for power, unit in (3, "GB"), (4, "TB"), (5, "PB"):
        if size < 1024 ** (power + 1):
            return f"{size / 1024**power:.1f} {unit}"
    return f"10^{Decimal(size).adjusted()} bytes"


def _free() -> int:
    """What the machine has free, or less in a container, whose limit psutil does not see."""
    free = psutil.virtual_memory().available
    for path in _CGROUP_LIMITS:
        with suppress(OSError, ValueError):
            free = min(free, int(Path(path).read_text()) - psutil.Process().memory_info().rss)
    return free
