"""The census: the count alone, and the whole command with its start-up and chart."""

import json
from math import factorial
from pathlib import Path

import pytest

import harness
from benchmarks.measuring import compile_seconds, run_harness, show

TRUTH = Path(__file__).resolve().parent.parent / "tests" / "data" / "truth" / "census.json"


def test_compilation(benchmark):
    seconds = benchmark.pedantic(compile_seconds, ["import harness; harness.census('2x2')"], rounds=1)
    show(benchmark, "Compiling the census", seconds=seconds)


@pytest.mark.parametrize(("name", "rounds", "target"), [("4x4", 5, 2), ("4x5", 1, 180)])
def test_census(benchmark, assert_within, tmp_path, name, rounds, target):
    harness.census("2x2")
    counted = benchmark.pedantic(harness.census, [name], rounds=rounds)
    runs = [run_harness("census", name, "--json", cwd=tmp_path) for _ in range(rounds)]
    run = sorted(runs, key=lambda each: each.seconds)[rounds // 2]
    assert json.loads(run.stdout)["games"] == counted.games
    cells = len(counted.games_by_ply) - 1  # every order of the cells begins with exactly one game
    assert sum(games * factorial(cells - ply) for ply, games in enumerate(counted.games_by_ply)) == factorial(cells)
    if known := json.loads(TRUTH.read_text()).get(name):
        assert (counted.games, counted.classes) == (known["games"], known["classes"])
    figures = {"count_seconds": benchmark.stats["median"], "command_seconds": run.seconds, "peak_MB": run.peak_mb}
    show(benchmark, f"Census of {name}", **figures, games=counted.games)
    assert_within(run.seconds, target)
    assert run.peak_mb <= 8192
