from strategies import Game, Strategy
from strategies.game import EMPTY, Rules
from strategies.support.twist import rings, turn_quadrant


class TwistScan(Strategy):
    """For Tritego and Pentago: look at every line after placing the mark, and again after turning the quadrant."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._board = [EMPTY] * game.cells
        self._rings = rings(game)
        self._turned: list[bool] = []

    @classmethod
    def supports(cls, game: Game) -> bool:
        return game.rules is Rules.TWIST

    def play(self, move: int, player: int) -> bool:
        cell, turn = divmod(move, 8)
        self._board[cell] = player
        at_once = self._has_line(player)
        self._turned.append(not at_once)
        if at_once:
            return True
        turn_quadrant(self._board, self._rings[turn])
        return self._has_line(player) and not self._has_line(-player)

    def undo(self, move: int, player: int) -> None:
        cell, turn = divmod(move, 8)
        if self._turned.pop():
            turn_quadrant(self._board, self._rings[turn ^ 1])
        self._board[cell] = EMPTY

    def _has_line(self, player: int) -> bool:
        board = self._board
        for line in self.game.lines:
            for cell in line:
                if board[cell] != player:
                    break
            else:
                return True
        return False
