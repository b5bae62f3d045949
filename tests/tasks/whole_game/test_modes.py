"""The row of a program with more than one mode. A stand-in for the worker plays it in this process."""

import re
from types import SimpleNamespace

import pytest

from harness.loading.contestant import Code
from harness.settings import Settings
from harness.tasks.whole_game import in_worker, trials, verify
from harness.user_scripts import console
from tests.tasks.whole_game.cases import AGAIN, RESET
from tests.tasks.whole_game.games_of_ours import game

MENU = "mode = input('1. Two players\\n2. {}\\n3. Quit\\nChoice: ')\nif mode == '3': sys.exit()\n"
WATCH = {
    "setup": MENU.format("Watch"),
    "ask": "return random.choice(free()) if mode == '2' else int(input('Move: ')) - 1",
}
AGAINST = MENU.format("Computer") + "if mode == '2': computer = 'O'"
NO_DRAW_IN_MODE_2 = "mode != '2' and not free()"


class InProcess:
    def __init__(self, settings):
        self.session = SimpleNamespace(notes={})

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.session.notes["program"].close()

    def call(self, request, *arguments):
        return request(self.session, *arguments)

    call_patiently = call


@pytest.fixture
def judge(tmp_path, monkeypatch):
    monkeypatch.setattr(verify, "Worker", InProcess)
    monkeypatch.setattr(verify.evidence_in_worker, "passes", lambda *_: False)  # it would take over this process
    for count in "_ENOUGH", "_USUAL", "_MOST_AGAINST_COMPUTER", "_ENOUGH_TO_ACCUSE":
        monkeypatch.setattr(trials, count, 12)
    monkeypatch.setattr(trials, "_FURTHER_SECOND_GAMES", 0)

    def judged(budget=None, **parts):
        (path := tmp_path / "game.py").write_text(game(**parts))
        contestant = in_worker.contestant_of(Code(path=str(path), shown=path.name), console.find_game_loop(path))
        if contestant.refusal:
            return contestant.message
        return verify.verify(contestant, Settings(budget=budget)).message

    return judged


@pytest.mark.parametrize(
    "parts",
    [
        {},
        {"setup": MENU.format("Computer vs computer") + "if mode == '2': input('Speed (1/2): ')"},
        {"after_move": "if mode == '2': input('Press Enter')"},
    ],
)
def test_a_mode_that_plays_itself_is_watched(judge, parts):
    assert judge(**WATCH | parts) == "Right on a sample of 24 games."


@pytest.mark.parametrize(
    ("parts", "ending"),
    [
        ({"is_win": "won(mark) and (free() or mode != '2')"}, "When X has won the game, it announced a draw."),
        ({"win": "print(other if mode == '2' else mark, 'wins')"}, "it announced that the other player had won."),
        ({"is_draw": NO_DRAW_IN_MODE_2}, "it raised IndexError: Cannot choose from an empty sequence."),
        ({"tie": "while mode == '2': pass\nprint('Tie')", "budget": 2}, "it neither ended nor asked for a move."),
    ],
)
def test_a_fault_of_a_mode_that_plays_itself_is_found(judge, parts, ending):
    assert judge(**WATCH | parts).endswith(ending)


@pytest.mark.parametrize(
    "parts",
    [
        WATCH | {"draw": "if mode == '1': print(*map('|'.join, rows), sep='\\n')"},
        {"setup": MENU.format("Online") + "assert mode != '2'"},
        {"setup": MENU.format("Hard") + "while mode == '2': input('Password: ')"},
    ],
)
def test_a_mode_that_was_not_judged_is_named(judge, parts):
    assert judge(**parts) == "Right on a sample of 12 games. Not covered: what follows the answers '2'."


@pytest.mark.parametrize(
    ("reply", "reason"), [("1", "may be unfinished"), ("int('')", "could not be followed"), ("[][0]", "IndexError")]
)
def test_a_broken_mode_does_not_hide_behind_a_right_one(judge, reply, reason):
    message = judge(setup=AGAINST, reply=reply, taken="pass")
    assert message.startswith("Its game loop was not judged: ")
    assert reason in message


