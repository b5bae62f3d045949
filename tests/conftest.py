import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from harness.games.chess.random_games import covering_positions

ROOT = Path(__file__).resolve().parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _hearing_ctrl_c():
    """A shell starts a background job deaf to Ctrl-C, and its children would be too."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """No test reads or writes the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MNK_HARNESS_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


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
    """Run the program as a user would."""
    return subprocess.run(
        [sys.executable, "-m", "harness", *map(str, args)],
        cwd=cwd,
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
        env={**os.environ, "PYTHONUTF8": "1", "COLUMNS": "120"},
    )


@pytest.fixture
def cli(tmp_path):
    """`cli("check", "mine.py")` runs the program in this test's own folder."""
    return lambda *args, **options: run_cli(*args, **{"cwd": tmp_path, **options})
