"""The prover's answers, against the table, the solved positions and the published values."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.games.family import family_of
from harness.truth import oracle
from strategies import Game, O, X
from strategies.proving import Prover
from tests.strategies.proving.positions import parse, quiet_board


def unfinished_boards(game):
    for board in product((0, X, O), repeat=game.cells):
        if sum(board) in (0, 1) and family_of(game).outcome(board) is None:
            yield board


@pytest.mark.parametrize("name", ["1x1", "2x2k1", "2x2", "1x7k2", "8x1k3", "2x4k3", "4x2k4", "3x3k2", "3x3"])
def test_every_position_of_a_small_game_matches_the_table(name):
    game = Game.parse(name)
    prover, boards = Prover(game), list(unfinished_boards(game))
    assert boards
    for board, truth in zip(boards, oracle.analyse_many(game, boards), strict=True):
        assert prover.best_moves(board) == (truth.value, truth.best), board
        assert prover.best_move(board) in truth.best, board


@pytest.mark.parametrize("name", ["4x4", "4x4k3", "5x5k4"])
def test_solved_positions_get_their_value_and_moves(name, data):
    game = Game.parse(name)
    prover = Prover(game)
    for line in (data / "truth" / f"positions-{name}.txt").read_text().splitlines():
        board, value, *best = line.split()
        assert prover.best_moves(parse(board)) == (int(value), tuple(map(int, best))), board
        assert str(Prover(game).best_move(parse(board))) in best, board


@pytest.mark.parametrize(
    ("name", "value"),
    [(name, 1) for name in ("3x4", "4x3", "4x4k3", "5x6k4", "6x5k4", "6x6k4", "4x9k4")]
    + [(name, 0) for name in ("3x3", "4x4", "5x5k4", "4x8k4", "8x4k4", "6x6k5", "6x7k5", "7x7k5")],
)
def test_empty_boards_have_their_published_values(name, value):
    game = Game.parse(name)
    assert Prover(game).value([0] * game.cells) == value


@pytest.mark.parametrize(("name", "value"), [("8x8k1", 1), ("8x8k2", 1), ("8x8", 0), ("1x64k3", 0), ("64x1k64", 0)])
def test_the_extremes_of_64_cells_are_solved(name, value):
    assert Prover(Game.parse(name)).value([0] * 64) == value


def test_the_last_cell_of_64_can_be_the_only_move():
    board = parse("X......X/......../......../...X..../....O.../.....O../......O./........")
    assert Prover(Game.parse("8x8k4")).best_move(board) == 63


@given(st.integers(3, 6), st.integers(4, 6), st.integers(3, 5), st.randoms(use_true_random=True))
def test_any_shape_matches_the_table(rows, cols, k, rng):
    game = Game(rows, cols, min(max(k, 3 + (rows * cols > 16)), max(rows, cols)))
    board = quiet_board(game, 11, rng)
    truth = oracle.analyse(game, board)
    assert Prover(game).best_moves(board) == (truth.value, truth.best)


def test_progress_is_told_once_for_each_open_cell():
    calls = []
    Prover(Game.parse("3x3")).best_moves(parse("XO./.X./..."), on_move=lambda: calls.append(None))
    assert len(calls) == 6


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        ([0] * 8, "is 9 of"),
        ([2, -1, *[0] * 7], "is 9 of"),
        (parse("XX./.../..."), "level or one ahead"),
        (parse("O../.../..."), "level or one ahead"),
        (parse("XXX/OO./..."), "over"),
        (parse("XOX/XOO/OXX"), "over"),
    ],
)
def test_a_board_that_cannot_be_played_is_refused(board, cause):
    with pytest.raises(ValueError, match=cause):
        Prover(Game.parse("3x3")).value(board)


@pytest.mark.parametrize("name", ["5x13k4", "tritego", "chess"])
def test_a_game_out_of_reach_is_refused(name):
    with pytest.raises(ValueError, match="up to 64 cells"):
        Prover(Game.parse(name))
