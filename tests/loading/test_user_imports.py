"""A user's folder hides nothing from a worker, and a check leaves it as it was."""

import os
import shutil
import subprocess
import sys

import pytest

from harness.terms import Verdict
from tests.conftest import run_cli
from tests.runs import judged

MINE = """
from strategies import Strategy
{top}

class Mine(Strategy):
    def __init__(self, game):
        super().__init__(game)
        self.board = [0] * game.cells

    def play(self, cell, player):
        {inside}
        self.board[cell] = player
        return {won}(self.board, self.game.lines, player)
"""
RULES = (
    "def won(board, lines, player):\n    return any(all(board[cell] == player for cell in line) for line in lines)\n"
)
EXERCISES = "array", "ctypes", "dis", "decimal", "json", "numbers", "psutil", "random", "tempfile", "typing"


def verdict(folder, top=RULES, inside="pass", won="won"):
    (folder / "mine.py").write_text(MINE.format(top=top, inside=inside, won=won))
    row = judged("mine.py", folder=folder, games=["2x3"])["mine"]
    return row.verdict, row.message


RIGHT = Verdict.CORRECT, "Right on all 200 games."


@pytest.fixture(autouse=True)
def _writing_bytecode(monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)


def add_exercises(folder):
    for name in EXERCISES:
        (folder / f"{name}.py").write_text("raise SystemExit('week 3')")


def test_exercises_hide_nothing_from_the_judge_the_worker_a_library_or_the_file(data, tmp_path):
    shutil.copytree(data / "faults" / "neighbour", tmp_path, dirs_exist_ok=True)
    add_exercises(tmp_path)
    top = f"import os, random, statistics, sys\nsys.path.insert(0, os.path.dirname(__file__))\n{RULES}"
    (tmp_path / "mine.py").write_text(MINE.format(top=top, inside="random.random()", won="won"))
    result = run_cli("check", "good.py", "mine.py", "--games", "2x3", cwd=tmp_path)
    assert (result.returncode, result.stdout.count("right on all 200 games")) == (0, 2), result.stdout + result.stderr


@pytest.mark.parametrize("name", ["array", "queue", "rich"])
def test_a_helper_that_has_the_name_of_a_library_is_still_the_users(name, tmp_path):
    if name in sys.builtin_module_names:
        pytest.skip("Python itself would not import the helper")
    (tmp_path / f"{name}.py").write_text(RULES)
    assert verdict(tmp_path, top=f"import {name}", won=f"{name}.won") == RIGHT


def test_a_package_that_has_the_name_of_a_library_is_still_the_users(tmp_path):
    (tmp_path / "code").mkdir()
    (tmp_path / "code" / "__init__.py").touch()
    (tmp_path / "code" / "rules.py").write_text(RULES)
    assert verdict(tmp_path, top="from code.rules import won") == RIGHT


def test_no_bytecode_is_left_by_a_late_import_or_by_a_child(tmp_path):
    (tmp_path / "rules.py").write_text(RULES)
    child = f"import subprocess, sys\nsubprocess.run([sys.executable, '-c', 'import rules'], cwd={str(tmp_path)!r})"
    assert verdict(tmp_path, top=child, inside="from rules import won") == RIGHT
    assert sorted(os.listdir(tmp_path)) == ["mine.py", "rules.py"]


CHANGES_A_SETTING = """
import os, numba
os.environ["NUMBA_WARNINGS"] = "0"
numba.njit(lambda: 1)()
@numba.njit(cache=True)
def later():
    return 2
later()
"""


def test_numba_leaves_no_cache_beside_the_file_from_a_worker_or_from_load(data, tmp_path):
    shutil.copy(data / "faults" / "numba_cached.py", tmp_path)
    assert judged("numba_cached.py", folder=tmp_path, games=["2x3"])["fast"].verdict is Verdict.CORRECT
    script = tmp_path / "numba_cached.py"
    with script.open("a") as file:  # numba reads its settings anew after the first compilation that follows
        file.write(CHANGES_A_SETTING)
    code = "import harness, strategies; harness.load('numba_cached.py')(strategies.Game(3, 3, 3)).play(0, 1)"
    subprocess.run([sys.executable, "-P", "-c", code], cwd=tmp_path, check=True)
    assert os.listdir(tmp_path) == ["numba_cached.py"]


def test_a_script_that_only_names_a_strategys_file_is_still_a_script(tmp_path):
    (tmp_path / "mine.py").write_text("from strategies import Strategy")
    (tmp_path / "game.py").write_text("USAGE = 'mine.py'\nclass BadMove(Exception): pass\ndef winner(board): pass")
    assert list(judged("game.py", folder=tmp_path)) == ["game.py:winner"]
