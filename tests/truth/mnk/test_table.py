import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.games.board_parser import parse_board
from harness.games.family import family_of
from harness.games.referee import Referee
from harness.truth import indexing
from harness.truth.mnk import table
from harness.truth.oracle import Analysis, analyse, analyse_many, reach
from strategies import Game, X

SMALL_GAMES = ["1x1", "1x5k2", "6x1k3", "2x2", "2x3k1", "2x4k3", "4x2k2", "3x3", "3x3k2"]


def plain_solutions(referee):
    """Every position that can follow, solved by plain recursion."""
    solved = {}

    def solve():
        board = tuple(referee.board)
        if board not in solved:
            values = {}
            for move in referee.moves():
                referee.play(move)
                values[move] = solve()
                referee.undo()
            value = (max if referee.player == X else min)(values.values(), default=referee.outcome)
            solved[board] = Analysis(value, tuple(move for move in values if values[move] == value))
        return solved[board].value

    solve()
    return solved


@cache
def whole(name):
    return plain_solutions(Referee(Game.parse(name)))


def late_game(game, open_cells, seed):
    """A random game in which the players avoid winning, as far as they can, until few cells are open."""
    referee, chance = Referee(game), random.Random(seed)
    for move in 3 * chance.sample(range(game.cells), game.cells):
        if game.cells - len(referee.history) > open_cells and referee.is_legal(move) and referee.play(move):
            referee.undo()
    return referee


@pytest.mark.parametrize("name", SMALL_GAMES)
def test_every_position_of_a_small_game_matches_plain_recursion(name):
    assert analyse_many(Game.parse(name), whole(name)) == list(whole(name).values())


@pytest.mark.parametrize("name", ["4x4", "4x4k3", "5x5k4"])
def test_positions_match_the_independent_solutions(data, name):
    game = Game.parse(name)
    rows = [line.split() for line in (data / "truth" / f"positions-{name}.txt").read_text().splitlines()]
    rows = [row for row in rows if row[0].count(".") <= 16]
    assert len(rows) >= 20
    for board, value, *best in rows:
        assert analyse(game, parse_board(game, board)) == Analysis(int(value), tuple(map(int, best)))


@given(st.sampled_from(["3x6k3", "5x4", "5x5k4", "4x7k4", "9x9k5", "2x40k4"]), st.integers(1, 7), st.integers())
def test_late_positions_of_large_boards_match_plain_recursion(name, open_cells, seed):
    referee = late_game(Game.parse(name), open_cells, seed)
    if referee.board.count(0) <= 8:
        assert analyse(referee.game, referee.board) == plain_solutions(referee)[tuple(referee.board)]


def test_a_fork_is_found_in_the_last_cells_of_the_largest_board():
    game = Game(128, 128, 5)
    board = [1 if (cell // 128 + cell // 2) % 2 else -1 for cell in range(game.cells)]  # no three in a line
    board[-8:] = [-1, 0, 0, 1, 1, 1, 0, 0]
    board[2] = board[3] = 0  # two X fewer, to level the counts
    assert (sum(board), family_of(game).outcome(board)) == (0, None)
    assert analyse(game, board) == Analysis(1, (game.cells - 6, game.cells - 2))


def test_a_finished_position_of_a_large_board_has_no_moves():
    referee = Referee(Game(15, 15, 5), [0, 20, 2, 21, 4, 22, 6, 23, 8, 24])
    assert analyse(referee.game, referee.board) == Analysis(-1, ())


def test_threads_get_the_answers_that_one_thread_gets():
    game = Game(5, 5, 4)
    boards = [late_game(game, 14, seed).board for seed in range(12)]
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda board: analyse(game, board), boards)) == analyse_many(game, boards)


def test_impossible_counts_are_refused_rather_than_read_outside_the_table():
    with pytest.raises(ValueError, match="as many X as O"):
        analyse(Game(3, 3, 3), [-1] * 8 + [0])


def test_the_table_stops_at_its_deadline():
    with pytest.raises(TimeoutError):
        table.solve_position(Game(4, 5, 4), [0] * 20, deadline=0.0)


def test_progress_counts_every_board_with_legal_counts():
    steps = []
    list(table.layers(table.Endgame.of(Game(3, 3, 3), [0] * 9), advance=steps.append))
    legal = sum(sum(board) in (0, 1) for board in product((0, 1, -1), repeat=9))
    assert sum(steps) == indexing.positions_in_table(9) == legal


def test_a_game_solved_whole_is_within_reach_from_the_start():
    assert reach(Game(4, 4, 3)) == 16
    assert reach(Game(5, 5, 4)) < 25


def test_importing_the_oracle_does_not_import_numba():
    code = "import sys, harness.truth.oracle, harness.games.board_parser; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("name", [*SMALL_GAMES, "1x9k3", "2x5k2"])
def test_a_board_is_accepted_just_when_some_game_reaches_it(name):
    game = Game.parse(name)
    accepted = set()
    for board in product((0, 1, -1), repeat=game.cells):
        try:
            family_of(game).check_reachable(board)
        except ValueError:
            continue
        accepted.add(board)
    assert accepted == set(whole(name))
    for board, analysis in whole(name).items():
        assert family_of(game).outcome(board) == (None if analysis.best else analysis.value)
