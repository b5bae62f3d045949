"""Does a tournament keep its time, and does it scale?"""

import json
import os

from benchmarks.measuring import run_harness, show

INSTANT = """
import random
from strategies import Selector

class One(Selector):
    def choose(self, player):
        while self.board[cell := random.randrange(self.game.cells)]:
            pass
        return cell

class Other(One):
    pass
"""


def test_the_default_tournament_ends_within_a_minute(benchmark, assert_within, tmp_path):
    run = benchmark.pedantic(lambda: run_harness("tournament", "9x9k5", "--json", cwd=tmp_path), rounds=1)
    document = json.loads(run.stdout)
    show(benchmark, "tournament 9x9k5", seconds=run.seconds, games=len(document["games"]), peak_MB=run.peak_mb)
    assert_within(run.seconds, 60)
    assert not any(player["forfeits"] for player in document["players"])


def test_a_move_costs_little_and_more_games_cost_only_their_time(benchmark, assert_within, tmp_path):
    (tmp_path / "instant.py").write_text(INSTANT)

    def play(openings):
        options = "--only", "one", "other", "--openings", openings, "--json"
        before = os.times()
        run = run_harness("tournament", "9x9k5", "instant.py", *options, cwd=tmp_path)
        cpu = sum(os.times()[2:4]) - sum(before[2:4])
        return run, cpu, sum(len(game["moves"]) - game["opening"] for game in json.loads(run.stdout)["games"])

    (few, _, _), (many, cpu, moves) = benchmark.pedantic(lambda: [play(200), play(2000)], rounds=1)
    show(
        benchmark,
        "instant players, 400 and 4,000 games",
        ms_a_move=1000 * many.seconds / moves,
        CPU_ms_a_move=1000 * cpu / moves,
        times_as_long=many.seconds / few.seconds,
        few_MB=few.own_peak_mb,
        many_MB=many.own_peak_mb,
    )
    assert_within(many.seconds / moves, 0.0003)
    assert many.seconds <= 11 * few.seconds
    assert many.own_peak_mb <= 1.25 * few.own_peak_mb
