"""What the Python API accepts, what it refuses, and how code gets to a worker."""

import functools
import pkgutil
import random
import sys
import threading
from pathlib import Path

import pytest

import harness
from harness import UsageError, assert_correct, benchmark_strategy, check, compare, load
from harness.loading import pickling
from harness.loading.build import build
from harness.run.pipeline import Pipeline
from strategies import Game, Selector, Strategy, X

GAME = Game.parse("2x2")
TABLE = {}
LOCK = threading.Lock()
SEARCH = """
from strategies import Selector
import memory_of_search

TABLE = {}

class Search(Selector):
    def choose(self, player):
        assert not TABLE and not memory_of_search.TABLE, "a warm start"
        TABLE[player] = memory_of_search.TABLE[player] = 0
        return self.moves()[0]

class Other(Search):
    pass
"""


@functools.cache
def remembered():
    return []


class Remembers(Selector):
    """Answers with how many of its three caches were warm."""

    def choose(self, player):
        warm = bool(TABLE) + bool(remembered()) + hasattr(type(self), "table")
        TABLE[player] = type(self).table = remembered().append(player)
        return warm


class Locks(Strategy):
    def play(self, cell, player):
        return LOCK.locked()


class Rounds:
    """In place of pytest-benchmark's fixture."""

    def __init__(self):
        self.extra_info, self.answers = {}, []

    def pedantic(self, target, setup, rounds):
        self.answers = [target(*setup()[0]) for _ in range(rounds)]


@pytest.fixture
def module(tmp_path, monkeypatch):
    """A user's module on the path, with caches in it and beside it."""
    (tmp_path / "users_search.py").write_text(SEARCH)
    (tmp_path / "memory_of_search.py").write_text("TABLE = {}\n")
    monkeypatch.syspath_prepend(tmp_path)
    yield __import__("users_search")
    del sys.modules["users_search"], sys.modules["memory_of_search"]


def test_each_copy_of_a_class_has_cold_caches_and_leaves_the_original_alone():
    remembered().append("warm in the caller")
    code = pickling.pack(Remembers)
    first = build(code)(GAME)
    assert [first.choose(X), first.choose(X), build(code)(GAME).choose(X)] == [0, 3, 0]
    assert (TABLE, hasattr(Remembers, "table")) == ({}, False)


def test_a_benchmark_starts_cold_and_gives_the_caller_its_modules_back(module):
    module.Search(GAME).choose(X)
    rounds, chance = Rounds(), random.getstate()
    benchmark_strategy(rounds, module.Search, "3x3", rounds=3)
    assert rounds.answers == [0, 0, 0]
    assert (sys.modules["users_search"], module.TABLE, random.getstate()) == (module, {X: 0}, chance)


def test_load_picks_by_name_and_does_not_guess(module):
    assert load(module.__file__, "other").name == "other"
    with pytest.raises(UsageError, match="any of search, other"):
        load(module.__file__)


def test_namesakes_get_a_row_each_and_a_report_is_written(tmp_path):
    def make(answer):
        return type("Twin", (Strategy,), {"play": lambda self, cell, player: answer})

    frame = check(make(True), make(False), games="1x1", out=tmp_path)
    assert (list(frame.verdict), frame.strategy.is_unique) == (["correct", "wrong"], True)
    assert (tmp_path / "index.html").is_file()


def test_a_class_keeps_its_row_when_a_pairing_names_it():
    frame = check(Remembers, "remembers+scan", games="tritego")
    assert sorted(frame.strategy) == ["remembers", "remembers+scan"]


def test_compare_brings_in_only_the_rivals_at_the_same_task(monkeypatch):
    def stop(run, journal):
        raise StopIteration({each.name for each in run.contestants})

    monkeypatch.setattr(Pipeline, "carry_out", stop)
    with pytest.raises(StopIteration) as field:
        compare(Remembers)
    assert {"remembers", "minimax"} <= field.value.value
    assert {"scan", "base3"}.isdisjoint(field.value.value)


def test_what_cannot_be_judged_does_not_pass():
    with pytest.raises(AssertionError, match="does not play tritego"):
        assert_correct(Remembers, games="tritego")


def test_an_interrupted_check_does_not_pass(monkeypatch):
    def interrupt(*arguments, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr("harness.run.verifying.verify", interrupt)
    with pytest.raises(KeyboardInterrupt):
        assert_correct(Remembers)


@pytest.mark.parametrize(
    ("thing", "options", "words"),
    [
        (3, {}, "not int"),
        ([Remembers], {}, "not list"),
        (Remembers(GAME), {}, "not an instance"),
        (Locks, {}, "cannot send Locks"),
        ("absent.py", {}, "no file or folder"),
        (Path("absent"), {}, "no file or folder"),
        ("scan", {"games": "3x3k4"}, "k must be"),
        ("scan", {"timeout": 0}, "timeout must be"),
        ("scan", {"seed": -1}, "seed must be"),
        ("scan", {"convention": {"blank": 0}}, "harness.Convention"),
    ],
)
def test_a_bad_argument_is_refused_with_its_cause(thing, options, words):
    with pytest.raises(UsageError, match=words):
        check(thing, **options)


@pytest.mark.parametrize(("name", "module_name"), harness._PUBLIC.items())
def test_a_public_name_is_declared_for_type_checkers_and_no_submodule_hides_it(name, module_name):
    assert f"from {module_name} import {name} as {name}\n" in Path(harness.__file__).read_text()
    assert name not in {each.name for each in pkgutil.iter_modules(harness.__path__)}
    assert name in dir(harness)
    assert getattr(harness, name).__module__ == module_name
