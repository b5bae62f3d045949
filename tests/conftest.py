import gc
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import settings

from harness import effort
from harness.cli import main
from harness.games.chess.random_games import covering_positions

ROOT = Path(__file__).resolve().parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

# At Python's usual 700, the collector scans every library and every collected test again and again.
gc.set_threshold(50_000)


@pytest.fixture(scope="session", autouse=True)
def _hearing_ctrl_c():
    """A shell starts a background job deaf to Ctrl-C, and its children would be too."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """No test reads or writes the user's cache. The processes of one session share theirs."""
    own = tmp_path_factory.getbasetemp()
    session = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MNK_HARNESS_CACHE", str(session / "cache"))
        yield


@pytest.fixture(scope="session", autouse=True)
def _leaving_ties():
    """A quick run in this process starts no further workers to settle a tie.

    On a busy machine nearly every rank is in doubt, and they would triple its cost. tests/measure tests them.
    """
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(effort, "QUICK", replace(effort.QUICK, most_processes=effort.QUICK.processes))
        yield


@pytest.fixture
def undrawn(monkeypatch):
    """Spares a test that does not look at the report the time of drawing it."""
    monkeypatch.setattr("harness.report.render", lambda *results: {})


@pytest.fixture(scope="session")
def data():
    """The folder of solved positions (truth/) and sample programs (samples/)."""
    return ROOT / "tests" / "data"


@pytest.fixture(scope="session")
def public():
    """The folder of public data, which is not part of the project."""
    folder = ROOT.parent / "shared" / "public"
    if not folder.is_dir():
        pytest.skip("the public data sets are not beside this clone")
    return folder


@pytest.fixture(scope="session")
def covering():
    """Chess positions that between them use every rule."""
    return covering_positions()


def run_cli(*args, cwd, stdin="", timeout=300):
    """Run the program in a process of its own, for a test of how it starts or of what it does to its process."""
    return subprocess.run(
        [sys.executable, "-m", "harness", *map(str, args)],
        cwd=cwd,
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
        env={**os.environ, "PYTHONUTF8": "1", "COLUMNS": "120"},
    )


def call_cli(*args, cwd, stdin=""):
    """Like `run_cli`, but in this process, which saves a second or more of importing."""
    words = [*map(str, args)]
    with pytest.MonkeyPatch.context() as patch, _stream(stdin) as typed, _stream() as out, _stream() as err:
        patch.chdir(cwd)
        patch.setenv("COLUMNS", "120")
        for name, stream in ("stdin", typed), ("stdout", out), ("stderr", err):
            patch.setattr(sys, name, stream)
        try:
            status = main(words)
        except SystemExit as stop:
            status = stop.code
        out.seek(0)
        err.seek(0)
        return subprocess.CompletedProcess(words, status, out.read(), err.read())


@contextmanager
def _stream(text=""):
    """A real file, as some commands use the bytes or the descriptor of a standard stream."""
    with tempfile.TemporaryFile("w+", encoding="utf-8") as file:
        file.write(text)
        file.seek(0)
        yield file


@pytest.fixture
def cli(tmp_path):
    """`cli("check", "mine.py")` runs the program in this test's own folder."""
    return lambda *args, **options: call_cli(*args, **{"cwd": tmp_path, **options})
