"""Console games in which a reading other than the real one would hide a fault, or invent one."""

import pytest

from harness import user_scripts
from harness.terms import Claim
from harness.user_scripts import console
from harness.user_scripts.interface import CannotJudge
from tests.user_scripts.judging import CLASSIC, LINES, adapter, first_fault, replayed, write

CELLS = tuple((str(cell),) for cell in range(9))
BOARD = f"""
    import random
    from collections import deque
    board, taken, count, turns = [" "] * 9, [], 0, deque("OX")
    def line(marks, lines={LINES}):
        return any(board[a] == board[b] == board[c] in marks for a, b, c in lines)
"""
WIN = f"any(board[a] == board[b] == board[c] != ' ' for a, b, c in {LINES})"
FOR_TWO = """
    for mark in "XOXOXOXOX":
        taken.append(int(input()))
        board[taken[-1]], count = mark, count + 1
        if check():
            break
"""
OF_A_GAME = f"""
    class Game:
        def __init__(self):
            self.moves, self.result = {{}}, None
        def look(self):
            sides = [{{cell for cell in self.moves if self.moves[cell] == who}} for who in "ab"]
            if any(own.issuperset(line) for line in {LINES} for own in sides):
                self.result = "won"
            if FULL:
                self.result = "tied"
    game = Game()
    while not game.result:
        game.moves[int(input())] = "ab"[len(game.moves) % 2]
        game.look()
"""
SEARCH = """
    def free():
        return [cell for cell in range(9) if board[cell] == " "]
    def value(cell, mark):
        board[cell] = mark
        worth = 1 if line(mark) else -max([value(reply, "XO"[mark == "X"]) for reply in free()], default=0)
        board[cell] = " "
        return worth
    def best():
        return max(free(), key=lambda cell: value(cell, "O"))
"""
AGAINST_IT = """
    while len(free()) > 1 and not line("XO"):
        if (cell := int(input())) in free():
            board[cell], count = "X", count + 1
            if not line("X"):
                board[pick(setting)] = "O"
"""


def found(path, task, setups=((),)):
    computer = -1 if task == "move-selection" else None
    controls = [console.Controls(setup=setup, cells=CELLS, computer=computer) for setup in setups]
    [finding] = user_scripts.discover(path, None, user_scripts.Convention(task=task), (), controls=controls)
    return finding


def verdict(path, finding):
    try:
        fault = finding.refusal or first_fault(adapter(path, finding), finding, step=53, cases=20, openings=False)
    except CannotJudge:
        return "unsupported"
    return finding.refusal or ("correct" if fault is None else "wrong")


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (f"count > 4 and {WIN}", "correct"),
        (f"count > 5 and {WIN}", "wrong"),
        (f"'draw' if len(taken) == 9 else {WIN}", "wrong"),
        ("'X wins' if line('X') else 'O wins' if line('O') else None", "correct"),
        ("'O wins' if line('X') else 'X wins' if line('O') else None", "wrong"),
        (f"'X wins' if {WIN} else None", "wrong"),
        (f"('X wins' if count % 2 else 'O wins') if {WIN} else None", "correct"),
        ("'X' if line('X') else 'O' if line('0') else None", "wrong"),
        (f"{WIN} or count == 8 and 'Tie'", "wrong"),
        ("turns.rotate() or line(turns[0])", "correct"),
        (f"{WIN} and not print('Somebody wins') or board.count(' ') < 4", "wrong"),
    ],
    ids=[
        "count",
        "late count",
        "list of moves",
        "names",
        "swapped",
        "always X",
        "parity",
        "wrapper's typo",
        "early tie",
        "deque",
        "right words, early end",
    ],
)
def test_a_check_is_judged_on_what_the_game_gives_it_and_on_what_it_says(tmp_path, answer, expected):
    path = write(tmp_path, BOARD, f"def check():\n    return {answer}", FOR_TWO)
    assert verdict(path, found(path, "win-check")) == expected


@pytest.mark.parametrize(("blank", "expected"), [(" ", Claim.DRAW), ("X", Claim.UNFINISHED)])
def test_a_draw_that_a_helper_never_finds_is_a_fault(tmp_path, blank, expected):
    check = f"""
        def full():
            return {blank!r} not in board
        def check():
            if {WIN}:
                return "Won"
            if full() and count > 8:
                return "Draw"
    """
    path = write(tmp_path, BOARD, check, FOR_TWO)
    assert adapter(path, found(path, "win-check"))(CLASSIC).claim((0, 1, 2, 4, 3, 5, 7, 6, 8)) is expected


def test_a_draw_for_a_board_that_no_game_reaches_is_no_fault(tmp_path):
    check = """
        def check():
            first, second = (any({board[cell] for cell in each} == {mark} for each in LINES) for mark in "XO")
            if first and second:
                return "Tie"
            return first or second
    """
    path = write(tmp_path, BOARD, f"LINES = {LINES}", check, FOR_TWO)
    assert adapter(path, found(path, "win-check"))(CLASSIC).claim((0, 1, 2, 4, 3, 5, 7, 6, 8)) is Claim.NO_WIN


