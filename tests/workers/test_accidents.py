"""Code that loops, crashes or cannot be loaded gets a verdict of its own, and harms nothing else."""

import shutil
import sys

import psutil
import pytest

from harness.terms import Verdict
from tests.runs import SPECIMENS, judged, marked

FILE = "accidents.py"
CRASHED, TIMEOUT = Verdict.CRASHED, Verdict.TIMEOUT
ACCIDENTS = {
    "loops": (TIMEOUT, "no answer within 0.5 s"),
    "loops-in-init": (TIMEOUT, "no answer"),
    "thinks-for-ever": (TIMEOUT, "no answer"),
    "eats-memory": (CRASHED, "more than 150 MB"),
    "raises": (CRASHED, "IndexError"),
    "recurses": (CRASHED, "RecursionError"),
    "interrupts": (CRASHED, "KeyboardInterrupt"),
    "exits": (CRASHED, "exit(0)"),
    "reads-input": (CRASHED, "asked for input"),
    "ends-its-process": (CRASHED, "exit status 0"),
    "kills-itself": (CRASHED, "signal 9"),
    "segfaults": (CRASHED, "signal 11"),
    "leaves-children": (CRASHED, "OSError: gone"),
    "wrong-signature": (CRASHED, "missing 1 required"),
    "supports-raises": (CRASHED, "AttributeError"),
}
AT_IMPORT = {
    "missing.py": ("import no_such_package", "No module named 'no_such_package'"),
    "syntax.py": ("class Mine(Strategy:", "SyntaxError"),
    "asks.py": ("input()", "asked for input"),
    "ends.py": ("import os; os._exit(3)", "exit status 3"),
    "hangs.py": ("import time; time.sleep(60)", "no answer"),
}

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the specimens use Linux's signals")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("accidents")
    for file in FILE, "one_line_short.py":
        shutil.copy(SPECIMENS / file, folder)
    for file, (line, _) in AT_IMPORT.items():
        (folder / file).write_text(f"from strategies import Strategy\n{line}\n")
    return folder


@pytest.fixture(scope="module")
def rows(folder):
    before = set(psutil.Process().children(recursive=True))
    rows = judged(".", folder=folder, games=["2x3"], timeout=0.5, memory=150)
    assert set(psutil.Process().children(recursive=True)) <= before
    return rows


@pytest.mark.parametrize("name", ACCIDENTS)
def test_an_accident_is_named_with_its_file_and_line(rows, name):
    verdict, words = ACCIDENTS[name]
    assert rows[name].verdict is verdict
    assert words in rows[name].message
    assert rows[name].message.endswith(f", at {marked(FILE, name)}.")


def test_a_bare_except_cannot_swallow_the_timeout(rows):
    assert rows["loops-under-a-bare-except"].verdict is TIMEOUT
    assert f"at {FILE}:" in rows["loops-under-a-bare-except"].message


def test_a_class_without_play_is_told_to_define_it(rows):
    assert "must define play(cell, player)" in rows["forgets-play"].message


@pytest.mark.parametrize(
    ("name", "got"), [("plays-a-taken-cell", 0), ("plays-off-the-board", -6), ("plays-nothing", "None")]
)
def test_an_illegal_move_is_wrong(rows, name, got):
    row = rows[name]
    assert (row.verdict, row.counterexample.got) == (Verdict.WRONG, got)
    assert row.counterexample.returned_at == marked(FILE, name)
    assert "illegal" in row.message


@pytest.mark.parametrize("file", AT_IMPORT)
def test_a_file_that_cannot_be_loaded_gets_a_crashed_row_with_no_task_or_game(rows, file):
    row = rows[file]
    assert (row.verdict, row.source, row.task, row.game) == (CRASHED, file, None, None)
    assert AT_IMPORT[file][1] in row.message
    assert f"at {file}:2." in row.message


def test_a_right_strategy_among_them_is_unaffected(rows):
    assert (rows["one-line-short"].verdict, rows["one-line-short"].cases) == (Verdict.CORRECT, 200)


def test_no_process_that_a_strategy_started_is_left(rows, folder):
    started = dict(map(reversed, map(str.split, (folder / "children.txt").read_text().splitlines())))
    assert set(started.values()) == {"plain", "detached"}
    assert [label for pid, label in started.items() if is_running(int(pid))] == []


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
