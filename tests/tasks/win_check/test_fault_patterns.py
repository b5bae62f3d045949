from harness.tasks.game_trees import Status
from harness.tasks.win_check.batches import Mistake
from harness.tasks.win_check.fault_patterns import describe
from harness.terms import Claim
from strategies import Game


def described(game, *mistakes):
    found = [Mistake(case=0, moves=moves, status=status, claim=claim) for moves, status, claim in mistakes]
    return describe(Game.parse(game), found)


def test_a_false_line_beside_a_real_win_is_no_miss():
    false_win = (2, 0, 4, 1, 7), Status.GOES_ON, Claim.WON
    both_said_to_win = (2, 0, 4, 3, 7, 6), Status.WON, Claim.NONSENSE
    miss = (2, 0, 4, 1, 6), Status.WON, Claim.NO_WIN
    assert described("3x3", false_win, both_said_to_win, miss) == "Every miss is the diagonal down to the left."


def test_a_win_given_to_the_wrong_player_is_a_miss():
    assert described("3x3", ((1, 0, 4, 2, 7), Status.WON, Claim.OTHER_WON)) == "Every miss is the middle column."


def test_a_line_by_a_negative_index_is_named_whoever_moved_last():
    moves = 1, 6, 9, 16, 26, 48, 34, 61, 42
    said = described("9x9k5", (moves, Status.GOES_ON, Claim.WON), ((*moves, 80), Status.GOES_ON, Claim.OTHER_WON))
    assert said.endswith("comes back at the opposite one, as a negative index does.")
