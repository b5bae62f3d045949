"""What the benchmarks share: the time and memory of a command, and a way to print figures."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, takewhile
from pathlib import Path

import psutil

from harness.measure.timing_workers import high_water_bytes

SAMPLES = Path(__file__).resolve().parents[1] / "tests" / "data" / "samples"
_SAMPLE_EVERY_SECONDS = 0.05
_SAMPLES_BETWEEN_SEARCHES = 5
"""Looking more often would take a share of the cores that are being timed."""


@dataclass(frozen=True)
class Run:
    seconds: float
    """Wall time, start-up included."""
    peak_mb: float
    """The most resident memory seen in the process and its descendants together."""
    own_peak_mb: float
    """The same, without its descendants."""
    stdout: str
    stderr: str


def run_python(*args: object, cwd: Path | None = None, env: Mapping[str, str] | None = None, status: int = 0) -> Run:
    """Run this interpreter with `args`, and fail unless it exits with `status`."""
    command = [sys.executable, *map(str, args)]
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        started, peak, own_peak = time.perf_counter(), 0, 0
        child = subprocess.Popen(
            command, cwd=cwd, env={**os.environ, **(env or {})}, stdin=subprocess.DEVNULL, stdout=out, stderr=err
        )
        process = psutil.Process(child.pid)
        ended = threading.Event()
        threading.Thread(target=lambda: (child.wait(), ended.set())).start()
        for sample in takewhile(lambda _: not ended.is_set(), count()):
            if sample % _SAMPLES_BETWEEN_SEARCHES == 0:
                descendants = _descendants(process)
            own = _resident_bytes(process)
            own_peak = max(own_peak, own, high_water_bytes(child.pid))
            peak = max(peak, own_peak, own + sum(map(_resident_bytes, descendants)))
            ended.wait(_SAMPLE_EVERY_SECONDS)
        seconds = time.perf_counter() - started
        out.seek(0)
        err.seek(0)
        run = Run(seconds, peak / 2**20, own_peak / 2**20, out.read().decode(), err.read().decode())
    assert child.returncode == status, f"{command} exited with {child.returncode}:\n{run.stderr}"
    return run


def run_harness(*args: object, cwd: Path | None = None, env: Mapping[str, str] | None = None, status: int = 0) -> Run:
    """Run `mnk-harness ARGS` as a user would."""
    return run_python("-m", "harness", *args, cwd=cwd, env=env, status=status)


def compile_seconds(code: str) -> float:
    """How much longer Python code takes with an empty numba cache than with a full one."""
    with tempfile.TemporaryDirectory() as cache:
        cold, warm = (run_python("-c", code, env={"NUMBA_CACHE_DIR": cache}).seconds for _ in range(2))
    return cold - warm


def seconds_of(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def show(benchmark, title: str, **figures: object) -> None:
    """Print a benchmark's figures on one line, and keep them in pytest-benchmark's record."""
    benchmark.extra_info.update(figures)
    texts = (f"{name.replace('_', ' ')} {_format(figure)}" for name, figure in figures.items())
    print(f"\n{title}: {', '.join(texts)}")


def _format(figure: object) -> str:
    if isinstance(figure, int) or (isinstance(figure, float) and figure >= 100):
        return f"{figure:,.0f}"
    return f"{figure:.3g}" if isinstance(figure, float) else str(figure)


def _descendants(process: psutil.Process) -> list[psutil.Process]:
    with suppress(psutil.Error):
        return process.children(recursive=True)
    return []


def _resident_bytes(process: psutil.Process) -> int:
    with suppress(psutil.Error):  # it may have ended
        return process.memory_info().rss
    return 0
