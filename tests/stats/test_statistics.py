"""Statistics and ranks, on made-up samples whose truth is known."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.results import Timing
from harness.stats import intervals, ranking


def timing(rng, seconds, processes=5, rounds=3, noise=0.04):
    """Each process has a bias of its own, as real ones do."""
    biases = [rng.lognormvariate(0, noise / 2) for _ in range(processes)]
    samples = [[seconds * bias * rng.lognormvariate(0, noise) for _ in range(rounds)] for bias in biases]
    return Timing(seconds=intervals.median(samples, 0), samples=tuple(s for p in samples for s in p), rounds=rounds)


def ranks(timings, eligible=None, gap=ranking.LEAST_GAP):
    return {name: each.rank for name, each in ranking.ranked(timings, eligible or timings, gap, 0).items()}


@pytest.mark.parametrize(("processes", "rounds", "noise"), [(5, 3, 0.04), (3, 4, 0.04), (3, 1, 0.15), (2, 1, 0.15)])
def test_twins_nearly_always_tie(processes, rounds, noise):
    rng = Random(1)
    runs = [ranks({name: timing(rng, 1.0, processes, rounds, noise) for name in "ab"}) for _ in range(400)]
    assert runs.count({"a": 1, "b": 1}) >= 370  # 95% less two standard errors


def test_a_quarter_more_work_nearly_always_ranks_below():
    rng = Random(2)
    runs = [ranks({"a": timing(rng, 1.0), "b": timing(rng, 1.25)}) for _ in range(100)]
    assert runs.count({"a": 1, "b": 2}) >= 98


def test_a_sure_but_small_gap_is_a_tie_and_ties_push_the_next_rank_down():
    rng = Random(3)
    field = {name: timing(rng, seconds, noise=0.001) for name, seconds in {"a": 1, "b": 1.03, "c": 2}.items()}
    assert ranks(field) == {"a": 1, "b": 1, "c": 3}


def test_the_ineligible_get_a_ratio_but_no_rank_and_beat_nobody():
    rng = Random(4)
    field = {"wrong": timing(rng, 1, noise=0.001), "right": timing(rng, 2, noise=0.001), "slow": Timing(slower_than=2)}
    result = ranking.ranked(field, {"right", "slow"}, ranking.LEAST_GAP, 0)
    assert [each.rank for each in result.values()] == [None, 1, None]
    assert result["wrong"].ratio.median == pytest.approx(0.5, rel=0.01)


def test_pairing_by_round_cancels_a_drift_that_hits_both():
    drift = [[1, 2, 3], [5, 1, 4], [2, 2, 9], [1, 7, 3], [4, 4, 1]]
    ratio = intervals.ratio([[1.1 * each for each in process] for process in drift], drift, 0)
    assert (ratio.low, ratio.high) == pytest.approx((1.1, 1.1))


def test_a_control_that_does_not_tie_widens_the_gap_needed_for_a_rank():
    rng = Random(5)
    one, twin, rival = (timing(rng, seconds, noise=0.005) for seconds in (1, 1.3, 1.2))
    _, noisy, gap = ranking.judge_control(one, twin, 0)
    assert noisy
    assert ranks({"a": one, "b": rival}, gap=gap) == {"a": 1, "b": 1}
    assert ranking.judge_control(one, timing(rng, 1, noise=0.005), 0)[1:] == (False, ranking.LEAST_GAP)


@pytest.mark.parametrize("truth", [0, 0.5, 1])
def test_growth_recovers_the_exponent(truth):
    rng, sizes = Random(6), [9, 64, 576, 4096]
    exponent, scale = intervals.growth(sizes, [intervals.grouped(timing(rng, 3 * n**truth)) for n in sizes], 0)
    assert exponent.low < truth < exponent.high < exponent.low + 0.1
    assert scale == pytest.approx(3, rel=0.15)


def test_growth_that_is_no_power_law_gets_a_wide_interval():
    exponent, _ = intervals.growth([9, 16, 64, 256], [[[seconds] * 3] * 5 for seconds in (1, 1, 1, 100)], 0)
    assert exponent.high - exponent.low > 1


@given(st.lists(st.lists(st.floats(1e-9, 10), min_size=3, max_size=3), min_size=1, max_size=5), st.integers(0, 99))
def test_an_interval_is_repeatable_and_lies_among_its_samples(samples, seed):
    interval = intervals.median(samples, seed)
    assert interval == intervals.median(samples, seed)
    assert min(map(min, samples)) <= interval.low <= interval.median <= interval.high <= max(map(max, samples))
