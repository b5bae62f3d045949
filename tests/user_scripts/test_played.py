"""Win checks whose board we cannot build, so that the program's own play has to reach each position."""

import json

import pytest

from harness import user_scripts
from harness.user_scripts import console
from tests.user_scripts.judging import LINES, adapter, first_fault, verdicts, write

CONTROLS = [console.Controls(cells=tuple((str(cell),) for cell in range(9)))]
TYPED = """
    moves = []
    def zzz(moves, who):
        own = {{move["at"] for move in moves if move["by"] == who}}
        return any(own.issuperset(line) for line in {lines})
    while len(moves) < 9:
        moves.append({{"at": int(input()), "by": "ab"[len(moves) % 2]}})
        if {test}:
            break
"""
EACH_IN_TURN = 'zzz(moves, "a") or zzz(moves, "b")'
CLICKED = f"""
    import pygame
    pygame.display.set_mode((600, 650))
    cells, wins, turn = [(cell, "free") for cell in range(9)], [], "cross"
    def look():
        for a, b, c in {LINES}:
            if cells[a][1] == cells[b][1] == cells[c][1] != "free" and not wins:
                wins.append(turn)
    while True:
        for event in pygame.event.get():
            if event.type == pygame.MOUSEBUTTONDOWN:
                cell = event.pos[1] // 200 * 3 + event.pos[0] // 200
                cells[cell] = cell, turn
                look()
                turn = "cross" if turn == "ring" else "ring"
"""
REPLYING = f"""
    import random
    class Env:
        def __init__(self):
            self.board = [0] * 9
        def won(self, sign):
            return any(all(self.board[cell] == sign for cell in line) for line in {LINES})
        def step(self, action):
            self.board[action] = 1
            if self.won(1) or all(self.board):
                return self.board, int(self.won(1)), True
            self.board[random.choice([cell for cell in range(9) if not self.board[cell]])] = -1
            return self.board, -int(self.won(-1)), self.won(-1)
"""
AGAINST_THE_COMPUTER = f"""
    import random
    names, board = list("123456789"), [" "] * 9
    def computer():
        return random.choice(names)
    for mark in "XOXOXOXOX":
        print(*("|".join(board[at : at + 3]) for at in (0, 3, 6) if mark == "X"), sep="\\n")
        names.remove(name := input("Your move (1-9): ") if mark == "X" else computer())
        board[int(name) - 1] = mark
        if any(all(board[cell] == mark for cell in line) for line in {LINES}):
            print(*("|".join(board[at : at + 3]) for at in (0, 3, 6)), mark + " wins", sep="\\n")
            break
"""
SEARCH = (
    "def minimax(tree):\n    return max(-minimax(child) for child in tree.children) if tree.children else tree.value"
)


def verdict(path, controls):
    [finding] = user_scripts.discover(path, None, user_scripts.Convention(task="win-check"), (), controls=controls)
    return finding.refusal or ("wrong" if first_fault(adapter(path, finding), finding, step=31) else "correct")


@pytest.mark.parametrize(
    ("lines", "test", "expected"),
    [
        (LINES, EACH_IN_TURN, "correct"),
        (LINES[:7], EACH_IN_TURN, "wrong"),
        (LINES, 'zzz(moves, "a")', "unsupported"),
        (LINES, 'len(moves) < 9 and zzz(moves, moves[-1]["by"])', "unsupported"),
    ],
    ids=["right", "a line is missing", "the loop forgets a player", "the loop skips the last move"],
)
def test_a_check_is_judged_in_typed_games_and_not_blamed_for_the_loop(tmp_path, lines, test, expected):
    assert verdict(write(tmp_path, TYPED.format(lines=lines, test=test)), CONTROLS) == expected


def test_a_function_that_only_announces_a_win_is_no_check(tmp_path):
    loop = TYPED.format(lines=LINES, test=f"any({{move['at'] for move in moves[::-2]}} >= set(l) for l in {LINES})")
    program = "def show_winner():\n    print('You have won')", loop.replace("break", "show_winner(); break")
    assert verdict(write(tmp_path, *program), CONTROLS) == "unsupported"


def test_a_check_is_judged_in_clicked_games(tmp_path):
    assert verdict(write(tmp_path, CLICKED), ()) == "correct"


@pytest.mark.parametrize(("done", "expected"), [("self.won(-1)", "correct"), ("False", "wrong")])
def test_a_step_that_also_replies_is_judged_on_both_moves(tmp_path, done, expected):
    program = REPLYING.replace("-int(self.won(-1)), self.won(-1)", f"-int({done}), {done}")
    assert verdicts(write(tmp_path, program), step=31, task="win-check") == {"Env.step": expected}


def test_positions_that_a_steps_replies_never_reach_are_not_counted_as_right(tmp_path, cli):
    path = write(tmp_path, REPLYING.replace("random.choice(", "min("))
    [row] = json.loads(cli("check", path, "--task", "win-check", "--json").stdout)["results"]
    assert (row["verdict"], row["coverage"]) == ("correct", "sampled")
    assert 0 < row["cases"] < 5478


def test_a_module_in_a_folder_that_is_put_on_the_path_is_found(tmp_path):
    (tmp_path / "lib").mkdir()
    rules = f"board = [' '] * 9\ndef won(p):\n    return any(all(board[i] == p for i in line) for line in {LINES})"
    write(tmp_path / "lib", rules, name="rules.py")
    assert verdicts(write(tmp_path, "import sys\nsys.path.append('lib')\nimport rules"), step=9) == {"won": "correct"}


@pytest.mark.parametrize(
    ("more", "expected"), [("", "wrong"), (SEARCH, "unsupported")], ids=["alone", "beside a search"]
)
def test_a_computer_that_cannot_be_called_is_played_against(tmp_path, more, expected):
    path = write(tmp_path, more, AGAINST_THE_COMPUTER)
    controls = console.find_game_loop(path).controls
    [finding] = user_scripts.discover(path, None, user_scripts.Convention(task="move-selection"), (), controls=controls)
    assert (finding.task, finding.refusal) == ("move-selection", expected)
