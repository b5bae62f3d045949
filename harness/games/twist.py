"""What a twist board says by itself: whether the game is over, and whether any game can reach it."""

from collections.abc import Iterator, Sequence

from harness.games.mnk import check_counts, player_to_move
from harness.games.referee import TURNS, line_owners, turned
from strategies.game import EMPTY, Game, O, X

Board = tuple[int, ...]


def outcome(game: Game, board: Sequence[int]) -> int | None:
    """The value for X if the game is over, else None."""
    owners = line_owners(game, board)
    return sum(owners) if owners or EMPTY not in board else None


def check_reachable(game: Game, board: Sequence[int]) -> None:
    """Raise ValueError, with the cause, unless some legal game passes through this board.

    A turn can make a line for either player or for both, so lines alone rule nothing out. Moves are taken back instead
    until the board is empty. The first try nearly always gets there, as each move taken back leaves fewer marks.
    """
    marks = tuple(map(int, board))
    check_counts(marks.count(X), marks.count(O))
    if _leads_back(game, marks, dead_ends=set()):
        return
    if len(line_owners(game, marks)) == 2 and not any(_one_move_back(game, marks)):
        raise ValueError("both players have a line, but no single turn can have made both, so the game ended earlier")
    raise ValueError("whatever moves were made on the way to it, a line would have ended the game earlier")


def _leads_back(game: Game, board: Board, dead_ends: set[Board]) -> bool:
    if board.count(X) < game.k:
        return True
    if board not in dead_ends and any(_leads_back(game, each, dead_ends) for each in _one_move_back(game, board)):
        return True
    dead_ends.add(board)
    return False


def _one_move_back(game: Game, board: Board) -> Iterator[Board]:
    """The unfinished boards from which a move leads here."""
    mover = -player_to_move(board)
    just_placed = [tuple(turned(game, board, turn)) for turn in range(TURNS)]
    just_placed = [each for each in just_placed if not line_owners(game, each)]
    if mover in line_owners(game, board):  # a placement that wins at once is not followed by a turn
        just_placed.append(board)
    for placed in just_placed:
        for cell, mark in enumerate(placed):
            if mark == mover and not line_owners(game, earlier := (*placed[:cell], EMPTY, *placed[cell + 1 :])):
                yield earlier
