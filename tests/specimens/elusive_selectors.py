"""Selectors whose faults hide from a sample of late positions."""

import time

from strategies import Selector
from strategies.selectors.alpha_beta import AlphaBeta


class SlowFirstCell(Selector):
    def choose(self, player):
        time.sleep(0.05)
        return self.moves()[0]


class WinOrBlock(Selector):
    def choose(self, player):
        for side in player, -player:
            for line in self.game.lines:
                if sum(self.board[cell] for cell in line) == side * (self.game.k - 1):
                    return next(cell for cell in line if not self.board[cell])
        return self.moves()[0]


class SlowButRight(AlphaBeta):
    def choose(self, player):
        time.sleep(0.4)
        return super().choose(player)


class BookWithATypo(AlphaBeta):
    def __init__(self, game):
        super().__init__(game)
        self.history = []

    def play(self, cell, player):
        self.history.append(cell)
        return super().play(cell, player)

    def undo(self, cell, player):
        super().undo(self.history.pop(), player)

    def choose(self, player):
        book = {(6,): 4, (6, 4, 2): 1, (6, 4, 2, 1, 7): 5}
        return book.get(tuple(self.history)) or super().choose(player)
