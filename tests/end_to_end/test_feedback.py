"""A student has only their page and their own files. What the page offers must fail, and pass once they mend it."""

import html
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from harness.cli import main
from harness.loading.contestant import Code
from harness.report.content.generated_tests import generated_test
from harness.tasks.evidence_in_worker import prepared
from tests.report.records import row

DATA = Path(__file__).parents[1] / "data"
LINES = "LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (2, 5, 8), (0, 4, 8), (2, 4, 6)]\n"
RULES = f"""{LINES}

def winner(board):
    for a, b, c in LINES:
        if board[a] == board[b] == board[c] != " ":
            return board[a]
    return None
"""
LOOP = """
board = [" "] * 9
for mark in "XOXOXOXOX":
    while True:
        try:
            spot = int(input(f"{mark}, your square (1-9): ")) - 1
            if board[spot] == " ":
                break
        except:
            print("Try again")
    board[spot] = mark
    if winner(board):
        print(mark, "wins")
        break
else:
    print("Draw")
"""
PLAYER = """
import random


def computer_move(board):
    free = []
    for cell in range(9):
        if board[cell] == " ":
            free.append(cell)
    for mark in "OX":
        for spot in free:
            if winner(board[:spot] + [mark] + board[spot + 1 :]):
                return spot
    return free[0]
"""
SAVES = """import pathlib
saved = pathlib.Path(__file__).with_name('scores.txt').write_text('')
kept = (pathlib.Path.home() / 'best.txt').write_text('')
"""
COLUMN = "(0, 3, 6), ", "(0, 3, 6), (1, 4, 7), "


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


def program(name):
    return {"ttt.py": (DATA / "programs" / name).read_text()}


# Each student's files, their mend, and a line that their page must quote.
CLASS = {
    "modules": ({"rules.py": RULES, "play.py": f"from rules import winner\n{LOOP}"}, COLUMN, LINES.strip()),
    "notebook": ({"ttt.ipynb": notebook("%matplotlib inline", RULES, LOOP)}, COLUMN, "if winner(board):"),
    "drawfirst": (
        program("loop_draw_before_win.py"),
        ('" " not in cells', '" " not in cells and not has_line(mark)'),
        '16 | if " " not in cells:',
    ),
    "inline": (
        program("inline_wrong.py"),
        ("held[mark] in LINES", "any(line <= held[mark] for line in LINES)"),
        "12 |     if held[mark] in LINES:",
    ),
    "printer": (
        program("draw_announced_as_win.py"),
        ("board) != 0", "board) > 0"),
        "9 |     return 0 if 0 in board else -1",
    ),
    "window": (
        {"ttt.py": f"{SAVES}from tkinter import *\nfrom colorama import Fore\nroot = Tk()\n{RULES}"},
        COLUMN,
        LINES.strip(),
    ),
    "player": (
        {"ttt.py": RULES.replace(*COLUMN) + PLAYER},
        ("return free[0]", "return 4 if 4 in free else free[0]"),
        "return free[0]",
    ),
}


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    """The class is marked as Canvas hands it out, with every file renamed."""
    folder = tmp_path_factory.mktemp("teacher")
    (folder / "download").mkdir()
    for number, (student, (files, _, _)) in enumerate(CLASS.items(), 1):
        for index, (name, text) in enumerate(files.items()):
            (folder / "download" / f"{student}_1000{number}_2000{number}{index}_{name}").write_text(text)
    main(["check", str(folder / "download"), "--quick", "--out", str(folder / "marks")])
    return {student: next((folder / "marks/feedback").glob(f"{student}*")).read_text() for student in CLASS}


def blocks(page, pattern):
    return [html.unescape(each) for each in re.findall(pattern, page, re.DOTALL)]


def run(folder, *words, keys=""):
    """With no site-packages, so with no harness."""
    command, variables = [sys.executable, "-BSE", *words], os.environ | {"HOME": str(folder)}
    return subprocess.run(command, cwd=folder, env=variables, input=keys, capture_output=True, text=True)


@pytest.mark.parametrize("student", CLASS)
def test_each_test_on_the_page_fails_until_the_fault_is_mended(student, pages, tmp_path):
    files, mend, _ = CLASS[student]
    tests = blocks(pages[student], r"<code>(.*?)</code></pre>")
    commands = re.findall(r"run it there with: python ([\w.]+)", pages[student])
    assert len(tests) == len(commands) == (2 if student in ("modules", "notebook") else 1)
    for command, test in zip(commands, tests, strict=True):
        (tmp_path / command).write_text(test)
    for change, status, words in (("", ""), 1, "AssertionError: "), (mend, 0, "Passed"):
        for name, text in files.items():
            (tmp_path / name).write_text(text.replace(*change))
        for command in commands:
            ran = run(tmp_path, command)
            assert (ran.returncode, words in ran.stdout + ran.stderr) == (status, True), ran.stderr
    assert {path.name for path in tmp_path.iterdir()} == {*files, *commands}


