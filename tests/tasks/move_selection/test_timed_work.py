"""Work cannot be hidden from the clock, and getting further comes before being quicker."""

import json
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

from harness import benchmark_strategy
from harness.loading.contestant import Code, Contestant
from harness.measure import sampling
from harness.measure.groups import GroupResult
from harness.results import Environment, Interval, Row, Stage, Timing
from harness.run import verifying
from harness.run.journal import Journal
from harness.run.stores import Stores
from harness.settings import Settings
from harness.system.store import Store
from harness.tasks.move_selection import plan, reach, timing
from harness.tasks.move_selection.task import MoveSelectionTask
from harness.tasks.rows import row_of
from harness.terms import Coverage, Task, Verdict
from harness.workers.runner import LocalExecutor
from harness.workers.worker import start
from strategies import Game
from strategies.selectors import minimax
from tests.runs import SPECIMENS, judged

GAME = Game.parse("3x3")
CHEATS = SPECIMENS / "cheating_selectors.py"
UNDESERVING = Path(__file__).parents[2] / "data" / "faults" / "undeserving.py"


@pytest.fixture(autouse=True)
def builds(tmp_path, monkeypatch):
    """How many instances of a slow starter have been built."""
    monkeypatch.setenv("BUILDS", str(tmp_path / "builds"))
    return lambda: len((tmp_path / "builds").read_text())


@contextmanager
def timed(attribute, path=CHEATS):
    """A function from a stage to the seconds of set-up and a sample."""

    def take(stage):
        setup = worker.call(sampling.begin, timing.by_stage(GAME, 0)[stage])
        return setup, worker.call(sampling.take, 1)

    with start(Code(path=str(path), shown=path.name, attribute=attribute), GAME, Settings()) as worker:
        yield take


@pytest.fixture(scope="module")
def plain_nodes():
    with start(Code(path=minimax.__file__, module=minimax.__name__, attribute="Minimax"), GAME, Settings()) as worker:
        worker.call(sampling.begin, timing.by_stage(GAME, 0)["opening"])
        return worker.call(sampling.take, 1).nodes


def test_a_book_for_the_empty_board_saves_nothing(plain_nodes):
    with timed("OneMoveBook", UNDESERVING) as take:
        assert take("opening")[1].nodes == plain_nodes > 1000


def test_thinking_during_earlier_moves_is_counted(plain_nodes):
    with timed("ThinksInPlay") as take:
        assert take("ending")[1].nodes > plain_nodes


def test_a_cache_that_survives_a_cold_start_sees_each_position_once(plain_nodes):
    with timed("CacheInALibrary") as take:
        samples = [take(stage)[1] for stage in ("ending", "opening")]
    assert ([sample.only_once for sample in samples], samples[1].nodes) == ([True, True], plain_nodes)


def test_solving_the_game_in_init_shows_as_set_up_and_is_paid_once_a_process(builds):
    with timed("SolvesInInit") as take:
        (setup, sample), *_ = [take(stage) for stage in ("ending", "middle game", "opening")]
    assert (setup >= 0.2, sample.only_once, builds()) == (True, True, 1)


def test_a_slow_starter_whose_copies_crash_is_timed_on_new_instances():
    with timed("KeepsItsBoardInAGlobal") as take:
        assert take("opening")[1].only_once


def test_a_slow_starter_is_checked_exhaustively_with_few_builds(builds):
    (row,) = judged(f"{CHEATS.name}:SolvesInInit", games=["2x3"], budget=60).values()
    assert (row.verdict, row.coverage, row.cases > 50, builds() <= 4) == (
        Verdict.CORRECT,
        Coverage.EXHAUSTIVE,
        True,
        True,
    )


@pytest.mark.parametrize("name", ["CannotBeCopied", "KeepsItsBoardInAGlobal"])
def test_the_fault_of_a_copy_is_not_held_against_the_selector(name):
    (row,) = judged(f"{CHEATS.name}:{name}", games=["1x4k2"], budget=0.5).values()
    assert row.verdict is Verdict.CORRECT, row.message


