from strategies import Game, Strategy


class Scan(Strategy):
    """Look at every line of the board after each move, leaving each at its first miss. A move costs O(lines)."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._board = [0] * game.cells
        self._lines = game.lines

    def play(self, cell: int, player: int) -> bool:
        board = self._board
        board[cell] = player
        for line in self._lines:
            for other in line:
                if board[other] != player:
                    break
            else:
                return True
        return False

    def undo(self, cell: int, player: int) -> None:
        self._board[cell] = 0
