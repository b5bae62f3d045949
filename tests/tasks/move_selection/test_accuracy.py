"""Accuracy, reach and their ranks, with selectors that deserve to lose."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from harness import effort
from harness.results import Interval, Row
from harness.run.pipeline import Pipeline
from harness.run.request import Request
from harness.settings import Settings
from harness.tasks.move_selection import accuracy
from harness.tasks.move_selection.verify import verify
from harness.terms import Coverage, Task, Verdict
from harness.workers.runner import LocalExecutor
from strategies import Game
from tests.runs import judged

UNDESERVING = Path(__file__).parents[2] / "data" / "faults" / "undeserving.py"
PLAYERS = UNDESERVING.with_name("players.py")
FIELD = """
import time
from strategies.selectors.alpha_beta import AlphaBeta
from strategies.selectors.rules import Rules

class SlowRules(Rules):
    def choose(self, player):
        time.sleep(0.01)
        return super().choose(player)

class NeedsAMark(Rules):
    def choose(self, player):
        assert any(self.board)
        return super().choose(player)

class Stalls(AlphaBeta):
    def choose(self, player):
        time.sleep(60 if len(self.moves()) > 6 else 0)
        return super().choose(player)
"""


@pytest.fixture(scope="module")
def gomoku(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gomoku")
    (folder / "field.py").write_text(FIELD)
    paths = "field.py", f"{UNDESERVING}:EndgameOnly", f"{PLAYERS}:FoursElseFirst", f"{PLAYERS}:FullDefender"
    rivals = "random", "rules", "depth-limited"
    return judged(*paths, folder=folder, games=["9x9k5"], only=rivals, thorough=False, cap=0.4)


def test_runs_of_fours_and_nothing_else_are_one_skill_of_three(gomoku):
    row = gomoku["fours-else-first"]
    shares = {skill.name: round(skill.right / skill.positions) for skill in row.skills}
    assert (row.verdict, shares) == (Verdict.WRONG, {"forcing attack": 1, "quiet attack": 0, "defence": 0})
    assert row.accuracy_rank > gomoku["full-defender"].accuracy_rank == 1


def test_each_skill_keeps_one_missed_position(gomoku):
    for skill in gomoku["endgame-only"].skills:
        assert skill.right < 6
        assert skill.missed.chosen not in (*skill.missed.best, *skill.missed.moves)


def test_a_missed_defence_lowers_the_score_and_is_no_fault(gomoku):
    forcing, quiet, defence = (row := gomoku["fours-else-first"]).skills
    assert defence.right < defence.positions
    assert row.failures == 48 - forcing.right - quiet.right


def test_the_ladder_is_in_order_and_each_share_is_inside_its_interval(gomoku):
    ladder = [gomoku[name] for name in ("random", "rules", "depth-limited")]
    assert ladder[0].accuracy.high < ladder[1].accuracy.low < ladder[1].accuracy.median < ladder[2].accuracy.median
    assert ladder[0].accuracy_rank > ladder[1].accuracy_rank > ladder[2].accuracy_rank
    for row in ladder:
        assert row.accuracy.low <= row.accuracy.median == sum(skill.right for skill in row.skills) / 72


def test_speed_changes_neither_the_suite_nor_the_score(gomoku):
    slow, quick = gomoku["slow-rules"], gomoku["rules"]
    assert (slow.suite_marks, slow.accuracy_rank) == (quick.suite_marks, quick.accuracy_rank)


def test_one_that_answers_only_endings_keeps_its_verdict_says_so_and_has_no_accuracy(gomoku):
    row = gomoku["stalls"]
    assert (row.verdict, row.reach) == (Verdict.CORRECT, "endings only, with up to 6 open cells")
    assert row.reach in row.message
    assert "not that it plays well" in row.message
    assert (row.accuracy, row.accuracy_rank, row.slower_than) == (None, None, 0.4)
    assert (row.fails(), row.fails(1)) == (False, True)


def test_a_fallible_selector_passes_from_its_accuracy(gomoku):
    assert (gomoku["rules"].fails(), gomoku["rules"].fails(20), gomoku["random"].fails(20)) == (True, False, True)


def test_no_accuracy_excuses_a_crash_on_the_empty_board(gomoku):
    row = gomoku["needs-a-mark"]
    assert (row.accuracy, row.fails(20)) == (gomoku["rules"].accuracy, True)
    assert "AssertionError" in row.warnings[-1]


def test_a_seed_gives_a_selector_that_uses_chance_the_same_score_whatever_its_budget():
    rows = [judged(only=("random",), games=["3x3"], quick=True, budget=budget)["random"] for budget in (0.01, 0.2)]
    both = [marks for marks in zip(*(row.suite_marks for row in rows), strict=True) if "-" not in marks]
    assert len(both) >= 12
    assert all(one == other for one, other in both)


@pytest.fixture(scope="module")
def small():
    return judged("fallible_selectors.py", only=("rules",), games=["3x3"], thorough=False, budget=60)


def test_never_losing_is_said_only_where_it_is_shown(small):
    said = {name: (row.verdict, row.never_loses) for name, row in small.items()}
    assert said == {
        "gives-up": (Verdict.CORRECT, True),
        "plays-for-a-draw": (Verdict.WRONG, True),
        "first-free-cell": (Verdict.WRONG, False),
        "rules": (Verdict.WRONG, True),
    }


def test_right_on_every_position_is_an_accuracy_of_exactly_1_and_ranks_above_any_mistake(small):
    assert small["gives-up"].accuracy == Interval(1, 1, 1)
    assert [name for name, row in small.items() if row.accuracy_rank == 1] == ["gives-up"]


def test_a_rival_that_nobody_asked_about_gets_the_suite_and_more_only_after_a_mistake():
    game, unasked = Game.parse("3x3"), effort.choose(thorough=False, quick=False, is_asked_about=False)
    with closing(LocalExecutor()) as executor:
        found = Pipeline(Request(command="check", only=("alpha-beta", "rules"), games=(game,)), executor).contestants
    rivals = {each.name: replace(each, effort=unasked) for each in found}
    right, wrong = (verify(rivals[name], game, Settings()) for name in ("alpha-beta", "rules"))
    assert (right.coverage, right.accuracy) == (Coverage.SAMPLED, Interval(1, 1, 1))
    assert len(right.suite_marks) <= right.cases < wrong.cases == 4520
    assert wrong.never_loses


def test_a_lost_player_that_does_not_block_is_warned(small):
    assert [name for name in ("gives-up", "rules") if "does not block" in str(small[name].warnings)] == ["gives-up"]


def ranks_of(*marks):
    row = Row(strategy="", source=None, task=Task.MOVE_SELECTION, game="9x9k5", verdict=Verdict.WRONG)
    rows = [
        replace(row, strategy=str(index), suite_marks=each, accuracy=Interval(each.count("r") / len(each), 0, 1))
        for index, each in enumerate(marks)
    ]
    return [each.accuracy_rank for each in accuracy.ranked(rows)]


def test_a_few_more_right_moves_are_a_tie_and_many_are_not():
    assert ranks_of("r" * 70 + "ww", "r" * 66 + "w" * 6, "r" * 40 + "w" * 32) == [1, 1, 3]


def test_twins_that_use_chance_tie_in_99_runs_of_100():
    rng = Random(0)
    ranks = [ranks_of(*("".join(rng.choices("rw", (3, 1), k=72)) for _ in range(2))) for _ in range(2000)]
    assert ranks.count([1, 1]) >= 1980
