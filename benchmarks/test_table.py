"""The ground-truth table: whole games, and look-ups in one."""

import numpy as np
import pytest

import harness
from benchmarks.measuring import compile_seconds, run_python, show
from harness.truth import oracle
from harness.truth.indexing import positions_in_table
from harness.truth.mnk import table
from strategies import Game

TARGET_MB = 1024

SOLVE_EMPTY = """
from harness.truth.oracle import analyse
from strategies import Game
game = Game.parse({!r})
analyse(game, [0] * game.cells)
"""


def test_compilation(benchmark):
    seconds = benchmark.pedantic(compile_seconds, [SOLVE_EMPTY.format("3x3")], rounds=1)
    show(benchmark, "Compiling the table", seconds=seconds)
    assert seconds > 0, "the compiled table was not cached"


@pytest.mark.parametrize(("name", "value", "rounds", "target"), [("4x4", 0, 15, 0.12), ("4x5", 0, 3, 7)])
def test_whole_table(benchmark, assert_within, name, value, rounds, target):
    game = Game.parse(name)
    oracle.analyse(Game(2, 2, 2), [0] * 4)
    assert benchmark.pedantic(table.solve_position, [game, [0] * game.cells], rounds=rounds)[0] == value
    seconds, boards = benchmark.stats["median"], positions_in_table(game.cells)
    peak = run_python("-c", SOLVE_EMPTY.format(name)).peak_mb
    figures = {"seconds": seconds, "boards": boards, "ns_per_board": seconds / boards * 1e9, "peak_MB": peak}
    show(benchmark, f"The whole {name} table", **figures, target_seconds=target)
    assert_within(seconds, target)
    assert peak <= TARGET_MB


def test_batch_of_look_ups(benchmark):
    boards = next(ply.boards for ply in harness.every_position("4x4") if ply.marks == 8)
    shuffled = np.random.default_rng(0).permutation(boards)
    solved = benchmark.pedantic(harness.solve_batch, ["4x4", shuffled], rounds=5)
    assert solved.values.shape == (895_950,)
    show(
        benchmark, "solve_batch on 4x4", boards=len(boards), ns_per_board=benchmark.stats["median"] / len(boards) * 1e9
    )
