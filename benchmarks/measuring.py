"""What the benchmarks share: the time and memory of a command, and a way to print figures."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

SAMPLES = Path(__file__).resolve().parents[1] / "tests" / "data" / "samples"
_SAMPLE_EVERY_SECONDS = 0.02


@dataclass(frozen=True)
class Run:
    seconds: float
    """Wall time, start-up included."""
    peak_mb: float
    """The most resident memory seen in the process and its descendants together."""
    stdout: str
    stderr: str


def run_python(*args: object, cwd: Path | None = None, env: Mapping[str, str] | None = None, status: int = 0) -> Run:
    """Run this interpreter with `args`, and fail unless it exits with `status`."""
    command = [sys.executable, *map(str, args)]
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(
            command, cwd=cwd, env={**os.environ, **(env or {})}, stdin=subprocess.DEVNULL, stdout=out, stderr=err
        )
        while process.poll() is None:
            peak = max(peak, _resident_bytes(process))
            time.sleep(_SAMPLE_EVERY_SECONDS)
        seconds = time.perf_counter() - started
        out.seek(0)
        err.seek(0)
        run = Run(seconds, peak / 2**20, out.read().decode(), err.read().decode())
    assert process.returncode == status, f"{command} exited with {process.returncode}:\n{run.stderr}"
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


def _resident_bytes(root: psutil.Process) -> int:
    total = 0
    with suppress(psutil.Error):  # any of them may end between two calls
        for process in root, *root.children(recursive=True):
            with suppress(psutil.Error):
                total += process.memory_info().rss
    return total
