import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.games.board_parser import parse_board
from strategies import Game, O, X
from strategies.selectors.alpha_beta import AlphaBeta
from strategies.selectors.alpha_beta_table import AlphaBetaTable
from strategies.selectors.cached_symmetric import CachedSymmetric
from strategies.selectors.minimax import Minimax
from strategies.symmetry import board_from_id, board_id, canonical_id, least_image, symmetries
from strategies.win_checks.scan import Scan

THREE = Game.parse("3x3")


def test_minimax_visits_the_whole_tree_and_leaves_the_board_as_it_was():
    minimax = Minimax(THREE)
    minimax.choose(X)
    assert minimax.nodes == 549_945
    assert minimax.board == [0] * 9


def test_the_cache_holds_one_entry_for_each_unfinished_class_below_the_root():
    search = CachedSymmetric(THREE)
    search.choose(X)
    assert len(search._scores) == 765 - 138 - 1  # all classes, less the finished ones and the empty board


@pytest.mark.parametrize("search", [Minimax, AlphaBeta, AlphaBetaTable, CachedSymmetric])
@pytest.mark.parametrize("win_check", [None, Scan])
def test_a_search_keeps_the_value_of_solved_positions(data, search, win_check):
    game, tried = Game.parse("4x4k3"), 0
    for line in (data / "truth" / "positions-4x4k3.txt").read_text().splitlines():
        text, _, *best = line.split()
        board = parse_board(game, text)
        if board.count(0) <= 8:
            selector = type("Paired", (search,), {"win_check": win_check})(game)
            for cell, mark in enumerate(board):
                if mark:
                    selector.play(cell, mark)
            assert str(selector.choose(O if sum(board) else X)) in best
            tried += 1
    assert tried > 5


@pytest.mark.parametrize("search", [Minimax, AlphaBeta, AlphaBetaTable, CachedSymmetric])
def test_a_search_takes_a_win_at_once_over_a_later_one(search):
    selector = search(THREE)
    for cell, player in (4, X), (1, O), (0, X), (2, O):
        selector.play(cell, player)
    assert selector.choose(X) == 8


def test_a_selector_refuses_a_taken_cell():
    selector = Minimax(THREE)
    selector.play(4, X)
    with pytest.raises(ValueError, match="cell 4 is not open"):
        selector.play(4, O)


def test_ids_are_base_three_with_cell_zero_least_significant():
    board = (X, O, 0, 0, X, 0, 0, 0, 0)
    assert board_id(board) == 88
    assert board_from_id(THREE, 88) == board
    assert canonical_id(THREE, board[::-1]) == 88
    assert [len(symmetries(Game.parse(name))) for name in ("3x3", "3x4")] == [8, 4]


@given(st.sampled_from(["1x1", "3x3", "2x3"]).map(Game.parse), st.data())
def test_boards_share_a_least_image_just_when_they_are_symmetric(game, data):
    boards = st.tuples(*[st.sampled_from([X, O, 0])] * game.cells)
    board = data.draw(boards)
    images = [tuple(board[cell] for cell in symmetry) for symmetry in symmetries(game)]
    other = data.draw(st.sampled_from(images) | boards)
    assert (least_image(game, board) == least_image(game, other)) == (other in images)
