"""Does the ranking tell noise from a real gap? And does a run keep its time?"""

import json

import pytest

from benchmarks.measuring import run_harness, show

RUNS = 20
COPIES = """
from strategies import Strategy

def copy(rounds):
    class Copy(Strategy):
        def __init__(self, game):
            super().__init__(game)
            self.board = [0] * game.cells
            self.through = [[game.lines[index] for index in lines] for lines in game.lines_through]

        def play(self, cell, player):
            board = self.board
            board[cell] = player
            for _ in range(rounds):
                won = any(all(board[other] == player for other in line) for line in self.through[cell])
            return won

        def undo(self, cell, player):
            self.board[cell] = 0

    return Copy

class One(copy(4)): pass
class Twin(copy(4)): pass
class QuarterMore(copy(5)): pass
"""


def test_twins_tie_and_a_quarter_more_work_ranks_below(benchmark, tmp_path):
    (tmp_path / "copies.py").write_text(COPIES)

    def ranks(seed):
        only = "--only", "one", "twin", "quarter-more"
        run = run_harness("compare", "copies.py", *only, "--games", "4x4", "--seed", seed, "--json", cwd=tmp_path)
        return {row["strategy"]: row["rank"] for row in json.loads(run.stdout)["results"]}

    runs = benchmark.pedantic(lambda: [ranks(seed) for seed in range(RUNS)], rounds=1)
    tied = sum(run["one"] == run["twin"] for run in runs)
    below = sum(run["quarter-more"] > max(run["one"], run["twin"]) for run in runs)
    show(benchmark, "ranking", runs=RUNS, twins_tied=tied, quarter_more_below=below)
    assert min(tied, below) >= RUNS - 1


def without_peers(folder):
    listed = json.loads(run_harness("list", "--json", cwd=folder).stdout)["strategies"]
    return "--only", *(each["name"] for each in listed if not each["name"].startswith(("openspiel", "easyai")))


@pytest.mark.parametrize(("options", "limit"), [((), 90), (("--quick",), 20)], ids=["default", "quick"])
def test_compare_keeps_its_time(benchmark, tmp_path, options, limit):
    run_harness("check", "--only", "prover", "--quick", cwd=tmp_path)  # compilation is not counted
    only = without_peers(tmp_path)
    run = benchmark.pedantic(lambda: run_harness("compare", *options, *only, cwd=tmp_path), rounds=1)
    show(benchmark, " ".join(["compare", *options]), seconds=run.seconds, peak_MB=run.peak_mb)
    assert run.seconds <= limit
    assert run.peak_mb < 1024


@pytest.mark.parametrize(("has_undo", "limit"), [(True, 3), (False, 10)], ids=["undo", "replay"])
def test_check_keeps_its_time(benchmark, tmp_path, has_undo, limit):
    run_harness("new", "mine", cwd=tmp_path)
    file = tmp_path / "strategies" / "mine.py"
    if not has_undo:
        file.write_text(file.read_text().partition("    def undo")[0])
    run = benchmark.pedantic(lambda: run_harness("check", file, cwd=tmp_path), rounds=1)
    show(benchmark, f"check, {'with' if has_undo else 'without'} undo", seconds=run.seconds, peak_MB=run.peak_mb)
    assert run.seconds <= limit
