from sortedcontainers import SortedList

from strategies import Game, O, Strategy, X
from strategies.game import DIRECTIONS


class SortedTracker(Strategy):
    """Keep each player's cells sorted, and seek k equally spaced along a real line. A move costs O(k log n)."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._cells = {X: SortedList(), O: SortedList()}

    def play(self, cell: int, player: int) -> bool:
        self._cells[player].add(cell)
        for down, across in DIRECTIONS:
            if self._run(cell, player, down, across) + 1 + self._run(cell, player, -down, -across) >= self.game.k:
                return True
        return False

    def undo(self, cell: int, player: int) -> None:
        self._cells[player].remove(cell)

    def _run(self, cell: int, player: int, down: int, across: int) -> int:
        """How many of the player's cells follow `cell` at this spacing, before the edge."""
        cols, own = self.game.cols, self._cells[player]
        spacing, col, length = down * cols + across, cell % cols, 0
        while 0 <= (col := col + across) < cols and (cell := cell + spacing) in own:
            length += 1
        return length
