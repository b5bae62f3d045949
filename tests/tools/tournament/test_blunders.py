import shlex
from dataclasses import replace
from random import Random

import pytest

from harness.cli import main
from harness.errors import UsageError
from harness.games.notation import parse_record
from harness.games.referee import Referee
from harness.report.tournament import saved
from harness.report.tournament.replays import replays
from harness.results import to_json
from harness.tasks.move_selection.playing.matches import GamePair
from harness.tasks.move_selection.playing.player import TimeSpent
from harness.tools.tournament.blunders import _escape, _first_blunder, with_blunder
from harness.tournament_results import PlayedGame
from harness.truth import oracle
from harness.truth.mnk.tactics import MnkReview
from strategies import Game
from strategies.proving import Prover
from strategies.selectors.rules import Rules
from tests.report.test_tournament_page import tournament
from tests.tools.solving.test_lines import score

GOMOKU = Game.parse("15x15k5")
IGNORED_THREE = 112, 0, 113, 14, 114, 210, 115, 111, 116


def random_games(game, count):
    rng = Random(0)
    for _ in range(count):
        referee = Referee(game)
        while referee.play(rng.choice(referee.moves())) is None:
            pass
        yield PlayedGame("a", "b", tuple(referee.history), rng.randrange(3), referee.outcome)


def both_ways(played):
    pair = GamePair((played, replace(played, x=played.o, o=played.x)), (TimeSpent(1, 5), TimeSpent(1, 4)))
    results = tournament([pair], (played.x, played.o), game=GOMOKU.name)
    return replace(results, players=tuple(replace(each, source=None) for each in results.players))


def assert_is_punished(game, played):
    assert played.moves[played.blunder] != played.better
    assert Referee(game, played.moves[: played.blunder + 1] + played.punishment).outcome == played.result


@pytest.mark.parametrize("name", ["3x3", "2x5k3", "tritego"])
def test_on_a_small_board_it_is_the_first_move_that_turns_the_value_into_a_loss(name):
    game, found = Game.parse(name), 0
    for played in random_games(game, 60):
        boards = [tuple(Referee(game, played.moves[:index]).board) for index in range(len(played.moves) + 1)]
        values = [score(game, board) if game.is_mnk else oracle.analyse(game, board).value for board in boards]
        lost = [value * played.result > 0 for value in values]
        turns = [index for index in range(played.opening, len(played.moves)) if lost[index + 1] > lost[index]]
        reviewed = with_blunder(game, played)
        assert reviewed.blunder == next(iter(turns), None)
        if turns:
            found += 1
            assert_is_punished(game, reviewed)
    assert found > 15


@pytest.mark.parametrize("name", ["5x5k4", "5x6k4", "7x7k5"])
def test_on_a_larger_board_the_prover_agrees_that_it_loses(name):
    game = Game.parse(name)
    reviewed = [with_blunder(game, played) for played in random_games(game, 12)]
    marked = [played for played in reviewed if played.blunder is not None]
    assert len(marked) > 6
    for played in marked:
        assert played.blunder >= played.opening
        assert Prover(game).value(Referee(game, played.moves[: played.blunder + 1]).board) == played.result
        assert_is_punished(game, played)


def test_a_tournament_marks_a_blunder_in_each_game_that_is_lost_from_a_drawn_opening(play):
    games = play("3x3", "random", "rules", openings=3).games
    assert any(each.result for each in games)
    assert [each.blunder is not None for each in games] == [bool(each.result) for each in games]


def test_in_pentago_the_winner_had_a_win_after_it():
    game = Game.parse("pentago")
    reviewed = [with_blunder(game, played) for played in random_games(game, 3) if played.result]
    assert reviewed
    for played in reviewed:
        assert_is_punished(game, played)


def test_an_ignored_three_is_the_blunder_though_the_game_goes_on():
    played = with_blunder(GOMOKU, PlayedGame("a", "b", IGNORED_THREE, 3, 1))
    assert (played.blunder, played.better in (111, 115), len(played.punishment)) == (5, True, 3)


def test_a_game_that_was_lost_in_its_opening_has_no_blunder():
    assert with_blunder(GOMOKU, PlayedGame("a", "b", IGNORED_THREE, 6, 1)).blunder is None


