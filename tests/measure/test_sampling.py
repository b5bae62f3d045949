"""One sample, on a clock that the test moves."""

import os
from functools import partial

import pytest

from harness.games.referee import Referee
from harness.measure.sampling import Clocks, Sample, measure, on_core
from harness.tasks.win_check import timing
from strategies import Game


class FakeTime:
    def __init__(self):
        self.wall = self.cpu = self.thread = 0.0
        self.clocks = Clocks(lambda: self.wall, lambda: self.cpu, lambda: self.thread)

    def spend(self, seconds, threads=1):
        self.wall += seconds
        self.cpu += seconds * threads
        self.thread += seconds


@pytest.mark.parametrize(("threads", "needs_wall_clock"), [(1, False), (2, True)])
def test_only_the_yielded_calls_are_timed_and_threads_call_for_the_wall_clock(threads, needs_wall_clock):
    time = FakeTime()

    def one_pass():
        time.spend(100)
        yield partial(time.spend, 8, threads)

    assert measure(one_pass, 3, 4, time.clocks) == Sample(2 * threads, 2, needs_wall_clock, None, 108)


@pytest.mark.parametrize("stay", [False, True])
@pytest.mark.parametrize(("turn", "core"), [(0, 2), (1, 5), (4, 5)])
def test_a_turn_names_one_of_the_allowed_cores_and_all_are_allowed_again_afterwards(monkeypatch, turn, core, stay):
    masks = []
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: {7, 2, 5}, raising=False)
    monkeypatch.setattr(os, "sched_setaffinity", lambda pid, cores: masks.append(set(cores)), raising=False)
    with on_core(turn, stay):
        assert masks[-1] == ({core} if stay else {2, 5, 7})
    assert masks == [{core}, {2, 5, 7}]


@pytest.mark.parametrize("name", ["1x1", "2x2", "3x3", "1x9k2", "6x7k4", "16x16k3", "15x15k5", "20x20k1", "tritego"])
def test_the_work_of_a_win_check_is_legal_and_follows_the_seed(name):
    game = Game.parse(name)
    slices = timing.for_win_checks(game, 7)
    assert slices == timing.for_win_checks(game, 7)
    assert slices.units > 0
    assert all(Referee(game, moves).history == list(moves) for moves in slices.games)
