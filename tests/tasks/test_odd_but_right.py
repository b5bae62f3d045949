"""Right code is never accused, however it is written."""

import pytest

from harness.terms import Coverage, Verdict
from tests.runs import judged

CHECKS = """no-undo undo-is-none undo-is-not-implemented numpy-bools none-for-no-win returns-the-lines
returns-the-winner prints slots dataclass resets-shared-state""".split()  # noqa: SIM905
SELECTORS = "random-ties unseeded-ties numpy-move slow own-board-and-nodes nodes-is-a-list skips-super-init".split()  # noqa: SIM905


@pytest.fixture(scope="module")
def rows():
    return judged("odd_but_right.py", games=["2x3"], budget=0.3)


def test_all_are_right_and_no_base_class_is_taken_for_a_contestant(rows):
    assert {name: row.verdict for name, row in rows.items()} == dict.fromkeys(CHECKS + SELECTORS, Verdict.CORRECT)


def test_chance_and_slowness_make_the_coverage_a_sample(rows):
    assert {rows[name].coverage for name in ("random-ties", "unseeded-ties", "slow")} == {Coverage.SAMPLED}
