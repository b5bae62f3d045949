from strategies import Codec, Selector, Strategy


class RowsOnly(Strategy):
    def __init__(self, game):
        super().__init__(game)
        self.board = [0] * game.cells

    def play(self, cell, player):
        self.board[cell] = player
        start = cell - cell % self.game.cols
        return all(mark == player for mark in self.board[start : start + self.game.cols])

    def undo(self, cell, player):
        self.board[cell] = 0


class FirstFree(Selector):
    def choose(self, player):
        return self.moves()[0]


class Text(Codec):
    def encode(self, position):
        return "".join(f"{ord(char):07b}" for char in position)

    def decode(self, bits):
        return "".join(chr(int(bits[at : at + 7], 2)) for at in range(0, len(bits), 7))
