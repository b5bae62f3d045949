"""The selectors' two questions in the terminal, the page and a comparison with a baseline."""

from dataclasses import replace

from harness.report.content.leaderboard import Leaderboard
from harness.report.content.solving import game_charts, savings
from harness.report.formats.csv_table import to_frame
from harness.report.formats.html.page import comparison_page
from harness.report.formats.terminal import describe
from harness.report.formats.terminal.comparison import comparison_text
from harness.report.outline import outline, tables
from harness.results import Miss, Skill, TimedGame, TreeSize
from harness.stats import proportions
from harness.stats.regression import compare_runs
from tests.report.records import SELECT, row, run

TREES = (
    TreeSize(game="2x3k3", nodes=2_000, positions=200, classes=70),
    TreeSize(game="3x3", nodes=500_000, positions=5_478, classes=765),
    TreeSize(game="4x4", nodes=500_000 * 86_400 * 3, positions=9_722_011, classes=1_217_977),
)


def solver(name, game, seconds, nodes, **fields):
    played = TimedGame(choices=10, sides=(1, -1), nodes=nodes)
    return row(name, game, seconds / 10, task=SELECT, timed_game=played, nodes=nodes // 10, workload=game, **fields)


def player(defences, suite="a"):
    marks = "r" * (48 + defences) + "w" * (24 - defences)
    skills = (
        *(Skill(name=name, positions=24, answered=24, right=24) for name in ("forcing attack", "quiet attack")),
        Skill(name="defence", positions=24, answered=24, right=defences, missed=Miss((40, 0, 41, 8, 42), (39, 43), 1)),
    )
    scored = {"accuracy": proportions.wilson(48 + defences, 72), "suite_marks": marks, "suite": suite}
    return row("bot", "9x9k5", task=SELECT, source="bot.py", skills=skills, accuracy_rank=1, **scored)


def field():
    rows = [
        *(solver(name, "2x3k3", 0.001, 500, rank=1) for name in ("minimax", "alpha-beta", "cached-symmetric")),
        solver("minimax", "3x3", 1.0, 500_000, rank=4),
        solver("alpha-beta", "3x3", 0.05, 20_000, rank=3),
        solver("cached-symmetric", "3x3", 0.02, 2_500, rank=2),
        solver("table", "3x3", 1e-5, 0, rank=1, source="table.py", setup_seconds=0.04),
        row("alpha-beta", "4x4", task=SELECT, slower_than=2.0),
        player(6),
    ]
    return replace(run(*rows), trees=TREES)


def test_sentences_say_what_pruning_and_symmetry_save():
    pruning, symmetry, whole_tree = (each.text for each in savings(Leaderboard(field())))
    assert pruning.startswith("Pruning saves 96.0% of the nodes in a game of 3x3")
    assert ("99.5%" in symmetry, "765 classes" in symmetry) == (True, True)
    assert whole_tree.endswith("4x4 would take 3.0 days.")


def test_the_charts_show_whole_games_beside_the_tree_and_its_classes():
    times, nodes = game_charts(Leaderboard(field()))
    minimax = next(each for each in times.series if each.name.text == "minimax")
    assert minimax.points[-1].y.median == 1.0
    assert (nodes.references["whole tree"][1], nodes.references["symmetry classes"][1]) == ((1, 500_000), (1, 765))


def test_the_terminal_has_work_at_import_beside_the_time_and_each_skill_on_its_own():
    lines = comparison_text(Leaderboard(field()), 80).plain.splitlines()
    assert any(line.startswith("table *") and line.endswith("40 ms") for line in lines)
    assert any("bot *" in line and line.split()[-3:] == ["24/24", "24/24", "6/24"] for line in lines)


def test_one_heading_has_one_set_up_time_in_every_format():
    rows = solver("prover", "2x2", 1e-3, 9, setup_seconds=0.619), solver("prover", "3x3", 1e-3, 9, setup_seconds=0.022)
    leaderboard = Leaderboard(run(*rows))
    _, heading, line = comparison_text(leaderboard, 80).plain.splitlines()[:3]
    assert (heading.endswith("Max set-up"), line.endswith("619 ms")) == (True, True)
    shown = [
        (table.title, column.title, cell)
        for table in tables(outline(leaderboard))
        for column, cell in zip(table.columns, table.rows[0], strict=True)
        if "set-up" in column.title.lower()
    ]
    assert shown == [
        ("Move selectors on 2x2", "Set-up", "619 ms"),
        ("Move selectors on 3x3", "Set-up", "22 ms"),
        ("Move selectors: time per choice, and rank", "Max set-up", "619 ms"),
    ]


def test_a_correct_player_is_shown_what_it_missed():
    assert "It missed 18 of 24 defences, such as this one:" in " ".join(describe(player(6)).split())
    leaderboard = Leaderboard(field())
    page = comparison_page(leaderboard, outline(leaderboard), None).decode()
    assert ("What bot missed on 9x9k5" in page, "no proved mistake" in page) == (True, True)
    assert to_frame(field()).set_index("strategy").loc["bot", "defence"] == 0.25


def test_a_baseline_fails_on_a_clear_fall_in_accuracy_and_only_on_the_same_suite():
    def changes(new):
        return compare_runs(run(player(20)), run(new))

    assert [changes(player(defences)).regressed for defences in (24, 16, 12)] == [False, False, True]
    other = changes(player(0, suite="b"))
    assert (other.regressed, "another suite" in other.warnings[0]) == (False, True)


def test_a_selector_that_now_passes_the_cap_is_slower():
    old = solver("mine", "3x3", 0.01, 500)
    assert compare_runs(run(old), run(replace(old, seconds=None, samples=(), slower_than=2.0))).regressed
