"""Values and best moves, from the one question that the search answers: can this side force a line?"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import psutil

from strategies.game import EMPTY, Game, O, X
from strategies.proving.rules import ALL_RULES, Rule

if TYPE_CHECKING:
    from strategies.proving.searcher import Answer

MAX_CELLS = 64
DEFAULT_MEMORY_MB = 2048
MAX_DEFAULT_THREADS = 16

SOLO_NODES = 1 << 21
"""A prover uses one thread for this many nodes, so up to here its count is the same on every run."""


@dataclass(frozen=True)
class Marks:
    """A board, as a mask of cells for each player, and who is to move."""

    x: int
    o: int
    mover: int

    def of(self, player: int) -> int:
        return self.x if player == X else self.o

    def after(self, move: int) -> "Marks":
        """The board after a move, given as a mask; an empty mask passes."""
        return Marks(self.x | move, self.o, O) if self.mover == X else Marks(self.x, self.o | move, X)


@cache
def _line_masks(game: Game) -> tuple[int, ...]:
    return tuple(sum(1 << cell for cell in line) for line in game.lines)


@cache
def _usable_cores() -> int:
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count() or 1


class Prover:
    """Proves the values of one game's positions, keeping what it learns from one call to the next.

    A board is a sequence of X, O and 0 that is not finished; the counts say who is to move. A deadline is a reading of
    `time.monotonic()`, past which the call raises TimeoutError. `memory_mb` bounds the table, which grows on demand.
    """

    def __init__(
        self, game: Game, memory_mb: int | None = None, threads: int | None = None, *, rules: Rule = ALL_RULES
    ) -> None:
        if not game.is_mnk or game.cells > MAX_CELLS:
            raise ValueError(f"the prover solves m,n,k games of up to {MAX_CELLS} cells, and {game} is not one")
        from strategies.proving.searcher import Searcher

        self._game = game
        self._lines = _line_masks(game)
        self._zones = Rule.ZONES in rules
        memory_mb = DEFAULT_MEMORY_MB if memory_mb is None else memory_mb
        threads = threads or min(_usable_cores(), MAX_DEFAULT_THREADS)
        self._searcher = Searcher(game, memory_mb, threads, SOLO_NODES, rules)

    @classmethod
    def prepare(cls, game: Game) -> None:
        """Do all that is slow the first time: compile the search or load it, lay out the game, make a first call."""
        cls(game)
        cls(Game(1, 1, 1)).value([EMPTY])

    @property
    def nodes(self) -> int:
        """The positions examined so far. Another thread may read this during a search."""
        return self._searcher.nodes

    def value(self, board: Sequence[int], deadline: float | None = None) -> int:
        """The value for X."""
        marks = self._read(board)
        if self._ask(marks, marks.mover, deadline).forced:
            return marks.mover
        # Strategy stealing: a spare mark never hurts, so if O could win the empty board, X could win it first.
        return -marks.mover if marks.x and self._ask(marks, -marks.mover, deadline).forced else 0

    def best_move(self, board: Sequence[int], deadline: float | None = None) -> int:
        """One move that keeps the value: a win at once if there is one; in a lost position, a block."""
        marks = self._read(board)
        answer = self._ask(marks, marks.mover, deadline)
        if not answer.forced:
            answer = self._ask(marks, -marks.mover, deadline)
        return answer.move.bit_length() - 1 if answer.move else self._most_urgent(marks)

    def best_moves(
        self, board: Sequence[int], deadline: float | None = None, on_move: Callable[[], None] | None = None
    ) -> tuple[int, tuple[int, ...]]:
        """The value for X, and every move that keeps it. `on_move` is called as each open cell is settled."""
        marks, value = self._read(board), self.value(board, deadline)
        hopeful = self._open(marks)
        # A spare mark never hurts, so if a pass keeps the value, every move does.
        all_keep = value == -marks.mover
        if not all_keep and self._zones:
            all_keep, hopeful = self._try(marks, 0, value, hopeful, deadline)
        best = []
        for cell in self._cells(self._open(marks)):
            keeps = all_keep
            if not keeps and hopeful >> cell & 1:
                keeps, hopeful = self._try(marks, 1 << cell, value, hopeful, deadline)
            if keeps:
                best.append(cell)
            if on_move:
                on_move()
        return value, tuple(best)

    def _try(self, marks: Marks, move: int, value: int, hopeful: int, deadline: float | None) -> tuple[bool, int]:
        """Does the move keep a win or a draw? And which of the hopeful moves are left, once its refutation is known?"""
        after, winning = marks.after(move), value == marks.mover
        if self._has_line(after.of(marks.mover)):
            return True, hopeful
        answer = self._ask(after, marks.mover if winning else -marks.mover, deadline)
        keeps = answer.forced == winning
        return keeps, hopeful & answer.zone if self._zones and not keeps else hopeful

    def _ask(self, marks: Marks, attacker: int, deadline: float | None) -> "Answer":
        blockers = marks.of(-attacker), marks.of(attacker)
        lines = [[line for line in self._lines if not line & blocked] for blocked in blockers]
        return self._searcher.ask(lines, self._open(marks), marks.mover == attacker, deadline)

    def _most_urgent(self, marks: Marks) -> int:
        """An open cell of the line that the opponent is nearest to completing, or any if it has none."""
        open_cells = self._open(marks)
        gaps = (line & open_cells for line in self._lines if not line & marks.of(marks.mover))
        return self._cells(min(gaps, key=int.bit_count, default=open_cells))[0]

    def _read(self, board: Sequence[int]) -> Marks:
        if len(board) != self._game.cells or not set(board) <= {X, O, EMPTY} or sum(board) not in (0, 1):
            raise ValueError(f"a {self._game} board is {self._game.cells} of 1, -1 and 0, with X level or one ahead")
        x, o = (sum(1 << cell for cell, mark in enumerate(board) if mark == player) for player in (X, O))
        marks = Marks(x, o, O if sum(board) else X)
        if self._has_line(x) or self._has_line(o) or not self._open(marks):
            raise ValueError("the game is over, so there is nothing to prove")
        return marks

    def _open(self, marks: Marks) -> int:
        return (1 << self._game.cells) - 1 - marks.x - marks.o

    def _cells(self, mask: int) -> list[int]:
        return [cell for cell in range(self._game.cells) if mask >> cell & 1]

    def _has_line(self, cells: int) -> bool:
        return any(line & cells == line for line in self._lines)
