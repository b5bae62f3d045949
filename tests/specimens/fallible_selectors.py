"""Selectors for 3x3 that differ in whether they can lose."""

from functools import cache

from strategies import Game, Selector

_LINES = Game.parse("3x3").lines


@cache
def _worth(board, cell, player):
    board = (*board[:cell], player, *board[cell + 1 :])
    if any(board[a] == board[b] == board[c] == player for a, b, c in _LINES):
        return 1
    return -max((_worth(board, reply, -player) for reply in range(9) if not board[reply]), default=0)


class GivesUp(Selector):
    """Perfect, and so indifferent once it is lost."""

    def choose(self, player):
        return max(self.moves(), key=lambda move: _worth(tuple(self.board), move, player))


class PlaysForADraw(Selector):
    def choose(self, player):
        return max(self.moves(), key=lambda move: min(0, _worth(tuple(self.board), move, player)))


class FirstFreeCell(Selector):
    def choose(self, player):
        return self.moves()[0]
