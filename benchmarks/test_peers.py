"""Our win checks beside OpenSpiel, and the prover beside easyAI."""

import random
import statistics
import time

import pytest

from benchmarks.measuring import seconds_of, show
from strategies import Game, O, X
from strategies.proving import Prover
from strategies.selectors.easyai_negamax import EasyaiNegamax
from strategies.support.openspiel_games import load
from strategies.win_checks.bitboard import Bitboard
from strategies.win_checks.last_move import LastMove
from strategies.win_checks.line_masks import LineMasks
from strategies.win_checks.line_table import LineTable
from strategies.win_checks.openspiel import Openspiel
from strategies.win_checks.packed_counters import PackedCounters
from strategies.win_checks.window_counters import WindowCounters

OURS = [PackedCounters, WindowCounters, Bitboard, LastMove, LineMasks, LineTable]
MOVES, ROUNDS = 2_000, 250
"""Many short rounds, so that both sides of a ratio fall in the same slow or quick spell."""
WIN_CHECK_TARGET = 2
PROVER_TARGET = 1000


def random_games(game):
    """Seeded games of (cell, player), each played to its end."""
    rng, games = random.Random(0), []
    while sum(map(len, games)) < MOVES:
        check, moves = LastMove(game), []
        for ply, cell in enumerate(rng.sample(range(game.cells), game.cells)):
            moves.append((cell, (X, O)[ply % 2]))
            if check.play(*moves[-1]):
                break
        games.append(moves)
    return games


def time_strategy(strategy, game, games):
    plays = [strategy(game).play for _ in games]
    started = time.process_time()
    for play, moves in zip(plays, games, strict=True):
        for cell, player in moves:
            play(cell, player)
    return time.process_time() - started


def time_bare_openspiel(game, games):
    """Its two calls with no wrapper of ours around them, which is the fastest that Python can drive it."""
    states = [load(game).new_initial_state() for _ in games]
    calls = [(state.apply_action, state.is_terminal) for state in states]
    started = time.process_time()
    for (apply, is_over), moves in zip(calls, games, strict=True):
        for cell, _ in moves:
            apply(cell)
            is_over()
    return time.process_time() - started


@pytest.mark.parametrize("name", ["3x3", "15x15k5"])
def test_a_move_and_its_win_check_beside_openspiel(benchmark, name):
    pytest.importorskip("pyspiel", reason="the peers extra is not installed")
    game = Game.parse(name)
    games = random_games(game)
    times = {key: [] for key in ("bare", Openspiel, *OURS)}

    def one_round():
        times["bare"].append(time_bare_openspiel(game, games))
        for strategy in Openspiel, *OURS:
            times[strategy].append(time_strategy(strategy, game, games))

    benchmark.pedantic(one_round, rounds=ROUNDS)
    microseconds = {key: statistics.median(each) / sum(map(len, games)) * 1e6 for key, each in times.items()}
    best = min(OURS, key=microseconds.get)
    ratio = statistics.median(peer / ours for peer, ours in zip(times["bare"], times[best], strict=True))
    show(
        benchmark,
        f"a move and its win check on {name}",
        best=best.name,
        best_us=microseconds[best],
        openspiel_us=microseconds["bare"],
        openspiel_as_a_strategy_us=microseconds[Openspiel],
        times_faster=ratio,
        target=WIN_CHECK_TARGET,
    )
    assert ratio >= WIN_CHECK_TARGET


def test_the_empty_4x4_board_beside_easyai(benchmark):
    pytest.importorskip("easyAI", reason="the peers extra is not installed")
    game = Game.parse("4x4")
    EasyaiNegamax.prepare(game)
    peer = statistics.median(seconds_of(lambda: EasyaiNegamax(game).choose(X)) for _ in range(3))
    value = benchmark.pedantic(lambda: Prover(game).value([0] * game.cells), rounds=200, warmup_rounds=1)
    ours = benchmark.stats.stats.median
    show(
        benchmark,
        "value of empty 4x4",
        prover_ms=ours * 1e3,
        easyai_ms=peer * 1e3,
        times_faster=peer / ours,
        target=PROVER_TARGET,
    )
    assert value == 0
    assert peer / ours >= PROVER_TARGET
