from functools import lru_cache

from strategies import Game, Strategy


class LastMove(Strategy):
    """Walk outward from the new mark in four directions. A move costs O(k) at worst, O(1) on average."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        # An empty border, one column wide and one row deep, ends every walk without a bounds check.
        width = game.cols + 1
        self._board = [0] * (width * (game.rows + 2) + 1)
        self._spots = _spots(game)
        self._directions = [(step, game.k * step) for step in (1, width - 1, width, width + 1)]

    def play(self, cell: int, player: int) -> bool:
        board, spot = self._board, self._spots[cell]
        board[spot] = player
        for step, span in self._directions:
            ahead, behind = spot + step, spot - step
            while board[ahead] == player:
                ahead += step
            while board[behind] == player:
                behind -= step
            if ahead - behind > span:
                return True
        return False

    def undo(self, cell: int, player: int) -> None:
        self._board[self._spots[cell]] = 0


@lru_cache(maxsize=1)
def _spots(game: Game) -> list[int]:
    """Where each cell is on the board with its border."""
    return [game.cols + 2 + cell + cell // game.cols for cell in range(game.cells)]
