"""What the textbook searches share."""

from strategies.game import Game, Rules
from strategies.selector import Selector
from strategies.support.open_lines import OpenLines


class Search(Selector):
    """A selector that knows the rules only through `Selector`, and so plays any game on any win check."""

    @classmethod
    def supports(cls, game: Game) -> bool:
        return game.rules is not Rules.CHESS


class LineWatcher(Selector):
    """A selector that keeps `open_lines` up to date in an m,n,k game."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.open_lines = OpenLines(game, self.board)
        self._is_mnk = game.is_mnk

    def play(self, cell: int, player: int) -> bool:
        won = super().play(cell, player)
        if self._is_mnk:
            self.open_lines.add(cell, player)
        return won

    def undo(self, cell: int, player: int) -> None:
        super().undo(cell, player)
        if self._is_mnk:
            self.open_lines.remove(cell, player)


def wins_at_once(selector: Selector, move: int, player: int) -> bool:
    won = selector.play(move, player)
    selector.undo(move, player)
    return won
