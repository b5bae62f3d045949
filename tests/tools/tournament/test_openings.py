import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.games.referee import Referee
from harness.tasks.move_selection.playing.openings import choose_openings
from strategies import Game
from tests.runs import lines_of


def images(game, moves):
    board = np.reshape(Referee(game, moves).board, (game.rows, game.cols))
    return frozenset(str(np.rot90(each, turns)) for each in (board, board.T) for turns in range(4))


def value(lines, moves):
    """For X on 3x3, by plain minimax."""
    mover = -1 if len(moves) % 2 else 1
    if any(line <= {*moves[::-2]} for line in lines):
        return -mover
    best = -1 if len(moves) < 9 else 0
    for cell in {*range(9)} - {*moves}:
        if (best := max(best, mover * value(lines, (*moves, cell)))) == 1:
            break
    return mover * best


def test_a_solved_game_has_only_drawn_openings_which_come_round_again():
    game = Game.parse("3x3")
    openings = choose_openings(game, 500, 0)
    assert openings.balanced
    assert 20 < len(openings.distinct) < 500
    assert {value(lines_of(game), moves) for moves in openings.distinct} == {0}
    assert openings.at(len(openings.distinct) + 1) == openings.distinct[1]


@pytest.mark.parametrize("name", ["3x3", "5x5k4", "9x9k5", "pentago", "tritego", "4x4k3"])
def test_no_two_openings_are_alike_under_symmetry(name):
    game = Game.parse(name)
    openings = choose_openings(game, 40, 3).distinct
    assert len({images(game, moves) for moves in openings}) == len(openings) == 40


def test_where_nobody_knows_the_value_nobody_starts_with_two_on_a_line():
    game = Game.parse("15x15k5")
    openings = choose_openings(game, 100, 0)
    assert not openings.balanced
    lines = lines_of(game)
    assert all(len(line & {*moves[side::2]}) < 2 for moves in openings.distinct for side in (0, 1) for line in lines)


def test_the_seed_decides_and_more_openings_begin_with_the_same():
    game = Game.parse("9x9k5")
    assert choose_openings(game, 20, 1).distinct[:5] == choose_openings(game, 5, 1).distinct
    assert choose_openings(game, 5, 1) != choose_openings(game, 5, 2)


@given(st.sampled_from([1, 2, 3, 17, 40]), st.sampled_from([1, 2, 3, 19]), st.integers(1, 6))
def test_every_board_has_an_opening_that_leaves_a_game_to_play(rows, cols, k):
    game = Game(rows, cols, min(k, max(rows, cols)))
    openings = choose_openings(game, 2, 0).distinct
    assert openings
    assert all(Referee(game, moves).outcome is None for moves in openings)
