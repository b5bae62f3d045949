"""A selector is timed over a whole game, and work cannot be hidden from the clock."""

import json
from pathlib import Path

import pytest

from harness import benchmark_strategy
from harness.effort import USUAL, choose
from harness.loading.contestant import Code, Contestant
from harness.measure import sampling
from harness.run import verifying
from harness.run.journal import Journal
from harness.run.stores import Stores
from harness.settings import Settings
from harness.system.store import Store
from harness.tasks.move_selection import solving
from harness.tasks.move_selection.task import MoveSelectionTask
from harness.tasks.rows import row_of
from harness.terms import Coverage, Task, Verdict
from harness.workers.runner import LocalExecutor
from harness.workers.worker import start
from strategies import Game, O
from strategies.selectors import minimax
from tests.runs import SPECIMENS, judged

GAME = Game.parse("2x4k3")
CHEATS = SPECIMENS / "cheating_selectors.py"
DATA = Path(__file__).parents[2] / "data"


@pytest.fixture(autouse=True)
def builds(tmp_path, monkeypatch):
    """How many instances of a slow starter have been built."""
    monkeypatch.setenv("BUILDS", str(tmp_path / "builds"))
    return lambda: len((tmp_path / "builds").read_text())


def sample(code, *works):
    """Of the last work, in a process that has done the others before."""
    with start(code, GAME, Settings()) as worker:
        for work in works or [solving.whole_game(GAME)]:
            worker.call(sampling.begin, work)
            taken = worker.call(sampling.take, 1)
    return taken


def cheat(attribute):
    return Code(path=str(CHEATS), shown=CHEATS.name, attribute=attribute)


@pytest.fixture(scope="module")
def plain_nodes():
    return sample(Code(path=minimax.__file__, module=minimax.__name__, attribute="Minimax")).nodes


def test_minimax_searches_the_whole_tree_at_first_and_little_after_that(plain_nodes):
    assert 1 < plain_nodes / solving.tree_size(GAME).nodes < 1.2


@pytest.mark.parametrize("name", ["2x2", "3x3", "3x4"])
def test_the_size_of_a_tree_is_that_of_the_independent_census(name):
    known, tree = json.loads((DATA / "truth" / "census.json").read_text())[name], solving.tree_size(Game.parse(name))
    assert (tree.positions, tree.classes) == (known["positions"], known["classes"])
    assert tree.nodes == {"2x2": 4 + 12 + 24, "3x3": 549_945}.get(name, tree.nodes) > known["games"]


def test_thinking_during_earlier_moves_is_counted():
    assert sample(cheat("ThinksInPlay")).nodes > 1000


def test_a_cache_in_a_library_finds_nothing_as_a_process_plays_the_game_once(plain_nodes):
    taken = sample(cheat("CacheInALibrary"))
    assert (taken.only_once, taken.nodes) == (True, plain_nodes)


@pytest.mark.parametrize("name", ["CacheInTheClass", "CacheInFunctools"])
def test_other_work_in_the_same_process_leaves_no_cache_behind(name, plain_nodes):
    assert sample(cheat(name), solving.whole_game(GAME, (O,)), solving.whole_game(GAME)).nodes == plain_nodes


def test_building_the_instance_is_timed(builds):
    taken = sample(cheat("SolvesInInit"))
    assert (taken.wall * solving.whole_game(GAME).units >= 0.2, builds()) == (True, 1)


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
        time.sleep(60 if len(self.moves()) > 9 else 0)
        return super().choose(player)

class Plods(AlphaBetaTable):
    def choose(self, player):
        time.sleep(0.005)
        return super().choose(player)
"""


def test_one_that_passes_the_cap_has_no_rank(cli, undrawn, tmp_path):
    (tmp_path / "mine.py").write_text(STALLS)
    done = cli("compare", "mine.py", "--only", "random", "--games", "2x5k3", "--quick", "--cap", "0.4", "--json")
    rows = {row["strategy"]: row for row in json.loads(done.stdout)["results"]}
    assert {name: row["rank"] for name, row in rows.items()} == {"plods": 1, "stalls": None, "random": None}
    stalls, played = rows["stalls"], rows["plods"]["timed_game"]
    assert (stalls["verdict"], stalls["seconds"], stalls["slower_than"]) == ("correct", None, 0.4)
    assert rows["random"]["seconds"]
    assert (played["choices"], rows["plods"]["nodes"]) == (10, -(-played["nodes"] // 10))


def test_beside_a_selector_that_plays_only_o_all_are_timed_on_the_moves_of_o(cli, undrawn):
    done = cli("compare", str(SPECIMENS / "plays_only_o.py"), "--only", "rules", "--games", "3x3", "--quick", "--json")
    played = [row["timed_game"] for row in json.loads(done.stdout)["results"]]
    assert [(each["choices"], each["sides"]) for each in played] == [(4, [O])] * 2


def test_after_the_cap_only_a_selector_that_was_asked_about_goes_on_to_larger_boards(monkeypatch):
    def verify(self, contestant, game, settings, cores):
        return row_of(contestant, game, Verdict.CORRECT, slower_than=2 if game.cells > 9 else None)

    monkeypatch.setattr(MoveSelectionTask, "verify", verify)
    games, rows = [Game.parse(name) for name in ("3x3", "3x4", "4x4", "5x5", "6x6", "9x9k5")], []
    efforts = {"mine": USUAL, "other": choose(thorough=False, quick=False, is_asked_about=False)}
    wanted = [
        (Contestant(name=name, code=Code(), task=Task.MOVE_SELECTION, games=frozenset(games), effort=effort), game)
        for name, effort in efforts.items()
        for game in games
    ]
    stores = Stores(Journal(), Store())
    verifying.verify(wanted, Settings(), LocalExecutor(), stores, rows.append, give_up_after_timeout=True)
    assert [row.strategy for row in rows if row.game == "9x9k5"] == ["mine"]
