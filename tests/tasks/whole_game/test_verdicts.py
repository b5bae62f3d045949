"""Scripts are played in this process, since a worker for each would cost more than its games."""

import pytest

from harness.games.referee import Referee
from harness.tasks.whole_game.faults import examine
from harness.user_scripts import console
from harness.user_scripts.console import player, taken_cell
from strategies import Game, O, X
from tests.tasks.whole_game.games_of_ours import game

NO_BOARD = "pass"
COMPUTER = "computer = 'O'"
AGAIN = "if input('Play again? (y/n) ') != 'y': break\n"
RESET = "board = [' '] * 9"
TWO_PROMPTS = "return 3 * int(input('Row: ')) + int(input('Column: '))"
TWO_LINES = "sum(all(board[cell] == mark for cell in line) for line in LINES) > 1"
GERMAN = {"win": "print(f'Spieler {mark} gewinnt')", "tie": "print('Remis')"}

RIGHT = {
    "plain": game(),
    "no board": game(draw=NO_BOARD),
    "no board, counted from 0": game(draw=NO_BOARD, ask="return int(input('? '))"),
    "no words at all": game(ask="return int(input()) - 1", win="pass", tie="pass"),
    "keypad": game(ask="key = int(input('Move: ')) - 1\nreturn 6 - key // 3 * 3 + key % 3"),
    "row and column": game(ask=TWO_PROMPTS),
    "a prompt that lies about the first row": game(
        ask="row, column = map(int, input('Row and column (0-2): ').split())\nreturn 3 * row + column - 4"
    ),
    "a1": game(ask="key = input('Square: ')\nreturn 'abc'.index(key[0]) + 3 * '123'.index(key[1])"),
    "names on the screen": game(
        setup="print('nw n ne\\nw c e\\nsw s se')", ask="return 'nw n ne w c e sw s se'.split().index(input('Go: '))"
    ),
    "sys.stdin": game(ask="print('Move')\nreturn int(sys.stdin.readline()) - 1"),
    "a bare except": game(ask="while True:\n  try: return int(input('Move: ')) - 1\n  except: pass"),
    "sleep, clear and colour": game(
        setup="from colorama import Fore", after_move="time.sleep(9); os.system('clear'); print('\\x1b[2J' + Fore.RED)"
    ),
    "lists": game(draw="for row in rows: print([None if cell == ' ' else cell for cell in row])"),
    "a legend beside the board": game(
        draw="for n, row in enumerate(rows): print('|'.join(row), '   ', *range(3 * n + 1, 3 * n + 4))"
    ),
    "numbered rules above the choice of a mark": game(
        setup="print('1. Take turns\\n2. Make a line')\nmark = input('Your symbol: ')\nassert mark == 'X'"
    ),
    "a variant on the menu": game(
        setup="print('1) Classic\\n2) Reverse')\nmode = input('Mode: ')",
        win="print(mark if mode == '1' else other, 'wins')",
    ),
    "an optional package": game(setup="try: import no_such_colours\nexcept ImportError: pass"),
    "pauses": game(after_move="input('Press Enter to continue')"),
    "names and a coin": game(
        setup="names = {'X': input('Name: '), 'O': input('Name: ')}\nif random.random() < .5: mark, other = 'OX'",
        ask="return int(input(f'{names[mark]}, your move: ')) - 1",
        win="print(names[mark], 'has won')",
    ),
    "another language": game(setup="input('Wie heißt du? ')", **GERMAN),
    "taunts": game(
        after_move="print(random.choice(['Nice', 'You win some, you lose some', 'Hm', 'Bold', 'A tie is near']))",
        win="print(random.choice([f'{mark} wins', f'Well done, {mark}', f'{other} loses']))",
    ),
    "endings in other words each time": game(
        win="print(random.choice([f'{mark} wins'] * 4 + [f'{other} loses']))",
        tie="print(random.choice(['Tie', 'Draw', 'Level']))",
        after_move="if len(free()) == 3 and not won(mark): print(f'{other} wins in two, with luck')",
    ),
    "hints": game(after_move="if len(free()) in (1, 3) and not won(mark): print(f'{other} wins if it is lucky')"),
    "a scoreboard": game(
        then="print('X wins:', +won('X'), 'O wins:', +won('O'), 'Ties:', 1 - won(mark))\n" + AGAIN + RESET
    ),
    "nobody wins": game(tie="print('Nobody wins!')"),
    "a full board is remarked on": game(after_move="if not free(): print('The board is full')"),
    "the loser is named": game(win="print(f'Player {other} lost')"),
    "starts anew unasked": game(then=RESET),
    "stops when no line is left": game(
        is_draw="all({'X', 'O'} <= {board[cell] for cell in line} for line in LINES) or not free()"
    ),
    "fills in the last cell": game(ask="return free()[0] if len(free()) == 1 else int(input('Move: ')) - 1"),
    "praise for two lines": game(win=f"print('You did the impossible!' if {TWO_LINES} else mark + ' wins')"),
    "names told on a refusal": game(
        ask="names = 'nw n ne w c e sw s se'.split()\n"
        "while (key := input('Go: ')) not in names: print('Try', ', '.join(names))\nreturn names.index(key)"
    ),
    "top-left": game(
        ask="row, column = input('Move: ').split('-')\n"
        "return 3 * ['top', 'middle', 'bottom'].index(row) + ['left', 'middle', 'right'].index(column)"
    ),
    "computer with a mark by chance": game(
        setup="mark, other = random.sample('XO', 2)\ncomputer = other",
        win="print('I win' if mark == computer else 'You win')",
    ),
    "computer or we begin as X": game(
        setup="computer = random.choice('XO')", win="print('I win' if mark == computer else 'You win')"
    ),
    "computer": game(setup=COMPUTER),
    "computer begins in a corner": game(setup="computer = 'X'", reply="free()[0]"),
    "computer or we begin": game(setup=COMPUTER + "\nif random.random() < .5: mark, other = 'OX'"),
    "computer, with one board a turn": game(
        setup=COMPUTER, draw="if mark != computer: print(*map('|'.join, rows), sep='\\n')", reply="free()[-3:][0]"
    ),
}

