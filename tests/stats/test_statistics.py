"""Statistics and ranks, on a simulated machine whose truth is known."""

import math
from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.measure.rounds import FULL, QUICK, Effort
from harness.results import Timing
from harness.stats import drift, intervals, ranking

SLOW = Effort(3, 1)
EFFORTS = pytest.mark.parametrize("effort", [FULL, QUICK, SLOW], ids=["default", "quick", "slow work"])
RUNS = 1000


def measured(rng, truths, effort=FULL, luck=0.015, noise=0.02):
    """The machine's speed jumps by up to 80%, each process has its luck, and one sample in twenty is disturbed."""
    samples = {name: [] for name in truths}
    for _ in range(effort.processes):
        spell = rng.uniform(1, 1.8)
        speeds = [spell * rng.lognormvariate(0, 0.05) for _ in range(effort.rounds)]

        def process(seconds, speeds=speeds):
            own = seconds * rng.lognormvariate(0, luck)
            return [own * each * rng.lognormvariate(0, noise) * (1.3 if rng.random() < 0.05 else 1) for each in speeds]

        table = {name: process(seconds) for name, seconds in truths.items()}
        reference = drift.reference_by_round(process(1), list(table.values()))
        for name, own in table.items():
            samples[name].append([each / speed for each, speed in zip(own, reference, strict=True)])
    return {name: of(each) for name, each in samples.items()}


def of(samples):
    return intervals.with_samples(Timing(), samples)


def ranks(timings, eligible=None, gap=ranking.LEAST_GAP, reach=None):
    return {name: each.rank for name, each in ranking.ranked(timings, eligible or timings, gap, reach or {}).items()}


def covers(interval, truth):
    return interval.low <= truth <= interval.high


@EFFORTS
@pytest.mark.parametrize("luck", [0.005, 0.1])
def test_the_intervals_of_times_ratios_and_sums_cover_the_truth(effort, luck):
    rng = Random(1)
    runs = [measured(rng, {"a": 2, "b": 6}, effort, luck) for _ in range(RUNS)]
    assert sum(covers(run["a"].seconds, 2) for run in runs) >= 0.93 * RUNS
    assert sum(covers(intervals.ratio(run["b"], run["a"]), 3) for run in runs) >= 0.93 * RUNS
    sums = [intervals.weighted_sum([run["a"], run["b"]], [0.25, 0.75]) for run in runs]
    assert sum(covers(each.seconds, 5) for each in sums) >= 0.93 * RUNS


def test_the_ratio_of_slow_work_to_quick_work_covers_the_truth():
    rng = Random(2)
    runs = [(measured(rng, {"a": 3}, SLOW, 0.1)["a"], measured(rng, {"b": 1})["b"]) for _ in range(RUNS)]
    assert sum(covers(intervals.ratio(*run), 3) for run in runs) >= 0.93 * RUNS


@EFFORTS
def test_the_interval_of_growth_covers_the_exponent_and_tells_near_ones_apart(effort):
    rng, sizes = Random(3), [16, 36, 81, 144, 256]
    fits = [
        intervals.growth(sizes, [measured(rng, {"a": 3 * n**0.28}, effort)["a"] for n in sizes]) for _ in range(400)
    ]
    assert sum(covers(exponent, 0.28) for exponent, _ in fits) >= 0.93 * len(fits)
    assert sorted(scale for _, scale in fits)[200] == pytest.approx(3, rel=0.02)
    if effort is FULL:
        assert sorted(exponent.high - exponent.low for exponent, _ in fits)[200] < 0.1


def test_growth_allows_for_sizes_that_were_timed_at_another_speed_of_the_machine():
    timings = [replace(of([[speed]] * 3), reference_seconds=speed) for speed in (1, 1, 2, 2)]
    assert intervals.growth([9, 16, 64, 256], timings)[0].median == pytest.approx(0)


