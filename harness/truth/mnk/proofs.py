"""What threats prove about each move of an m,n,k position, on a board of any size."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from harness.truth.mnk.position import Side, cells_of, each, lines_of
from harness.truth.mnk.threats import OutOfWork, ThreatSearch
from strategies.game import Game

WORK = 12_000_000
"""For the value, and as much again for the other moves."""
MOST_THREES = 8


@dataclass(frozen=True)
class Proof:
    """Every legal move is in just one of these."""

    winning: tuple[int, ...]
    losing: tuple[int, ...]
    unsettled: tuple[int, ...]


class MoveSorter:
    """The moves of one position, sorted into winning, losing and unsettled as the search goes deeper."""

    def __init__(self, search: ThreatSearch, own: Side, other: Side) -> None:
        self._search, self._own, self._other = search, own, other
        self.winning, self.losing = own.wins, 0

    @property
    def unsettled(self) -> int:
        return self._search.lines.empty(self._own, self._other) & ~(self.winning | self.losing)

    @property
    def has_value(self) -> bool:
        return bool(self.winning) or not self.unsettled

    def try_a_pass(self) -> None:
        """If the opponent would win by fours after a pass, every move outside that win's zone loses."""
        if zone := self._search.by_fours(self._other, self._own):
            self.losing |= self.unsettled & ~zone

    def settle(self, move: int, threes: int) -> bool:
        """Look for a win for either player after the move. Was one found?"""
        after = self._search.play(self._own, self._other, move)
        if self._search.wins(*after, threes):
            self.losing |= move
        elif self._search.loses(*after, threes):
            self.winning |= move
        return not move & self.unsettled

    def find_value(self) -> None:
        """Try only the mover's threats, and only the opponent's: far less work than settling each move."""
        for threes in range(MOST_THREES + 1):
            if self.has_value:
                return
            self.winning |= self._search.winning_threat(self._own, self._other, threes)[0]
            if not self.winning and self._search.loses(self._own, self._other, threes):
                self.losing |= self.unsettled

    def settle_all(self, value_only: bool) -> None:
        """Allow one more three at a time. A position in which one three settles nothing is too quiet for more."""
        self.try_a_pass()
        for threes in range(MOST_THREES + 1):
            for move in each(self.unsettled):
                if value_only and self.has_value:
                    return
                self.settle(move, threes)
            if threes and not (self.winning or self.losing):
                return


def prove(game: Game, board: Sequence[int], *, value_only: bool = False, deadline: float | None = None) -> Proof:
    """Settle as many moves of an unfinished board as the budget allows, or with `value_only` until one wins.

    Past `deadline`, on the monotonic clock, raise TimeoutError unless the value is known by then.
    """
    search = ThreatSearch(lines_of(game), WORK, deadline)
    moves = MoveSorter(search, *search.lines.sides(board))
    try:
        with suppress(OutOfWork):
            moves.find_value()
        search.work = WORK
        with suppress(OutOfWork):
            moves.settle_all(value_only)
    except TimeoutError:
        if not moves.has_value:
            raise
    return Proof(cells_of(moves.winning), cells_of(moves.losing), cells_of(moves.unsettled))
