from strategies import Game, Strategy


class Bitboard(Strategy):
    """Keep one integer per player, and find runs by shifts and masks. A move costs O(log k) passes over the board."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        width = game.cols + 1  # a column that is never set stops runs from crossing the edge
        self._cols = game.cols
        self._marks = [0, 0, 0]  # indexed by player: X is 1 and O is -1
        self._shifts = [[step * length for length in _doublings(game.k)] for step in (1, width - 1, width, width + 1)]

    def play(self, cell: int, player: int) -> bool:
        self._marks[player] = marks = self._marks[player] | 1 << cell + cell // self._cols
        for shifts in self._shifts:
            starts = marks
            for shift in shifts:
                starts &= starts >> shift
            if starts:
                return True
        return False

    def undo(self, cell: int, player: int) -> None:
        self._marks[player] ^= 1 << cell + cell // self._cols


def _doublings(k: int) -> list[int]:
    """By how much to lengthen runs of one, step by step, to reach k. Two runs join if they touch or overlap."""
    gains, length = [], 1
    while length < k:
        gains.append(min(length, k - length))
        length += gains[-1]
    return gains
