"""The endgame format of the UCI data set: the nine cells of a finished 3x3 game, then whether X has won."""

from collections.abc import Mapping
from functools import cache

from harness.games.referee import Referee
from harness.tools.datasets.orders.move_lists import GAME
from strategies.game import EMPTY, O, X

Board = tuple[int, ...]

LETTERS = {X: "x", O: "o", EMPTY: "b"}
LABELS = {True: "positive", False: "negative"}


@cache
def finished_boards() -> Mapping[Board, bool]:
    """Whether X has won, for every board on which a game ends: X's wins first, then by cell in the order x, o, b."""
    referee, seen, finished = Referee(GAME), set(), {}

    def visit() -> None:
        board = tuple(referee.board)
        if board in seen:
            return
        seen.add(board)
        if referee.outcome is not None:
            finished[board] = referee.outcome == X
        for move in referee.moves():
            referee.play(move)
            visit()
            referee.undo()

    visit()
    order = list(LETTERS)
    return dict(sorted(finished.items(), key=lambda row: (not row[1], [order.index(mark) for mark in row[0]])))


def spell(board: Board) -> str:
    return ",".join(LETTERS[mark] for mark in board)


def text() -> bytes:
    return "".join(f"{spell(board)},{LABELS[won]}\n" for board, won in finished_boards().items()).encode()
