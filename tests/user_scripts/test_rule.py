"""A verdict stands only if it survives the assumptions of its reading: the size, the run, the side and the function."""

import pytest

from harness import user_scripts
from harness.user_scripts import console
from strategies import Game
from tests.user_scripts.judging import LINES, discover, verdict_of, write

AROUND = """
    board = [[0] * {side} for _ in range({side})]
    def has_won(row, col):
        for down, across in (0, 1), (1, 0), (1, 1), (1, -1):
            count = {start}
            for sign in 1, -1:
                r, c = row + sign * down, col + sign * across
                while {inside} and board[r][c] == board[row][col]:
                    count, r, c = count + 1, r + sign * down, c + sign * across
            if count >= 5:
                return True
        return False
"""
BOUNDED = "0 <= r < 15 and 0 <= c < 15"
TYPED = f"""
    board = [" "] * 9
    def has_won(mark):
        return any(board[a] == board[b] == board[c] == mark for a, b, c in {LINES[:6]})
    def slants():
        return [board[::4], board[2:7:2]]
    for mark in "XOXOXOXOX":
        board[int(input("Your move (1-9): ")) - 1] = mark
        print(*("|".join(board[at : at + 3]) for at in (0, 3, 6)), sep="\\n")
        if has_won(mark) or ALSO:
            print(mark, "wins")
            break
"""


def judged(path, games=(), controls=()):
    [finding] = user_scripts.discover(path, None, user_scripts.Convention(task="win-check"), games, controls=controls)
    return verdict_of(path, finding, step=3), str(finding.game), finding.message


@pytest.mark.parametrize(
    ("side", "start", "inside", "games", "expected"),
    [
        (15, 1, "0 < r < 15 and 0 < c < 15", (), ("wrong", "15x15k5")),
        (16, 1, "0 < r < 16 and 0 < c < 16", (), ("correct", "15x15k5")),
        (20, 1, BOUNDED, (), ("unsupported", "15x15k5")),
        (20, 1, BOUNDED, (Game(15, 15, 5),), ("correct", "15x15k5")),
        (15, 2, BOUNDED, (), ("unsupported", "15x15k4")),
    ],
    ids=["an edge", "counted from 1", "may be padded", "padded", "one stone is counted twice"],
)
def test_the_size_and_the_run_must_be_the_programs(tmp_path, side, start, inside, games, expected):
    *found, message = judged(write(tmp_path, "SIDE = 15", AROUND.format(side=side, start=start, inside=inside)), games)
    assert tuple(found) == expected
    assert ("--games" in message) == (expected[0] == "unsupported")


def test_an_array_with_room_to_scan_past_the_board_puts_its_size_in_doubt(tmp_path):
    check = AROUND.format(side=22, start=1, inside="0 <= r < 17 and 0 <= c < 17")
    assert judged(write(tmp_path, "SIDE = 17", check))[:2] == ("unsupported", "17x17k5")


@pytest.mark.parametrize(
    ("names", "side", "inside", "game"),
    [
        ("N = 13", "(N + 2)", "0 < r <= N and 0 < c <= N", "13x13k5"),
        ("N = 17", "N", "0 < r < 16 > c > 0", "15x15k5"),
    ],
    ids=["a border may be padding", "an edge may be in play"],
)
def test_cells_that_nothing_shows_to_be_in_or_out_of_play_get_no_verdict(tmp_path, names, side, inside, game):
    assert judged(write(tmp_path, names, AROUND.format(side=side, start=1, inside=inside)))[:2] == ("unsupported", game)


def test_a_list_of_one_players_stones_is_read_on_a_large_board(tmp_path):
    program = """
        SIDE = 15
        def game_win(stones):
            steps = (0, 1), (1, 0), (1, 1), (1, -1)
            return any(all((r + i * a, c + i * b) in stones for i in range(5)) for r, c in stones for a, b in steps)
    """
    assert judged(write(tmp_path, program, name="gobang.py"))[:2] == ("correct", "15x15k5")


@pytest.mark.parametrize(("also", "expected"), [("False", "wrong"), ("[mark] * 3 in slants()", "unsupported")])
def test_a_missed_win_must_be_missed_in_the_programs_own_game(tmp_path, also, expected):
    path = write(tmp_path, TYPED.replace("ALSO", also))
    assert judged(path, controls=console.find_game_loop(path).controls)[0] == expected


def test_a_check_is_not_right_while_its_branch_for_the_second_player_has_not_run(tmp_path):
    program = f"""
        board, names = [" "] * 9, ["Ann", "Bob"]
        def has_won(board):
            marks = [board[a] for a, b, c in {LINES} if board[a] == board[b] == board[c] != " "]
            if names[0] == "Ann":
                if marks:
                    return True
            elif marks and board[4] != " ":
                return True
            return False
        def swap():
            names.reverse()
    """
    verdict, _, message = judged(write(tmp_path, program))
    assert (verdict, "line 9 gives a result" in message) == ("unsupported", True)


def test_an_answer_that_the_program_announces_as_a_win_is_no_draw(tmp_path):
    program = f"""
        board = [" "] * 9
        def check_winner():
            return " " not in board or any(board[a] == board[b] == board[c] != " " for a, b, c in {LINES})
        def after_move(name):
            if check_winner():
                print(name, "wins!")
    """
    assert judged(write(tmp_path, program))[0] == "wrong"


def test_a_player_that_is_right_for_one_side_only_needs_its_side_stated(tmp_path):
    program = f"""
        board = [" "] * 9
        def value(b, p):
            q = "O" if p == "X" else "X"
            if any(b[i] == b[j] == b[k] == q for i, j, k in {LINES}):
                return -1
            return max((-value(b[:i] + [p] + b[i + 1 :], q) for i in range(9) if b[i] == " "), default=0)
        def best_move(b, mark):
            return min((i for i in range(9) if b[i] == " "), key=lambda i: value(b[:i] + [mark] + b[i + 1 :], "X"))
        def on_click(settings):
            return best_move(board, settings.mark)
    """
    [finding] = discover(write(tmp_path, program), task="move-selection")
    assert (finding.refusal, "--plays" in finding.message) == ("unsupported", True)
