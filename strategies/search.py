"""What the textbook searches share."""

from strategies.game import Game, Rules
from strategies.selector import Selector


class Search(Selector):
    """A selector that knows the rules only through `Selector`, and so plays any game on any win check."""

    @classmethod
    def supports(cls, game: Game) -> bool:
        return game.rules is not Rules.CHESS


def wins_at_once(selector: Selector, move: int, player: int) -> bool:
    won = selector.play(move, player)
    selector.undo(move, player)
    return won
