"""Choosing how to solve each position, and saying why one cannot be solved."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property, partial
from itertools import islice

from harness.errors import UsageError
from harness.games.family import family_of
from harness.games.lines import player_to_move
from harness.games.notation import format_board, name_cells
from harness.system.memory import MEGABYTE, require_room, room
from harness.tools.solving.line import play_out, proved_wins
from harness.truth import indexing, oracle, twist
from harness.truth.mnk import proofs
from harness.truth.oracle import Analysis
from harness.truth.twist import forcing
from strategies.game import EMPTY, Game, Rules
from strategies.proving import MAX_CELLS, Prover

Advance = Callable[[float], None]

_TABLE_IS_QUICK = 11
"""Up to this many open cells the table costs next to nothing, and spares compiling the prover."""
_LOOK_UPS_AT_ONCE = 4096
_NO_WIN = "No forced win was found"
_MOST_MOVES_NAMED = 12
_MOST_FOR_A_TABLE = 26
"""Past this many open cells a table needs hundreds of gigabytes, so more memory is no useful advice."""


@dataclass(frozen=True)
class Solution:
    board: str
    """As in `X.O/.X./...`."""
    value: int | None
    """For X: 1 win, 0 draw, -1 loss. None only with a `reason`."""
    best: tuple[int, ...] | None
    """Every move that keeps the value, in ascending order. Empty once the game is over.

    None if the moves were not asked for, or if a search for a forced win could not settle them all.
    """
    proved: tuple[int, ...] = ()
    """In that last case, the moves that it did prove to keep the value."""
    unsettled: tuple[int, ...] = field(default=(), repr=False)
    """And those that it left open. Every other move is proved not to keep the value."""
    line: tuple[int, ...] | None = None
    """Moves that play the position out to its value. None if it was not asked for, or a limit cut it short."""
    reason: str | None = field(default=None, repr=False)
    """Why one of many positions was not solved."""


class Method(Enum):
    ORACLE = auto()
    TABLE = auto()
    PROVER = auto()
    TWIST_TABLE = auto()
    SHORT_SEARCH = auto()


class Solver:
    """Solves reachable positions of one game. `timeout` is seconds for each, and `memory` is in megabytes."""

    def __init__(
        self,
        game: Game,
        *,
        value_only: bool = False,
        lines: bool = False,
        timeout: float | None = None,
        memory: int | None = None,
    ) -> None:
        for name, limit in ("timeout", timeout), ("memory", memory):
            if limit is not None and not 0 < limit < math.inf:
                raise UsageError(f"{name} must be a number above 0, not {limit}")
        self.game, self.value_only, self._timeout, self._memory = game, value_only, timeout, memory
        self._lines = lines and not value_only

    def method(self, board: Sequence[int]) -> Method:
        """How the position will be tried. Only a short search can fail, given time."""
        game, open_cells = self.game, board.count(EMPTY)
        if oracle.is_solved_whole(game) or family_of(game).outcome(board) is not None:
            return Method.ORACLE
        if game.rules is Rules.TWIST:
            return Method.TWIST_TABLE if twist.in_reach(game, board) else Method.SHORT_SEARCH
        if not game.is_mnk:
            return Method.ORACLE
        if open_cells <= _TABLE_IS_QUICK:
            return Method.TABLE
        if game.cells <= MAX_CELLS:
            return Method.PROVER
        fits = open_cells <= _MOST_FOR_A_TABLE and indexing.memory_needed(open_cells) <= room(self._memory)
        return Method.TABLE if fits and not self.value_only else Method.SHORT_SEARCH

    def solve(self, board: Sequence[int], advance: Advance = lambda share: None) -> Solution:
        """Raise UsageError, with the reason, if the position is out of reach.

        `advance` is told of each further share of the work, as far as that is known. They add up to at most 1.
        """
        method = self.method(board)
        if method is Method.PROVER:
            _ = self._prover  # so that compiling is not on the clock
        deadline = None if self._timeout is None else time.monotonic() + self._timeout
        try:
            proof = self._prove(method, board, deadline, advance)
        except TimeoutError:
            can_skip = method is Method.PROVER and not self.value_only
            advice = "Allow more with --timeout" + (", or skip the moves with --value-only" if can_skip else "")
            raise SolveTimeout(f"The position was not solved within {self._timeout:g} s. {advice}.") from None
        return self._solution(method, board, proof, deadline)

    def effort(self, board: Sequence[int]) -> float:
        """Its share in the work on a file. Pentago positions differ a thousandfold, about as their tables do."""
        is_table = self.game.rules is Rules.TWIST and self.method(board) is Method.TWIST_TABLE
        return twist.memory_needed(self.game, board) / MEGABYTE if is_table else 1.0

    def solve_each(self, boards: Iterable[Sequence[int]], advance: Advance) -> Iterator[Solution]:
        """`solve` for each board in turn, with `advance` told of exactly its `effort`. A refusal becomes a `reason`."""
        boards = iter(boards)
        while oracle.is_solved_whole(self.game) and (batch := list(islice(boards, _LOOK_UPS_AT_ONCE))):
            for board, analysis in zip(batch, oracle.analyse_many(self.game, batch), strict=True):
                yield self._solution(Method.ORACLE, board, analysis, None)
            advance(len(batch))
        told: list[float] = []

        def tell(share: float) -> None:
            told.append(share)
            advance(share * effort)

        for board in boards:
            told.clear()
            effort = self.effort(board)
            try:
                solution = self.solve(board, tell)
            except UsageError as error:
                solution = Solution(format_board(self.game, board), None, None, reason=str(error))
            advance((1 - sum(told)) * effort)
            yield solution

    def _solution(self, method: Method, board: Sequence[int], proof: Analysis, deadline: float | None) -> Solution:
        solution = Solution(format_board(self.game, board), proof.value, None)
        if self.value_only:
            return solution
        if self._lines:
            best_moves = partial(self._some_best_moves, method, deadline)
            with suppress(TimeoutError):
                solution = replace(solution, line=play_out(self.game, board, proof.value, best_moves, proof.best))
        if proof.unsettled:
            return replace(solution, proved=proof.best, unsettled=proof.unsettled)
        return replace(solution, best=proof.best)

    def _some_best_moves(self, method: Method, deadline: float | None, board: Sequence[int]) -> Sequence[int]:
        """For a later position of a line, by the method that solved the first."""
        if method is Method.PROVER:
            return [self._prover.best_move(board, deadline)]
        if method is Method.SHORT_SEARCH:
            return proved_wins(self.game, board, deadline)
        return self._prove(method, board, deadline, lambda share: None).best

    def _prove(self, method: Method, board: Sequence[int], deadline: float | None, advance: Advance) -> Analysis:
        game, open_cells = self.game, board.count(EMPTY)
        match method:
            case Method.ORACLE:
                if family_of(game).outcome(board) is None and open_cells > (reach := oracle.reach(game)):
                    raise UsageError(f"This position is out of reach: {game} is solved up to {reach} open cells.")
                return oracle.analyse(game, board)
            case Method.TABLE:
                from harness.truth.mnk.table import solve_position  # a refusal should not wait for numba to load

                total = indexing.positions_in_table(open_cells)
                value, best = solve_position(game, board, deadline, lambda done: advance(done / total))
            case Method.PROVER if self.value_only:
                value, best = self._prover.value(board, deadline), ()
            case Method.PROVER:
                value, best = self._prover.best_moves(board, deadline, lambda: advance(1 / open_cells))
            case Method.TWIST_TABLE:
                require_room(twist.memory_needed(game, board), self._memory, f"Solving {open_cells} open cells")
                value, best = twist.analyse(game, board, deadline=deadline, advance=advance)
            case Method.SHORT_SEARCH if game.is_mnk:
                return self._by_threats(board, deadline, advance)
            case Method.SHORT_SEARCH:
                if proof := forcing.prove(board):
                    return proof
                raise UsageError(f"{_NO_WIN}, and {game} is solved in full only from {twist.FEWEST_STONES} stones.")
        return Analysis(value, best)

    def _by_threats(self, board: Sequence[int], deadline: float | None, advance: Advance) -> Analysis:
        """If they leave the value open, the table is the last resort."""
        moves = proofs.prove(self.game, board, value_only=self.value_only, deadline=deadline)
        if moves.winning or not moves.unsettled:
            value = player_to_move(board) * (1 if moves.winning else -1)
            return Analysis(value, moves.winning or moves.losing, moves.unsettled)
        open_cells, findings = board.count(EMPTY), _losing_moves(self.game, moves)
        if open_cells > _MOST_FOR_A_TABLE:
            raise UsageError(f"{_NO_WIN}, and the board is too open to solve in full. {findings}".strip())
        work = f"{_NO_WIN}. Solving {open_cells} open cells in full"
        require_room(indexing.memory_needed(open_cells), self._memory, work, findings)
        return self._prove(Method.TABLE, board, deadline, advance)

    @cached_property
    def _prover(self) -> Prover:
        most = min(room(self._memory), room(None) * 3 // 4)  # its table grows to the limit, so leave the machine some
        return Prover(self.game, memory_mb=most // MEGABYTE)


def _losing_moves(game: Game, moves: proofs.Proof) -> str:
    """What a search by threats has to show for itself when it leaves the value open."""
    if not moves.losing:
        return ""
    if len(moves.unsettled) <= _MOST_MOVES_NAMED:
        return f"Every move loses except perhaps {name_cells(game, moves.unsettled)}."
    return f"Of the moves, {len(moves.losing):,} are proved to lose."


class SolveTimeout(UsageError, TimeoutError):
    """A position was not solved in the time allowed."""
