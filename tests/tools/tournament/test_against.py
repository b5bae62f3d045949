"""One player against the others, and the sequential test of two."""

import pytest

from harness.errors import UsageError
from harness.report.tournament import page, saved, sentences
from harness.results import to_json
from harness.tools.tournament import round_robin


@pytest.mark.parametrize("against", ["first", "players.py:First"])
def test_only_the_pairs_that_hold_the_player_meet_and_the_results_open_again(play, tmp_path, against):
    results = play("5x5k4", "random", "rules", *["players.py:First"][: against == "first"], against=against)
    assert {frozenset((each.x, each.o)) - {"first"} for each in results.games} == {
        frozenset([name]) for name in ("random", "rules")
    }
    assert len(results.pairings) == 2
    (tmp_path / "results.json").write_text(to_json(results))
    assert saved.load(tmp_path) == results
    with pytest.raises(UsageError, match="must leave first"):
        saved.narrowed(results, ["random", "rules"])


@pytest.mark.parametrize(
    ("tested", "against", "result", "answer"),
    [
        ("rules", "random", "stronger", "rules is stronger than random: +"),
        ("random", "rules", "not-stronger", "random is not stronger, by 50 Elo or more, than rules: −"),
    ],
)
def test_the_test_stops_once_it_knows_and_speaks_of_the_other_player(play, tested, against, result, answer):
    results = play("7x7k4", tested, against=against, gaps=(0, 50), openings=None)
    assert (results.sprt.result, results.against) == (result, against)
    assert len(results.games) == 2 * sum(results.sprt.pairs) < 100
    assert sentences.headline(results).startswith(answer)


def test_where_it_stops_does_not_depend_on_how_many_games_are_played_at_a_time(play, monkeypatch):
    results = play("7x7k4", "rules", "random", gaps=(0, 200), openings=40)
    monkeypatch.setattr(round_robin, "_SECONDS_BETWEEN_TESTS", 1e-9)
    again = play("7x7k4", "rules", "random", gaps=(0, 200), openings=40)
    assert (again.games, again.sprt) == (results.games, results.sprt)


@pytest.mark.parametrize(("game", "openings", "advice"), [("7x7k4", 2, "more --openings"), ("2x3k3", 99, "no more")])
def test_it_is_undecided_when_the_openings_run_out(play, game, openings, advice):
    results = play(game, "rules", "random", gaps=(0, 5), openings=openings)
    assert results.sprt.result == "undecided"
    assert advice in sentences.headline(results)


@pytest.mark.parametrize("gaps", [None, (0, 50)])
def test_players_that_make_the_same_moves_are_said_to_and_no_more_openings_are_advised(play, gaps):
    results = play("5x5k4", "players.py:First", "players.py:ClaimsWins", gaps=gaps, openings=4)
    assert "made the same moves in every game" in sentences.headline(results)
    assert b"--openings" not in page.render(results)["index.html"]


@pytest.mark.parametrize(
    ("things", "options", "message"),
    [
        (("random", "rules", "mcts"), {"gaps": (0, 50)}, "compares two players, and there are 3"),
        (("random", "rules"), {"gaps": (50, 0)}, "the smaller first"),
        (("random",), {"against": "players.py"}, "could mean any of first, last"),
        (("random", "rules"), {"against": "scan"}, "nothing that chooses moves"),
        (("random", "rules"), {"against": "plays_only_o.py"}, "nobody can play against"),
    ],
)
def test_what_is_unclear_is_refused(play, things, options, message):
    with pytest.raises(UsageError, match=message):
        play("3x3", *things, **options)
