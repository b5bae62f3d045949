import random

from strategies import Selector, Strategy
from strategies.selectors.alpha_beta import AlphaBeta


class AnyFree(Selector):
    def choose(self, player):
        return random.choice(self.moves())


class Eager(Strategy):
    def play(self, cell, player):
        return True


class Forgetful(Strategy):
    def __init__(self, game):
        super().__init__(game)
        self.board = [0] * game.cells

    def play(self, cell, player):
        self.board[cell] = player
        return any(all(self.board[other] == player for other in line) for line in self.game.lines)

    def undo(self, cell, player):
        pass


class SharedBoard(Strategy):
    board = [0] * 9

    def play(self, cell, player):
        self.board[cell] = player
        return any(all(self.board[other] == player for other in line) for line in self.game.lines)


class Tiring(AlphaBeta):
    is_tired = False

    def choose(self, player):
        was_tired, self.is_tired = self.is_tired, True
        return self.moves()[0] if was_tired else super().choose(player)
