from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.report.content import numbers
from harness.report.content.conclusions import answer, conclusions
from harness.report.content.leaderboard import Leaderboard
from harness.results import Control, Interval
from harness.terms import Clock, Verdict
from tests.report.records import SELECT, WIN, around, full_run, row, run, selector, wrong


def said(results):
    return " ".join(conclusion.text for conclusion in conclusions(Leaderboard(results)))


def test_the_users_own_strategy_comes_first():
    first = conclusions(Leaderboard(run(row("a", time=1e-6), row("z", time=3e-6, source="z.py"))))[0]
    assert (first.tone, first.link) == ("good", "win-check-3x3")
    assert "ranks 2 of 2 at 3.00 µs a move, 3.00× the time of a" in first.text


def test_a_finding_links_to_its_own_fault():
    leaderboard = Leaderboard(run(wrong("a"), wrong("b")))
    assert [each.link for each in conclusions(leaderboard)[1:]] == ["fault-win-check-a", "fault-win-check-b"]


def test_a_change_of_lead_is_placed_and_a_tie_is_none():
    def along(*times):
        games = ("9x9k5", "15x15k5", "32x32k5")
        rows = [
            row(name, game, time)
            for game, own in zip(games, times, strict=True)
            for name, time in (("a", own), ("b", 2))
        ]
        return said(run(*rows, series={"k = 5": games}))

    assert "the lead changes as the board grows: a on 9x9k5 to 15x15k5, then b on 32x32k5." in along(1, 2, 3)
    assert "lead changes" not in along(1, 2, 1)


def test_a_selector_that_answers_only_endings_is_not_simply_called_right():
    endings = selector("mine", 20, 1, 1, "9x9k5", (0, 0, 20), source="m.py", reach="endings only, with 6 open cells")
    assert "but on 9x9k5 it answered endings only" in answer(Leaderboard(run(endings)))[0].text
    assert "endings only" in said(run(endings))


def test_a_wrong_selector_with_a_perfect_suite_is_not_said_to_be_perfect():
    missed = replace(selector("mine", 60, 1, 1, source="m.py"), verdict=Verdict.WRONG, cases=1000, failures=9)
    assert "chose a best move in 99.1% of 1,000 choices" in said(run(missed))


def test_a_tie_names_no_single_winner():
    text = said(run(row("a", time=1e-6), row("b", time=1.01e-6)))
    assert "a and b tie" in text
    assert "is the fastest" not in text


def test_a_strategy_wrong_on_another_game_is_never_the_fastest():
    results = run(row("cheat", time=1e-9), wrong("cheat", "4x4k3"), row("a", time=1e-6), row("b", time=2e-6))
    assert "On 3x3, a is the fastest win check that made no mistake," in said(results)
    assert Leaderboard(results).contests[0].entry_of("cheat").standing == "wrong elsewhere"


def test_a_sample_is_not_passed_off_as_proof():
    text = said(run(row("mine", "15x15k5", source="mine.py")))
    assert "passed a sample" in text
    assert "every case" not in text


@pytest.mark.parametrize(
    ("exponent", "judgement"),
    [(Interval(0.9, 0.8, 1.0), "does not hold"), (Interval(0.9, 0.1, 1.7), "is not refuted")],
)
def test_a_claim_of_logarithmic_cost_is_judged_by_the_interval(exponent, judgement):
    results = full_run()
    results = replace(results, growth=tuple(replace(fit, exponent=exponent) for fit in results.growth))
    assert f"The claim of O(log n) a move for equidistant-tree {judgement}" in said(results)


def test_times_from_two_machines_are_never_set_against_each_other():
    results = run(row("a", time=1e-6), row("b", time=9e-6, machine="other"))
    assert [[each.strategy for each in contest.rows] for contest in Leaderboard(results).contests] == [["a"], ["b"]]
    assert "fastest" not in said(results)
    assert "2 machines" in said(results)


@pytest.mark.parametrize(
    ("results", "caveat"),
    [
        (run(partial=True), "partial"),
        (run(), "No strategy was judged"),
        (run(row(time=1e-6), controls=(Control("scan", WIN, "3x3", around(1.2), True, 0.24),)), "up to 24%"),
        (run(row(time=1e-6, clock=Clock.WALL)), "wall clock"),
        (run(row(time=1e-6, reused="2026-02-01T08:00:00+00:00")), "reused from 2026-02-01 08:00 UTC"),
        (run(row(source="a.py", task=SELECT, slower_than=2.0)), "over 2 s"),
    ],
)
def test_what_limits_the_results_is_said(results, caveat):
    assert caveat in said(results)


@pytest.mark.parametrize(
    ("seconds", "text"),
    [(1.4e-7, "140 ns"), (9.996e-7, "1.00 µs"), (9.996e-6, "10.0 µs"), (0.0123, "12.3 ms"), (1234.5, "1,230 s")],
)
def test_durations_have_three_figures_and_a_unit(seconds, text):
    assert numbers.duration(seconds) == text


@given(st.floats(1e-10, 1e4))
def test_a_duration_reads_back_within_its_rounding(seconds):
    number, unit = numbers.duration(seconds).split()
    size = {"ns": 1e-9, "µs": 1e-6, "ms": 1e-3, "s": 1}[unit]
    assert float(number.replace(",", "")) * size == pytest.approx(seconds, rel=0.0051)


def test_a_share_is_never_rounded_to_all_or_nothing():
    assert (numbers.share(999_999, 10**6), numbers.share(1, 10**6)) == (">99.9%", "<0.1%")


def test_a_wrong_win_check_comes_before_a_selector_that_is_only_fallible():
    own = selector("a", 30, 1e-5, 1, source="a.py"), row("b", source="b.py"), wrong("c", source="c.py")
    leaderboard = Leaderboard(run(*own))
    for first in answer(leaderboard)[0], conclusions(leaderboard)[0]:
        assert (first.tone, first.link) == ("bad", "fault-win-check-c")


def test_a_selector_with_no_time_and_no_rival_is_not_called_first():
    capped = selector("minimax", 20, 1e-2, 1, answered=(0, 0, 20), rank=1)
    [placing] = Leaderboard(run(capped)).contests[0].entries
    assert (placing.rank(), placing.standing) == ("", "too slow")


def test_those_who_come_first_on_the_same_games_are_named_together():
    rows = [row(name, "3x3", 1) for name in "abc"] + [row("a", "4x4", 1), row("b", "4x4", 2)]
    assert "Also first: b and c on 3x3." in said(run(*rows))
