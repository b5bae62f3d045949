"""OpenSpiel's fastest implementation of each m,n,k game. In all of them an action is our cell."""

from functools import cache
from typing import Any

from strategies.game import Game


@cache
def load(game: Game) -> Any:
    import pyspiel

    if game == Game(3, 3, 3):
        return pyspiel.load_game("tic_tac_toe")
    if game.rows == game.cols:  # gomoku looks only around the last move, where mnk scans the board
        return pyspiel.load_game("gomoku", {"size": game.rows, "connect": game.k})
    return pyspiel.load_game("mnk", {"m": game.cols, "n": game.rows, "k": game.k})
