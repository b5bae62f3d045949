"""A search for wins by threats. A win that it finds is proved; finding none proves nothing.

The names are gomoku's, whatever k is. A *four* leaves a line one mark short, so the reply is forced. A *three* is any
other move after which the attacker, given a second move in a row, would win by fours. Every reply to a three is
answered, the defender's own fours among them.

A win comes with its *zone*: one more mark of the defender's anywhere outside it, unless that completes a line, leaves
the same moves winning. So after a three, only the replies inside the zone need a search (Thomsen's lambda search).
"""

import time
from collections.abc import Iterator

from harness.truth.mnk.position import Lines, Side, each

NOT_PROVED = 0
EVERYWHERE = -1
"""The zone of a win that needs a three: no cell is known to be harmless."""
MOST_MOVES = 60
"""The attacker's, in one run. It keeps the recursion within Python's limit."""
_SHORT_RUN = 2
_COST_OF_A_MOVE = 30
"""In lines looked at, beside those that the players have nearly made."""
_CELLS_THAT_DOUBLE_THE_COST = 800


class OutOfWork(Exception):
    """The search has used its budget."""


class ThreatSearch:
    """`work` is the budget that is left, in lines looked at, so that an answer is the same on every machine."""

    def __init__(self, lines: Lines, work: int, deadline: float | None = None) -> None:
        self.lines, self.work, self._deadline = lines, work, deadline
        self._slowness = 1 + lines.game.cells // _CELLS_THAT_DOUBLE_THE_COST
        self._known: dict[tuple[int, int, int, int], int] = {}

    def play(self, own: Side, other: Side, move: int) -> tuple[Side, Side]:
        self._spend(_COST_OF_A_MOVE + len(own.pairs) + len(other.pairs))
        return self.lines.play(own, other, move)

    def wins(self, attacker: Side, defender: Side, threes: int = 0, moves: int = MOST_MOVES) -> int:
        """The zone of a win for the attacker, who is to move, within so many threes and moves before the last."""
        if at_once := attacker.wins:
            return at_once & -at_once
        if not moves:
            return NOT_PROVED
        key = attacker.marks, defender.marks, threes, moves
        if key not in self._known:
            by_fours = threes and self.by_fours(attacker, defender, moves)
            self._known[key] = by_fours or self.winning_threat(attacker, defender, threes, moves)[1]
        return self._known[key]

    def by_fours(self, attacker: Side, defender: Side, moves: int = MOST_MOVES) -> int:
        """`wins` with no three. Short runs are tried first, since a run with needless fours has a needless zone."""
        short = self.wins(attacker, defender, 0, min(moves, _SHORT_RUN))
        return short or self.wins(attacker, defender, 0, moves)

    def loses(self, defender: Side, attacker: Side, threes: int = 0, moves: int = MOST_MOVES) -> int:
        """The same with the defender to move."""
        if defender.wins:
            return NOT_PROVED
        if blocks := attacker.wins:
            if blocks.bit_count() > 1:
                return blocks | defender.fours
            zone = self.wins(*self.play(defender, attacker, blocks), threes, moves)
            return zone and zone | blocks | defender.fours  # a mark in those gaps would let the defender win first
        if not threes or not (replies := self.by_fours(attacker, defender, moves)):
            return NOT_PROVED
        fours = replies & defender.fours
        for reply in *each(replies ^ fours), *each(fours):
            # A four of the defender's only puts the attack off, so the three is not used up.
            if not self.wins(*self.play(defender, attacker, reply), threes - (not reply & fours), moves):
                return NOT_PROVED
        return EVERYWHERE

    def winning_threat(self, attacker: Side, defender: Side, threes: int, moves: int = MOST_MOVES) -> tuple[int, int]:
        """The first move of a win and its zone, for an attacker who cannot win at once."""
        for move in self._threats(attacker, defender, threes, moves):
            if zone := self.loses(*self.play(attacker, defender, move), threes, moves - 1):
                return move, zone | move
        return 0, NOT_PROVED

    def winning_threats(self, attacker: Side, defender: Side, threes: int) -> Iterator[int]:
        """The first moves of all the wins that it finds, for an attacker who cannot win at once."""
        moves = self._threats(attacker, defender, threes, MOST_MOVES)
        return (move for move in moves if self.loses(*self.play(attacker, defender, move), threes))

    def _threats(self, attacker: Side, defender: Side, threes: int, moves: int) -> list[int]:
        """The moves to try, the likeliest first. Leaving one out can lose a proof, but cannot make a false one."""
        if blocks := defender.wins:
            return [blocks] if blocks.bit_count() == 1 and (threes or blocks & attacker.fours) else []
        fours = attacker.fours
        if not threes:
            forks = attacker.forks
            return [*each(forks), *each(fours ^ forks if moves > 1 else 0)]
        self._spend(attacker.marks.bit_count() * _COST_OF_A_MOVE)
        promise = self.lines.threes(attacker, defender)
        return [move for move, lines in promise.most_common() if lines > 1 or move & fours]

    def _spend(self, work: int) -> None:
        self.work -= work * self._slowness
        if self.work < 0:
            raise OutOfWork
        if self._deadline is not None and time.monotonic() > self._deadline:
            raise TimeoutError


class ChainSearch(ThreatSearch):
    """A search in which every run of fours is a chain: each four is made possible by the one before.

    It misses some wins. But it is quick where there is none, as it never tries unrelated fours in every order.
    """

    def wins(self, attacker: Side, defender: Side, threes: int = 0, moves: int = MOST_MOVES) -> int:
        return super().wins(attacker, defender, threes, moves) if threes else self.by_fours(attacker, defender, moves)

    def by_fours(self, attacker: Side, defender: Side, moves: int = MOST_MOVES, older: int = 0) -> int:
        """`older` holds the fours that the attacker had before its last one. It plays one of those only to block."""
        if at_once := attacker.wins:
            return at_once & -at_once
        if not moves or defender.wins.bit_count() > 1:
            return NOT_PROVED
        for fork in each(attacker.forks & (defender.wins or EVERYWHERE)):
            blocker, threat = self.play(attacker, defender, fork)
            return fork | threat.wins | blocker.fours
        fours = attacker.fours
        for move in each(fours & (defender.wins or ~older) if moves > 1 else 0):
            blocker, threat = self.play(attacker, defender, move)
            if zone := self.by_fours(*self.play(blocker, threat, threat.wins), moves - 1, fours):
                return zone | move | threat.wins | blocker.fours
        return NOT_PROVED
