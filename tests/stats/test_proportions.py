from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.stats.proportions import sign_test, wilson


def chance(hits, trials, share):
    return comb(trials, hits) * share**hits * (1 - share) ** (trials - hits)


def test_the_interval_is_that_of_newcombes_paper():
    interval = wilson(81, 263)
    assert (interval.low, interval.high) == pytest.approx((0.2535, 0.3682), abs=5e-5)


@given(st.sampled_from([12, 24, 72, 431]), st.floats(0.001, 0.999))
def test_the_interval_covers_any_true_share(trials, share):
    covering = [hits for hits in range(trials + 1) if wilson(hits, trials).low <= share <= wilson(hits, trials).high]
    assert sum(chance(hits, trials, share) for hits in covering) >= 0.945


@pytest.mark.parametrize(("won", "lost", "expected"), [(0, 0, 1), (3, 3, 1), (6, 0, 2 / 64), (1, 7, 18 / 256)])
def test_the_sign_test_counts_both_tails(won, lost, expected):
    assert sign_test(won, lost) == expected
