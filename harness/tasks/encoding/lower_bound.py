"""The information-theoretic floor: with N positions to tell apart, a code of one length needs log2 N bits."""

from math import log2

from harness.tasks.encoding.cases import Cases
from strategies import CHESS, Game

_LEGAL_CHESS_POSITIONS = 4.8e44
"""John Tromp's estimate, from github.com/tromp/ChessPositionRanking. It counts neither clocks nor move numbers."""


def floor(game: Game, cases: Cases) -> tuple[float, str]:
    """The floor in bits, and the positions that it counts."""
    if game == CHESS:
        basis = "about 4.8e44 legal positions without clocks, by Tromp's estimate; his ranking takes 153 bits"
        return log2(_LEGAL_CHESS_POSITIONS), basis
    if cases.exhaustive:
        return log2(len(cases.generated)), f"the {len(cases.generated):,} positions of legal play"
    return log2(boards_with_legal_counts(game)), "the boards with a legal number of each mark, wins ignored"


def boards_with_legal_counts(game: Game) -> int:
    total = boards = 1
    for ply in range(game.cells):
        movers_marks = ply // 2 + 1
        boards = boards * (game.cells - ply) // movers_marks
        total += boards
    return total
