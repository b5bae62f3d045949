from strategies import Game, O, Strategy, X
from strategies.game import Rules
from strategies.support.twist import tables


class QuadrantMasks(Strategy):
    """For Tritego and Pentago: look up the lines each quadrant can supply, and intersect the four. A move is O(1)."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._tables = tables(game)
        self._patterns = {X: [0] * 4, O: [0] * 4}
        self._turned: list[bool] = []

    @classmethod
    def supports(cls, game: Game) -> bool:
        return game.rules is Rules.TWIST

    def play(self, move: int, player: int) -> bool:
        own = self._patterns[player]
        quadrant, bit = self._tables.place[move >> 3]
        own[quadrant] |= bit
        at_once = self._has_line(own)
        self._turned.append(not at_once)
        if at_once:
            return True
        self._turn(move & 7)
        return self._has_line(own) and not self._has_line(self._patterns[-player])

    def undo(self, move: int, player: int) -> None:
        if self._turned.pop():
            self._turn(move & 7 ^ 1)
        quadrant, bit = self._tables.place[move >> 3]
        self._patterns[player][quadrant] ^= bit

    def _turn(self, turn: int) -> None:
        quadrant, turned = turn >> 1, self._tables.turned[turn & 1]
        for patterns in self._patterns.values():
            patterns[quadrant] = turned[patterns[quadrant]]

    def _has_line(self, patterns: list[int]) -> bool:
        a, b, c, d = self._tables.lines
        return a[patterns[0]] & b[patterns[1]] & c[patterns[2]] & d[patterns[3]] != 0
