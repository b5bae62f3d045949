"""What a pass over the timed work makes a win check do."""

import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.games.referee import Referee
from harness.loading.contestant import Code
from harness.tasks.win_check import timing
from harness.workers import session
from strategies import Game

REMEMBERS = """
import os
from strategies.win_checks.scan import Scan

SEEN = set()

class Remembers(Scan):
    def __init__(self, game):
        super().__init__(game)
        self.seen = set()

    def play(self, cell, player):
        won = super().play(cell, player)
        if (key := {key}) not in {where}:
            {where}.add(key)
            os.environ["MISSES"] = str(int(os.environ["MISSES"]) + 1)
            sum(range(20_000))
        return won
"""


@pytest.mark.parametrize("where", ["SEEN", "self.seen"])
@pytest.mark.parametrize(("key", "is_timed"), [("tuple(self._board)", True), ("(cell, player)", False)])
def test_remembered_positions_are_worked_out_in_every_pass_and_a_table_by_cell_is_not(
    tmp_path, monkeypatch, where, key, is_timed
):
    (tmp_path / "mine.py").write_text(REMEMBERS.format(where=where, key=key))
    monkeypatch.setenv("MISSES", "0")
    monkeypatch.syspath_prepend(tmp_path)
    worker, work = session.Session(), timing.for_win_checks(game := Game.parse("9x9k5"), 0)
    worker.code, worker.game = Code(path=str(tmp_path / "mine.py"), shown="mine.py", attribute="Remembers"), game
    worker.reload()
    one_pass = work.begin(worker)
    for _ in range(2):
        for call in one_pass():
            os.environ["MISSES"] = "0"
            call()
    misses = int(os.environ["MISSES"])
    assert misses > 0.8 * work.units if is_timed else misses == 0


@given(st.sampled_from(["1x1", "3x3", "4x4k3", "9x9k5"]).map(Game.parse), st.integers(0, 3), st.integers())
def test_a_shuffled_game_is_legal_and_ends_on_the_same_board(game, seed, order):
    work = timing.for_win_checks(game, seed)
    for moves, shuffled in zip(work.games, work._shuffled(work.games, order), strict=True):
        assert Referee(game, shuffled).board == Referee(game, moves).board
        assert shuffled[: work.start] == moves[: work.start]
