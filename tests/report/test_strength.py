"""Ratings in the report of a comparison, and against a baseline."""

from dataclasses import replace

import pytest

from harness import report
from harness.report.content import change_notes, rankings
from harness.report.content.leaderboard import Leaderboard
from harness.report.content.selection import Selection
from harness.report.saved import load_run
from harness.results import Interval, Score, to_json
from harness.settings import Settings
from harness.stats.regression import Kind, compare_runs
from harness.terms import Verdict
from tests.report.records import SELECT, checked, row


def rated(name, elo, rank, error=60, **fields):
    figures = {
        "elo": Interval(elo, elo - error, elo + error),
        "strength_rank": rank,
        "seconds": Interval(0.01, 0.01, 0.01),
    }
    return replace(row(name, "15x15k5", task=SELECT), scores=(Score("rules", 3, 0, 1),), **figures | fields)


def field(mine=1400, **fields):
    own = rated("mine", mine, 1, source="mine.py", **fields)
    others = rated("rules", 1000, 2, error=0), rated("random", -300, 3), rated("slow", 1700, None, overran=True)
    return checked(own, *others, command="compare")


def test_the_table_is_in_order_of_strength_and_marks_whoever_overran():
    files = report.render(field())
    summary = files["summary.md"].decode()
    lines = [line for line in summary.splitlines() if line.startswith("|")]
    assert [line.split("|")[2].strip(" *\\") for line in lines[2:6]] == ["mine", "rules", "random", "slow"]
    assert "over time" in lines[5]
    assert "it is rated 1,400 Elo (1,340 to 1,460) at 10 ms a move, and ranks 1 of 3 for strength" in summary
    assert "mine is the strongest selector" in summary
    assert b"Elo against time per move on 15x15k5" in files["index.html"]
    assert b"1400,1340,1460,1,False" in files["results.csv"].replace(b".0,", b",")


def test_a_rank_for_strength_never_stands_beside_a_time_alone():
    leaderboard = Leaderboard(field())
    table = rankings.evidence(leaderboard.entries(leaderboard.own[0]))
    assert [column.title for column in table.columns][-1] == "Time"


def test_a_rating_below_zero_opens_again_and_ranks_follow_a_selection(tmp_path):
    (tmp_path / "results.json").write_text(to_json(field()))
    whole = load_run(tmp_path)
    kept = Leaderboard(Selection(only=["rules", "random"]).of(whole), whole).results.results
    assert [(each.elo.median, each.strength_rank) for each in kept] == [(1000, 1), (-300, 2)]


@pytest.mark.parametrize(("now", "kinds"), [(1100, [Kind.WEAKER]), (1320, []), (1700, [Kind.STRONGER])])
def test_only_a_clear_fall_in_strength_is_a_regression(now, kinds):
    changes = compare_runs(field(), field(now, seconds=Interval(0.05, 0.05, 0.05)))
    assert ([each.kind for each in changes.changes], changes.warnings) == (kinds, ())
    assert changes.regressed == (now == 1100)


def test_a_lost_rating_is_a_regression_and_another_move_time_is_not_compared():
    new = field()
    unrated = replace(new, results=(replace(new.results[0], elo=None), *new.results[1:]))
    assert "from 1,400 Elo to no rating" in change_notes.notes(compare_runs(new, unrated))[0].text
    hurried = compare_runs(new, replace(field(900), settings=Settings(move_time=0.01)))
    assert not hurried.regressed
    assert any("--move-time was 0.1" in each for each in hurried.warnings)


@pytest.mark.parametrize(
    ("uses_clock", "digest", "regressed"), [(True, "a", False), (True, "b", True), (False, "a", True)]
)
def test_unchanged_code_that_stops_by_the_clock_may_miss_a_move_and_visit_other_nodes(uses_clock, digest, regressed):
    scored = {"accuracy": Interval(1, 0.9, 1), "suite": "s", "suite_marks": "rrrr", "uses_clock": uses_clock}
    old = replace(row("mine", "4x4", task=SELECT), digest="a", nodes=100, **scored)
    missed = replace(old, verdict=Verdict.WRONG, suite_marks="rrrw", digest=digest)
    assert compare_runs(checked(old), checked(missed)).regressed == regressed
    assert compare_runs(checked(old), checked(replace(old, nodes=120))).regressed != uses_clock
