"""Does `compare --baseline` pass unchanged code, and fail code that is 50% slower? And how long does a report take?"""

import os
import statistics

import pytest

from benchmarks.measuring import run_harness, seconds_of, show
from harness.report import render
from harness.results import load
from harness.stats.regression import compare_runs
from tests.report.records import checked, foreign, full_run, row

TRIALS = int(os.environ.get("BASELINE_TRIALS", 20))
OPTIONS = "--only", "mine", "--games", "4x4", "5x5k4"

# The passes are nearly all of its time, so three for two is half as slow again, or a little less.
STRATEGY = """
from strategies import Strategy


class Mine(Strategy):
    def __init__(self, game):
        super().__init__(game)
        self.board = [0] * game.cells

    def play(self, cell, player):
        self.board[cell] = player
        for _ in range({passes}):
            won = max([sum([self.board[c] * player for c in line]) for line in self.game.lines]) == self.game.k
        return won

    def undo(self, cell, player):
        self.board[cell] = 0
"""


def measure(folder, passes):
    (folder / "mine.py").write_text(STRATEGY.format(passes=passes))
    run_harness("compare", "mine.py", *OPTIONS, "--out", "run", cwd=folder)
    return load(folder / "run")


@pytest.mark.long
def test_unchanged_code_passes_and_slower_code_fails(benchmark, tmp_path):
    """Every trial measures a baseline of its own, so that no one lucky baseline decides them all."""

    def trials():
        runs = ([measure(tmp_path, passes) for passes in (2, 2, 3)] for _ in range(TRIALS))
        return [(compare_runs(old, same), compare_runs(old, slower)) for old, same, slower in runs]

    outcomes = benchmark.pedantic(trials, rounds=1)
    assert all(changes.times_compared == 2 for pair in outcomes for changes in pair)
    passed = sum(not same.regressed for same, _ in outcomes)
    found = [
        [change.ratio.median for change in slower.changes if (change.kind, change.strategy) == ("slower", "mine")]
        for _, slower in outcomes
    ]
    failed = sum(map(bool, found))
    show(
        benchmark,
        "baseline",
        trials=TRIALS,
        unchanged_passed=passed,
        slower_failed=failed,
        slowdown_measured=statistics.median([ratio for ratios in found for ratio in ratios] or [0]),
    )
    assert min(passed, failed) >= 0.95 * TRIALS


def test_time_to_render(benchmark, assert_within):
    """On made-up results of the size of a default run, and of a class of which half are wrong."""
    rows = [foreign(f"s{n}/t.py") if n % 2 else row(f"s{n}/t.py:won", source=f"s{n}/t.py") for n in range(2000)]
    comparison = full_run()
    first = seconds_of(lambda: benchmark.pedantic(render, (comparison,), rounds=1))
    small, large = seconds_of(lambda: render(checked(*rows[:200]))), seconds_of(lambda: render(checked(*rows)))
    show(benchmark, "rendering, in seconds", comparison_with_imports=first, class_of_200=small, class_of_2000=large)
    assert_within(first, 3)
    assert_within(large, 10)
