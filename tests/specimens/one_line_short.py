from strategies import Strategy

MISSING = (112, 126, 140, 154, 168)


class OneLineShort(Strategy):
    def __init__(self, game):
        super().__init__(game)
        self.sums = [0] * len(game.lines)

    def play(self, cell, player):
        won = False
        for index in self.game.lines_through[cell]:
            self.sums[index] += player
            won = won or (self.sums[index] == player * self.game.k and self.game.lines[index] != MISSING)
        return won

    def undo(self, cell, player):
        for index in self.game.lines_through[cell]:
            self.sums[index] -= player