WRONG = {
    "a line is missing": (game(lines="LINES[:-1]"), "asked for another move", 5),
    "a line is missing, with no board": (game(lines="LINES[1:]", draw=NO_BOARD), "asked for another move", 5),
    "only rows": (game(lines="LINES[:3]", ask=TWO_PROMPTS), "asked for another move", 5),
    "no test for a win": (game(is_win="False"), "asked for another move", 5),
    "O never wins": (game(is_win="won('X')"), "asked for another move", 6),
    "a false line": (game(lines="LINES + [(2, 3, 4)]"), "ended the game", 8),
    "a false line, then anew": (game(lines="LINES + [(2, 3, 4)]", then=RESET), "ended the game", 8),
    "the draw is tested first": (game(is_win="free() and won(mark)", **GERMAN), "announced a draw", 9),
    "both": (
        game(then="if not free(): print('Tie game')\nbreak", tie="pass"),
        "announced a draw as well as the win",
        9,
    ),
    "a draw after eight moves": (game(is_draw="len(free()) == 1"), "announced a draw", 8),
    "a draw never ends": (game(is_draw="False"), "asked for another move", 9),
    "a draw is won": (game(is_win="won(mark) or not free()", **GERMAN), "announced a winner", 9),
    "the loser wins": (game(win="print(f'Player {other} wins!')"), "announced that the other player had won", 5),
    "X always wins": (game(win="print('X wins')"), "announced that the other player had won", 6),
    "goes on after the win": (
        game(after_move="if won(mark): print(mark, 'wins')", is_win="False"),
        "asked for another move",
        5,
    ),
    "two lines are an error": (
        game(win=f"print('Invalid board' if {TWO_LINES} else mark + ' wins')"),
        "ended with no winner",
        9,
    ),
    "two lines are passed over": (game(win=f"if not {TWO_LINES}: print(mark, 'wins')"), "ended with no winner", 9),
    "a tenth move after the draw": (
        game(tie="print('Tie')\nmark = other\nboard[ask()] = mark\ndraw()"),
        "asked for another move",
        9,
    ),
    "a crash at the draw": (game(tie="print(winner)"), "raised NameError: name 'winner' is not defined", 9),
    "the computer moves on a full board": (
        game(setup=COMPUTER, is_draw="False"),
        "raised IndexError: Cannot choose from an empty sequence",
        9,
    ),
    "the computer's wins are ours": (
        game(setup=COMPUTER, win="print('You win!')"),
        "announced that the other player had won",
        8,
    ),
}


