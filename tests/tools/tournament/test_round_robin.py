import os
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack
from itertools import permutations

import pytest

from harness.errors import UsageError
from harness.games.referee import Referee
from harness.loading.contestant import Code, Contestant
from harness.settings import Settings
from harness.tasks.move_selection.playing import matches
from harness.tasks.move_selection.playing.matches import GamePair, evidence
from harness.tasks.move_selection.playing.player import Conditions, TimeSpent
from harness.tasks.move_selection.playing.tryouts import TryoutJob
from harness.terms import Task
from harness.tournament_results import PlayedGame
from strategies import Game
from strategies.selectors import minimax
from tests.loading.test_engine import command
from tests.runs import SPECIMENS, is_legal, lines_of, marked, wins


def by_name(results):
    return {player.strategy: player for player in results.players}


def test_each_pair_plays_each_opening_from_both_sides_and_the_referee_decides(play):
    results = play("5x5k4", "players.py:ClaimsWins", "random", "rules", openings=8)
    game = Game.parse("5x5k4")
    lines, openings = lines_of(game), {each.moves[: each.opening] for each in results.games}
    assert len(openings) == 8
    assert Counter((each.x, each.o, each.moves[: each.opening]) for each in results.games) == {
        (*two, opening): 1 for two in permutations(by_name(results), 2) for opening in openings
    }
    for each in results.games:
        assert is_legal(game, lines, each.moves)
        assert each.result == (wins(lines, each.moves) and (1 if len(each.moves) % 2 else -1))
        assert each.result or len(each.moves) == game.cells
    for name, player in by_name(results).items():
        own = Counter(each.result * (1 if each.x == name else -1) for each in results.games if name in (each.x, each.o))
        assert (player.wins, player.draws, player.losses, player.forfeits) == (own[1], own[0], own[-1], 0)
    assert [(each.strategy, each.rank > 1) for each in results.players][::2] == [("rules", False), ("random", True)]


def test_the_seed_decides_the_games_however_they_are_shared_out(play, monkeypatch):
    games = play("4x5k4", "random", "rules", openings=6).games
    assert play("4x5k4", "random", "rules", openings=6, seed=1).games != games
    monkeypatch.setattr(matches, "_LONGEST_JOB_SECONDS", 1e-9)
    assert play("4x5k4", "random", "rules", openings=6).games == games


@pytest.mark.parametrize("name", ["tritego", "pentago", "1x1", "2x9k2"])
def test_it_plays_every_kind_of_game(play, name):
    results = play(name, "random", "mcts", set={"mcts.playouts": 3})
    assert {*by_name(results)} == {"random", "mcts[playouts=3]"}
    assert [Referee(Game.parse(name), each.moves).outcome for each in results.games] == [
        each.result for each in results.games
    ]
    assert [each.forfeit for each in results.games] == [None] * 4


@pytest.mark.parametrize(
    ("player", "reason"),
    [
        ("Illegal", "which is an illegal move."),
        ("Wordy", "It chose '<b>centre</b>', which is an illegal move."),
        ("Raises", f"ZeroDivisionError: integer division or modulo by zero, at {marked('players.py', 'raises')}."),
        ("Exits", "It ended its process with exit status 3"),
        ("CannotStart", "RuntimeError: no weights"),
        ("Loops", f"It gave no move within 0.05 s (--move-time), at {marked('players.py', 'loops')}."),
        ("Sleeps", "It gave no move within 0.05 s (--move-time)"),
        ("ThinksInPlay", "It gave no move within 0.05 s (--move-time)"),
    ],
)
def test_a_fault_forfeits_that_game_with_its_reason(play, player, reason):
    results = play("5x5k4", f"players.py:{player}", "random", openings=1, move_time=0.05)
    winner, loser = results.players
    forfeited = [each for each in results.games if each.forfeit]
    assert len(forfeited) == loser.forfeits == (1 if player == "ThinksInPlay" and len(forfeited) == 1 else 2)
    assert all(reason in each.forfeit and each.loser == loser.strategy for each in forfeited)
    assert (winner.strategy, winner.wins, winner.forfeits) == ("random", 2, 0)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux says how long a program has waited for a core")
def test_a_busy_machine_causes_no_forfeit(play, tmp_path):
    """On one core with five busy processes, a move of 20 ms lasts about 120."""
    with ExitStack() as stack:
        cores = os.sched_getaffinity(0)
        os.sched_setaffinity(0, [min(cores)])
        stack.callback(os.sched_setaffinity, 0, cores)
        flag = tmp_path / "log"
        wait = f"import os, time\nwhile 'TURN' not in open({str(flag)!r}).read(): time.sleep(0.05)\nwhile True: pass"
        flag.touch()
        for _ in range(5):
            hog = stack.enter_context(subprocess.Popen([sys.executable, "-S", "-c", wait], start_new_session=True))
            stack.callback(hog.kill)
        engines = {"thinks": command(flag, "thinks")}
        results = play("5x5k5", "players.py:Works", engines=engines, openings=1, move_time=0.07)
    assert [each.forfeit for each in results.games] == [None, None]
    assert all(0.015 < player.seconds < 0.05 for player in results.players)


