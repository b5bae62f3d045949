"""An exact solver for m,n,k games of up to 64 cells. Importing this is light; building a `Prover` loads numba."""

from collections.abc import Callable, Sequence

from strategies.game import EMPTY, Game, O, X
from strategies.proving.rules import ALL_RULES, Rule

__all__ = ["MAX_CELLS", "Prover"]

MAX_CELLS = 64
DEFAULT_MEMORY_MB = 2048


class Prover:
    """Proves the values of one game's positions, keeping what it learns from one call to the next.

    A board is a sequence of X, O and 0 that play can reach and that is not finished. A deadline is a reading of
    `time.monotonic()`, past which the call raises TimeoutError.
    """

    def __init__(
        self, game: Game, memory_mb: int | None = None, threads: int | None = None, *, rules: Rule = ALL_RULES
    ) -> None:
        if not game.is_mnk or game.cells > MAX_CELLS:
            raise ValueError(f"the prover solves m,n,k games of up to {MAX_CELLS} cells, and {game} is not one")
        from strategies.proving.engine import Engine

        self._game = game
        self._engine = Engine(game, memory_mb or DEFAULT_MEMORY_MB, threads or 1, rules)

    @property
    def nodes(self) -> int:
        """The positions examined so far. Another thread may read this during a search."""
        return self._engine.nodes

    def value(self, board: Sequence[int], deadline: float | None = None) -> int:
        """The value for X."""
        marks, mover = self._read(board)
        if self._engine.forces_line(marks, mover, mover, deadline):
            return mover
        # Strategy stealing: a spare mark never hurts, so if O could win the empty board, X could win it first.
        return -mover if any(marks) and self._engine.forces_line(marks, -mover, mover, deadline) else 0

    def best_moves(
        self, board: Sequence[int], deadline: float | None = None, on_move: Callable[[], None] | None = None
    ) -> tuple[int, tuple[int, ...]]:
        """The value for X, and every move that keeps it. `on_move` is called as each open cell is settled."""
        marks, mover = self._read(board)
        value = self.value(marks, deadline)
        best = []
        for cell in (cell for cell, mark in enumerate(marks) if mark == EMPTY):
            if self._keeps(marks, mover, cell, value, deadline):
                best.append(cell)
            if on_move:
                on_move()
        return value, tuple(best)

    def _keeps(self, board: list[int], mover: int, cell: int, value: int, deadline: float | None) -> bool:
        after = [*board[:cell], mover, *board[cell + 1 :]]
        if value == -mover or self._completes_line(after, cell):
            return True
        if value == mover:
            return self._engine.forces_line(after, mover, -mover, deadline)
        return not self._engine.forces_line(after, -mover, -mover, deadline)

    def _completes_line(self, board: list[int], cell: int) -> bool:
        lines = (self._game.lines[index] for index in self._game.lines_through[cell])
        return any(all(board[each] == board[cell] for each in line) for line in lines)

    def _read(self, board: Sequence[int]) -> tuple[list[int], int]:
        marks = [int(mark) for mark in board]
        return marks, O if sum(marks) else X
