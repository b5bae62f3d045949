import random

from strategies import Game, Selector
from strategies.game import Rules


class Random(Selector):
    """Any legal move: the floor of every ladder."""

    @classmethod
    def supports(cls, game: Game) -> bool:
        return game.rules is not Rules.CHESS

    def choose(self, player: int) -> int:
        return random.choice(self.moves())
