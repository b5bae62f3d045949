"""`compare` as a user runs it. No test depends on how long anything took."""

import json
from dataclasses import replace

import pandas as pd
import pytest

from harness import effort
from tests.conftest import call_cli

FIELD = """
import time
from strategies import Selector, Strategy
from strategies.selectors.alpha_beta import AlphaBeta
from strategies.win_checks.scan import Scan

class Laborious(Scan):
    def play(self, cell, player):
        sum(range(3000))
        return super().play(cell, player)

class RightOnSquares(Scan):
    def play(self, cell, player):
        return super().play(cell, player) and self.game.rows == self.game.cols

BOARD = set()

class OneGameAtATime(Scan):
    def __init__(self, game):
        super().__init__(game)
        BOARD.clear()

    def play(self, cell, player):
        assert cell not in BOARD
        BOARD.add(cell)
        return super().play(cell, player)

    undo = None

KNOWN = {}

class Remembering(AlphaBeta):
    def choose(self, player):
        key = self.game, tuple(self.board)
        if key not in KNOWN:
            KNOWN[key] = super().choose(player)
        return KNOWN[key]

class Dozing(AlphaBeta):
    def choose(self, player):
        if not any(self.board):
            time.sleep(0.02 if self.game.cells == 4 else 2)
        return super().choose(player)
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compare")
    (folder / "field.py").write_text(FIELD)
    options = "--only", "scan", "alpha-beta", "--games", "2x2", "2x3", "2x4", "--quick", "--cap", "0.5", "--json"
    done = call_cli("compare", "field.py", *options, cwd=folder)
    assert done.returncode == 0, done.stderr
    document = json.loads(done.stdout)
    return folder / "reports" / "latest", document, {(row["strategy"], row["game"]): row for row in document["results"]}


def test_a_ratio_is_the_quotient_of_the_times_beside_it(run):
    rows = [run[2][name, "2x2"] for name in ("scan", "laborious", "one-game-at-a-time")]
    best = min(rows, key=lambda row: row["seconds"]["median"])
    assert best["rank"] == 1
    assert all(row["ratio"]["median"] == row["seconds"]["median"] / best["seconds"]["median"] for row in rows)


def test_every_timed_row_names_its_work_and_has_its_memory(run):
    timed = [row for row in run[2].values() if row["seconds"]]
    assert all(row["workload"] and row["peak_memory_mb"] >= 0 and row["reused"] is None for row in timed)
    assert len({row["workload"] for row in timed}) == len({(row["task"], row["game"]) for row in timed})


def test_wrong_on_one_game_is_ranked_on_none_but_still_timed(run):
    square, oblong = run[2]["right-on-squares", "2x2"], run[2]["right-on-squares", "2x3"]
    assert (square["verdict"], square["rank"], oblong["verdict"]) == ("correct", None, "wrong")
    assert square["seconds"]["median"] > 0


def test_a_win_check_has_steps_and_a_worst_case_and_with_undo_a_cost_in_a_search(run):
    scan, laborious, without_undo = (run[2][name, "2x4"] for name in ("scan", "laborious", "one-game-at-a-time"))
    assert laborious["steps"] > scan["steps"] > 0
    assert all(scan[key]["rank"] and scan[key]["steps"] for key in ("worst_case", "in_search"))
    assert scan["worst_case"]["steps"] >= scan["steps"]
    assert (without_undo["in_search"], without_undo["worst_case"]["seconds"]["median"] > 0) == (None, True)
    assert run[1]["arguments"][:2] == ["field.py", "--only"]


def test_instances_that_share_a_board_are_timed_one_at_a_time(run):
    row = run[2]["one-game-at-a-time", "2x3"]
    assert row["verdict"] == "correct"
    assert row["rank"]


def test_a_module_level_cache_is_cold_in_every_sample(run):
    assert run[2]["remembering", "2x3"]["nodes"] == run[2]["alpha-beta", "2x3"]["nodes"] > 0


def test_a_strategy_that_waits_is_timed_by_the_wall_clock(run):
    row = run[2]["dozing", "2x2"]
    assert row["clock"] == "wall"
    assert min(row["samples"]) * row["timed_game"]["choices"] >= 0.02


def test_past_the_cap_it_keeps_its_verdict_and_has_a_bound_but_no_rank(run):
    row = run[2]["dozing", "2x3"]
    assert (row["verdict"], row["seconds"], row["slower_than"], row["rank"]) == ("correct", None, 0.5, None)


def test_every_game_of_every_task_has_a_control(run):
    tasks, games = ("win-check", "move-selection"), ("2x2", "2x3", "2x4")
    assert {(each["task"], each["game"]) for each in run[1]["controls"]} == {(t, g) for t in tasks for g in games}


def test_the_files_hold_what_was_printed(run):
    folder, document, rows = run
    assert json.loads((folder / "results.json").read_text()) == document
    assert len(pd.read_csv(folder / "results.csv")) == len(rows)
    assert list(folder.glob("*.png"))


def test_no_task_takes_the_ranks_of_another(cli, undrawn):
    field = "scan", "alpha-beta", "base3"
    done = cli("compare", "--quick", "--json", "--games", "2x3", "--only", *field)
    assert {row["strategy"]: row["rank"] for row in json.loads(done.stdout)["results"]} == dict.fromkeys(field, 1)


def test_the_default_games_bring_growth_and_a_series_of_solved_games(cli, undrawn, monkeypatch):
    monkeypatch.setattr(effort, "USUAL", replace(effort.USUAL, processes=3, most_processes=3))
    done = cli("compare", "--only", "counters", "alpha-beta-table", "--cap", "0.3", "--budget", "0.2", "--json")
    document = json.loads(done.stdout)
    fit, worst = document["growth"]
    assert (fit["workload"], worst["workload"]) == ("typical", "worst-case")
    assert {fit["order"], worst["order"]} <= {"1", None}
    assert (fit["strategy"], fit["series"], fit["games"][0], fit["games"][-1]) == ("counters", "k = n", "3x3", "64x64")
    trees = {tree["game"]: tree["nodes"] for tree in document["trees"]}
    assert list(trees.values()) == sorted(trees.values())
    assert trees["3x3"] == 549_945


def test_a_strategy_alone_can_fail_its_baseline_and_its_verdict_comes_before_the_tables(cli, undrawn, tmp_path):
    """A hundred times the work is beyond any noise."""
    options = "mine.py", "--only", "laborious", "--games", "2x2", "--quick"
    (tmp_path / "mine.py").write_text(FIELD.replace("3000", "10"))
    assert "laborious is right on all" in cli("compare", *options, "--out", "old").stdout.splitlines()[0]
    (tmp_path / "mine.py").write_text(FIELD.replace("3000", "20000"))
    slower = cli("compare", *options, "--baseline", "old/results.json")
    assert slower.returncode == 1
    assert "laborious is slower on 2x2" in slower.stdout
