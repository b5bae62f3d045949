from functools import lru_cache

from strategies import Game, Strategy


class Counters(Strategy):
    """Keep 2n+2 sums, one per row, column and long diagonal; a sum of ±n wins. A move costs O(1)."""

    @classmethod
    def supports(cls, game: Game) -> bool:
        return game.is_mnk and game.rows == game.cols == game.k

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._n = game.k
        self._sums = [0] * (2 * game.k + 2)
        self._indices = _indices(game.k)

    def play(self, cell: int, player: int) -> bool:
        sums, full = self._sums, player * self._n
        row, col, diagonals = self._indices[cell]
        sums[row] = in_row = sums[row] + player
        sums[col] = in_col = sums[col] + player
        won = in_row == full or in_col == full
        if diagonals:
            for diagonal in diagonals:
                sums[diagonal] += player
                if sums[diagonal] == full:
                    won = True
        return won

    def undo(self, cell: int, player: int) -> None:
        Counters.play(self, cell, -player)  # adding the opposite cancels a move


@lru_cache(maxsize=1)
def _indices(n: int) -> list[tuple[int, int, tuple[int, ...]]]:
    """For each cell, where the sums of its row, its column and any long diagonals through it are kept."""
    return [
        (row, n + col, (2 * n,) * (row == col) + (2 * n + 1,) * (row + col == n - 1))
        for row in range(n)
        for col in range(n)
    ]