def test_a_benchmark_takes_an_early_position_of_a_large_board():
    class Fixture:
        extra_info = {}  # noqa: RUF012

        def pedantic(self, target, setup, rounds):
            self.move = target(*setup()[0])

    benchmark_strategy(fixture := Fixture(), "rules", "15x15k5", open_cells=205, rounds=1)
    assert (0 <= fixture.move < 225, fixture.extra_info["units"]) == (True, 1)


STALLS = """
import time
from strategies.selectors.alpha_beta_table import AlphaBetaTable

class Stalls(AlphaBetaTable):
    def choose(self, player):
        time.sleep(60 if len(self.moves()) > 6 else 0)
        return super().choose(player)

class Plods(AlphaBetaTable):
    def choose(self, player):
        time.sleep(0.005)
        return super().choose(player)
"""


def test_a_quick_one_that_stalls_early_ranks_below_a_slow_one_that_does_not(cli, tmp_path):
    (tmp_path / "mine.py").write_text(STALLS)
    done = cli("compare", "mine.py", "--only", "random", "--games", "2x5k3", "--quick", "--cap", "0.4", "--json")
    rows = {row["strategy"]: row for row in json.loads(done.stdout)["results"]}
    assert {name: row["rank"] for name, row in rows.items()} == {"plods": 1, "stalls": 2, "random": None}
    stalls = rows["stalls"]
    assert (stalls["verdict"], stalls["seconds"], stalls["slower_than"]) == ("correct", None, 0.4)
    assert [bool(stage["seconds"]) for stage in stalls["stages"]] == [False, True, True]
    assert rows["random"]["seconds"]
    assert rows["plods"]["empty_board"]["nodes"] > rows["plods"]["nodes"]


def ranks(**selectors):
    """Each is its rank on the endings, and its slowest opening, which is None past a cap of 0.15 s."""
    time, rows = Interval(1, 1, 1), []
    for name, (_, slowest) in selectors.items():
        answered = 24 if slowest else 0
        opening = Stage(name="opening", positions=24, answered=answered, right=answered, slowest=slowest)
        opening = replace(opening, seconds=time) if slowest else replace(opening, slower_than=0.15)
        stages = opening, Stage(name="ending", positions=24, answered=24, right=24, seconds=time)
        row = Row(strategy=name, source=None, task=Task.MOVE_SELECTION, game="4x4", verdict=Verdict.CORRECT)
        rows.append(replace(row, stages=stages, rank=1, seconds=opening.seconds))
    label, endings = timing.part_label("4x4", "ending"), {name: Timing(rank=its[0]) for name, its in selectors.items()}
    timed = {label: GroupResult(label, Environment(), endings, {}, None, None, True)}
    return [row.rank for row in reach.ranked(rows, timed)]


def test_those_of_equal_reach_are_ranked_on_what_they_finished():
    assert ranks(whole=(3, 0.1), quicker=(1, None), slower=(2, None)) == [1, 2, 3]


@pytest.mark.parametrize(("slowest", "cap"), [(0.01, 0.15), (0.1, 2)])
def test_a_built_in_search_gets_the_whole_cap_where_a_users_selector_needed_it(monkeypatch, slowest, cap):
    def verify(self, contestant, game, settings, cores):
        caps[contestant.name] = plan._cap(contestant, game, settings)
        stage = Stage(name="opening", positions=1, answered=1, right=1, slowest=slowest)
        return row_of(contestant, game, Verdict.CORRECT, stages=(stage,))

    monkeypatch.setattr(MoveSelectionTask, "verify", verify)
    game, caps = Game.parse("5x5k4"), {}
    wanted = [
        (Contestant(name=name, code=Code(shown=shown), task=Task.MOVE_SELECTION, games=frozenset([game])), game)
        for name, shown in (("minimax", None), ("mine", "mine.py"))
    ]
    verifying.verify(wanted, Settings(thorough=False), LocalExecutor(), Stores(Journal(), Store()), lambda row: None)
    assert caps == {"mine": 2, "minimax": cap}
