"""Every built-in m,n,k win check, called directly and held to the referee."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.games.lines import winning_lines
from harness.games.referee import Referee
from strategies import Game, O, X
from strategies.win_checks.bitboard import Bitboard
from strategies.win_checks.counters import Counters
from strategies.win_checks.equidistant_tree import EquidistantTree
from strategies.win_checks.last_move import LastMove
from strategies.win_checks.line_masks import LineMasks
from strategies.win_checks.line_table import LineTable
from strategies.win_checks.packed_counters import PackedCounters
from strategies.win_checks.scan import Scan
from strategies.win_checks.sorted_tracker import SortedTracker
from strategies.win_checks.window_counters import WindowCounters

SOUND = Bitboard, Counters, LastMove, LineMasks, LineTable, PackedCounters, Scan, SortedTracker, WindowCounters


@st.composite
def games(draw):
    rows, cols = draw(st.integers(1, 9)), draw(st.integers(1, 9))
    return draw(st.sampled_from([Game(rows, cols, draw(st.integers(1, max(rows, cols)))), Game(rows, rows, rows)]))


@given(games(), st.randoms(use_true_random=True))
def test_each_agrees_with_the_referee_through_moves_and_take_backs(game, rng):
    referee, checks = Referee(game), [cls(game) for cls in SOUND if cls.supports(game)]
    for _ in range(4 * game.cells):
        if referee.outcome is not None or (referee.history and rng.random() < 0.2):
            cell = referee.history[-1]
            referee.undo()
            for check in checks:
                check.undo(cell, referee.player)
        else:
            cell, player = rng.choice(referee.moves()), referee.player
            won = referee.play(cell) == player
            assert [check for check in checks if check.play(cell, player) is not won] == []


@pytest.mark.parametrize("name", ["16x3k16", "17x4k4", "4x17k4", "17x18k8", "18x17k9", "2x40k1"])
def test_each_sees_every_line_of_a_wide_board_and_no_line_with_a_gap(name):
    game = Game.parse(name)
    for check in (cls(game) for cls in SOUND if cls.supports(game)):
        for index, line in enumerate(winning_lines(game)):
            player, cut = (X, O)[index % 2], index % game.k
            cells = line[cut:] + line[:cut]
            assert [check.play(cell, player) for cell in cells] == [False] * (game.k - 1) + [True]
            for cell in reversed(cells):
                check.undo(cell, player)


@given(games())
def test_a_game_has_the_referees_lines_and_a_name_that_reads_back(game):
    assert sorted(game.lines) == list(winning_lines(game))
    assert Game.parse(game.name) == game


@pytest.mark.parametrize(
    ("moves", "answers"),
    [
        ([0, 8, 1, 2, 5, 7, 3, 6], [False] * 7 + [True]),  # its author's example
        ([0, 1, 2, 3, 4], [False] * 4 + [True]),  # a false win
        ([1, 3, 0, 4, 2], [False] * 5),  # a missed win
    ],
)
def test_the_equidistant_tree_is_faithful_to_its_description(moves, answers):
    tree = EquidistantTree(Game.parse("3x3"))
    assert [tree.play(cell, O if turn % 2 else X) for turn, cell in enumerate(moves)] == answers


@pytest.mark.parametrize(("text", "name"), [("3X3", "3x3"), ("4x4k4", "4x4"), (" 3x5K3", "3x5"), ("3x5k4", "3x5k4")])
def test_a_default_k_is_left_out_of_the_name(text, name):
    assert Game.parse(text).name == name
