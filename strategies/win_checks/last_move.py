from strategies import Game, Strategy


class LastMove(Strategy):
    """Walk outward from the new mark in four directions. A move costs O(k) at worst, O(1) on average."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        # An empty border, one column wide and one row deep, ends every walk without a bounds check.
        width = game.cols + 1
        self._board = [0] * (width * (game.rows + 2) + 1)
        self._origin = width + 1
        self._steps = (1, width - 1, width, width + 1)
        self._cols, self._k = game.cols, game.k

    def play(self, cell: int, player: int) -> bool:
        board = self._board
        spot = self._origin + cell + cell // self._cols
        board[spot] = player
        for step in self._steps:
            ahead, behind = spot + step, spot - step
            while board[ahead] == player:
                ahead += step
            while board[behind] == player:
                behind -= step
            if ahead - behind > self._k * step:
                return True
        return False

    def undo(self, cell: int, player: int) -> None:
        self._board[self._origin + cell + cell // self._cols] = 0
