"""Export, audit and training, run as a user runs them; and a move of the neural win check."""

import json
import os
import random
import statistics

import pytest

from benchmarks.measuring import run_harness, seconds_of, show
from harness.games.referee import Referee
from strategies import Game
from strategies.win_checks.neural import Neural
from strategies.win_checks.window_counters import WindowCounters

ALL_LISTS = 9**9


def once(benchmark, *args, rounds=1):
    return benchmark.pedantic(run_harness, ("dataset", *args), rounds=rounds)


def test_export_of_the_valid_orders(benchmark, assert_within, tmp_path):
    run = once(benchmark, "export", "--format", "orders", "--out", tmp_path / "orders.txt", rounds=3)
    assert (tmp_path / "orders.txt").stat().st_size == 362_880 * 15
    show(benchmark, "export orders", seconds=run.seconds, peak_mb=run.peak_mb)
    assert_within(run.seconds, 3)


def test_export_of_all_orders(benchmark, assert_within):
    """Nothing is compressed, or written to disk."""
    run = once(benchmark, "export", "--format", "orders", "--all", "--out", os.devnull)
    show(benchmark, "export orders --all", million_lines_a_second=ALL_LISTS / run.seconds / 1e6, peak_mb=run.peak_mb)
    assert_within(run.seconds, ALL_LISTS / 5e6)
    assert run.peak_mb <= 300


@pytest.mark.long
def test_audit_of_all_orders_gzipped(benchmark, tmp_path):
    path = tmp_path / "all.txt.gz"
    export = run_harness("dataset", "export", "--format", "orders", "--all", "--out", path)
    run = once(benchmark, "audit", path, "--json")
    report, size = json.loads(run.stdout), path.stat().st_size
    path.unlink()
    assert (report["rows"], report["findings"]) == (ALL_LISTS, [])
    show(benchmark, "export orders --all, gzipped", seconds=export.seconds, file_mb=size / 2**20)
    show(benchmark, "its audit", audit_seconds=run.seconds, peak_mb=run.peak_mb)


@pytest.mark.long
@pytest.mark.parametrize(("game", "rows"), [("4x4", 9_722_011), ("tritego", 8_084_995)])
@pytest.mark.parametrize("suffix", ["csv", "npz"])
def test_export_and_audit_of_positions(benchmark, tmp_path, game, rows, suffix):
    path = tmp_path / f"positions.{suffix}"
    run_harness("dataset", "export", "--format", "positions", "--out", path)  # compiles the table, if need be
    run = once(benchmark, "export", "--format", "positions", "--games", game, "--out", path)
    audit = run_harness("dataset", "audit", path, "--json")
    report, size = json.loads(audit.stdout), path.stat().st_size
    path.unlink()
    assert (report["rows"], report["findings"]) == (rows, [])
    show(benchmark, f"export {game} as {suffix}", seconds=run.seconds, peak_mb=run.peak_mb, file_mb=size / 2**20)
    show(benchmark, "its audit", audit_seconds=audit.seconds, audit_peak_mb=audit.peak_mb)


def test_training(benchmark, assert_within, tmp_path):
    pytest.importorskip("sklearn")
    run = once(benchmark, "train", "--out", tmp_path, "--json")
    percents = {name: 100 * score["accuracy"] for name, score in json.loads(run.stdout)["questions"].items()}
    show(benchmark, "train", seconds=run.seconds, peak_mb=run.peak_mb, **{k: f"{v:.3f}%" for k, v in percents.items()})
    assert min(percents.values()) >= 99.9
    assert_within(run.seconds, 120)


def test_a_neural_move_beside_counting(benchmark):
    game, chance, games = Game(3, 3, 3), random.Random(0), []
    for _ in range(2000):
        referee = Referee(game)
        while referee.outcome is None:
            referee.play(chance.choice(referee.moves()))
        games.append([(cell, referee.board[cell]) for cell in referee.history])

    def microseconds_a_move(strategy):
        checks = [strategy(game) for _ in games]
        plays = [
            (check.play, cell, player) for check, moves in zip(checks, games, strict=True) for cell, player in moves
        ]
        return 1e6 * seconds_of(lambda: [play(cell, player) for play, cell, player in plays]) / len(plays)

    def medians():
        rounds = [(microseconds_a_move(Neural), microseconds_a_move(WindowCounters)) for _ in range(15)]
        return map(statistics.median, zip(*rounds, strict=True))

    neural, counting = benchmark.pedantic(medians)
    show(benchmark, "a move", neural_microseconds=neural, window_counters=counting, ratio=neural / counting)
