"""A task that is only registered gets verified, timed, ranked and reported."""

import re
from importlib import import_module
from pathlib import Path

import harness
from harness.tasks.registry import TASKS
from harness.terms import Task

COUNTERS = """
from strategies import Strategy

class Multiplies(Strategy):
    def count_cells(self):
        return self.game.rows * self.game.cols

class Adds(Strategy):
    def count_cells(self):
        return self.game.rows + self.game.cols
"""


def test_a_registered_task_is_verified_timed_and_ranked(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent))
    task = import_module("toy_task").CellCount()
    monkeypatch.setitem(TASKS, task.key, task)
    (tmp_path / "counters.py").write_text(COUNTERS)

    rows = harness.compare(tmp_path / "counters.py", quick=True, out=tmp_path / "out").set_index("strategy")

    assert rows[["task", "game"]].drop_duplicates().to_numpy().tolist() == [["cell-count", "4x5k3"]]
    assert rows["verdict"].to_dict() == {"multiplies": "correct", "adds": "wrong"}
    assert rows["rank"].dropna().to_dict() == {"multiplies": 1}
    assert (rows["seconds"] > 0).all()
    assert "multiplies" in (tmp_path / "out" / "index.html").read_text(encoding="utf-8")


def test_the_run_names_no_task():
    names = re.compile(rf"Task\.[A-Z]|tasks\.({'|'.join(task.name.lower() for task in Task)})\b")
    files = list((Path(harness.__file__).parent / "run").rglob("*.py"))
    assert files
    assert [file.name for file in files if names.search(file.read_text(encoding="utf-8"))] == []
