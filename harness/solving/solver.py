"""Choosing how to solve each position, and refusing at once what cannot be solved."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import islice

from harness.errors import UsageError
from harness.memory import MEGABYTE, require_room, room
from harness.notation import format_board
from harness.truth import oracle, standing, table
from strategies.game import EMPTY, Game
from strategies.proving import MAX_CELLS, Prover

Advance = Callable[[float], None]
Answer = tuple[int, Sequence[int]]

_TABLE_IS_QUICK = 11
"""Up to this many open cells the table costs next to nothing, and spares compiling the prover."""
_LOOK_UPS_AT_ONCE = 4096


@dataclass(frozen=True)
class Solution:
    board: str
    """As in `X.O/.X./...`."""
    value: int
    """For X: 1 win, 0 draw, -1 loss."""
    best: tuple[int, ...] | None
    """Every move that keeps the value, in ascending order. Empty once the game is over; None if not asked for."""


class Method(Enum):
    FINISHED = auto()
    LOOK_UP = auto()
    TABLE = auto()
    PROVER = auto()
    WIN_AT_ONCE = auto()


class Solver:
    """Solves reachable positions of one game. `timeout` is seconds for each, and `memory` is in megabytes."""

    def __init__(
        self, game: Game, *, value_only: bool = False, timeout: float | None = None, memory: int | None = None
    ) -> None:
        for name, limit in ("timeout", timeout), ("memory", memory):
            if limit is not None and not 0 < limit < math.inf:
                raise UsageError(f"{name} must be a number above 0, not {limit}")
        self.game, self.value_only, self._timeout, self._memory = game, value_only, timeout, memory

    def method(self, board: Sequence[int]) -> Method:
        """How the position would be solved. Raise UsageError, with the estimate, if there is no way that fits."""
        game, open_cells = self.game, board.count(EMPTY)
        if oracle.is_solved_whole(game):
            return Method.LOOK_UP
        if oracle.outcome(game, board) is not None:
            return Method.FINISHED
        if open_cells <= _TABLE_IS_QUICK:
            return Method.TABLE
        if game.cells <= MAX_CELLS:
            return Method.PROVER
        advice = f"The prover needs less, but takes boards of up to {MAX_CELLS} cells."
        if standing.can_win_at_once(game, board):
            if self.value_only:
                return Method.WIN_AT_ONCE
            advice = "The player to move can win at once, which --value-only shows without solving the other moves."
        work = f"solving {game} with {open_cells:,} open cells"
        require_room(table.memory_needed(open_cells), self._memory, work, advice)
        return Method.TABLE

    def solve(self, board: Sequence[int], advance: Advance = lambda share: None) -> Solution:
        """`advance` is told of each further share of the work, as far as that is known. They add up to at most 1."""
        try:
            value, best = self._answer(board, advance)
        except TimeoutError:
            advice = "Allow more with --timeout" + ("" if self.value_only else ", or skip the moves with --value-only")
            raise OutOfTime(f"the position was not solved within {self._timeout:g} s. {advice}.") from None
        return self._solution(board, value, best)

    def solve_each(self, boards: Iterable[Sequence[int]], advance: Advance) -> Iterator[Solution]:
        """`solve` for each board in turn, with `advance` told of exactly 1 for each."""
        boards = iter(boards)
        while oracle.is_solved_whole(self.game) and (batch := list(islice(boards, _LOOK_UPS_AT_ONCE))):
            for board, analysis in zip(batch, oracle.analyse_many(self.game, batch), strict=True):
                yield self._solution(board, analysis.value, analysis.best)
            advance(len(batch))
        told: list[float] = []

        def tell(share: float) -> None:
            told.append(share)
            advance(share)

        for board in boards:
            told.clear()
            yield self.solve(board, tell)
            advance(1 - sum(told))

    def _solution(self, board: Sequence[int], value: int, best: Sequence[int]) -> Solution:
        return Solution(format_board(self.game, board), value, None if self.value_only else tuple(best))

    def _answer(self, board: Sequence[int], advance: Advance) -> Answer:
        match self.method(board):
            case Method.FINISHED | Method.LOOK_UP:
                analysis = oracle.analyse(self.game, board)
                return analysis.value, analysis.best
            case Method.WIN_AT_ONCE:
                return standing.player_to_move(board), ()
            case Method.TABLE:
                total = table.positions_in_table(board.count(EMPTY))
                return table.solve_position(self.game, board, self._deadline(), lambda done: advance(done / total))
            case Method.PROVER if self.value_only:
                return self._prover.value(board, self._deadline()), ()
            case Method.PROVER:
                return self._prover.best_moves(board, self._deadline(), lambda: advance(1 / board.count(EMPTY)))

    @cached_property
    def _prover(self) -> Prover:
        return Prover(self.game, memory_mb=room(self._memory) // MEGABYTE)

    def _deadline(self) -> float | None:
        return None if self._timeout is None else time.monotonic() + self._timeout


class OutOfTime(UsageError, TimeoutError):
    """A position was not solved in the time allowed."""