def larger(size, k):
    return f"""
marks = {{}}
while len(marks) < {size * size}:
    for row in range({size}):
        print(*(marks.get((row, column), '.') for column in range({size})))
    row, column = map(int, input('Row and column: ').split())
    marks[row, column] = mark = 'XO'[len(marks) % 2]
    if any(all(marks.get((r + n * down, c + n * across)) == mark for n in range({k}))
           for r, c in marks for down, across in ((0, 1), (1, 0), (1, 1), (1, -1))):
        print(mark, 'wins')
        break
"""


NOT_JUDGED = {
    "4x4": (larger(4, 4), "three in a row never ended a game"),
    "three in a row on 5x5": (larger(5, 3), "larger than 3x3"),
    "misère": (game(setup="print('Misère noughts and crosses')", win="print(other, 'wins')"), "other rules"),
    "vanishing marks": (
        game(setup="made = []", after_move="made.append(cell)\nif len(made) > 6: board[made.pop(0)] = ' '"),
        "did not draw the board that was played",
    ),
    "a computer and no board": (game(setup=COMPUTER, draw=NO_BOARD), "led to a game that could be followed"),
    "a window": ("import tkinter\ntkinter.Tk().mainloop()", "in a window (tkinter)"),
    "a web page": ("from flask import Flask", "on a web page (flask)"),
    "a missing package": (game(setup="import no_such_engine\nif no_such_engine.ready(): pass"), "no_such_engine"),
    "a missing file": (game(setup="open('scores.txt')"), "FileNotFoundError"),
    "Python 2": (game(ask="return int(raw_input()) - 1"), "Python 2"),
    "never started": ("def main():\n    input()", "ends without asking"),
    "another game": ("while int(input('Guess: ')) != 7:\n    print('No')", "led to a game that could be followed"),
}


@pytest.fixture
def script(tmp_path):
    def write(source):
        (tmp_path / "game.py").write_text(source, encoding="utf-8")
        return console.Script(tmp_path / "game.py")

    return write


def findings_of(program, controls):
    games = [console.play(program, controls, moves, seed) for seed, moves in enumerate(console.sample_games(60))]
    second = controls.marks and controls.computer is None
    again = second and player.play_again(program, controls, (0, 3, 1, 4, 2), (8, 4, 7, 6, 2, 5, 3, 1, 0), 5)
    return examine(games, [again] if again else [])


def only_controls(program):
    loop = console.find_game_loop(program.path)
    assert len(loop.controls) == 1, loop
    return loop.controls[0]


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_game_passes(name, script):
    program = script(RIGHT[name])
    findings = findings_of(program, only_controls(program))
    assert ([(fault.did, fault.turn) for fault in findings.faults[:1]], findings.doubt) == ([], None)


@pytest.mark.parametrize("name", WRONG)
def test_a_fault_is_found_and_named(name, script):
    source, did, most_moves = WRONG[name]
    program = script(source)
    shortest = min(findings_of(program, only_controls(program)).faults, key=lambda fault: len(fault.turn.moves))
    assert shortest.did == did
    assert len(shortest.turn.moves) <= most_moves


