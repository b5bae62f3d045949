"""Where strategies come from, what they are called, and how the commands end."""

import json
import os
import sys
from contextlib import closing

import pytest

from harness import UsageError
from harness.cli import main
from harness.loading import sources
from harness.loading.build import build
from harness.loading.contestant import Code
from harness.run.discovery import gather, naming
from harness.run.request import Request
from harness.system.paths import OWN_MODULES, STRATEGIES
from harness.terms import Verdict
from harness.workers.runner import LocalExecutor
from tests.conftest import ROOT, run_cli
from tests.runs import judged

HIDES_OURS = 'raise SystemExit("the user\'s module was imported in place of ours")\n'
NEVER_WINS = "from strategies import Strategy\nclass {}(Strategy):\n    def play(self, cell, player): return False\n"
KINDS = {"my-check": "win-check", "my-search": "move-selection", "my-codec": "encoding"}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A user's folder: strategies/ as a package of their own, two submissions, and an installed plug-in."""
    folder = tmp_path_factory.mktemp("project")
    for name, kind in KINDS.items():
        assert main(["new", name, "--kind", kind, "--out", str(folder / "strategies")]) == 0
    with (folder / "strategies/my_check.py").open("a") as file:
        file.write("\nfrom .helper import K\nfrom strategies.helper import K\n")
    files = {
        "strategies/helper.py": "K = 3\n",
        "strategies/__init__.py": HIDES_OURS,
        "random.py": HIDES_OURS,
        "ann/mine.py": NEVER_WINS.format("Mine") + NEVER_WINS.format("Scan"),
        "bob/mine.py": NEVER_WINS.format("Mine"),
        "site/plug.py": NEVER_WINS.format("PluggedIn") + NEVER_WINS.format("NotOffered"),
        "site/plug-1.dist-info/METADATA": "Name: plug\nVersion: 1\n",
        "site/plug-1.dist-info/entry_points.txt": "[mnk_harness.strategies]\na = plug:PluggedIn\nb = absent:Gone\n",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.fixture(scope="module")
def contestants(project):
    with pytest.MonkeyPatch.context() as patch, closing(LocalExecutor()) as executor:
        patch.chdir(project)
        patch.syspath_prepend(project / "site")
        patch.setenv("PYTHONPATH", str(project / "site"), prepend=os.pathsep)
        paths = ["ann", "bob", "ann/mine.py", "./bob/../ann/mine.py", "strategies/my_check.py"]
        return gather.gather(Request(command="compare", given=tuple(sources.named(paths))), executor)


def test_every_source_is_found_once_and_paths_tell_namesakes_apart(contestants):
    users = [each.name for each in contestants if each.source and not each.refusal]
    assert sorted(users) == ["ann/mine.py:mine", "bob/mine.py:mine", *sorted(KINDS), "plugged-in", "scan"]
    assert {"built-in:scan", "minimax", "base3"} <= {each.name for each in contestants if each.source is None}


def test_a_broken_entry_point_is_a_visible_result(contestants):
    (broken,) = [each for each in contestants if each.refusal]
    assert (broken.name, broken.refusal) == ("absent:Gone", Verdict.CRASHED)


@pytest.mark.parametrize(
    ("name", "picked"),
    [
        ("scan", ["scan"]),
        ("MY-CHECK", ["my-check"]),
        ("my_check", ["my-check"]),
        ("mine", ["ann/mine.py:mine", "bob/mine.py:mine"]),
        ("bob/mine.py:mine", ["bob/mine.py:mine"]),
        ("my-search+my-check", ["my-search+my-check"]),
    ],
)
def test_only_picks_by_name(contestants, name, picked):
    assert [each.name for each in naming.pick([name], contestants)] == picked


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("scna", "Did you mean scan?"),
        ("", "no strategy is called ''"),
        ("minimax+", "no strategy is called ''"),
        ("minimax+mine", "could mean any of ann/mine.py:mine, bob/mine.py:mine"),
        ("minimax+bob/mine.py:mine", "has undo"),
        ("scan+scan", "takes no win check"),
    ],
)
def test_a_name_that_fits_nothing_is_refused_with_the_cause(contestants, name, words):
    with pytest.raises(UsageError) as refusal:
        naming.pick([name], contestants)
    assert words in str(refusal.value)