@pytest.mark.parametrize(
    "parts",
    [
        {"setup": "best()"},
        {"after_move": "best()"},
        {"after_move": "if mark == 'O': draw(board)"},
        {"setup": AGAINST, "reply": "best()"},
        {"setup": MENU.format("AI vs AI") + "if mode == '2': best()"},
    ],
)
def test_a_crash_that_no_input_could_avoid_is_wrong(judge, parts):
    assert re.match(r"Wrong on 1 of .* When the game is starting, it raised", judge(**parts))


@pytest.mark.parametrize(
    "setup",
    [
        "if input('Ready (y/n)? ') == 'yes!': level = 1\nlevel",
        "if input('Play? (y/n) ') == 'n': exti()",
        "from colorama import *\nCursor",
        "sys.argv[1]",
        "xrange(9)",
    ],
)
def test_a_crash_that_may_come_of_how_it_is_run_is_not(judge, setup):
    assert judge(setup=setup).startswith("Its game loop was not judged: ")


@pytest.mark.parametrize(
    "setup",
    [
        "mode = '2' * (input('Do you want hints? ') == 'no')\nprint(mode)",
        "mode = '2' * (input('Level - easy, hard: ') == 'hard')",
    ],
)
def test_answers_that_a_question_only_implies_are_followed_too(judge, setup):
    assert judge(setup=setup, is_draw=NO_DRAW_IN_MODE_2).endswith("is a draw, it asked for another move.")


@pytest.mark.parametrize(
    ("question", "yes"), [("Uudestaan? (k/e)", "k"), ("Play again?", "Y"), ("Quit? (y/n)", "n"), ("Press R:", "R")]
)
def test_a_second_game_is_found_however_it_is_offered(judge, question, yes):
    asks = f"if input({question!r}) != {yes!r}: break\n"
    assert judge(then=asks).endswith("it still showed the marks of the first.")


def test_a_second_game_is_found_on_a_menu_of_its_own(judge):
    asks = "if input('1. Play again\\n2. Quit\\nChoice: ') != '1': break\n"
    assert judge(then=asks).endswith("it still showed the marks of the first.")


def test_a_crash_before_a_game_against_itself_is_not_passed_over(judge):
    assert judge(setup=MENU.format("AI vs AI") + "if mode == '2': [][0]").startswith("Its game loop was not judged")


def test_only_the_form_of_yes_and_no_that_it_tells_apart_is_typed(judge):
    setup = "answer = input('Do you want hints? ')\nif answer == 'yes': print('Good')\nelif answer != 'no': LINES = []"
    assert judge(setup=setup) == "Right on a sample of 24 games."


def test_a_second_game_must_name_its_winner(judge):
    message = judge(setup="told = False", win="if not told: print(mark, 'wins')", then=AGAIN + RESET + "\ntold = True")
    assert message.endswith("it gave no result for the second game.")


def test_a_second_round_is_asked_for(judge):
    message = judge(setup="left = int(input('How many rounds? '))", then="if not (left := left - 1): break")
    assert message.startswith("Wrong")


def test_a_second_game_must_end_too(judge):
    message = judge(is_draw="mark == 'X' and not free()", then=AGAIN + RESET)
    assert message.endswith("When the second game is a draw, it asked for another move.")


def test_the_winner_is_the_player_who_chose_the_mark(judge):
    choice = "mark = input('Player 1, X or O? ')\nother = 'XO'[mark == 'X']"
    parts = {"setup": choice + "\nown = mark", "ask": "return int(input('Move: ')) - 1"}
    assert judge(**parts, win="print('Player', 1 + (mark != own), 'wins')").startswith("Right")
    assert "not clear" in judge(**parts, win="print('Player', 1 + (mark != 'X'), 'wins')")
