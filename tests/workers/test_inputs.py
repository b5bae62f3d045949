"""What a worker is seen to read."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

import pytest

from harness.loading.contestant import Code
from harness.loading.dependencies import files_of
from harness.settings import Settings
from harness.workers import inputs
from harness.workers.worker import Worker, WorkerFailure

MINE = """
import importlib, os, pathlib, subprocess, sys
import sortedcontainers
here = pathlib.Path(__file__).parent
sys.path.append(str(here.parent))
importlib.import_module("far" + "away")
(here / ("bo" + "ok")).read_text()
subprocess.run([sys.executable, "engine.py"], cwd=here)
(here / "log").write_text("written, not read")
pathlib.Path("scratch").write_text("") or pathlib.Path("scratch").read_text()
try:
    open(here / "optional.json")
except FileNotFoundError:
    os._exit(1)
"""
READ = "mine/mine.py", "faraway.py", "mine/book", "mine/engine.py", "mine/optional.json"


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    root = tmp_path_factory.mktemp("inputs")
    (root / "mine").mkdir()
    for name in READ[:-1]:
        (root / name).write_text(MINE if name == READ[0] else "1")
    with inputs.recording() as files, Worker(Settings()) as worker, suppress(WorkerFailure):
        worker.load(Code(path=str(root / READ[0]), shown="mine.py", attribute="Mine"))
    return root, files


def test_what_was_read_is_known_even_after_a_crash(recorded):
    root, files = recorded
    assert {path for path in files if path.startswith(str(root))} == {str(root / name) for name in READ}
    assert [Path(path).name for path in files if "sortedcontainers" in path] == ["__init__.py"]


@pytest.mark.parametrize("name", READ)
def test_a_change_to_any_of_it_is_noticed_but_not_saving_it_again(recorded, name):
    root, files = recorded
    file = root / name
    before = file.read_bytes() if file.exists() else None
    file.write_text("2")
    os.utime(file, (1, 1))
    assert not inputs.are_unchanged(files)
    file.unlink() if before is None else file.write_bytes(before)
    assert inputs.are_unchanged(files)


def test_a_helper_in_a_folder_that_the_file_names_belongs_to_its_source(data):
    folder = data / "faults" / "stale_helper"
    assert files_of(folder / "mine.py") == [folder / "mine.py", folder / "lib" / "rules.py"]


def test_resuming_judges_again_after_a_helper_is_broken(data, tmp_path, cli):
    shutil.copytree(data / "faults" / "stale_helper", tmp_path, dirs_exist_ok=True)
    mine, rules = tmp_path / "mine.py", tmp_path / "lib" / "rules.py"
    mine.write_text(mine.read_text().replace('"lib"', '"l" + "ib"'))  # so that only running it finds the helper
    assert cli("check", "mine.py", "--games", "2x3", "--out", "out").returncode == 0
    rules.write_text(rules.read_text().replace("any(", "all("))
    assert cli("check", "--resume", "--out", "out").returncode == 1