@pytest.mark.parametrize("encoding", ["cp1251", "utf-16"])
def test_a_test_reads_the_file_as_it_was_handed_in_and_as_it_is_saved_after_the_mend(encoding, tmp_path):
    text = RULES + "# Проверяем, выиграл ли один из игроков\nпобедитель = winner\n"
    (path := tmp_path / "ttt.py").write_text(text, encoding)
    body = "assert ask(Definitions('ttt.py').победитель, list('XXX      ')) == 'X'"
    test = generated_test(row("ttt.py:winner", test=prepared(body, Code(path=str(path)))))
    (tmp_path / "test_it.py").write_text(test.code, "utf-8")
    for saved_as in encoding, "utf-8":
        path.write_text(text, saved_as)
        assert run(tmp_path, "test_it.py").stdout.startswith("Passed")


def test_a_test_holds_only_the_helpers_that_its_program_needs(pages):
    helpers = "def of_notebook", "class StandIn"
    found = {student: [each in pages[student] for each in helpers] for student in ("inline", "notebook", "window")}
    assert found == {"inline": [False, False], "notebook": [True, False], "window": [False, True]}


def test_a_change_that_mends_nothing_does_not_pass(pages, tmp_path):
    (tmp_path / "test_it.py").write_text(blocks(pages["drawfirst"], r"<code>(.*?)</code></pre>")[0])
    text = CLASS["drawfirst"][0]["ttt.py"]
    (tmp_path / "renamed.py").write_text(text.replace('print("Draw")', 'print("Game over\\nDraw")'))
    assert "announced a draw" in run(tmp_path, "test_it.py").stderr


@pytest.mark.parametrize("student", CLASS)
def test_the_page_quotes_the_lines_that_decided(student, pages):
    assert CLASS[student][2] in "\n".join(blocks(pages[student], r'<pre class="lines">(.*?)</pre>'))


def test_a_line_that_returns_nothing_is_not_blamed(pages):
    assert "ttt.py:26" not in pages["printer"]
    assert "3 - self.side" not in pages["printer"]


def test_the_keys_come_first_and_show_the_fault_as_they_stand(pages, tmp_path):
    page = pages["drawfirst"]
    assert page.index('class="keys"') < page.index("<dt>moves")
    (tmp_path / "ttt.py").write_text(CLASS["drawfirst"][0]["ttt.py"])
    [keys] = blocks(page, r'<pre class="keys">(.*?)</pre>')
    assert run(tmp_path, "ttt.py", keys=keys).stdout.endswith("Draw\n")


def test_a_win_check_gets_the_keys_of_the_program_that_uses_it(pages):
    of_the_check, _ = blocks(pages["modules"], r'<pre class="keys">(.*?)</pre>')
    assert sorted(of_the_check.split("\n")[::2]) == ["2", "5", "8"]


def test_a_renamed_file_is_cited_by_the_name_that_its_student_gave_it(pages):
    assert "returned at rules.py:8" in pages["modules"]


def test_cells_are_also_named_as_the_program_takes_them(pages):
    assert pages["modules"].count("with 1 4 7 (its 2 5 8)") == 2


@pytest.mark.parametrize(
    ("ending", "words"),
    [
        ('print("O has won")', "Cannot tell"),
        ('print("Over")', "Cannot tell"),
        ('print("X has won"); input("Your move: ")', "Cannot tell"),
        ('print("The winner is X")', "Passed"),
        ('print("X has won"); input("Play again? ")', "Passed"),
    ],
)
def test_new_words_pass_only_if_they_are_seen_to_be_right(ending, words, pages, tmp_path):
    (tmp_path / "test_it.py").write_text(blocks(pages["drawfirst"], r"<code>(.*?)</code></pre>")[0])
    (tmp_path / "ttt.py").write_text(CLASS["drawfirst"][0]["ttt.py"].replace('print("Draw")', ending))
    ran = run(tmp_path, "test_it.py")
    assert (words in ran.stdout + ran.stderr, ran.returncode == 0) == (True, words == "Passed")


def test_a_line_that_adds_to_a_list_of_moves_is_quoted(pages):
    assert "free.append(cell)" in pages["player"]


def test_a_student_is_shown_the_line_of_a_syntax_error_and_no_advice_on_options(tmp_path):
    (tmp_path / "ann.py").write_text("def winner(board)\n    pass\n")
    (tmp_path / "bob.py").write_text(f"from rules import winner\n{LOOP}")
    main(["check", str(tmp_path), "--quick", "--out", str(tmp_path / "marks")])
    ann, bob = (path.read_text() for path in sorted(tmp_path.glob("marks/feedback/*")))
    assert "def winner(board)" in ann
    assert ("`rules`" in bob, "FUNCTION" in bob) == (True, False)
