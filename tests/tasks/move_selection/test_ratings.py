"""Ratings in `compare`, on a small board and against a short ladder."""

from contextlib import closing
from dataclasses import replace

import pytest

from harness.api.requests import request_for
from harness.effort import USUAL
from harness.results import Interval
from harness.run.discovery.gather import gather
from harness.run.journal import Journal
from harness.stats import ratings
from harness.system.cache import Cache
from harness.tasks.base import Comparison
from harness.tasks.move_selection.playing import ladder
from harness.tasks.move_selection.playing.matches import MatchJob
from harness.tasks.rows import row_of
from harness.terms import Verdict
from harness.workers.runner import LocalExecutor
from strategies import Game
from tests.runs import SPECIMENS

GAME = Game.parse("6x6k4")


@pytest.fixture
def jobs(monkeypatch):
    """Those that are run."""
    run, seen = MatchJob.run, []
    monkeypatch.setattr(MatchJob, "run", lambda job: seen.append(job) or run(job))
    return seen


@pytest.fixture
def rate(monkeypatch, tmp_path):
    """Rows by name, for players that are taken to have passed their verification."""
    monkeypatch.setenv("MNK_HARNESS_CACHE", str(tmp_path))
    monkeypatch.setattr(ratings, "_REFITS", 400)
    monkeypatch.setattr(ladder, "_MNK_LADDER", ladder._MNK_LADDER[:3])
    monkeypatch.chdir(SPECIMENS)

    def rate(*things, rounds=1, journal=None, **settings):
        request = request_for("compare", things, GAME, **settings)
        with closing(LocalExecutor()) as executor:
            effort = replace(USUAL, rounds_of_games=rounds)
            named = [each for each in gather(request, executor) if request.only or request.holds(each.code)]
            contestants = [replace(each, effort=effort) for each in named]
            rows = [row_of(each, GAME, Verdict.CORRECT) for each in contestants]
            (own,) = ladder.ladders(Comparison(contestants, rows, [GAME], request.settings, uses_default_games=False))
            own.play(executor, journal or Journal(), Cache(), {})
        return {row.strategy: row for row in own.rated(rows)}

    return rate


def test_rules_is_at_1000_and_a_poor_player_far_below(rate):
    rows = rate("players.py:First", "rules", rounds=6)
    assert (rows["rules"].elo, rows["rules"].strength_rank) == (Interval(1000, 1000, 1000), 1)
    assert rows["first"].elo.high < 900
    assert (rows["first"].strength_rank, rows["first"].rank, rows["first"].overran) == (2, None, False)
    assert [each.wins + each.draws + each.losses for each in rows["first"].scores] == [12] * 3


def test_no_player_meets_an_opening_against_two_opponents_and_only_the_users_games_are_played_again(rate, jobs):
    first = rate("players.py:First", rounds=2)
    seen = [opening for job in jobs if job.contestants[0].name == "first" for _, opening in job.openings]
    assert len(seen) == len({*seen}) == 2 * 3
    jobs.clear()
    assert rate("players.py:First", rounds=2)["first"].elo == first["first"].elo
    assert {job.contestants[0].name for job in jobs} == {"first"}


def test_a_resumed_run_plays_nothing_again(rate, jobs, monkeypatch):
    journal = Journal()
    monkeypatch.setattr(journal, "_write", lambda entry: journal._finished.update({entry["key"]: entry["value"]}))
    rows = rate("players.py:First", journal=journal)
    jobs.clear()
    assert (rate("players.py:First", journal=journal), jobs) == (rows, [])


def test_a_player_that_overruns_is_rated_and_marked_and_forfeits_nothing(rate):
    row = rate("players.py:Works", move_time=0.005)["works"]
    assert (row.overran, row.warnings) == (True, ())
    assert row.elo
    assert row.seconds.median > 0.015


def test_one_that_cannot_move_within_the_cap_has_no_rating(rate):
    row = rate("players.py:Works", cap=0.01)["works"]
    assert (row.elo, row.strength_rank, row.verdict) == (None, None, Verdict.CORRECT)
    assert "It forfeited 6 of its 6 games. It gave no move within 0.01 s (--cap)" in row.warnings[0]


def test_a_fault_in_a_game_is_a_loss_and_decides_the_verdict(rate):
    rows = rate("players.py:Illegal", "players.py:Raises")
    assert (rows["illegal"].verdict, rows["raises"].verdict) == (Verdict.WRONG, Verdict.CRASHED)
    assert "ZeroDivisionError" in rows["raises"].message


@pytest.mark.parametrize(
    ("overran", "ranks"), [({0}, {1: 1, 2: 2}), ({1}, {0: 1, 1: 2, 2: 3}), ({0, 1, 2}, {0: 1, 1: 2, 2: 3})]
)
def test_extra_time_wins_no_first_place(overran, ranks):
    elo = [Interval(each, each, each) for each in (1500, 1200, 900)]
    assert ladder._ranks(ratings.Ratings(elo, {}, {(0, 1), (0, 2), (1, 2)}), {0, 1, 2}, overran) == ranks
