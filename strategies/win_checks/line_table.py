from functools import lru_cache

from strategies import Game, Strategy

WIDEST = 16
"""The table has an entry for every pattern of up to this many cells."""


class LineTable(Strategy):
    """Keep a small integer for each row, column and diagonal, and look up whether it holds a run. A move costs O(1)."""

    @classmethod
    def supports(cls, game: Game) -> bool:
        return game.is_mnk and min(max(game.rows, game.cols), 2 * game.k - 1) <= WIDEST

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._places, self._windows = _places(game), _windows(game)
        self._has_run = _run_table(2 * game.k - 1 if self._windows else max(game.rows, game.cols), game.k)
        self._xs, self._os = ([0] * 3 * (game.rows + game.cols) for _ in range(2))

    def play(self, cell: int, player: int) -> bool:
        lines, has_run = self._xs if player > 0 else self._os, self._has_run
        row, col, down, up, col_bit, row_bit = self._places[cell]
        lines[row] = a = lines[row] | col_bit
        lines[col] = b = lines[col] | row_bit
        lines[down] = c = lines[down] | row_bit
        lines[up] = d = lines[up] | row_bit
        if self._windows:  # look only at the cells within k - 1 of the new mark
            across, along, window = self._windows[cell]
            a, b, c, d = a >> across & window, b >> along & window, c >> along & window, d >> along & window
        return has_run[a] or has_run[b] or has_run[c] or has_run[d]

    def undo(self, cell: int, player: int) -> None:
        lines = self._xs if player > 0 else self._os
        row, col, down, up, col_bit, row_bit = self._places[cell]
        lines[row] ^= col_bit
        lines[col] ^= row_bit
        lines[down] ^= row_bit
        lines[up] ^= row_bit


@lru_cache(maxsize=1)
def _places(game: Game) -> list[tuple[int, int, int, int, int, int]]:
    """For each cell: the four lines that it is on, its bit in the row, and its bit in the other three."""
    span = game.rows + game.cols
    return [
        (row, game.rows + col, span + game.cols + row - col, 2 * span + row + col, 1 << col, 1 << row)
        for row in range(game.rows)
        for col in range(game.cols)
    ]


@lru_cache(maxsize=1)
def _windows(game: Game) -> list[tuple[int, int, int]]:
    """For each cell, the shifts and the mask that cut out its neighbourhood. None are needed on a narrow board."""
    if max(game.rows, game.cols) <= WIDEST:
        return []
    reach, window = game.k - 1, (1 << 2 * game.k - 1) - 1
    return [(max(col - reach, 0), max(row - reach, 0), window) for row in range(game.rows) for col in range(game.cols)]


@lru_cache(maxsize=1)
def _run_table(width: int, k: int) -> list[bool]:
    return ["1" * k in f"{pattern:b}" for pattern in range(1 << width)]
