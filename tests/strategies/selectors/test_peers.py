"""OpenSpiel and easyAI, wrapped as strategies."""

import random

import pytest

from harness.truth import oracle
from strategies import Game, X
from strategies.selectors.easyai_negamax import EasyaiNegamax
from strategies.selectors.openspiel_alpha_beta import OpenspielAlphaBeta
from strategies.win_checks.openspiel import Openspiel
from tests.strategies.proving.positions import mover_of, quiet_boards, set_up


def require(peer):
    for module in peer.requires:
        pytest.importorskip(module, reason="the peers extra is not installed")


@pytest.mark.parametrize("name", ["1x1", "3x3", "3x3k2", "4x4", "3x5", "5x3", "2x6k4", "9x9k5"])
def test_openspiel_sees_a_win_exactly_when_a_line_is_complete(name):
    require(Openspiel)
    game, rng = Game.parse(name), random.Random(name)
    for _ in range(30):
        check, board, player = Openspiel(game), [0] * game.cells, X
        for cell in rng.sample(range(game.cells), game.cells):
            board[cell] = player
            won = any(all(board[each] == player for each in line) for line in game.lines)
            assert check.play(cell, player) is won
            if won:
                break
            player = -player


@pytest.mark.parametrize("peer", [EasyaiNegamax, OpenspielAlphaBeta])
@pytest.mark.parametrize("name", ["3x3", "3x4", "4x3", "4x4k3"])
def test_a_peer_keeps_the_value_and_leaves_the_position_alone(peer, name):
    require(peer)
    game = Game.parse(name)
    peer.prepare(game)
    for board in quiet_boards(game, 8, 25):
        selector = set_up(peer, game, board)
        assert selector.choose(mover_of(board)) in oracle.analyse(game, board).best
        assert selector.board == board
