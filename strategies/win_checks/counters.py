from strategies import Game, Strategy


class Counters(Strategy):
    """Keep 2n+2 sums, one per row, column and long diagonal; a sum of ±n wins. A move costs O(1)."""

    @classmethod
    def supports(cls, game: Game) -> bool:
        return game.is_mnk and game.rows == game.cols == game.k

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._n = game.k
        self._rows = [0] * game.rows
        self._cols = [0] * game.cols
        self._diagonal = self._anti_diagonal = 0

    def play(self, cell: int, player: int) -> bool:
        n, rows, cols = self._n, self._rows, self._cols
        row, col, full = cell // n, cell % n, player * n
        rows[row] += player
        cols[col] += player
        if row == col:
            self._diagonal += player
        if row + col == n - 1:
            self._anti_diagonal += player
        return rows[row] == full or cols[col] == full or self._diagonal == full or self._anti_diagonal == full

    def undo(self, cell: int, player: int) -> None:
        Counters.play(self, cell, -player)  # adding the opposite cancels a move
