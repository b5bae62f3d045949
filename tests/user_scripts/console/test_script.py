import json
import sys

import pytest

from harness.user_scripts import console
from harness.user_scripts.console.program import State, screens_after
from tests.tasks.whole_game.games_of_ours import game


def written(folder, source, name="game.py"):
    (folder / name).write_text(source, encoding="utf-8")
    return console.Script(folder / name)


@pytest.mark.parametrize("body", ["pass", "print('again')", "try: int('x')\n    except: continue"])
def test_an_endless_loop_is_stopped(body, tmp_path):
    script = written(tmp_path, f"input()\nwhile True:\n    {body}")
    (screen,) = screens_after(script, [["1"]], 0.1)
    assert screen.state is State.HUNG
    assert screen.place[0] == str(script.path)


def test_nothing_is_written_beside_the_script_and_its_data_is_read(tmp_path):
    (tmp_path / "greeting.txt").write_text("Hello")
    source = """
from pathlib import Path
open('a', 'w').close(); Path(__file__).with_name('c').write_text('')
import helper
input(open('greeting.txt').read())"""
    written(tmp_path, "open('d', 'a').close()", "helper.py")
    (screen,) = screens_after(written(tmp_path, source), [[]], 5)
    assert (screen.text, screen.waits) == ("Hello", True)
    assert {each.name for each in tmp_path.iterdir()} == {"game.py", "helper.py", "greeting.txt"}


def test_the_process_is_left_as_it_was(tmp_path):
    before = sys.stdin, sys.stdout, sys.argv, sys.modules["__main__"], sys.getrecursionlimit()
    screens_after(written(tmp_path, "import sys\nsys.setrecursionlimit(99999)\nsys.stdout = None\n1 / 0"), [[]], 5)
    assert (sys.stdin, sys.stdout, sys.argv, sys.modules["__main__"], sys.getrecursionlimit()) == before


def test_a_game_is_found_behind_an_import_and_a_module_of_functions_has_none(tmp_path):
    written(tmp_path, game(), "loop.py")
    assert console.find_game_loop(written(tmp_path, "print('Hi')\nimport loop").path).controls
    assert console.find_game_loop(written(tmp_path, "def winner(input):\n    return input[0]").path) is None


def test_a_notebook_is_run_past_a_failing_cell_and_no_further_than_its_game(tmp_path):
    sources = ["%matplotlib inline\nprint(undefined)\n", game(), "print('O wins')\n1 / 0"]
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": each} for each in sources]})
    *_, last = screens_after(written(tmp_path, notebook, "game.ipynb"), [[key] for key in "14253"], 5)
    assert last.state is State.EXITED
    assert last.text.endswith("Player X wins!\n")


@pytest.mark.parametrize(
    ("body", "is_a_crash"),
    [
        ("open('save', 'w').close(); os.remove('save'); os.remove('save')", True),
        ("os.mkdir('saves'); os.mkdir('saves')", True),
        ("os.remove('never handed in')", False),
    ],
)
def test_tripping_over_its_own_files_is_a_crash(body, is_a_crash, tmp_path):
    script = written(tmp_path, f"import os\ninput()\n{body}")
    (screen,) = screens_after(script, [["1"]], 5)
    assert (screen.state is State.CRASHED, screen.place == (str(script.path), 3)) == (is_a_crash, is_a_crash)
