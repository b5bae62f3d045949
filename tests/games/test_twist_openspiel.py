import random

import pytest

from harness.games.referee import Referee
from harness.games.twist import line_owners, turned
from strategies import O, Selector, X
from strategies.game import PENTAGO

pyspiel = pytest.importorskip("pyspiel", reason='needs the "peers" extra')


def their_action(move):
    """OpenSpiel numbers the quadrants clockwise, and its direction 0 is anticlockwise."""
    cell, turn = divmod(move, 8)
    return cell * 8 + (0, 1, 3, 2)[turn // 2] * 2 + 1 - turn % 2


def their_board(state):
    own, other = (state.observation_tensor(0)[plane * 36 : plane * 36 + 36] for plane in (0, 1))
    return [X if x else O if o else 0 for x, o in zip(own, other, strict=True)]


def their_outcome(state):
    return int(state.returns()[0]) if state.is_terminal() else None


def test_pentago_agrees_with_openspiel_except_where_a_placement_wins_at_once():
    rng, theirs = random.Random(0), pyspiel.load_game("pentago")
    outcomes, differences = set(), 0
    for _ in range(500):
        referee, selector, state = Referee(PENTAGO), Selector(PENTAGO), theirs.new_initial_state()
        while referee.outcome is None:
            assert sorted(map(their_action, filter(referee.is_legal, range(288)))) == state.legal_actions()
            move, player, placed = rng.choice(state.legal_actions()), referee.player, referee.board.copy()
            placed[move // 8] = player
            referee.play(move)
            selector.play(move, player)
            state.apply_action(their_action(move))
            assert (selector.board, selector.outcome()) == (referee.board, referee.outcome)
            if line_owners(PENTAGO, placed):
                assert (referee.board, referee.outcome) == (placed, player)
                assert their_board(state) == turned(PENTAGO, placed, move % 8)
                differences += their_outcome(state) != player
            else:
                assert (referee.board, referee.outcome) == (their_board(state), their_outcome(state))
                outcomes.add(referee.outcome)
    assert outcomes == {X, O, 0, None}
    assert differences
