"""The win checks that are variants of `bitboard` earn their place, and none is slow to set up on a large board."""

import statistics

import pytest

from benchmarks.measuring import run_python, show
from benchmarks.test_peers import random_games, time_strategy
from strategies import Game
from strategies.win_checks.bitboard import Bitboard
from strategies.win_checks.line_masks import LineMasks
from strategies.win_checks.line_table import LineTable

ROUNDS = 15
TIMES_FASTER = 1.4
SET_UP_SECONDS = 0.5
SET_UP_MB = 64

SET_UP = """
import importlib, sys, time
from strategies import Game
module, name = sys.argv[1:]
cls = getattr(importlib.import_module(f"strategies.win_checks.{module}"), name)
started = time.process_time()
cls(Game.parse("64x64k5"))
print(time.process_time() - started)
"""


@pytest.mark.parametrize(("variant", "name"), [(LineMasks, "3x3"), (LineTable, "15x15k5")])
def test_a_variant_beside_bitboard(benchmark, variant, name):
    game, ratios = Game.parse(name), []
    games = random_games(game)
    benchmark.pedantic(
        lambda: ratios.append(time_strategy(Bitboard, game, games) / time_strategy(variant, game, games)), rounds=ROUNDS
    )
    ratio = statistics.median(ratios)
    show(benchmark, f"{variant.name} beside bitboard on {name}", times_faster=ratio, target=TIMES_FASTER)
    assert ratio >= TIMES_FASTER


@pytest.mark.parametrize("module", ["bitboard", "last_move", "line_masks", "line_table", "scan", "window_counters"])
def test_setting_up_64x64k5(benchmark, assert_within, module):
    run = benchmark.pedantic(run_python, ("-c", SET_UP, module, module.title().replace("_", "")), rounds=1)
    show(benchmark, f"setting up {module} on 64x64k5", seconds=float(run.stdout), peak_mb=run.peak_mb)
    assert_within(float(run.stdout), SET_UP_SECONDS)
    assert run.peak_mb <= SET_UP_MB
