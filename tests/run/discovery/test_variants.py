"""`--set`: one contestant for each value of a class attribute."""

import json
from enum import Enum
from typing import ClassVar

import pytest
from hypothesis import given
from hypothesis import strategies as st

import harness
from harness import UsageError
from harness.loading.parameters import parse_sweep, value_for

SHORT_SIGHTED = """
from strategies.win_checks.scan import Scan

class Late(Scan):
    blind_until = 0
    side = "both"

    def play(self, cell, player):
        self.seen = getattr(self, "seen", 0) + 1
        return super().play(cell, player) and self.seen > Late.blind_until

    undo = None

    @classmethod
    def supports(cls, game):
        return cls.side != "none"
"""


class Mood(Enum):
    CALM = 1
    BOLD = 2


class Knobs:
    name = "knobs"
    depth = 2
    rate = 0.5
    greedy = True
    word = "abc"
    weights = (1, 2)
    mood = Mood.CALM
    limit: ClassVar[int | None] = None
    anything = None

    def choose(self): ...


def test_each_value_is_a_contestant_with_a_verdict_of_its_own(cli, tmp_path):
    (tmp_path / "late.py").write_text(SHORT_SIGHTED)
    sets = "--set", "late.blind_until=0,1e1", "--set", "late.side=both,none"
    done = cli("check", "late.py", "--games", "4x4k3", "--quick", *sets, "--json")
    rows = json.loads(done.stdout)["results"]
    assert {row["strategy"]: row["verdict"] for row in rows} == {
        "late[blind_until=0,side=both]": "correct",
        "late[blind_until=1e1,side=both]": "wrong",
        "late[blind_until=0,side=none]": "unsupported",
        "late[blind_until=1e1,side=none]": "unsupported",
    }
    assert rows[0]["variant_of"] == "late"
    assert rows[0]["parameters"] == {"blind_until": "0", "side": "both"}
    assert len({row["digest"] for row in rows}) == 4


def test_a_built_in_strategy_is_varied_from_python():
    rows = harness.check("mcts", set={"mcts.playouts": [1, 2]}, quick=True, budget=0.1)
    assert list(rows["strategy"]) == ["mcts[playouts=1]", "mcts[playouts=2]"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--set", "mcts.playout=5"], "Did you mean playouts?"),
        (["--set", "mcts.playouts=10,many"], "'many' is not a whole number"),
        (["--set", "mtcs.playouts=5"], "Did you mean mcts?"),
        (["--set", "mcts=5"], "NAME.ATTRIBUTE=V1,V2"),
        (["--set", "mcts.playouts="], "NAME.ATTRIBUTE=V1,V2"),
        (["--set", "mcts.playouts=5", "--only", "scan"], "--only leaves out"),
        (["--set", "mcts.playouts=" + ",".join(map(str, range(65)))], "the limit is 64"),
        (["--min-accuracy", "0.9"], "a percentage"),
    ],
)
def test_a_bad_option_gets_one_message_before_any_work(cli, words, cause):
    done = cli("check", *words)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("attribute", "typed", "value"),
    [
        ("depth", "1_000", 1000),
        ("rate", "2", 2.0),
        ("greedy", "false", False),
        ("word", "12", "12"),
        ("word", "{[]}", "{[]}"),
        ("word", "'a,b'", "a,b"),
        ("weights", "[3, 4]", (3, 4)),
        ("mood", "bold", Mood.BOLD),
        ("limit", "3", 3),
        ("limit", "None", None),
        ("anything", "2.5", 2.5),
    ],
)
def test_a_value_takes_the_kind_of_its_attribute(attribute, typed, value):
    found = value_for(Knobs, attribute, typed)
    assert (found, type(found)) == (value, type(value))


@pytest.mark.parametrize(
    ("attribute", "typed"),
    [
        ("depth", "2.5"),
        ("depth", "true"),
        ("greedy", "2"),
        ("limit", "x"),
        ("mood", "sad"),
        ("choose", "1"),
        ("name", "x"),
    ],
)
def test_a_value_of_another_kind_is_refused(attribute, typed):
    with pytest.raises(UsageError):
        value_for(Knobs, attribute, typed)


@given(st.lists(st.integers() | st.tuples(st.integers(), st.integers()) | st.text("ab, (", min_size=1), min_size=1))
def test_values_are_split_at_the_outer_commas_only(values):
    typed = tuple(dict.fromkeys(map(repr, values)))
    assert parse_sweep(f"a.py:b.c={','.join(typed)}").values == typed
