"""Who takes part in a run, and on which games."""

from contextlib import closing

import pytest

from harness.loading import sources
from harness.run.pipeline import Pipeline
from harness.run.request import Request
from harness.settings import Settings
from harness.terms import Task
from harness.workers.runner import LocalExecutor
from strategies import CHESS, Game

TWO = "from strategies.win_checks.scan import Scan\nclass One(Scan): pass\nclass Two(Scan): pass\n"
UNREADABLE = "def winner(board, rules, umpire):\n    return umpire.decide(rules, board)\n"


@pytest.fixture
def run_of(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run_of(files, *paths, command="compare", **options):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        given = sources.collect(paths)
        request = Request(command=command, given=(*given.codes,), students=(*given.students,), paths=paths, **options)
        with closing(LocalExecutor()) as executor:
            return Pipeline(request, executor)

    return run_of


def names(run):
    return {each.name for each in run.contestants}


@pytest.mark.parametrize(("file", "paths"), [("a.py", ["a.py"]), ("strategies/a.py", [])])
def test_compare_runs_only_the_tasks_that_the_user_brought_something_to(run_of, file, paths):
    run = run_of({file: TWO}, *paths, settings=Settings(thorough=False))
    assert {each.task for each in run.contestants} == {Task.WIN_CHECK}
    assert {each.name for each in run.contestants if each.effort.is_asked_about} == {"one", "two"}
    assert "scan" in names(run)


@pytest.mark.parametrize("games", [(), (Game(3, 3, 3),)], ids=["default games", "a named game"])
def test_a_quick_run_measures_every_workload_only_on_games_that_are_named(run_of, games):
    run = run_of({"a.py": TWO}, "a.py", games=games, settings=Settings(quick=True, thorough=False))
    assert {each.effort.every_workload for each in run.contestants} == {bool(games)}


def test_a_file_that_is_only_lying_in_strategies_hides_no_game_that_it_cannot_play(run_of):
    assert "prefix" in names(run_of({"strategies/a.py": TWO}, games=(CHESS,)))


def test_positions_bring_in_the_codecs_that_they_are_for(run_of):
    run = run_of(
        {"strategies/a.py": TWO, "boards.txt": "X.O/.X./..."},
        games=(Game(3, 3, 3),),
        settings=Settings(positions="boards.txt"),
    )
    assert {each.task for each in run.contestants} == {Task.WIN_CHECK, Task.ENCODING}


def test_only_drops_no_folder_for_naming_a_strategy_of_another(run_of):
    files = {"one/a.py": TWO, "other/b.py": "from strategies.win_checks.scan import Scan\nclass Three(Scan): pass\n"}
    assert names(run_of(files, "one", "other", only=("two",))) == {"two", "three"}


def test_code_that_cannot_be_judged_enters_no_game_twice(run_of):
    run = run_of({"a.py": TWO, "b.py": UNREADABLE}, "a.py", "b.py")
    entries = [(each.name, each.task, game) for each, game in run.entries()]
    assert any(each.refusal for each in run.contestants)
    assert len(entries) == len(set(entries))


@pytest.mark.parametrize(
    ("paths", "expected"),
    [(["a.py:One", "a.py:Two"], {"one", "two"}), (["a.py"], {"one"}), (["a.py", "b.py"], {"one", "three"})],
)
def test_only_chooses_within_a_file_and_drops_no_path(run_of, paths, expected):
    files = {"a.py": TWO, "b.py": "from strategies.win_checks.scan import Scan\nclass Three(Scan): pass\n"}
    assert names(run_of(files, *paths, only=("one",))) == expected


@pytest.mark.parametrize(
    ("imports", "base"),
    [
        ("import a", "a.One"),
        ("import lib.a as b", "b.One"),
        ("from lib import a", "a.One"),
        ("from lib import *", "One"),
    ],
)
def test_a_class_that_inherits_everything_from_a_neighbour_is_found(run_of, imports, base):
    files = {"a.py": TWO, "lib/a.py": TWO, "lib/__init__.py": "from .a import One\n"}
    files["heir.py"] = f"{imports}\nclass Heir({base}): pass\n"
    assert names(run_of(files, "heir.py", command="check")) == {"heir"}


@pytest.mark.parametrize(
    ("options", "is_entered"),
    [({}, False), ({"games": (Game(15, 15, 5),)}, True), ({"only": ("alpha-beta", "rules")}, True)],
)
def test_a_full_search_meets_an_unsolved_board_only_if_either_is_named(run_of, options, is_entered):
    entries = run_of({}, settings=Settings(thorough=False), **options).entries()
    on_gomoku = {each.name for each, game in entries if game == Game(15, 15, 5)}
    assert "rules" in on_gomoku
    assert ("alpha-beta" in on_gomoku) == is_entered