def test_what_new_writes_is_right_and_the_users_package_does_not_hide_ours(project):
    done = run_cli("check", "strategies", "--games", "2x3", "--json", cwd=project)
    rows = json.loads(done.stdout)["results"]
    assert done.returncode == 0
    assert {row["strategy"]: (row["task"], row["verdict"]) for row in rows} == {
        name: (kind, "correct") for name, kind in KINDS.items()
    }


def test_list_shows_the_users_strategies_beside_ours(project):
    listed = {each["name"]: each for each in json.loads(run_cli("list", "--json", cwd=project).stdout)["strategies"]}
    assert (listed["my-search"]["source"], listed["minimax"]["source"]) == ("strategies/my_search.py", None)
    assert all(each["description"] for each in listed.values())


def test_a_fault_exits_1_with_one_json_document_beside_a_strategies_py(tmp_path):
    (tmp_path / "strategies.py").write_text(HIDES_OURS)
    (tmp_path / "mine.py").write_text(NEVER_WINS.format("Mine") + 'print("noise")\n')
    done = run_cli("check", "mine.py", "--games", "2x2", "--json", cwd=tmp_path)
    document = json.loads(done.stdout)
    assert (done.returncode, document["format"]) == (1, 1)
    wanted = {"strategy": "mine", "source": "mine.py", "verdict": "wrong", "cases": 24, "failures": 24, "rank": None}
    assert document["results"][0].items() >= wanted.items()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("check mien.py", "Did you mean mine.py?"),
        ("check scan", "--only"),
        ("check notes.txt", "not a Python file"),
        ("check empty", "holds no .py"),
        ("check mine.py --games 3x3k9", "k must be 1 to 3"),
        ("check mine.py --games tritgo", "Did you mean tritego?"),
        ("check mine.py --games 128x128k60", "too large"),
        ("check mine.py --timeout 0", "above 0"),
        ("check mine.py --games tritego", "every row is unsupported"),
        ("check notes.npz", "not a Python file"),
        ("new mine --out .", "exists already"),
        ("new scan", "taken"),
        ("new base", "taken"),
        ("new 9lives", "a letter first"),
        ("new other --out notes.txt", "cannot write"),
    ],
)
def test_bad_input_exits_2_with_one_message(tmp_path, monkeypatch, capsys, arguments, words):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    (tmp_path / "empty").mkdir()
    for name in "mine.py", "notes.txt", "notes.npz":
        (tmp_path / name).write_text(NEVER_WINS.format("Mine"))
    assert main(arguments.split()) == 2
    (message,) = [line for line in capsys.readouterr().err.splitlines() if not line.startswith("Loading")]
    assert words in message


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_strategy_loads_however_its_file_was_saved(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr("sys.path", [*sys.path])
    file = tmp_path / "saved.py"
    file.write_text(NEVER_WINS.format("Mine") + '    name = "café"\n', encoding=encoding, newline="\r\n")
    assert build(Code(path=str(file), shown=file.name, attribute="Mine")).name == "café"


def test_a_worker_starts_and_plays_without_the_heavy_libraries():
    row = judged("light.py", games=["2x2"])["light"]
    assert row.verdict is Verdict.CORRECT, row.message


def test_own_modules_are_those_that_our_code_imports():
    """A user's file in a clone's strategies/ is imported by nothing of ours, so it changes neither side."""
    code = "\n".join(
        file.read_text(encoding="utf-8")
        for file in [*(ROOT / "harness").rglob("*.py"), *STRATEGIES.glob("*/*.py"), *STRATEGIES.glob("*.py")]
        if file.parent != STRATEGIES or file.stem in OWN_MODULES
    )
    imported = {
        file.stem
        for file in STRATEGIES.glob("*.py")
        if f"from strategies.{file.stem} import" in code or f"from strategies import {file.stem}\n" in code
    }
    assert imported | {"__init__"} == OWN_MODULES
