import random
from dataclasses import replace
from functools import partial

import pytest

from harness.report.content import change_notes
from harness.results import Control, Interval
from harness.settings import Settings
from harness.stats.intervals import critical_value
from harness.stats.regression import Kind, compare_runs
from harness.terms import Coverage, Verdict
from tests.report import records
from tests.report.records import MACHINE, SELECT, WIN, checked, run, timing, unloadable, wrong


def row(*arguments, **fields):
    return records.row(*arguments, **{"workload": "w", "reference_seconds": 1.0} | fields)


def kinds(old, new, threshold=20):
    return [(change.kind, change.strategy) for change in compare_runs(old, new, threshold).changes]


def field(mine=1.0, machine=1.0, **fields):
    times = {"a": 1e-6, "b": 2e-6, "c": 3e-6}
    rivals = [row(name, time=time * machine, reference_seconds=machine) for name, time in times.items()]
    fields = {"source": "mine.py", "reference_seconds": machine} | fields
    return run(*rivals, row("mine", time=mine * machine * 1e-6, **fields))


def noisy_run(rng, games, slowdown=1.0, noise=0.06, speeds=(0.6, 1.8)):
    """Ten strategies. The machine drifts from game to game, and each process has luck of its own."""
    rows = []
    for side in range(3, 3 + games):
        drift = rng.uniform(*speeds)
        for index in range(10):
            seconds = 1e-6 * (index + 1) * drift * (slowdown if (index, side) == (0, 3) else 1)
            rows.append(row(f"s{index}", f"{side}x{side}", reference_seconds=drift, **timing(seconds, noise, rng)))
    return checked(*rows, command="compare")


@pytest.mark.parametrize(
    ("tail", "freedom", "value"), [(0.025, 1, 12.706), (0.025, 2, 4.303), (0.005, 7, 3.499), (0.0005, 12, 4.318)]
)
def test_critical_values_are_those_of_the_printed_tables(tail, freedom, value):
    assert critical_value(tail, freedom) == pytest.approx(value, abs=1e-3)


def test_a_slower_machine_is_no_regression():
    assert kinds(field(), field(machine=1.8)) == []


def test_slower_code_is_caught_even_on_a_faster_machine():
    changes = compare_runs(field(), field(mine=1.5, machine=0.5, digest="edited"))
    [change] = changes.changes
    assert changes.regressed
    assert (change.kind, change.strategy, change.ratio.median) == (Kind.SLOWER, "mine", pytest.approx(1.5))


@pytest.mark.parametrize(("slowdown", "found"), [(1.5, []), (2.5, [(Kind.SLOWER, "mine")])])
def test_a_gap_that_two_copies_of_one_strategy_showed_is_no_regression(slowdown, found):
    noisy = replace(field(), controls=(Control("a", WIN, "3x3", Interval(1.8, 1.6, 2), True, 0.8),))
    assert kinds(noisy, field(mine=slowdown)) == found


def test_the_threshold_is_a_percentage():
    assert kinds(field(), field(mine=1.3), threshold=35) == []
    assert kinds(field(), field(mine=1.3), threshold=25) == [(Kind.SLOWER, "mine")]


def test_one_rival_that_got_faster_accuses_nobody():
    faster = run(row("a", time=1e-7), *field().results[1:])
    assert kinds(field(), faster) == [(Kind.FASTER, "a")]


@pytest.mark.parametrize("noise", [0.06, 0.3])
def test_noise_alone_rarely_fails_a_run_of_a_hundred_rows_even_with_no_threshold(noise):
    rng = random.Random(1)
    runs = [noisy_run(rng, 10, noise=noise) for _ in range(120)]
    assert sum(compare_runs(old, new, 0).regressed for old, new in zip(runs[::2], runs[1::2], strict=True)) <= 3


def test_one_row_in_a_hundred_that_is_half_as_slow_again_is_found():
    rng = random.Random(2)
    steady = partial(noisy_run, rng, 10, speeds=(0.9, 1.1))
    found = [(Kind.SLOWER, "s0") in kinds(steady(), steady(1.5)) for _ in range(20)]
    assert sum(found) >= 19


def test_a_pass_says_when_noise_could_have_hidden_a_slowdown():
    rng = random.Random(3)
    warnings = compare_runs(noisy_run(rng, 1, noise=0.5), noisy_run(rng, 1, noise=0.5)).warnings
    assert any("Noise could hide" in warning for warning in warnings)


def alone(time, reference=1.0, **fields):
    fields = {"source": "mine.py", "workload": "w", "reference_seconds": reference} | fields
    return run(row("mine", time=time, **fields))