def test_nothing_is_remembered_from_one_game_to_the_next(play):
    results = play("5x5k4", "players.py:Remembers", "rules", openings=3)
    for each in results.games:
        for depth in range(each.opening, len(each.moves)):
            if (each.x, each.o)[depth % 2] == "remembers":
                assert each.moves[depth] == min({*range(25)} - {*each.moves[:depth]})


def test_repeating_the_same_games_narrows_nothing(play):
    some, many = (play("2x2k2", "players.py:First", "players.py:Last", openings=count) for count in (8, 16))
    assert (len(some.games), len(many.games)) == (16, 32)
    assert [each.elo for each in some.players] == [each.elo for each in many.players]
    assert many.pairings[0].openings < 8


def test_a_game_that_two_openings_lead_into_counts_once():
    def pair(opening, there, back):
        return GamePair(
            (PlayedGame("a", "b", there, opening, 1), PlayedGame("b", "a", back, opening, -1)),
            (TimeSpent(), TimeSpent()),
        )

    pairs = [pair(1, (4, 0, 1), (4, 2, 1)), pair(2, (4, 0, 1), (4, 0, 8)), pair(1, (5, 0, 1), (5, 2, 1))]
    assert evidence(["a", "b"], pairs).tolist() == [[[0, 2], [0, 0]]] * 2


def test_searches_that_cannot_move_in_time_are_left_out_unless_named(play):
    results = play("9x9k5", "players.py:First", rivals=True, openings=1, move_time=0.02, set={"mcts.playouts": 1})
    left_out = {each.strategy: each for each in results.left_out}
    assert {"first", "random", "rules"} <= {*by_name(results)}
    assert (left_out["minimax"].verdict, left_out["alpha-beta"].verdict) == ("timeout", "timeout")
    assert "only if you name it" in left_out["minimax"].message
    named = play("9x9k5", "minimax", "random", openings=1, move_time=0.02)
    assert by_name(named)["minimax"].forfeits == 2


def test_on_a_smaller_board_a_search_is_tried_before_it_is_left_out():
    game, code = Game.parse("5x5k4"), Code(path=minimax.__file__, module=minimax.__name__, attribute="Minimax")
    search = Contestant(name="minimax", code=code, task=Task.MOVE_SELECTION, games={game}, searches_to_the_end=True)
    tryout = TryoutJob(search, Conditions(game, Settings(), 0.02, "0.02 s"), ((),), is_invited=False).run()
    assert (tryout.left_out.verdict, tryout.left_out.message) == ("timeout", "It cannot move within 0.02 s.")


def test_a_script_written_for_o_plays_x_with_the_marks_swapped(play, tmp_path):
    script = (SPECIMENS / "plays_only_o.py").read_text().replace('board.count("X") > board.count("O")', "board")
    (tmp_path / "script.py").write_text(script)
    results = play("3x3", str(tmp_path / "script.py"), "random", openings=12)
    (own,) = (each for each in results.players if each.source)
    assert own.forfeits == 0
    assert "plays X with the marks swapped" in own.description
    lines = lines_of(Game.parse("3x3"))
    for each in results.games:
        for depth in range(each.opening, len(each.moves)):
            free = {*range(9)} - {*each.moves[:depth]}
            if (each.x, each.o)[depth % 2] == own.strategy and any(wins(lines, (*each.moves[:depth], c)) for c in free):
                assert wins(lines, each.moves[: depth + 1])


def test_a_player_that_hangs_in_setting_up_is_left_out(play):
    results = play("3x3", "players.py:NeverReady", "random", "rules", openings=1, timeout=1)
    assert [(each.strategy, each.verdict) for each in results.left_out] == [("never-ready", "timeout")]


def test_what_plays_one_side_or_no_side_is_left_out_with_the_reason(play):
    files = "plays_only_o.py", "light.py"
    results = play("3x3", *files, "random", "rules", openings=1)
    assert {*by_name(results)} == {"random", "rules"}
    reasons = " ".join(each.message for each in results.left_out)
    assert "a fair rating needs games from both sides" in reasons
    assert "It chooses no moves" in reasons


def test_a_class_is_told_what_keeps_it_out_of_a_game(play):
    with pytest.raises(UsageError, match="It does not play pentago, by its `supports` method"):
        play("pentago", "players.py:First", "random")


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        ("pentago", {}, r"only random can play pentago.\n  rules \(unsupported\)"),
        ("chess", {}, "can only be encoded"),
        ("3x3", {"openings": 10**9}, "the limit is 1,000,000"),
    ],
)
def test_what_cannot_be_played_is_refused(play, game, options, message):
    with pytest.raises(UsageError, match=message):
        play(game, "random", "rules", **options)
