"""Does the ranking tell noise from a real gap?"""

import json
import os
import statistics

import pytest

from benchmarks.measuring import run_harness, show

RUNS = int(os.environ.get("RANKING_RUNS", 100))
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

class One(copy(10)): pass
class Twin(copy(10)): pass
class TenthMore(copy(11)): pass
"""


@pytest.mark.long
def test_twins_tie_and_a_tenth_more_work_ranks_below(benchmark, tmp_path):
    (tmp_path / "copies.py").write_text(COPIES)

    def rows(seed):
        options = "--only", "one", "twin", "tenth-more", "--games", "4x4", "--budget", 0.1, "--seed", seed, "--json"
        run = run_harness("compare", "copies.py", *options, cwd=tmp_path)
        return {row["strategy"]: row for row in json.loads(run.stdout)["results"]}

    runs = benchmark.pedantic(lambda: [rows(seed) for seed in range(RUNS)], rounds=1)
    tied = sum(run["one"]["rank"] == run["twin"]["rank"] for run in runs)
    below = sum(run["tenth-more"]["rank"] > max(run["one"]["rank"], run["twin"]["rank"]) for run in runs)
    gap = statistics.median(run["tenth-more"]["seconds"]["median"] / run["one"]["seconds"]["median"] for run in runs)
    show(benchmark, "ranking", runs=RUNS, twins_tied=tied, tenth_more_below=below, its_ratio=gap)
    assert tied >= 0.99 * RUNS
    assert below >= 0.95 * RUNS