@pytest.mark.parametrize(
    "damage", [{"blunder": 99}, {"blunder": 4}, {"better": None}, {"better": 0}, {"punishment": (1,)}]
)
def test_a_saved_blunder_that_does_not_fit_its_game_is_refused(tmp_path, damage):
    played = with_blunder(GOMOKU, PlayedGame("a", "b", IGNORED_THREE, 3, 1))
    results = both_ways(played)
    (path := tmp_path / "results.json").write_text(to_json(results))
    assert saved.load(path).games == results.games
    path.write_text(to_json(replace(results, games=(replace(played, **damage),))))
    with pytest.raises(UsageError, match="the blunder of game 1"):
        saved.load(path)


@pytest.mark.parametrize(("loser", "passes"), [("random", False), ("depth-limited[depth=2]", True)])
def test_the_command_and_the_test_can_be_pasted(loser, passes, capsys, monkeypatch):
    monkeypatch.setattr("harness.truth.mnk.proofs.WORK", 100_000)
    played = with_blunder(GOMOKU, PlayedGame("a", loser, IGNORED_THREE, 3, 1))
    results = both_ways(played)
    [(_, games)] = replays(results)
    after, test = (code for _, code in games[0].to_paste)
    assert main(shlex.split(after)[1:]) == 0
    assert "X wins with best play" in capsys.readouterr().out
    exec(test, names := {})
    [run] = (value for name, value in names.items() if name.startswith("test_"))
    if passes:
        run()
    else:
        with pytest.raises(AssertionError):
            run()


def test_a_move_that_loses_to_the_same_replies_is_not_offered_as_better():
    class Shallow:
        """It sees only that O is lost once X has cell 8, which X can take unless O has."""

        def loses(self, moves, depth=0):
            return 8 in moves[::2]

        def candidates(self, moves):
            return [move for move in (1, 2, 5, 8) if move not in moves]

    played = PlayedGame("a", "b", (4, 1, 8, 2, 0), 1, 1)
    assert _first_blunder(Game.parse("3x3"), Shallow(), played) == (1, 8, 3)


def test_a_move_that_solve_refutes_is_not_offered_as_better():
    game = Game.parse("9x9k5")
    before = parse_record(game, "d6 c7 h8 e7 d7 d8 f6 e9 b6 e6 e5 g7 d4 d5 c3 b2 f7 f8 h6 c8 e8").history
    assert _escape(game, MnkReview(game), tuple(before), (), lost=29) is None


@pytest.mark.parametrize("move", [1, 112])
def test_the_pasted_test_rejects_other_losing_or_illegal_moves_and_has_a_name_of_its_own(move, monkeypatch):
    other = *IGNORED_THREE[:5], 211, *IGNORED_THREE[6:]
    reviewed = (with_blunder(GOMOKU, PlayedGame("a", "rules", moves, 3, 1)) for moves in (IGNORED_THREE, other))
    exec("\n".join(replays(both_ways(played))[0][1][0].to_paste[-1][1] for played in reviewed), names := {})
    first, _ = (value for name, value in names.items() if name.startswith("test_"))
    monkeypatch.setitem(names, "load", lambda name: Rules)
    monkeypatch.setattr(Rules, "choose", lambda self, player: move)
    with pytest.raises((AssertionError, ValueError), match=r"the move 1 loses|112"):
        first()


@pytest.mark.parametrize(("wasted", "is_searched_deeply"), [((), True), ((1, 2), False)])
def test_no_deep_search_is_spent_on_a_winner_that_overlooked_a_win_at_once(wasted, is_searched_deeply, monkeypatch):
    loses, depths = MnkReview.loses, set()
    monkeypatch.setattr(MnkReview, "loses", lambda self, moves, depth=0: depths.add(depth) or loses(self, moves, depth))
    played = with_blunder(GOMOKU, PlayedGame("a", "b", (*IGNORED_THREE[:-1], *wasted, IGNORED_THREE[-1]), 3, 1))
    assert (played.blunder, 2 in depths) == (5, is_searched_deeply)
