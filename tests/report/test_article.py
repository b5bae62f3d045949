"""A part of a run, drawn for an article."""

import re

import pytest

from harness.cli import main
from harness.report.content.leaderboard import Leaderboard
from harness.report.content.selection import Selection
from harness.report.content.table import Column, Table
from harness.report.formats import latex
from harness.results import load, to_json
from tests.report.records import checked, full_run, ladder, row, run, wrong


@pytest.fixture
def draw(tmp_path):
    def report(results, *options):
        (tmp_path / "run.json").write_text(to_json(results))
        return main(["report", str(tmp_path / "run.json"), "--out", str(tmp_path / "out"), *options])

    return report


def test_only_what_is_asked_is_drawn_for_every_game_and_the_record_stays_whole(draw, tmp_path):
    assert draw(full_run(), "--only", "mine", "scan", "--games", "4x4", "8x8k8", "--figures", "svg", "pdf") == 0
    figures = {path.name for path in (tmp_path / "out").iterdir() if path.suffix in (".png", ".svg", ".pdf")}
    names = "growth-k-n", "ranking-win-check-4x4", "ranking-win-check-8x8"
    assert figures == {f"{name}.{suffix}" for name in names for suffix in ("svg", "pdf")}
    for name in "tables.md", "tables.tex", "summary.md", *(f"{name}.svg" for name in names):
        text = (tmp_path / "out" / name).read_text(encoding="utf-8")
        assert "mine" in text
        assert not re.search("yours|bitboard|16x16", text)
    assert load(tmp_path / "out") == full_run()


def test_ranks_and_ratios_are_among_those_shown():
    whole = run(*(row(name, time=time) for name, time in zip("abcde", (1, 2, 2.01, 4, 8), strict=True)))
    leaderboard = Leaderboard(Selection(only=["b", "c", "e"]).of(whole), whole)
    placings = leaderboard.contests[0].entries
    assert [(each.rank(), round(each.behind)) for each in placings] == [("=1", 1), ("=1", 1), ("3", 4)]
    assert [each.rows[0].rank for each in leaderboard.contestants] == [1, 1, 3]


def test_leaving_out_the_game_that_it_fails_does_not_clear_a_strategy(draw, tmp_path):
    assert draw(run(row("cheat", time=1e-9), wrong("cheat", "4x4k3"), row("a", time=1e-6)), "--games", "3x3") == 0
    assert "| no rank | wrong (on 4x4k3, but right here)" in (tmp_path / "out" / "tables.md").read_text(
        encoding="utf-8"
    )


def test_a_varied_strategy_brings_its_variants():
    assert len(Selection(only=["mcts"]).of(run(*ladder())).results) == 3


@pytest.mark.parametrize(
    ("results", "options", "cause"),
    [
        (run(row()), ["--only", "scam"], "Did you mean scan?"),
        (run(row()), ["--games", "4x4"], "no results for any strategy on 4x4. It has 3x3."),
        (checked(row()), ["--figures", "svg"], "need a run of compare"),
    ],
)
def test_what_would_draw_nothing_gets_one_message(draw, tmp_path, capsys, results, options, cause):
    assert draw(results, *options) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_users_text_is_no_command_in_latex():
    text = latex.draw(Table([Column("Name", str, "words")], [[r"[1] \input{x} 5% a_b --c & <µ>"]]))
    escaped = r"{[}1{]} \textbackslash{}input\{x\} 5\% a\_b -{}-c \& \textless{}\textmu{}\textgreater{} \\"
    assert escaped in text.splitlines()
