"""A short search for forced wins in Pentago positions too early for the table.

Like the table, it runs over placements and asks about a set of orientations at once. It is plain Python with a fixed
budget of work, so it needs no compiling and gives the same answer on every machine.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain

from harness.games.family import family_of
from harness.games.lines import player_to_move
from harness.games.referee import Referee
from harness.games.twist import TURNS, winning_placements
from harness.truth.mnk.threats import OutOfWork
from harness.truth.oracle import Analysis
from harness.truth.twist.orientations import after_turn, line_placements, mask_of, one_turn_from
from strategies.game import EMPTY, PENTAGO

BUDGET = 150_000
"""Placements to try before giving up."""
_BUDGET_FOR_A_MOVE = 50_000
MAX_PLIES = 9
_COST_OF_FINDING_LINES = 5


def prove(board: Sequence[int]) -> Analysis | None:
    """Settle as many moves of an unfinished board as the budget allows. None if that leaves its value open."""
    moves = _moves(board)
    worths = dict(_settled(board, moves, BUDGET))
    most, unsettled = max(worths.values(), default=-1), tuple(move for move in moves if move not in worths)
    if most < 1 and unsettled:
        return None
    return Analysis(most * player_to_move(board), tuple(move for move in moves if worths.get(move) == most), unsettled)


def _moves(board: Sequence[int]) -> list[int]:
    return family_of(PENTAGO).moves(board, player_to_move(board))


def _settled(
    board: Sequence[int], moves: Sequence[int], budget: int, depths: Iterable[int] = range(MAX_PLIES)
) -> Iterator[tuple[int, int]]:
    """Each of these moves that the budget settles, with its worth to its player. The quickest outcomes come first."""
    at_once, search = winning_placements(PENTAGO, board, player_to_move(board)), _ForcingSearch(board, budget)
    yield from ((move, 1) for move in moves if move // TURNS in at_once)
    left = [move for move in moves if move // TURNS not in at_once]
    with suppress(OutOfWork):
        for plies in depths:
            for move in left.copy():
                if (worth := search.worth(move, plies)) is not None:
                    left.remove(move)
                    yield move, worth


class PentagoTactics:
    """Choosing moves in a position that is won or lost. Each choice gets `effort` times the usual budget."""

    def __init__(self, effort: float = 1.0) -> None:
        self._budget = int(effort * _BUDGET_FOR_A_MOVE)

    def quickest_win(self, board: Sequence[int], among: Sequence[int] = ()) -> int | None:
        """The move that is proved to win soonest, if any is. `among` limits the choice."""
        return next((move for move, worth in _settled(board, among or _moves(board), self._budget) if worth == 1), None)

    def longest_defence(self, board: Sequence[int]) -> int:
        """A move that is not proved to lose, or else the last to be."""
        moves = _moves(board)
        lost = [move for move, worth in _settled(board, moves, self._budget) if worth == -1]
        return next(chain((move for move in moves if move not in lost), reversed(lost)))


class PentagoReview:
    """What a short search proves about the moves of a game."""

    def loses(self, moves: tuple[int, ...], depth: int = 0) -> bool:
        """Is the last move proved to lose: to the next one, or at any further depth to the next three?"""
        referee, plies = Referee(PENTAGO, moves[:-1]), 3 if depth else 1
        board, player = referee.board.copy(), referee.player
        if (outcome := referee.play(moves[-1])) is not None:
            return outcome == -player
        if board.count(-player) + (plies + 1) // 2 < PENTAGO.k:
            return False
        return (moves[-1], -1) in _settled(board, moves[-1:], _BUDGET_FOR_A_MOVE, [plies])

    def candidates(self, moves: tuple[int, ...]) -> list[int]:
        """Those that do not lose to the next move, with any that win first. So short a search is within the budget."""
        board = Referee(PENTAGO, moves).board
        worths = dict.fromkeys(_moves(board), 0) | dict(_settled(board, _moves(board), BUDGET, [1]))
        return sorted((move for move in worths if worths[move] >= 0), key=lambda move: -worths[move])


class _ForcingSearch:
    """Marks are masks of the starting position's cells. The number placed since gives the orientations' parity."""

    def __init__(self, board: Sequence[int], budget: int) -> None:
        player = player_to_move(board)
        self._own, self._other = mask_of(board, player), mask_of(board, -player)
        self._marks = (self._own | self._other).bit_count()
        self._open = [1 << cell for cell, mark in enumerate(board) if mark == EMPTY]
        self._budget = budget
        self._known_lines: dict[int, tuple[int, int]] = {}

    def worth(self, move: int, plies: int) -> int | None:
        """What a move that does not win at once is worth to its player, if `plies` more settle it."""
        cell, turn = divmod(move, TURNS)
        own, other, orientation = self._own | 1 << cell, self._other, after_turn(turn)
        if self._lines(own)[1] & self._lines(other)[1] & orientation:
            return 0
        if self._forced(own, other, False, plies, orientation):
            return 1
        return -1 if self._forced(other, own, True, plies, orientation) else None

    def _forced(self, attacker: int, defender: int, attacking: bool, plies: int, asked: int) -> int:
        """Those of the orientations asked about in which the attacker can force a win within `plies`."""
        marks = (attacker | defender).bit_count()
        parity = (marks - self._marks) % 2
        own, theirs = self._lines(attacker)[parity], self._lines(defender)[parity]
        won, undecided = asked & own & ~theirs, asked & ~(own | theirs)
        if not plies or not undecided or marks == PENTAGO.cells:
            return won
        search = self._attack if attacking else self._defend
        return won | search(attacker, defender, parity, plies - 1, undecided)

    def _attack(self, attacker: int, defender: int, parity: int, plies: int, asked: int) -> int:
        unproved, near = asked, one_turn_from(asked)
        for cell in self._free(attacker | defender):
            won = self._lines(attacker | cell)[parity] & unproved
            if after := self._forced(attacker | cell, defender, False, plies, near):
                won |= one_turn_from(after) & unproved
            if won:
                unproved ^= won
                if not unproved:
                    break
                near = one_turn_from(unproved)
        return asked ^ unproved

    def _defend(self, attacker: int, defender: int, parity: int, plies: int, asked: int) -> int:
        for cell in self._free(attacker | defender):
            asked &= ~self._lines(defender | cell)[parity]
            near = one_turn_from(asked)
            asked &= ~one_turn_from(near & ~self._forced(attacker, defender | cell, True, plies, near))
            if not asked:
                break
        return asked

    def _free(self, taken: int) -> Iterator[int]:
        for cell in self._open:
            if not cell & taken:
                self._budget -= 1
                if self._budget < 0:
                    raise OutOfWork
                yield cell

    def _lines(self, marks: int) -> tuple[int, int]:
        """The even and the odd orientations in which these marks hold a line."""
        if marks not in self._known_lines:
            self._budget -= _COST_OF_FINDING_LINES
            even = odd = 0
            for line, by_parity in line_placements().items():
                if line & marks == line:
                    even, odd = even | by_parity[0], odd | by_parity[1]
            self._known_lines[marks] = even, odd
        return self._known_lines[marks]
