import random

import pytest

from harness.games.referee import Referee
from strategies import O, Selector, X
from strategies.game import PENTAGO, TRITEGO
from strategies.win_checks.quadrant_masks import QuadrantMasks
from strategies.win_checks.twist_scan import TwistScan
from strategies.win_checks.window_counters import WindowCounters

both_games = pytest.mark.parametrize("game", [TRITEGO, PENTAGO], ids=str)
TL_CW, TL_ACW, TR_CW, TR_ACW, BL_CW, BL_ACW, BR_CW, BR_ACW = range(8)


def moves_of(*cells, last):
    """Every move but the last turns the bottom-right quadrant, which these games leave empty."""
    return [*(cell * 8 + BR_CW for cell in cells[:-1]), cells[-1] * 8 + last]


def marks(text):
    return [{"X": X, "O": O, ".": 0}[mark] for mark in text if mark != "/"]


# Each is worked out on paper: the game, its moves, the final board, the value, the cells of the lines.
ENDINGS = {
    "placing wins before a turn that would break the line": (
        TRITEGO, moves_of(0, 8, 1, 12, 2, last=TL_CW), "XXX./..../O.../O...", X, (0, 1, 2)),
    "placing wins before a turn that would give the opponent a line": (
        TRITEGO, moves_of(0, 4, 1, 12, 7, 13, 2, last=BL_CW), "XXX./O..X/..../OO..", X, (0, 1, 2)),
    "a turn makes the mover's line": (
        TRITEGO, moves_of(0, 8, 1, 12, 6, last=TR_CW), "XXX./..../O.../O...", X, (0, 1, 2)),
    "a turn by O makes the line of X": (
        TRITEGO, moves_of(0, 8, 1, 12, 6, 13, last=TR_CW), "XXX./..../O.../OO..", X, (0, 1, 2)),
    "a turn by X makes the line of O": (
        TRITEGO, moves_of(8, 0, 12, 1, 13, 6, 7, last=TR_CW), "OOO./..X./X.../XX..", O, (0, 1, 2)),
    "a turn makes both lines": (
        TRITEGO, moves_of(0, 4, 1, 5, 3, 2, last=TR_ACW), "XXX./OOO./..../....", 0, (0, 1, 2, 4, 5, 6)),
    "pentago, placing": (
        PENTAGO, moves_of(0, 6, 1, 7, 2, 8, 3, 9, 4, last=TL_CW),
        "XXXXX./OOOO../....../....../....../......", X, (0, 1, 2, 3, 4)),
    "pentago, the mover's turn": (
        PENTAGO, moves_of(0, 6, 1, 7, 2, 8, 15, 12, 9, last=TR_CW),
        "XXXXX./OOO.../O...../....../....../......", X, (0, 1, 2, 3, 4)),
    "pentago, the opponent's turn": (
        PENTAGO, moves_of(0, 6, 1, 7, 2, 8, 15, 12, 9, 13, last=TR_CW),
        "XXXXX./OOO.../OO..../....../....../......", X, (0, 1, 2, 3, 4)),
    "pentago, both lines": (
        PENTAGO, moves_of(0, 6, 1, 7, 2, 8, 15, 16, 9, 10, last=TR_CW),
        "XXXXX./OOOOO./....../....../....../......", 0, (0, 1, 2, 3, 4, 6, 7, 8, 9, 10)),
}  # fmt: skip
each_ending = pytest.mark.parametrize(("game", "moves", "board", "value", "cells"), ENDINGS.values(), ids=ENDINGS)


@each_ending
def test_the_referee_knows_each_ending(game, moves, board, value, cells):
    referee = Referee(game, moves)
    assert (referee.board, referee.outcome, referee.winning_cells()) == (marks(board), value, cells)
    assert referee.moves() == []


@each_ending
def test_contestants_know_each_ending(game, moves, board, value, cells):
    players = [(X, O)[ply % 2] for ply in range(len(moves))]
    selector = Selector(game)
    for contestant in selector, TwistScan(game), QuadrantMasks(game):
        answers = list(map(contestant.play, moves, players))
        assert answers == [False] * (len(moves) - 1) + [value == players[-1]]
    assert (selector.board, selector.outcome()) == (marks(board), value)


def test_a_winning_placement_is_listed_once_and_accepted_in_all_eight_forms():
    referee = Referee(TRITEGO, moves_of(0, 8, 1, 12, last=BR_CW))
    assert [move for move in referee.moves() if move // 8 == 2] == [16]
    assert len(referee.moves()) == 11 * 8 + 1
    assert all(referee.is_legal(move) and referee.canonical(move) == 16 for move in range(16, 24))
    assert referee.canonical(27) == 27


@pytest.mark.parametrize("move", [-1, 128, 3])
def test_an_illegal_move_is_refused(move):
    with pytest.raises(ValueError, match="not a legal move"):
        Referee(TRITEGO, [BR_CW, move])


@both_games
def test_contestants_agree_with_the_referee_through_play_and_undo(game):
    class Paired(Selector):
        win_check = TwistScan

    rng, referee = random.Random(1), Referee(game)
    selectors, checks = [Selector(game), Paired(game)], [TwistScan(game), QuadrantMasks(game)]
    endings = set()
    for _ in range(150):
        while referee.outcome is None:
            move, player = rng.choice(referee.moves()) // 8 * 8 + rng.randrange(8), referee.player
            won = referee.play(move) == player
            assert [each.play(move, player) for each in selectors + checks] == [won] * 4
            for each in selectors:
                assert (each.board, each.outcome(), each.moves()) == (referee.board, referee.outcome, referee.moves())
        endings.add(referee.outcome)
        for _ in range(rng.randint(1, len(referee.history))):
            move = referee.history[-1]
            referee.undo()
            for each in selectors + checks:
                each.undo(move, referee.player)
    assert endings == {X, O, 0}


def test_a_search_on_a_twist_game_believes_its_win_check_only_if_that_plays_the_game():
    class Blind(TwistScan):
        def play(self, move, player):
            return super().play(move, player) and False

    for check, outcome in (Blind, None), (WindowCounters, X):
        selector = type("Paired", (Selector,), {"win_check": check})(TRITEGO)
        for ply, move in enumerate(moves_of(0, 8, 1, 12, 2, last=TL_CW)):
            selector.play(move, (X, O)[ply % 2])
        assert selector.outcome() == outcome
