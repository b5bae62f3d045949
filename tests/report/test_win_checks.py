"""What a report says of a win check's cost, and of what made it."""

from dataclasses import replace

from harness.report import render
from harness.report.content import change_notes
from harness.report.content.conclusions import answer, conclusions
from harness.report.content.leaderboard import Leaderboard
from harness.report.content.selection import Selection
from harness.results import Growth, GrowthWorkload, LineCost, MoveCost
from harness.stats.regression import compare_runs
from tests.report.records import HOSTILE, SERIES, WIN, around, full_run, row, run, timing


def cost(seconds, rank):
    return MoveCost(**timing(seconds), rank=rank, steps=seconds * 2e8)


def field(search_rank=2, **fields):
    lines = LineCost("mine.py:4", "def play(self):", 0), LineCost("mine.py:5", f"    return {HOSTILE}", 1)
    mine = {"source": "mine.py", "line_costs": lines, "in_search": cost(5e-5, search_rank)}
    return run(
        row("mine", time=1e-6, steps=200, worst_case=cost(2e-6, 1), **mine),
        row("scan", time=4e-6, steps=800, worst_case=cost(5e-6, 2), in_search=cost(6e-6, 1)),
        **fields,
    )


def said(results, by=conclusions):
    return " ".join(each.text for each in by(Leaderboard(results)))


def test_the_first_screen_says_when_a_search_changes_the_winner():
    text = said(field(), answer)
    assert "first place goes to mine on typical games, but in a search to scan." in text
    assert "50.0× as long in a search" in text
    assert "first place goes" not in said(field(search_rank=1), answer)


def test_the_dearest_line_is_named_and_its_source_stays_text():
    assert "Its dearest line is mine.py:5" in said(field())
    page = render(replace(field(), partial=True))["index.html"].decode()
    assert "100.0%  5 " in page
    assert "<img src=x" not in page


def test_an_order_is_quoted_and_a_doubt_is_explained():
    fit = Growth("mine", WIN, "k = n", SERIES["k = n"], around(0.1), 1e-7, order="1")
    worst = replace(fit, workload=GrowthWorkload.WORST_CASE, order="n")
    assert "O(1) on typical games, O(n) at worst" in said(field(series=SERIES, growth=(fit, worst)))
    doubted = replace(worst, order=None, doubt="its time grows faster")
    text = said(field(series=SERIES, growth=(fit, doubted)))
    assert "not settled at worst, because its time grows faster." in text


def test_exponents_alone_are_never_passed_off_as_an_order():
    assert "O(1)" not in said(full_run())


def test_a_part_of_a_run_is_ranked_again_on_every_workload():
    [kept] = Leaderboard(Selection(only=["mine"]).of(field()), field()).results.results
    assert kept.in_search.rank == 1


def test_a_change_in_steps_is_shown_and_is_no_regression():
    before = run(row("mine", time=1e-6, steps=200, workload="w"))
    after = run(row("mine", time=1e-6, steps=204, workload="w"))
    changes = compare_runs(before, after)
    assert [note.text for note in change_notes.notes(changes)] == [
        "mine takes more steps a move: from 200.0 to 204.0 (+2.0%) on 3x3."
    ]
    assert not changes.regressed
    assert not compare_runs(before, replace(after, environment=replace(after.environment, python="3.13"))).changes


def test_the_page_and_each_figure_say_what_made_them():
    results = field(arguments=("my file.py", "--quick"), empty_play_seconds=4e-8)
    results = replace(results, environment=replace(results.environment, versions={"mnk-harness": "9.8"}))
    files = render(results, selection=Selection(formats=["svg"]))
    for name in "index.html", "summary.md", "ranking-win-check-3x3.svg":
        assert all(words in files[name].decode() for words in ("my file.py", "seed 0, 3.11.9, mnk-harness 9.8"))
    assert b"empty play, 40 ns" in files["ranking-win-check-3x3.svg"]


def test_a_change_in_the_steps_of_the_worst_case_is_shown_too():
    before, after = (
        run(row("mine", time=1e-6, steps=200, workload="w", worst_case=replace(cost(2e-6, 1), steps=worst)))
        for worst in (800, 600)
    )
    [note] = change_notes.notes(compare_runs(before, after))
    assert note.text == "mine takes fewer steps a move: from 800.0 to 600.0 (-25.0%) on 3x3 at worst."
