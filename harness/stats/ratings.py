"""Bradley-Terry ratings on the Elo scale, with intervals and ranks that say no more than the games do.

The opening is the unit of evidence: its games share its luck, within a pairing and across pairings. The intervals come
from a Bayesian bootstrap, which refits the ratings many times with a random weight on each opening. The prior is a
virtual win and loss for each player, whose weights vary too, so that a perfect score has a finite rating and a bound.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from harness.results import Interval
from harness.stats import tiers
from harness.stats.intervals import critical_value

Floats = NDArray[np.float64]

_ELO = 400 / math.log(10)
_TAIL = 0.025
_REFITS = 4000
_VIRTUAL_GAMES = 0.5
"""Won, and as many lost, by each player in all. With this shape, two players get the Jeffreys interval."""
_PRECISION = (_ELO / 1500) ** 2
"""Of a normal prior with a deviation of 1,500 Elo. It only keeps the far bound of a perfect score in sight."""
_MOST_NUMBERS_AT_ONCE = 200_000


@dataclass(frozen=True)
class Ratings:
    """Each list is by player. The ratings have a mean of 0, unless they were given an anchor."""

    elo: list[Interval]
    gaps: dict[tuple[int, int], Interval]
    """For each pair, the lower index first, the first one's rating minus the other's."""
    separated: set[tuple[int, int]]
    """The pairs that differ, at 95% confidence in all of them together."""

    @property
    def ranks(self) -> list[int]:
        ranks = self.ranks_among(range(len(self.elo)))
        return [ranks[player] for player in range(len(self.elo))]

    def ranks_among(self, players: Iterable[int]) -> dict[int, int]:
        costs = {player: -self.elo[player].median for player in players}
        return tiers.ranks(costs, lambda one, other: (min(one, other), max(one, other)) in self.separated)


def rate(points: Floats, seed: int, anchor: tuple[int, float] | None = None) -> Ratings:
    """`points[opening, i, j]` is what player i scored against j from that opening. A draw is half a point.

    An `anchor` is a player and its rating, from which the others are then measured.
    """
    total = points.sum(axis=0)
    best = _fit((total + _VIRTUAL_GAMES * _share_of_prior(len(total)))[None], np.zeros(len(total)))[0] * _ELO
    refits = _bootstrap(points, best / _ELO, np.random.default_rng(seed)) * _ELO
    pairs = [(i, j) for i in range(len(best)) for j in range(i + 1, len(best))]
    scores = _standard_scores(points, best / _ELO)
    separated = _separated(
        {(i, j): _chance_of_other_order(refits[:, i] - refits[:, j], scores[i, j]) for i, j in pairs}
    )
    if anchor:
        player, rating = anchor
        best, refits = best - best[player] + rating, refits - refits[:, [player]] + rating
    return Ratings(
        [_interval(rating, own) for rating, own in zip(best, refits.T, strict=True)],
        {(i, j): _interval(best[i] - best[j], refits[:, i] - refits[:, j]) for i, j in pairs},
        separated,
    )


def _share_of_prior(players: int) -> Floats:
    return (1 - np.eye(players)) / (players - 1)


def _bootstrap(points: Floats, start: Floats, rng: np.random.Generator) -> Floats:
    openings, players, _ = points.shape
    at_once = max(1, _MOST_NUMBERS_AT_ONCE // max(openings, players**2))
    refits = []
    for done in range(0, _REFITS, at_once):
        count = min(at_once, _REFITS - done)
        weights = openings * rng.dirichlet(np.full(openings, _concentration(openings)), count)
        virtual = 2 * rng.gamma(_VIRTUAL_GAMES * _share_of_prior(players), size=(count, players, players))
        # `einsum` starts no threads, which on a busy machine cost far more than these small sums.
        refits.append(_fit(np.einsum("ro,oij->rij", weights, points) + virtual, start))
    return np.concatenate(refits)


def _concentration(openings: int) -> float:
    """A plain bootstrap is too sure of few units. These weights spread as Student's t does."""
    freedom = min(max(openings - 1, 1), 200)
    narrowing = (NormalDist().inv_cdf(1 - _TAIL) / critical_value(_TAIL, freedom)) ** 2
    return max(0.1, ((openings - 1) * narrowing - 1) / max(openings, 1))


def _fit(points: Floats, start: Floats) -> Floats:
    """The most probable ratings, in natural units, for each of a stack of cross tables. By Newton's method."""
    games, ratings = points + points.transpose(0, 2, 1), np.tile(start, (len(points), 1))
    for _ in range(200):
        expected = _expected(ratings)
        slope = (points - games * expected).sum(axis=2) - _PRECISION * ratings
        step = np.linalg.solve(_curvature(games * expected * (1 - expected)), slope[..., None])[..., 0]
        longest = np.abs(step).max(axis=1, keepdims=True)
        ratings += step / (1 + longest)  # far from the answer, a whole step overshoots
        if longest.max() < 1e-4:
            break
    return ratings


def _expected(ratings: Floats) -> Floats:
    """What each player should score in a game against each other one."""
    leads: Floats = np.tanh((ratings[:, :, None] - ratings[:, None, :]) / 2)
    return (1 + leads) / 2


def _curvature(information: Floats) -> Floats:
    curvature: Floats = (information.sum(axis=2, keepdims=True) + _PRECISION) * np.eye(information.shape[1])
    return curvature - information


def _interval(estimate: float, refits: Floats) -> Interval:
    low, high = np.quantile(refits, (_TAIL, 1 - _TAIL))
    return Interval(*(round(float(each), 1) + 0.0 for each in (estimate, min(low, estimate), max(high, estimate))))


def _standard_scores(points: Floats, ratings: Floats) -> Floats:
    """Each gap over its standard error, by the sandwich estimator with each pair of games as a unit."""
    games, expected = points + points.transpose(0, 2, 1), _expected(ratings[None])
    inverse = np.linalg.inv(_curvature(games.sum(axis=0) * expected * (1 - expected))[0])
    units = np.count_nonzero(games) / 2
    squares = ((points - games * expected) ** 2).sum(axis=0) * units / max(1, units - len(ratings) + 1)
    covariance = inverse @ (np.diag(squares.sum(axis=1)) - squares) @ inverse
    variances = np.diag(covariance)[:, None] + np.diag(covariance) - 2 * covariance
    scores: Floats = np.abs(ratings[:, None] - ratings) / np.sqrt(np.maximum(variances, 1e-12))
    return scores


def _chance_of_other_order(gaps: Floats, standard_score: float) -> float:
    """The worse of two views. A few openings may agree by luck, and then the bootstrap's far tails are too thin."""
    return max(float(min((gaps <= 0).mean(), (gaps >= 0).mean())), NormalDist().cdf(-standard_score))


def _separated(chances: dict[tuple[int, int], float]) -> set[tuple[int, int]]:
    """Holm's method. Among ten equal players, some pair would else look unequal more often than not."""
    separated: set[tuple[int, int]] = set()
    for pair in sorted(chances, key=chances.__getitem__):
        if chances[pair] > _TAIL / (len(chances) - len(separated)):
            break
        separated.add(pair)
    return separated
