"""Statistics and ranks, on a simulated machine whose truth is known."""

import math
from collections import Counter
from dataclasses import replace
from random import Random
from statistics import median

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.effort import BRIEF, QUICK, Effort
from harness.effort import USUAL as FULL
from harness.measure.groups import TimingGroup
from harness.measure.records import TimingRecord, results_of
from harness.measure.sampling import Sample
from harness.results import Timing
from harness.stats import drift, intervals, ranking

SLOW = Effort(processes=3, rounds=1, most_processes=3)
EFFORTS = pytest.mark.parametrize(
    "effort", [FULL, QUICK, BRIEF, SLOW], ids=["default", "quick", "built-in, quick", "slow work"]
)
RUNS = 500


def measured(rng, games, effort=FULL, luck=0.015, sensitivity=(1, 1)):
    """For each game, the timings of strategies with these true times, of which the first two may be in doubt.

    The core is at half speed in one round of three, each process has its luck, and one sample in ten is disturbed.
    """
    groups = [TimingGroup(str(index), None, None, ()) for index in range(len(games))]
    records = [{(str(n), False): TimingRecord(None) for n in range(len(truths))} for truths in games]
    for process in range(1, effort.most_processes + 1):
        for truths, own in zip(games, records, strict=True):
            speeds = [rng.choice((1, 1, 1.8)) for _ in range(effort.rounds)]
            for truth, power, record in zip(truths, sensitivity, own.values(), strict=False):
                level = truth * rng.lognormvariate(0, luck)
                seconds = [level * each**power * rng.lognormvariate(0, 0.02) for each in speeds]
                seconds = [each * (rng.uniform(1, 1.2) if rng.random() < 0.1 else 1) for each in seconds]
                samples = [Sample(each, each, False, None, 0) for each in seconds]
                references = [each * rng.lognormvariate(0, 0.01) for each in speeds]
                record.processes.append(list(zip(samples, references, strict=True)))
        if process >= effort.processes:
            timings = [list(result.timings.values()) for result in results_of(groups, records, True)]
            if not any(len(each) == 2 and ranking.is_in_doubt(*each) for each in timings):
                break
    return timings


def of(samples):
    return intervals.with_samples(Timing(), samples)


def ranks(timings, eligible=None, gap=ranking.LEAST_GAP):
    return {name: each.rank for name, each in ranking.ranked(timings, eligible or timings, gap).items()}


def covers(interval, truth):
    return interval.low <= truth <= interval.high


@EFFORTS
@pytest.mark.parametrize("luck", [0.005, 0.1])
def test_the_intervals_of_times_ratios_and_sums_cover_the_truth(effort, luck):
    """The truth is at the speed of the machine that the timings name, which favours one of the two."""
    rng, covered = Random(1), Counter()
    for _ in range(RUNS):
        [(one, other)] = measured(rng, [(2, 6)], effort, luck, sensitivity=(0.8, 1.2))
        truths = 2 * one.reference_seconds**0.8, 6 * one.reference_seconds**1.2
        covered["time"] += covers(one.seconds, truths[0])
        covered["ratio"] += covers(intervals.ratio(other, one), truths[1] / truths[0])
        covered["sum"] += covers(intervals.total([one, other]).seconds, sum(truths))
    assert min(covered.values()) >= 0.93 * RUNS, covered


def test_the_ratio_of_slow_work_to_quick_work_covers_the_truth():
    rng, covered = Random(2), 0
    for _ in range(RUNS):
        [[slow]], [[quick]] = measured(rng, [[3]], SLOW, 0.1), measured(rng, [[1]])
        covered += covers(intervals.ratio(slow, quick), 3 * slow.reference_seconds / quick.reference_seconds)
    assert covered >= 0.93 * RUNS


@EFFORTS
def test_the_interval_of_growth_covers_the_exponent_and_tells_near_ones_apart(effort):
    rng, sizes = Random(3), [16, 36, 81, 144, 256]
    runs = [measured(rng, [[3 * size**0.28] for size in sizes], effort, sensitivity=[0.8]) for _ in range(RUNS)]
    exponents = [intervals.growth(sizes, [timing for [timing] in run])[0] for run in runs]
    assert sum(covers(exponent, 0.28) for exponent in exponents) >= 0.93 * RUNS
    if effort is FULL:
        assert median(exponent.high - exponent.low for exponent in exponents) < 0.1


def test_growth_allows_for_sizes_that_were_timed_at_another_speed_of_the_machine():
    timings = [replace(of([[speed]] * 3), reference_seconds=speed) for speed in (1, 1, 2, 2)]
    assert intervals.growth([9, 16, 64, 256], timings)[0].median == pytest.approx(0)


def ranks_in_many_runs(seed, truths, effort, luck):
    rng = Random(seed)
    runs = (ranks(dict(enumerate(*measured(rng, [truths], effort, luck)))) for _ in range(RUNS))
    return Counter(tuple(run.values()) for run in runs)


@EFFORTS
def test_twins_tie_in_99_runs_of_100(effort):
    assert ranks_in_many_runs(4, (1, 1), effort, 0.04)[1, 1] >= 0.99 * RUNS


@pytest.mark.parametrize("effort", [FULL, QUICK], ids=["default", "quick"])
def test_a_tenth_more_work_ranks_below_in_19_runs_of_20(effort):
    assert ranks_in_many_runs(5, (1, 1.1), effort, 0.015)[1, 2] >= 0.95 * RUNS


def test_a_sure_but_small_gap_is_a_tie_and_ties_push_the_next_rank_down():
    field = {name: of([[seconds] * 3] * 5) for name, seconds in {"a": 1, "b": 1.03, "c": 2}.items()}
    assert ranks(field) == {"a": 1, "b": 1, "c": 3}


def test_the_ineligible_get_a_ratio_but_no_rank_and_beat_nobody():
    field = {"wrong": of([[1]] * 3), "right": of([[2]] * 3), "slow": Timing(slower_than=2)}
    result = ranking.ranked(field, {"right", "slow"}, ranking.LEAST_GAP)
    assert [each.rank for each in result.values()] == [None, 1, None]
    assert result["wrong"].ratio.median == 0.5


def test_a_process_gets_the_sensitivity_that_the_others_show():
    steady, lucky = [(1, 5), (100, 50)] * 20, [(100, 1)]
    assert drift.sensitivities([[steady, steady, lucky]])[2] == pytest.approx(0.5, abs=0.001)
    assert drift.corrected(steady[:2], 0.5, 1) == pytest.approx([5, 5])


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
    ranked = ranking.ranked(timings, timings, gap).values()
    best = min(each.seconds.median for each in ranked)
    for own in ranked:
        assert 0 < own.seconds.low <= own.seconds.median <= own.seconds.high < math.inf
        assert own.ratio.low <= own.ratio.median == own.seconds.median / best <= own.ratio.high
        assert all(own.rank > other.rank for other in ranked if min(own.samples) > 1.3 * max(other.samples))
