"""The machine that a run is measured on."""

import hashlib
import platform
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import psutil

from harness.results import Environment
from harness.system.cpu import usable_cores
from harness.system.version import __version__


@cache
def this_machine() -> Environment:
    cpu, memory = _cpu_name(), psutil.virtual_memory().total >> 20
    versions = {"mnk-harness": __version__}
    for package in "numba", "numpy", "sortedcontainers":
        with suppress(PackageNotFoundError):
            versions[package] = version(package)
    python = f"{platform.python_implementation()} {platform.python_version()}"
    return Environment(
        machine=hashlib.sha256(f"{platform.node()} {cpu} {python}".encode()).hexdigest()[:8],
        cpu=cpu,
        cores=usable_cores(),
        memory_mb=memory,
        system=f"{platform.system()} {platform.machine()}",
        python=python,
        versions=versions,
    )


def _cpu_name() -> str:
    with suppress(OSError):
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()
