"""Scripts are played in this process, since a worker for each would cost more than its games."""

import pytest

from harness.games.referee import Referee
from harness.tasks.whole_game.faults import examine, late_move
from harness.user_scripts import console
from harness.user_scripts.console import player, taken_cell
from strategies import Game, O, X
from tests.tasks.whole_game.cases import AGAIN, COMPUTER, IN_FEW_GAMES, LATE, NOT_JUDGED, RESET, RIGHT, WRONG
from tests.tasks.whole_game.games_of_ours import game


@pytest.fixture
def script(tmp_path):
    def write(source):
        (tmp_path / "game.py").write_text(source, encoding="utf-8")
        return console.Script(tmp_path / "game.py")

    return write


def findings_of(program, controls, count=12):
    """The first games have every kind of ending."""
    games = [console.play(program, controls, moves, seed) for seed, moves in enumerate(console.sample_games(count))]
    if (findings := examine(controls, games)).faults or findings.doubt:
        return findings
    first, seconds = games[0], [(8, 4, 7, 6, 2, 5, 3, 1, 0), None] * games[0].turns[-1].screen.waits
    return examine(controls, games, [player.play_on(program, controls, first.wanted, 0, each, 5) for each in seconds])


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
    faults = findings_of(program, only_controls(program), 60 if name in IN_FEW_GAMES else 12).faults
    shortest = min(faults, key=lambda fault: len(fault.turn.moves))
    assert shortest.did == did
    assert len(shortest.turn.moves) <= most_moves


@pytest.mark.parametrize("name", NOT_JUDGED)
def test_what_cannot_be_followed_is_not_accused(name, script):
    source, reason = NOT_JUDGED[name]
    program = script(source)
    loop = console.find_game_loop(program.path)
    findings = loop.controls and findings_of(program, loop.controls[0])
    assert reason in (str(findings.doubt) if findings else loop.obstacle)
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
    assert fault.turn.screen.keys[len(fault.game.earlier)] == "y"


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
    assert ([fault.did for fault in findings.faults], findings.games) == (faults, 13)


def test_a_move_by_the_computer_after_our_win_is_a_warning_if_the_result_is_right(script):
    program = script(game(setup=COMPUTER, is_win=LATE, win="print('X' if won('X') else 'O', 'wins')"))
    findings = findings_of(program, only_controls(program))
    assert (findings.faults, findings.doubt) == ([], None)
    assert late_move(findings.said.games)[0].startswith("The computer moves once more")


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
    assert warning in found[0] if warning else found is None


def test_the_first_games_cover_every_line_for_both_players_and_every_near_miss():
    referees = [Referee(Game(3, 3, 3), moves) for moves in console.sample_games(60)]
    assert all(referee.outcome is not None for referee in referees)
    wins = [each for each in referees if len(each.winning_cells()) == 3]
    assert len({(each.outcome, each.winning_cells()) for each in wins if len(each.history) < 7}) == 16
    assert len({each.winning_cells() for each in wins if len(each.history) == 9}) == 8
    held = [(side, set(each.history[:-1][side::2])) for each in referees for side in (0, 1)]
    threes = {(side, a, b, c) for side, own in held for a in own for b in own for c in own if a < b < c}
    assert len(threes) == 2 * (84 - 8)
