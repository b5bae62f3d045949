"""Choosing how to solve each position, and refusing at once what cannot be solved."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from itertools import islice

from harness.errors import UsageError
from harness.games.family import family_of
from harness.games.lines import player_to_move
from harness.games.notation import format_board
from harness.system.memory import MEGABYTE, require_room, room
from harness.truth import indexing, oracle, twist
from harness.truth.mnk import proofs
from harness.truth.twist.forcing import Proof
from strategies.game import EMPTY, Game, Rules
from strategies.proving import MAX_CELLS, Prover

Advance = Callable[[float], None]

_TABLE_IS_QUICK = 11
"""Up to this many open cells the table costs next to nothing, and spares compiling the prover."""
_LOOK_UPS_AT_ONCE = 4096
_MOST_MOVES_NAMED = 12


@dataclass(frozen=True)
class Solution:
    board: str
    """As in `X.O/.X./...`."""
    value: int
    """For X: 1 win, 0 draw, -1 loss."""
    best: tuple[int, ...] | None
    """Every move that keeps the value, in ascending order. Empty once the game is over.

    None if the moves were not asked for, or if a search for a forced win could not settle them all.
    """
    proved: tuple[int, ...] = ()
    """In that last case, the moves that it did prove to keep the value."""
    unsettled: tuple[int, ...] = field(default=(), repr=False)
    """And those that it left open. Every other move is proved not to keep the value."""


class Method(Enum):
    ORACLE = auto()
    TABLE = auto()
    PROVER = auto()
    TWIST_TABLE = auto()
    SHORT_SEARCH = auto()


class Solver:
    """Solves reachable positions of one game. `timeout` is seconds for each, and `memory` is in megabytes."""

    def __init__(
        self, game: Game, *, value_only: bool = False, timeout: float | None = None, memory: int | None = None
    ) -> None:
        for name, limit in ("timeout", timeout), ("memory", memory):
            if limit is not None and not 0 < limit < math.inf:
                raise UsageError(f"{name} must be a number above 0, not {limit}")
        self.game, self.value_only, self._timeout, self._memory = game, value_only, timeout, memory
        self._proofs: dict[tuple[int, ...], Proof] = {}

    def method(self, board: Sequence[int]) -> Method:
        """How the position would be solved. Raise UsageError, with the estimate, if there is no way that fits."""
        if oracle.is_solved_whole(self.game) or family_of(self.game).outcome(board) is not None:
            return Method.ORACLE
        if tuple(board) in self._proofs:
            return Method.SHORT_SEARCH
        if self.game.rules is Rules.MNK:
            return self._mnk_method(board)
        if self.game.rules is Rules.TWIST:
            return self._twist_method(board)
        if board.count(EMPTY) > (reach := oracle.reach(self.game)):
            raise UsageError(f"this position is out of reach: {self.game} is solved up to {reach} open cells")
        return Method.ORACLE

    def _mnk_method(self, board: Sequence[int]) -> Method:
        game, open_cells = self.game, board.count(EMPTY)
        if open_cells <= _TABLE_IS_QUICK:
            return Method.TABLE
        if game.cells <= MAX_CELLS:
            return Method.PROVER
        needed, advice = indexing.memory_needed(open_cells), ""
        if self.value_only or needed > room(self._memory):
            try:
                moves = proofs.prove(game, board, value_only=self.value_only, deadline=self._deadline())
            except TimeoutError:
                raise self._out_of_time() from None
            if moves.winning or not moves.unsettled:
                value = player_to_move(board) * (1 if moves.winning else -1)
                self._proofs[tuple(board)] = Proof(value, moves.winning or moves.losing, moves.unsettled)
                return Method.SHORT_SEARCH
            advice = f"{_without_a_value(moves)} The prover takes boards of up to {MAX_CELLS} cells."
        require_room(needed, self._memory, f"solving {game} with {open_cells:,} open cells", advice)
        return Method.TABLE

    def _twist_method(self, board: Sequence[int]) -> Method:
        if not twist.in_reach(self.game, board):
            if (proof := twist.short_search(self.game, board)) is None:
                raise UsageError(twist.out_of_reach_message(self.game, board))
            self._proofs[tuple(board)] = proof
            return Method.SHORT_SEARCH
        work = f"solving {self.game} with {board.count(EMPTY)} open cells"
        require_room(twist.memory_needed(self.game, board), self._memory, work)
        return Method.TWIST_TABLE

    def solve(self, board: Sequence[int], advance: Advance = lambda share: None) -> Solution:
        """`advance` is told of each further share of the work, as far as that is known. They add up to at most 1."""
        method = self.method(board)
        try:
            return self._solve(method, board, advance)
        except TimeoutError:
            raise self._out_of_time(not self.value_only and method is Method.PROVER) from None

    def _out_of_time(self, moves_cost: bool = False) -> "OutOfTime":
        advice = "Allow more with --timeout" + (", or skip the moves with --value-only" if moves_cost else "")
        return OutOfTime(f"the position was not solved within {self._timeout:g} s. {advice}.")

    def effort(self, board: Sequence[int]) -> float:
        """Its share in the work on a file. Pentago positions differ a thousandfold, about as their tables do."""
        is_table = self.game.rules is Rules.TWIST and self.method(board) is Method.TWIST_TABLE
        return twist.memory_needed(self.game, board) / MEGABYTE if is_table else 1.0

    def solve_each(self, boards: Iterable[Sequence[int]], advance: Advance) -> Iterator[Solution]:
        """`solve` for each board in turn, with `advance` told of exactly its `effort`."""
        boards = iter(boards)
        while oracle.is_solved_whole(self.game) and (batch := list(islice(boards, _LOOK_UPS_AT_ONCE))):
            for board, analysis in zip(batch, oracle.analyse_many(self.game, batch), strict=True):
                yield self._solution(board, analysis.value, analysis.best)
            advance(len(batch))
        told: list[float] = []

        def tell(share: float) -> None:
            told.append(share)
            advance(share * effort)

        for board in boards:
            told.clear()
            effort = self.effort(board)
            yield self.solve(board, tell)
            advance((1 - sum(told)) * effort)

    def _solution(self, board: Sequence[int], value: int, best: Sequence[int]) -> Solution:
        return Solution(format_board(self.game, board), value, None if self.value_only else tuple(best))

    def _solve(self, method: Method, board: Sequence[int], advance: Advance) -> Solution:
        match method:
            case Method.ORACLE:
                analysis = oracle.analyse(self.game, board)
                return self._solution(board, analysis.value, analysis.best)
            case Method.TABLE:
                return self._by_table(board, advance)
            case Method.PROVER:
                return self._by_prover(board, advance)
            case Method.TWIST_TABLE:
                value, best = twist.analyse(self.game, board, deadline=self._deadline(), advance=advance)
                return self._solution(board, value, best)
            case Method.SHORT_SEARCH:
                proof = self._proofs[tuple(board)]
                if proof.complete or self.value_only:
                    return self._solution(board, proof.value, proof.best)
                return Solution(format_board(self.game, board), proof.value, None, proof.best, proof.unsettled)

    def _by_table(self, board: Sequence[int], advance: Advance) -> Solution:
        from harness.truth.mnk.table import solve_position  # a refusal should not wait for numba to load

        total = indexing.positions_in_table(board.count(EMPTY))
        value, best = solve_position(self.game, board, self._deadline(), lambda done: advance(done / total))
        return self._solution(board, value, best)

    def _by_prover(self, board: Sequence[int], advance: Advance) -> Solution:
        prover, deadline = self._prover, self._deadline()  # in this order, so that compiling is not on the clock
        if self.value_only:
            return self._solution(board, prover.value(board, deadline), ())
        return self._solution(board, *prover.best_moves(board, deadline, lambda: advance(1 / board.count(EMPTY))))

    @cached_property
    def _prover(self) -> Prover:
        most = min(room(self._memory), room(None) * 3 // 4)  # its table grows to the limit, so leave the machine some
        return Prover(self.game, memory_mb=most // MEGABYTE)

    def _deadline(self) -> float | None:
        return None if self._timeout is None else time.monotonic() + self._timeout


def _without_a_value(moves: proofs.Proof) -> str:
    """What a search by threats has to show for itself when it leaves the value open."""
    said = "A search by threats proved no win for either player"
    if not moves.losing:
        return f"{said}."
    if len(moves.unsettled) <= _MOST_MOVES_NAMED:
        return f"{said}, only that every move loses except perhaps {' '.join(map(str, moves.unsettled))}."
    return f"{said}, only that {len(moves.losing):,} of the moves lose."


class OutOfTime(UsageError, TimeoutError):
    """A position was not solved in the time allowed."""
