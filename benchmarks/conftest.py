import io
import statistics
import subprocess
import tarfile
import threading
from functools import partial
from pathlib import Path

import pytest

from benchmarks.measuring import run_harness
from harness.measure import reference

RELEASE = "92f58b4"
REFERENCE_SECONDS = 50e-6
"""The harness's reference loop, on the core that the limits in seconds are meant for."""
_SECONDS_BETWEEN_LOOKS = 0.1


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """No benchmark reads or writes the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MNK_HARNESS_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def assert_within():
    """Holds a time to its limit, which grows in proportion if the cores were slower than that meanwhile."""
    times, done = [reference.time_on(0)], threading.Event()

    def watch():
        while not done.wait(_SECONDS_BETWEEN_LOOKS):
            times.append(reference.time_on(len(times)))

    def check(seconds, limit):
        slowness = max(1, statistics.mean(times) / REFERENCE_SECONDS)
        print(f"{seconds:.3g} s against a limit of {limit:g} s, on cores that take {slowness:.2f} times as long")
        assert seconds <= limit * slowness

    (thread := threading.Thread(target=watch)).start()
    yield check
    done.set()
    thread.join()


@pytest.fixture(scope="session")
def run_release(pytestconfig):
    """`run_harness` for release 1.0.0. It stays in pytest's cache, so that its kernels are compiled once."""
    folder = pytestconfig.cache.mkdir(f"release-{RELEASE}")
    if not (folder / "harness").is_dir():
        command = ["git", "archive", RELEASE, "harness", "strategies"]
        try:
            archive = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, check=True).stdout
        except (OSError, subprocess.CalledProcessError):
            pytest.skip(f"there is no git history to take {RELEASE} from")
        with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
            tar.extractall(folder, filter="data")
    return partial(run_harness, env={"PYTHONPATH": str(folder)})
