"""What a Dask worker must have in common with the judge, and which machine it is on."""

import platform
import sys
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from harness.system.cache import source_digest
from harness.system.cpu import usable_cores
from harness.system.version import __version__

_PEERS = "easyAI", "pyspiel"
"""Built-in strategies take part only where these are installed."""


class Identity(NamedTuple):
    version: str
    python: str
    source: str
    peers: tuple[str, ...]
    host: str
    cores: int


@cache
def introduce() -> tuple[object, ...]:
    """This process's identity. Every release must answer to this name with a plain tuple, its version first."""
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    return __version__, python, source_digest(), tuple(filter(find_spec, _PEERS)), _host(), usable_cores()


def difference(introduction: tuple[object, ...]) -> str | None:
    """Why a worker cannot take our jobs, as words to follow its name."""
    ours = read(introduce())
    if introduction[0] != ours.version:
        return f"has mnk-harness {introduction[0]}, and this is {ours.version}"
    if len(introduction) != len(ours) or read(introduction).source != ours.source:
        return f"has a copy of mnk-harness {ours.version} whose source differs from this one's"
    if (python := read(introduction).python) != ours.python:
        return f"runs Python {python}, and this is Python {ours.python}"
    return None


def read(introduction: tuple[object, ...]) -> Identity:
    return Identity._make(introduction)


def _host() -> str:
    """Containers that share a kernel share its cores too, whatever their host names."""
    with suppress(OSError):
        return Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    return platform.node()