@pytest.mark.parametrize(("full", "expected"), [("len(self.moves) == 9", "wrong"), ("False", "correct")])
def test_a_method_that_keeps_its_moves_in_a_dict_is_judged_in_its_own_game(tmp_path, full, expected):
    path = write(tmp_path, OF_A_GAME.replace("FULL", full))
    finding = found(path, "win-check")
    assert (finding.function, verdict(path, finding)) == ("Game.look", expected)
    assert "sets `self.result`" in finding.reading


def test_a_check_for_each_player_is_judged_as_one_in_its_own_game(tmp_path):
    program = f"""
        moves = []
        def first():
            return any(set(moves[0::2]) >= set(line) for line in {LINES})
        def second():
            return any(set(moves[1::2]) >= set(line) for line in {LINES[:7]})
        for ask in [first, second] * 4 + [first]:
            moves.append(int(input()))
            if ask():
                break
    """
    path = write(tmp_path, program)
    finding = found(path, "win-check")
    assert (finding.function, verdict(path, finding)) == ("first+second", "wrong")


def test_a_right_check_does_not_pass_while_the_game_also_uses_a_faulty_one(tmp_path):
    checks = f"""
        def has_won():
            return {WIN}
        def get_winner():
            return next((board[a] for a, b, c in {LINES[:7]} if board[a] == board[b] == board[c] != " "), None)
    """
    path = write(tmp_path, BOARD, checks, FOR_TWO.replace("if check():", "if [get_winner(), has_won()][1]:"))
    finding = found(path, "win-check")
    assert (finding.refusal, "get_winner()" in finding.message) == ("unsupported", True)


def test_a_failure_of_ours_is_a_row_of_its_task_and_spares_the_other(tmp_path, monkeypatch):
    monkeypatch.setattr("harness.user_scripts.inference.messages.query", lambda query: 1 / 0)
    path = write(tmp_path, BOARD, "def computer():\n    return board.index(' ')")
    check, player = user_scripts.discover(path, None, user_scripts.Convention(), ())
    assert (check.task, check.refusal, player.function) == ("win-check", "unsupported", "computer")
    assert "ZeroDivisionError" in check.message


def test_a_players_round_is_counted_as_its_game_counts_it(tmp_path):
    pick = "def pick(setting):\n    return free()[0] if count == 1 else best()"
    path = write(tmp_path, BOARD, SEARCH, pick, "setting = None", AGAINST_IT)
    player = adapter(path, found(path, "move-selection"))
    assert replayed(player, (8,))[0].choose(-1) == 0
    assert replayed(player, (6, 4, 7))[0].choose(-1) == 8


@pytest.mark.parametrize(
    ("setting", "is_careless", "setups", "expected"),
    [
        ("[0.8, 0.3, 0][int(input()) - 1]", "random.random() < setting", [("1",), ("2",)], "correct"),
        ("[0.8, 0.3, 0][int(input()) - 1]", "random.random() < setting", [("1",)], "unsupported"),
        ("input()", "setting != 'wizard'", [("Ann",)], "unsupported"),
    ],
    ids=["the next in the menu", "odds that were not seen", "a word that was not seen"],
)
def test_a_level_that_was_not_played_is_not_held_against_a_player(tmp_path, setting, is_careless, setups, expected):
    search = SEARCH.partition("    def best")[0]
    best = "max(free(), key=lambda cell: value(cell, 'O'))"
    pick = f"def pick(setting):\n    return random.choice(free()) if {is_careless} else {best}"
    path = write(tmp_path, BOARD, search, pick, f"setting = {setting}", AGAINST_IT)
    assert verdict(path, found(path, "move-selection", setups)) == expected


def test_a_search_through_other_objects_is_not_passed_over_for_a_weaker_player(tmp_path):
    search = """
        class Node:
            def worth(self, mark):
                return line(mark) or sorted(-child.worth(mark) for child in self.children)[-1]
        def computer():
            return board.index(" ")
    """
    finding = found(write(tmp_path, BOARD, search), "move-selection")
    assert (finding.function, finding.refusal) == ("Node.worth", "unsupported")


def test_the_computer_of_a_script_with_no_function_is_played_against(tmp_path):
    program = f"""
        board = [" "] * 9
        while " " in board and not {WIN}:
            print(*("|".join(board[at : at + 3]) for at in (0, 3, 6)), sep="\\n")
            if board[cell := int(input("Your move (1-9): ")) - 1] == " ":
                board[cell] = "X"
                if " " in board and not {WIN}:
                    board[board.index(" ")] = "O"
    """
    path = write(tmp_path, program)
    controls = console.find_game_loop(path).controls
    [finding] = user_scripts.discover(path, None, user_scripts.Convention(), (), controls=controls)
    assert (finding.function, finding.refusal) == ("(computer)", "wrong")
