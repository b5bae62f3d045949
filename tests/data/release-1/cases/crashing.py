from strategies import Strategy


class Raises(Strategy):
    def play(self, cell, player):
        raise RuntimeError("not written yet")
