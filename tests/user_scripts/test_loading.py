"""Taking the definitions of a file without playing its game, and saying why when that cannot be done."""

import argparse
import json
from functools import partial

import cloudpickle
import pytest

from harness import user_scripts
from harness.cli import convention as options
from harness.errors import UsageError
from harness.user_scripts.execution.runner import load
from harness.user_scripts.interface import CannotJudge
from strategies import Game
from tests.user_scripts.judging import CLASSIC, LINES, adapter, discover, first_fault, replayed, verdicts, write

CHECK = f"""
# vérifié
board = [" "] * 9
def winner(board):
    return next((board[a] for a, b, c in {LINES} if board[a] == board[b] == board[c] != " "), None)
"""
RIGHT = {"winner": "correct"}


@pytest.mark.parametrize(
    "saved",
    [
        CHECK.encode("utf-8-sig"),
        CHECK.replace("\n", "\r\n").encode(),
        CHECK.replace("\n", "\r").encode(),
        CHECK.encode("utf-16"),
        CHECK.encode("cp1252"),
        f"# -*- coding: latin-1 -*-{CHECK}".encode("latin-1"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "saved.py").write_bytes(saved)
    assert verdicts(tmp_path / "saved.py", step=9) == RIGHT


def test_a_notebook_is_read_without_its_magics_and_stray_cells(tmp_path):
    cells = [
        "!pip install nothing\n%matplotlib inline",
        "%%bash\nls -l *",
        f"%%time{CHECK}",
        "not python at all",
        "input()",
    ]
    notebook = {"cells": [{"cell_type": "code", "source": each.splitlines(keepends=True)} for each in cells]}
    assert verdicts(write(tmp_path, json.dumps(notebook), name="game.ipynb"), step=9) == RIGHT


@pytest.mark.parametrize(
    "game",
    [
        "while True:\n    try:\n        int(input())\n    except:\n        pass",
        "def ask():\n    while True:\n        try:\n            while True: pass\n        except: pass\nspin = ask()",
        "raise SystemExit",
        "import sys\nsize = int(sys.argv[7])\nscores = open('scores.txt').read()",
        "import tkinter\nroot = tkinter.Tk()\nroot.mainloop()",
    ],
)
def test_the_game_is_never_played(tmp_path, game):
    assert verdicts(write(tmp_path, game, CHECK, game), step=9) == RIGHT


def test_probing_unknown_functions_leaves_files_alone(tmp_path):
    kept = write(tmp_path, "mine", name="kept.txt")
    tidy = f"import os, shutil\ndef tidy():\n    open({str(kept)!r}, 'w').write('')\n    os.remove({str(kept)!r})"
    assert verdicts(write(tmp_path, CHECK, tidy, f"    \n\nshutil.rmtree({str(tmp_path)!r})"), step=9) == RIGHT
    assert kept.read_text() == "mine"


def test_siblings_are_loaded_without_their_games_and_afresh_at_each_build(tmp_path):
    write(tmp_path, f"LINES, board, calls = {LINES}, ['-'] * 9, []\nwhile True: input()", name="state.py")
    program = """
        import state
        def has_won(mark):
            state.calls.append(mark)
            return any(all(state.board[i] == mark for i in line) for line in state.LINES)
    """
    path = write(tmp_path, program)
    [finding] = discover(path)
    used = adapter(path, finding)
    assert first_fault(used, finding, step=9) is None
    assert used.program.names["state"].calls
    assert adapter(path, finding).program.names["state"].calls == []


@pytest.mark.parametrize(
    ("text", "verdict", "words"),
    [
        ("print 'hello'\n", "unsupported", "Python 2"),
        ("print('a')\nprint 'typo'\n", "crashed", "program.py:2"),
        ("x = 1\ndef f(:\n", "crashed", "program.py:2"),
        ("x = 1\nreturn x\n", "crashed", "program.py:2"),
        ("x = 1\0", "crashed", "null bytes"),
        ("", "unsupported", "defines no function"),
        ("def double(x):\n    return 2 * x", "unsupported", "FILE.py:FUNCTION"),
    ],
)
def test_a_file_that_cannot_be_judged_says_why(tmp_path, text, verdict, words):
    [finding] = discover(write(tmp_path, text))
    assert (finding.refusal, finding.task, finding.game) == (verdict, None, None)
    assert words in finding.message


def test_a_misspelt_function_gets_a_suggestion(tmp_path):
    assert "Did you mean winner?" in discover(write(tmp_path, CHECK), "winer")[0].message


def test_the_reading_is_always_given(tmp_path):
    assert discover(write(tmp_path, CHECK))[0].reading.startswith(
        "a 3x3 board, kept in a flat list. A free cell holds ' ', the first player's mark is 'X', and the second's"
    )


def test_a_stated_convention_settles_a_doubt(tmp_path):
    path = write(tmp_path, f"def is_won(b):\n    return any(b[p] == b[q] == b[r] for p, q, r in {LINES})")
    assert verdicts(path) == {"is_won": "unsupported"}
    assert verdicts(path, blank="number", step=9) == {"is_won": "correct"}
    assert verdicts(path, board="flat", blank=" ", call=("board",)) == {"is_won": "wrong"}


def test_the_wrapper_that_a_refusal_offers_works(tmp_path):
    path = write(tmp_path, f"def odd(text):\n    return [text[2 * i] for l in {LINES} for i in l if 0]")
    message = discover(path)[0].message
    body = f"next((c[p] for c in [sum(board, [])] for p, q, r in {LINES} if c[p] and c[p] == c[q] == c[r]), None)"
    wrapper = message[message.index("    def ") :].replace("...", body)
    assert verdicts(write(tmp_path, wrapper), "winner", step=9) == RIGHT


def test_a_package_needed_only_on_a_rare_branch_is_not_the_codes_fault(tmp_path):
    rare = "def winner(board):\n    if board == list('XOX O  X ') and gone.flag(): pass"
    path = write(tmp_path, "import gone", CHECK.replace("def winner(board):", rare))
    [finding] = discover(path)
    with pytest.raises(CannotJudge, match="`gone`"):
        adapter(path, finding)(CLASSIC).claim((0, 1, 2, 4, 7))


def test_code_plays_other_sizes_only_if_it_is_written_for_them(tmp_path, data):
    generic, fixed = data / "samples" / "numpy_signs.py", write(tmp_path, CHECK)
    assert adapter(generic, discover(generic)[0]).supports(Game(7, 7, 7))
    assert not adapter(generic, discover(generic)[0]).supports(Game(7, 7, 4))
    assert not adapter(fixed, discover(fixed, games=(Game(4, 4, 4),))[0]).supports(Game(4, 4, 4))


def test_a_bound_call_keeps_its_own_position_on_a_global_board(data):
    path = data / "samples" / "global_board.py"
    check = adapter(path, discover(path)[0])(CLASSIC)
    calls = [check.bind((0, 3, 1, 4, 2)), check.bind((0,))]
    assert [call() for call in calls * 2] == [True, False, True, False]


def test_an_index_that_is_no_cell_is_not_taken_for_one(tmp_path):
    program = """
        def pick(board):
            return 0 if board.count(" ") == 9 else board.index(" ") + 1
    """
    path = write(tmp_path, "board = [' '] * 9", program)
    [finding] = discover(path, "pick")
    assert replayed(adapter(path, finding), (0,))[0].choose(-1) == 1
    assert replayed(adapter(path, finding), ())[0].choose(1) not in range(9)


@pytest.mark.parametrize("name", ["winner", "Grid", "partial"])
def test_a_callable_without_source_is_judged_like_a_file(name):
    names = {"__name__": "__main__"}
    grid = "class Grid:\n  def __init__(self): self.c = [' '] * 9\n  def winner(self): input(); return winner(self.c)"
    exec(f"{CHECK}{grid}\ndef padded(unused, board): return winner(board)", names)
    names["partial"] = partial(names["padded"], 0)
    thing = cloudpickle.loads(cloudpickle.dumps(names[name]))
    [finding] = user_scripts.discover_callable(thing, user_scripts.Convention(), ())
    assert first_fault(user_scripts.build_callable(thing, finding.recipe), finding, step=9) is None


def parsed(*words):
    parser = argparse.ArgumentParser()
    options.add_arguments(parser)
    return options.from_args(parser.parse_args(words))


def test_options_state_a_convention():
    assert parsed() == user_scripts.Convention()
    stated = parsed("--blank", "None", "--marks", "1,-1", "--call", "board,9,mark", "--board", "Nested")
    assert stated == user_scripts.Convention(board="nested", blank=None, marks=(1, -1), call=("board", 9, "mark"))
    assert parsed("--blank", "space", "--marks", "x,'0'") == user_scripts.Convention(blank=" ", marks=("x", "0"))


@pytest.mark.parametrize(
    "words", [("--marks", "X"), ("--board", "nestd"), ("--call", "bord"), ("--marks", "0,1", "--blank", "0")]
)
def test_a_convention_that_makes_no_sense_is_refused(words):
    with pytest.raises(UsageError):
        parsed(*words)


def test_a_search_that_is_stopped_while_loading_leaves_no_move_behind(tmp_path):
    program = """
    board = [0] * 9
    def search():
        board[0] = 1
        while board[0]:
            pass
    move = search()
    """
    assert load(write(tmp_path, program)).names["board"] == [0] * 9


def test_the_modules_that_a_package_lists_are_imported_by_a_star(tmp_path):
    (tmp_path / "scenes").mkdir()
    write(tmp_path / "scenes", '__all__ = ["play"]', name="__init__.py")
    write(tmp_path / "scenes", "def has_won(board):\n    return False", name="play.py")
    assert "has_won" in load(write(tmp_path, "from scenes import *")).names