@EFFORTS
@pytest.mark.parametrize("luck", [0.015, 0.04])
def test_twins_tie_in_99_runs_of_100(effort, luck):
    rng = Random(4)
    runs = [ranks(measured(rng, {"a": 1, "b": 1}, effort, luck)) for _ in range(RUNS)]
    assert runs.count({"a": 1, "b": 1}) >= 0.99 * RUNS


def test_a_tenth_more_work_ranks_below_in_19_runs_of_20():
    rng = Random(5)
    runs = [ranks(measured(rng, {"a": 1, "b": 1.1})) for _ in range(RUNS)]
    assert runs.count({"a": 1, "b": 2}) >= 0.95 * RUNS


def test_a_sure_but_small_gap_is_a_tie_and_ties_push_the_next_rank_down():
    field = {name: of([[seconds] * 3] * 5) for name, seconds in {"a": 1, "b": 1.03, "c": 2}.items()}
    assert ranks(field) == {"a": 1, "b": 1, "c": 3}


def test_the_ineligible_get_a_ratio_but_no_rank_and_beat_nobody():
    field = {"wrong": of([[1]] * 3), "right": of([[2]] * 3), "slow": Timing(slower_than=2)}
    result = ranking.ranked(field, {"right", "slow"}, ranking.LEAST_GAP, {})
    assert [each.rank for each in result.values()] == [None, 1, None]
    assert result["wrong"].ratio.median == 0.5


def test_one_that_finished_fewer_parts_ranks_below_all_that_finished_more():
    capped = Timing(slower_than=0.1)
    field = {"a": of([[1]] * 3), "b": of([[9]] * 3), "two": capped, "one": capped, "also one": capped, "none": capped}
    reach = {"a": 3, "b": 3, "two": 2, "one": 1, "also one": 1, "none": 0}
    assert ranks(field, reach=reach) == {"a": 1, "b": 2, "two": 3, "one": 4, "also one": 4, "none": None}


def test_one_disturbed_sample_of_the_reference_moves_nobody():
    assert drift.reference_by_round([1, 9, 3], [[10, 20, 30], [5, 10, 15]]) == pytest.approx([1, 2, 3])


def test_a_control_that_does_not_tie_widens_ties_but_hides_no_gap_that_every_sample_shows():
    one = of([[1, 1, 1.25]] * 5)
    _, noisy, gap = ranking.judge_control(one, of([[1.3] * 3] * 5))
    assert (noisy, gap) == (True, pytest.approx(0.3))
    assert ranks({"a": one, "b": of([[1.2] * 3] * 5)}, gap=gap) == {"a": 1, "b": 1}
    assert ranks({"a": of([[1] * 3] * 5), "b": of([[1.2] * 3] * 5)}, gap=gap) == {"a": 1, "b": 2}
    assert ranking.judge_control(one, one)[1:] == (False, ranking.LEAST_GAP)


def test_a_wide_control_with_two_samples_is_noisy_and_ties_no_more_than_it_showed():
    _, noisy, gap = ranking.judge_control(of([[1], [1.2]]), of([[1.3], [1.1]]))
    assert noisy
    assert gap < 0.1
    assert ranks({"a": of([[10e-6], [14e-6]]), "b": of([[195e-6], [170e-6]])}, gap=gap) == {"a": 1, "b": 2}


SAMPLES = st.lists(st.lists(st.floats(1e-9, 10), min_size=3, max_size=3), min_size=1, max_size=5)


@given(st.lists(SAMPLES, min_size=2, max_size=5), st.floats(0.05, 100))
def test_times_ratios_and_ranks_agree_with_each_other(field, gap):
    timings = {str(index): of(samples) for index, samples in enumerate(field)}
    ranked = ranking.ranked(timings, timings, gap, {}).values()
    best = min(each.seconds.median for each in ranked)
    for own in ranked:
        assert 0 < own.seconds.low <= own.seconds.median <= own.seconds.high < math.inf
        assert own.ratio.low <= own.ratio.median == own.seconds.median / best <= own.ratio.high
        assert all(own.rank > other.rank for other in ranked if min(own.samples) > 1.3 * max(other.samples))
