from functools import lru_cache

from strategies import Game, Strategy


class Bitboard(Strategy):
    """Keep one integer per player, and find runs by shifts and masks. A move costs O(log k) passes over the board."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._bits, self._shifts = _layout(game)
        self._xs = self._os = 0

    def play(self, cell: int, player: int) -> bool:
        if player > 0:
            self._xs = marks = self._xs | self._bits[cell]
        else:
            self._os = marks = self._os | self._bits[cell]
        for first, second, rest in self._shifts:
            starts = marks & marks >> first  # where a run of two starts
            if starts := starts & starts >> second:  # few runs get this far, so the inner loop is seldom needed
                for shift in rest:
                    starts &= starts >> shift
                    if not starts:
                        break
                else:
                    return True
        return False

    def undo(self, cell: int, player: int) -> None:
        if player > 0:
            self._xs ^= self._bits[cell]
        else:
            self._os ^= self._bits[cell]


@lru_cache(maxsize=1)
def _layout(game: Game) -> tuple[list[int], list[tuple[int, int, list[int]]]]:
    """Each cell's bit, and for each direction the shifts that leave only the starts of runs of k."""
    width = game.cols + 1  # a column that is never set stops runs from crossing the edge
    shifts = []
    for step in 1, width - 1, width, width + 1:
        first, second, *rest = [step * length for length in _doublings(game.k)]
        shifts.append((first, second, rest))
    return [1 << cell + cell // game.cols for cell in range(game.cells)], shifts


def _doublings(k: int) -> list[int]:
    """By how much to lengthen runs of one, step by step, to reach k. Two runs join if they touch or overlap."""
    gains, length = list[int](), 1
    while length < k or len(gains) < 2:
        gains.append(min(length, k - length))
        length += gains[-1]
    return gains
