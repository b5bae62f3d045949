"""One game of Tritego in which the winner hurries and the loser holds out."""

from harness.games.referee import Referee
from harness.truth.twist.tritego import solved
from strategies.game import TRITEGO
from strategies.symmetry import board_id


def main_line() -> tuple[int, ...]:
    """Of moves that are equally good, each player takes the one that leaves the other the fewest best replies."""
    referee = Referee(TRITEGO)
    while referee.outcome is None:
        referee.play(min(_best_moves(referee), key=lambda move: _best_replies(referee, move)))
    return tuple(referee.history)


def _best_moves(referee: Referee) -> list[int]:
    """The moves that keep the score, which holds both the result and the ply on which it comes."""
    scores = solved()
    score, best = scores[board_id(referee.board)], []
    for move in referee.moves():
        referee.play(move)
        if scores[board_id(referee.board)] == score:
            best.append(move)
        referee.undo()
    return best


def _best_replies(referee: Referee, move: int) -> int:
    referee.play(move)
    replies = len(_best_moves(referee))
    referee.undo()
    return replies
