import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.stats import ratings


@pytest.fixture(autouse=True)
def _fewer_refits(monkeypatch):
    monkeypatch.setattr(ratings, "_REFITS", 600)


def simulated(true, openings, rng, draws=0.0, edge=0.0):
    """Points between players of known ratings. Each opening gives X an edge of about so many Elo."""
    gaps, edges = true[:, None] - true, rng.normal(0, edge, (openings, 1, 1))
    expected = 1 / (1 + 10 ** (-np.stack([gaps + edges, gaps - edges]) / 400))
    luck, drawn = rng.random(expected.shape), draws * np.minimum(expected, 1 - expected)
    points = ((luck < expected - drawn) / 2 + (luck < expected + drawn) / 2).sum(axis=0)
    return np.triu(points, 1) + np.triu(2 - points, 1).transpose(0, 2, 1)


def duel(*scores):
    return np.array([[[0, score], [2 - score, 0]] for score in scores], float)


@pytest.mark.parametrize(
    ("true", "openings", "conditions"),
    [
        ([0, 0], 10, {}),
        ([0, 150], 40, {}),
        ([0, 100, 200, 300], 4, {}),
        ([0, 100, 200, 300], 10, {"draws": 0.7}),
        ([0, 50, 100, 150], 20, {"edge": 120}),
        ([0, 300, 600, 1200], 10, {}),
    ],
)
def test_intervals_cover_the_true_ratings(true, openings, conditions):
    rng, true = np.random.default_rng(1), np.array(true) - np.mean(true)
    covered = [
        elo.low <= truth <= elo.high
        for seed in range(120)
        for elo, truth in zip(ratings.rate(simulated(true, openings, rng, **conditions), seed).elo, true, strict=True)
    ]
    assert np.mean(covered) >= 0.92


def test_intervals_are_no_wider_than_the_textbook_ones():
    """400 even games give the gap a standard error of 400 / ln 10 * 2 / sqrt(400) = 17.4."""
    gap = ratings.rate(simulated(np.zeros(2), 200, np.random.default_rng(0)), 0).gaps[0, 1]
    assert gap.high - gap.low == pytest.approx(2 * 1.96 * 17.4, rel=0.15)


@pytest.mark.parametrize("openings", [4, 20])
def test_equal_players_are_seldom_ranked_apart_however_many_they_are(openings):
    rng = np.random.default_rng(2)
    apart = [max(ratings.rate(simulated(np.zeros(6), openings, rng), seed).ranks) > 1 for seed in range(80)]
    assert np.mean(apart) <= 0.075


def test_three_points_in_four_are_191_elo():
    rated = ratings.rate(duel(*[2, 1] * 500), 0)
    assert rated.gaps[0, 1].median == pytest.approx(400 * np.log10(3), abs=1)
    assert rated.ranks == [1, 2]


def test_a_perfect_score_is_finite_and_proves_nothing_from_one_opening():
    once, often = ratings.rate(duel(2), 0), ratings.rate(duel(*[2] * 10), 0)
    assert (once.ranks, often.ranks) == ([1, 1], [1, 2])
    assert 0 < often.elo[0].low < often.elo[0].median < often.elo[0].high < 1000


def test_all_draws_leave_some_doubt():
    elo = ratings.rate(duel(*[1] * 10), 0).elo[0]
    assert elo.low < -5 < elo.median == 0 < 5 < elo.high


def test_a_few_wins_among_many_draws_are_enough():
    assert ratings.rate(duel(*[1.5] * 15, *[1] * 85), 0).ranks == [1, 2]


def test_copies_of_an_opponent_that_repeat_its_games_add_no_certainty():
    scores = [2, 2, 0, 2, 0, 2, 1, 2, 0, 2] * 3
    copies = np.ones((len(scores), 5, 5)) - np.eye(5)
    copies[:, 0, 1:], copies[:, 1:, 0] = np.c_[scores], 2 - np.c_[scores]
    alone, among = ratings.rate(duel(*scores), 0).gaps[0, 1], ratings.rate(copies, 0).gaps[0, 1]
    assert among.high - among.low > 0.85 * (alone.high - alone.low)


@given(st.integers(2, 5), st.integers(1, 6), st.integers(0, 999), st.floats(0, 1))
def test_any_games_give_ordered_intervals_and_ranks_that_follow_the_ratings(players, openings, seed, missing):
    rng = np.random.default_rng(seed)
    played = np.triu(rng.random((openings, players, players)) >= missing)
    rated = ratings.rate(simulated(rng.normal(0, 500, players), openings, rng) * (played | played.swapaxes(1, 2)), seed)
    assert sum(elo.median for elo in rated.elo) == pytest.approx(0, abs=0.5)
    assert all(-9000 < elo.low <= elo.median <= elo.high < 9000 for elo in rated.elo)
    ranks = [rank for _, rank in sorted(zip((-elo.median for elo in rated.elo), rated.ranks, strict=True))]
    assert ranks == sorted(ranks)
    assert ranks[0] == 1