@pytest.mark.parametrize(
    ("time", "reference", "regressed"),
    [
        (2, 1, True),
        (1, 1, False),
        (1.8, 1.8, False),
        (2.2, 1.8, False),
        (3, 1.8, True),
        (1.2, 0.6, True),
        (2, None, True),
    ],
)
def test_a_strategy_timed_alone_is_compared_through_the_fixed_reference(time, reference, regressed):
    changes = compare_runs(alone(1), alone(time, reference))
    assert (changes.regressed, changes.times_compared) == (regressed, 1)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ({"workload": None}, {}, "other work"),
        ({"workload": None}, {"workload": None, "nodes": 1}, "other work"),
        ({"workload": "v"}, {}, "other work"),
        ({}, {"reused": "2026-01-01T00:00:00+00:00", "nodes": 1}, "reused"),
        ({"reused": "2026-01-01T00:00:00+00:00", "nodes": 9}, {}, "reused"),
    ],
)
def test_other_work_and_reused_times_are_not_compared_and_the_headline_says_so(old, new, reason):
    changes = compare_runs(alone(1, **{"nodes": 1} | old), alone(9, **{"nodes": 9} | new))
    assert not changes.changes
    assert reason in changes.warnings[0]
    assert change_notes.verdict(changes).startswith("Times could not be compared")


@pytest.mark.parametrize(("before", "regressed"), [(0.1, True), (0.95, False)])
def test_passing_the_cap_is_a_regression_only_from_well_below_it(before, regressed):
    old = run(row("a", time=0.01), row("mine", time=before, source="mine.py"))
    new = run(row("a", time=0.01), row("mine", slower_than=1.0, source="mine.py", machine="a1b2c3"))
    assert compare_runs(old, new).regressed is regressed


@pytest.mark.parametrize("verdict", [Verdict.WRONG, Verdict.CRASHED, Verdict.TIMEOUT])
def test_any_new_fault_is_a_regression_and_an_old_one_is_not(verdict):
    right, faulty = run(row()), run(row(verdict=verdict))
    assert kinds(right, faulty) == [(Kind.BROKEN, "scan")]
    assert kinds(faulty, faulty) == []
    assert kinds(faulty, right) == [(Kind.FIXED, "scan")]


@pytest.mark.parametrize("path", ["mine.py", "moved/mine.py"])
def test_a_file_that_no_longer_loads_is_a_regression(path):
    assert kinds(run(row("mine", source="mine.py")), run(unloadable(path))) == [(Kind.BROKEN, "mine")]


def test_one_more_node_is_a_regression_unless_chance_may_explain_it():
    old, new = (run(row(task=SELECT, nodes=nodes, coverage=Coverage.SAMPLED)) for nodes in (100, 101))
    assert kinds(old, new) == [(Kind.MORE_NODES, "scan")]
    assert kinds(new, old) == [(Kind.FEWER_NODES, "scan")]
    assert kinds(old, replace(new, settings=Settings(seed=1))) == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (("mine", "mine.py"), ("mine", "src/mine.py")),
        (("mine", "mine.py"), ("renamed", "mine.py")),
        (("ttt.py:winner", "ttt.py"), ("../class/ttt.py:winner", "../class/ttt.py")),
    ],
)
def test_a_moved_or_renamed_strategy_continues_its_old_row(before, after):
    assert kinds(run(row(before[0], source=before[1])), run(wrong(after[0], source=after[1]))) == [
        (Kind.BROKEN, after[0])
    ]


def test_two_students_with_one_file_name_are_not_confused():
    old = run(row("a/t.py:winner", source="a/t.py"), wrong("b/t.py:winner", source="b/t.py"))
    assert kinds(old, replace(old, results=old.results[::-1])) == []


def test_new_and_missing_strategies_are_reported_but_pass():
    changes = compare_runs(run(row("a")), run(wrong("b")))
    assert not changes.regressed
    assert change_notes.verdict(changes).startswith("Nothing could be compared")
    assert [note.text for note in change_notes.notes(changes)] == [
        "Not in the baseline: b (3x3, wrong).",
        "In the baseline, but not in this run: a (3x3).",
    ]


@pytest.mark.parametrize(
    ("difference", "warning"),
    [
        ({"environment": replace(MACHINE, machine="other")}, "machines differ"),
        ({"environment": replace(MACHINE, python="3.13.0")}, "Python was 3.11.9, now 3.13.0"),
        ({"settings": Settings(quick=True)}, "--quick"),
        ({"partial": True}, "partial"),
    ],
)
def test_a_difference_between_the_runs_is_warned_of(difference, warning):
    assert compare_runs(field(), field()).warnings == ()
    assert warning in compare_runs(field(), replace(field(), **difference)).warnings[0]
