"""A new family is one class and one registration, and never gets another family's code."""

from itertools import pairwise
from random import Random

import pytest

import harness
from harness.errors import UsageError
from harness.games.board_parser import parse_board
from harness.games.family import FAMILIES, Family, family_of
from harness.games.notation import draw_board, parse_move
from harness.games.random_games import random_game
from harness.games.referee import Referee
from harness.truth import oracle
from strategies.game import CHESS, EMPTY, Game, O, X

STRIP = Game(1, 5, 2, "misere")


class Misere(Family):
    """On a strip of cells, whoever makes two in a row loses."""

    def play(self, board, move, player):
        board[move] = player
        return self.outcome(board)

    def outcome(self, board):
        losers = [mark for mark, after in pairwise(board) if mark == after != EMPTY]
        return -losers[0] if losers else None if EMPTY in board else 0

    def check_reachable(self, board):
        if sum(board) not in (0, 1):
            raise ValueError("the players take turns")


@pytest.fixture
def registered(monkeypatch):
    monkeypatch.setitem(FAMILIES, "misere", f"{__name__}:Misere")
    yield
    family_of.cache_clear()


def test_a_new_family_is_refereed_by_its_own_rules(registered):
    referee = Referee(STRIP, [0, 4])
    assert referee.moves() == [1, 2, 3]
    assert (referee.play(1), referee.winning_cells(), referee.moves()) == (O, (0, 1), [])
    referee.undo()
    assert referee.board == [X, EMPTY, EMPTY, EMPTY, O]
    with pytest.raises(ValueError, match="not a legal move"):
        referee.play(4)
    assert {Referee(STRIP, random_game(STRIP, Random(seed))).outcome for seed in range(60)} == {X, O, 0}


def test_a_new_family_is_read_and_drawn(registered):
    board = parse_board(STRIP, "X...O")
    assert draw_board(STRIP, board) == ["X . . . O"]
    assert family_of(STRIP).format_history([0, parse_move(STRIP, "cell 3", board)]) == ["0", "3"]
    with pytest.raises(UsageError, match="the players take turns"):
        parse_board(STRIP, "O...O")


def test_a_new_family_is_solved_only_by_a_solver_of_its_own(registered, monkeypatch):
    with pytest.raises(UsageError, match="no exact solver for misere games"):
        harness.solve(STRIP, "XO.XO")
    solver = oracle.FamilySolver(lambda game: 1, lambda game, boards: [oracle.Analysis(O, (2,)) for _ in boards])
    monkeypatch.setitem(oracle.SOLVERS, "misere", solver)
    assert harness.solve(STRIP, "XO.XO").best == (2,)
    with pytest.raises(UsageError, match="solved up to 1 open cells"):
        harness.solve(STRIP)


@pytest.mark.parametrize("use", [family_of, Referee, oracle.reach])
def test_chess_is_refused_rather_than_played_as_another_game(use):
    with pytest.raises(UsageError, match="chess"):
        use(CHESS)
