"""Does the ranking tell noise from a real gap?"""

import json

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
