"""Threads, memory, deadlines and Ctrl-C."""

import _thread
import threading
import time
import tracemalloc

import numpy as np
import pytest

from strategies import Game
from strategies.proving import Prover, prover
from tests.strategies.proving.positions import parse

UNSOLVABLE = Game.parse("8x8k5")


@pytest.fixture
def eager_threads(monkeypatch):
    """Bring the threads in almost at once, and make them meet often."""
    monkeypatch.setattr(prover, "SOLO_NODES", 0)
    monkeypatch.setattr("strategies.proving.searcher.SLICE_NODES", 64)  # importing it compiles the search


@pytest.mark.usefixtures("eager_threads")
def test_threads_give_the_solved_answers(data):
    shared = Prover(Game.parse("5x5k4"), threads=3)
    for line in (data / "truth" / "positions-5x5k4.txt").read_text().splitlines():
        board, value, *best = line.split()
        assert shared.best_moves(parse(board)) == (int(value), tuple(map(int, best))), board
        assert str(Prover(Game.parse("5x5k4"), threads=3).best_move(parse(board))) in best, board
    assert shared._searcher._progress["nodes"][1:].any()


@pytest.mark.usefixtures("eager_threads")
@pytest.mark.parametrize(("name", "value"), [("4x7k4", 0), ("7x7k5", 0), ("5x6k4", 1)])
def test_threads_give_the_published_values(name, value):
    game = Game.parse(name)
    assert Prover(game, threads=4).value([0] * game.cells) == value


def test_an_entry_that_two_threads_tore_is_ignored():
    game = Game.parse("5x5k4")
    torn, fresh = Prover(game), Prover(game)
    expected = fresh.best_moves([0] * 25)
    torn.best_moves([0] * 25)
    table = torn._searcher._table
    table["tag"] = np.roll(table["tag"], 1)
    assert torn.best_moves([0] * 25) == expected == (0, tuple(range(25)))


@pytest.mark.parametrize("memory_mb", [0, 2])
def test_a_small_table_keeps_to_its_memory_and_changes_no_answer(memory_mb):
    small = Prover(Game.parse("4x7k4"), memory_mb=memory_mb, threads=1)
    tracemalloc.start()
    try:
        assert small.value([0] * 28) == 0
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < (memory_mb + 0.1) * 2**20


@pytest.mark.usefixtures("eager_threads")
@pytest.mark.parametrize("threads", [1, 2])
def test_a_deadline_stops_the_search_and_the_prover_stays_usable(threads):
    stopped, running = Prover(UNSOLVABLE, threads=threads), threading.active_count()
    with pytest.raises(TimeoutError):
        stopped.value([0] * 64, time.monotonic() + 0.1)
    assert threading.active_count() == running
    assert stopped.value(parse("O......O/......../......../..XXX.../......../......../......../O.......")) == 1


@pytest.mark.usefixtures("eager_threads")
@pytest.mark.parametrize("threads", [1, 2])
def test_another_thread_sees_progress_and_ctrl_c_stops_the_search(threads):
    stopped = Prover(UNSOLVABLE, threads=threads)

    def interrupt_once_under_way():
        while stopped.nodes < 20_000:
            time.sleep(0.005)
        _thread.interrupt_main()

    threading.Thread(target=interrupt_once_under_way, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        stopped.value([0] * 64, time.monotonic() + 60)
