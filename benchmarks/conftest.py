import io
import subprocess
import tarfile
from functools import partial
from pathlib import Path

import pytest

from benchmarks.measuring import run_harness

RELEASE = "92f58b4"


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """No benchmark reads or writes the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MNK_HARNESS_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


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