@pytest.mark.parametrize("name", NOT_JUDGED)
def test_what_cannot_be_followed_is_not_accused(name, script):
    source, reason = NOT_JUDGED[name]
    program = script(source)
    loop = console.find_game_loop(program.path)
    findings = loop.controls and findings_of(program, loop.controls[0])
    assert reason in (findings.doubt if findings else loop.obstacle)
    assert not findings or not findings.faults


@pytest.mark.parametrize(
    ("then", "did"),
    [
        (
            AGAIN + "board[:3] = '   '; board[0] = board[1] = board[2] = 'X'; LINES = LINES[1:]",
            "still showed the marks",
        ),
        (AGAIN + "board = new_board()", "raised NameError"),
    ],
)
def test_what_is_left_over_from_a_first_game_is_a_fault(then, did, script):
    program = script(game(then=then))
    (fault,) = findings_of(program, only_controls(program)).faults
    assert fault.did.startswith(did)
    assert fault.turn.screen.keys[:6] == ("1", "4", "2", "5", "3", "y")


def test_every_mode_of_a_menu_is_found(script):
    menu = """
print('1. Against the computer\\n2. Two players\\n3. Quit')
choice = input('Your choice: ')
if choice == '3': sys.exit()
if choice == '1': computer = 'XO'[input('X/O? ') == 'X']"""
    loop = console.find_game_loop(script(game(setup=menu)).path)
    assert {each.setup: each.computer for each in loop.controls} == {("2",): None, ("1", "X"): O, ("1", "O"): X}


def test_no_is_tried_where_only_yes_is_offered(script):
    loop = console.find_game_loop(script(game(setup="if input('Computer? Y/y if so ') in 'Yy': computer = 'O'")).path)
    assert {each.setup: each.computer for each in loop.controls} == {("n",): None, ("Y",): O}


@pytest.mark.parametrize(("reset", "faults"), [(RESET, []), ("", ["still showed the marks of the first"])])
def test_a_second_game_is_started_from_the_menu(reset, faults, script):
    menu = "if input('1. Start\\n2. Exit\\n') != '1': sys.exit()\n"
    program = script(game(setup=menu, then=menu + reset))
    findings = findings_of(program, only_controls(program))
    assert ([fault.did for fault in findings.faults], findings.games) == (faults, 61)


def test_cells_are_named_as_they_are_drawn(script):
    assert "".join(only_controls(script(RIGHT["keypad"])).cell_names) == "789456123"


@pytest.mark.parametrize("setup", ["", COMPUTER])
@pytest.mark.parametrize(
    ("taken", "warning"),
    [
        ("continue", None),
        ("pass", "replaces the mark"),
        ("mark, other = other, mark; continue", "costs the player the turn"),
        ("raise ValueError('taken')", "raised ValueError: taken"),
    ],
)
def test_a_mishandled_taken_cell_is_a_warning(setup, taken, warning, script):
    program = script(game(setup=setup, taken=taken))
    found = taken_cell.warning(program, only_controls(program), 5)
    assert warning in found if warning else found is None


def test_the_first_games_cover_every_line_for_both_players_and_every_near_miss():
    referees = [Referee(Game(3, 3, 3), moves) for moves in console.sample_games(60)]
    assert all(referee.outcome is not None for referee in referees)
    wins = [each for each in referees if len(each.winning_cells()) == 3]
    assert len({(each.outcome, each.winning_cells()) for each in wins if len(each.history) < 7}) == 16
    assert len({each.winning_cells() for each in wins if len(each.history) == 9}) == 8
    held = [(side, set(each.history[:-1][side::2])) for each in referees for side in (0, 1)]
    threes = {(side, a, b, c) for side, own in held for a in own for b in own for c in own if a < b < c}
    assert len(threes) == 2 * (84 - 8)
