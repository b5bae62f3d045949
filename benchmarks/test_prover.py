"""The prover on empty boards: beside the yardstick in C, and against limits of time and memory where that fails."""

import re
import shutil
import subprocess
from pathlib import Path

import psutil
import pytest

from benchmarks.measuring import compile_seconds, run_python, show
from strategies import Game
from strategies.proving import Prover

YARDSTICK = Path(__file__).resolve().parents[2] / "shared" / "yardstick" / "prover.c"
TARGET_RATIO = 10
TARGET_MB = 4096
HSUS_SECONDS_FOR_8X8 = 17.4 * 3600
"""Hsu and others, Theoretical Computer Science 815 (2020), on other hardware."""
TABLE_MB_FOR_8X8 = 6144

SOLVE_EMPTY = """
import sys, time
from strategies import Game
from strategies.proving import Prover
game = Game.parse(sys.argv[1])
Prover(game)
started = time.perf_counter()
prover = Prover(game, int(sys.argv[3]) or None, threads=int(sys.argv[2]) or None)
print(prover.value([0] * game.cells), prover.nodes, time.perf_counter() - started)
"""


@pytest.fixture(scope="module")
def yardstick(tmp_path_factory):
    if not YARDSTICK.is_file() or not shutil.which("gcc"):
        pytest.skip("needs gcc, and the yardstick's source beside this clone")
    program = tmp_path_factory.mktemp("yardstick") / "prover"
    subprocess.run(["gcc", "-O2", "-march=native", YARDSTICK, "-o", program], check=True)
    return program


def solve_apart(name, threads=0, table_mb=0):
    """The value, nodes, seconds of search and peak memory of a process that solves one empty board."""
    run = run_python("-c", SOLVE_EMPTY, name, threads, table_mb)
    value, nodes, seconds = run.stdout.split()
    return int(value), int(nodes), float(seconds), run.peak_mb


def test_compilation(benchmark):
    code = "from strategies import Game; from strategies.proving import Prover; Prover(Game(3, 3, 3))"
    seconds = benchmark.pedantic(compile_seconds, (code,), rounds=1)
    show(benchmark, "prover, first use only", compile_seconds=seconds)
    assert seconds > 0, "the compiled search was not cached"


@pytest.mark.parametrize("name", ["5x5k4", "4x7k4", "6x7k5"])
def test_beside_the_yardstick(benchmark, yardstick, name):
    game = Game.parse(name)
    command = [yardstick, *map(str, (game.rows, game.cols, game.k))]
    printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    value, nodes, seconds = map(float, re.findall(r"-?[0-9.]+", printed))

    def solve():
        prover = Prover(game)
        return prover.value([0] * game.cells), prover.nodes

    our_value, our_nodes = benchmark.pedantic(solve, rounds=15, warmup_rounds=1)
    ours = benchmark.stats.stats.median
    show(
        benchmark,
        f"value of empty {name}",
        prover_ms=ours * 1e3,
        nodes=our_nodes,
        yardstick_ms=seconds * 1e3,
        yardstick_nodes=int(nodes),
        times_faster=seconds / ours,
        target=TARGET_RATIO,
    )
    assert our_value == value
    assert seconds / ours >= TARGET_RATIO


@pytest.mark.parametrize(("name", "known", "target"), [("7x7k5", 0, 2.5), ("4x8k4", 0, 600), ("4x9k4", 1, 600)])
def test_beyond_the_yardstick(benchmark, assert_within, name, known, target):
    value, nodes, seconds, peak_mb = benchmark.pedantic(solve_apart, (name,), rounds=1)
    show(benchmark, f"value of empty {name}", seconds=seconds, target_seconds=target, nodes=nodes, peak_mb=peak_mb)
    assert value == known
    assert_within(seconds, target)
    assert peak_mb < TARGET_MB


@pytest.mark.long
def test_empty_8x8k5_is_a_draw(benchmark):
    if psutil.virtual_memory().available < 1.5 * TABLE_MB_FOR_8X8 * 2**20:
        pytest.skip("needs 9 GB of free memory")
    value, nodes, seconds, peak_mb = benchmark.pedantic(solve_apart, ("8x8k5", 0, TABLE_MB_FOR_8X8), rounds=1)
    show(benchmark, "value of empty 8x8k5", seconds=seconds, nodes=nodes, peak_mb=peak_mb)
    assert value == 0
    assert seconds < HSUS_SECONDS_FOR_8X8


def test_threads(benchmark):
    name = "7x8k5"
    alone = solve_apart(name, threads=1)
    together = benchmark.pedantic(solve_apart, (name,), rounds=1)
    show(
        benchmark,
        f"value of empty {name}",
        seconds_on_one_thread=alone[2],
        seconds_on_all=together[2],
        peak_mb=together[3],
    )
    assert alone[0] == together[0]
