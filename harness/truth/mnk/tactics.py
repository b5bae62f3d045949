"""Choosing moves in an m,n,k position that is won or lost, and reviewing a game, with the search by threats."""

from collections.abc import Sequence
from contextlib import suppress

from harness.truth.mnk.position import Lines, Side, cell_of, each, lines_of
from harness.truth.mnk.proofs import MOST_THREES
from harness.truth.mnk.threats import MOST_MOVES, ChainSearch, OutOfWork, ThreatSearch
from strategies.game import EMPTY, Game

_WORK_FOR_A_MOVE = 400_000
"""About a tenth of a second. On a board of up to 16 cells the search ends well within it."""
_WORK_TO_REFUTE = 16_000
"""For each question about one move of a game. Most take far less, and a game has only a few that take it all."""
_WORK_TO_VOUCH = 100_000
"""For a move that is about to be called better, so about once a game. Four times as much moves one mark in twenty."""
_SUSPICION = 3
"""A second such move is tried only if the first was refuted. That is rare, and so it gets this many times the work."""


class MnkTactics:
    """Each choice gets `effort` times the usual work. What it learns in one choice, it keeps for the next."""

    def __init__(self, game: Game, effort: float = 1.0) -> None:
        self._lines, self._work = lines_of(game), int(effort * _WORK_FOR_A_MOVE)
        self._search = ThreatSearch(self._lines, self._work)

    def quickest_win(self, board: Sequence[int], among: Sequence[int] = ()) -> int | None:
        """The move that is proved to win soonest, if any is. `among` limits the choice."""
        own, other = self._sides(board)
        allowed = sum(1 << cell for cell in among) or self._lines.empty(own, other)
        move, _ = self._quickest(own, other, allowed)
        return cell_of(move) if move else None

    def longest_defence(self, board: Sequence[int]) -> int:
        """The move after which the opponent's quickest proved win is longest."""
        own, other = self._sides(board)
        replies = _defences(self._search, own, other)
        longest, most = replies[0], -1
        for reply in replies if len(replies) > 1 else ():
            attacker, defender = self._lines.play(own, other, reply)
            _, length = self._quickest(attacker, defender, self._lines.empty(attacker, defender))
            if length > most:
                longest, most = reply, length
            if self._search.work < 0:
                break
        return cell_of(longest)

    def _sides(self, board: Sequence[int]) -> tuple[Side, Side]:
        """A new question, with a new budget."""
        self._search.work = self._work
        return self._lines.sides(board)

    def _quickest(self, own: Side, other: Side, allowed: int) -> tuple[int, int]:
        """The move, or 0, and the number of moves before the winning one. Each further three may shorten the win."""
        if at_once := own.wins & allowed:
            return next(each(at_once)), 0
        quickest, length, search = 0, MOST_MOVES + 1, self._search
        with suppress(OutOfWork):
            for threes in range(MOST_THREES + 1):
                if threes + 1 >= length:
                    break
                if not quickest:
                    if not (threat := search.winning_threat(own, other, threes)[0]):
                        continue
                    quickest = threat & allowed
                tried = (other.wins or (allowed if threes else own.fours)) & allowed
                for moves in range(threes + 1, min(length, self._lines.empty(own, other).bit_count())):
                    if move := self._first_to_win(own, other, tried, threes, moves):
                        quickest, length = move, moves
                        break
        return quickest, length

    def _first_to_win(self, own: Side, other: Side, tried: int, threes: int, moves: int) -> int:
        for move in _likeliest_first(self._lines, own, other, tried):
            if self._search.loses(*self._search.play(own, other, move), threes, moves - 1):
                return move
        return 0


class MnkReview:
    """What threats prove about the moves of one game, and about others in their place."""

    def __init__(self, game: Game) -> None:
        self._search = ChainSearch(lines_of(game), 0)
        self._vouched = False
        self._candidates: dict[tuple[int, ...], list[int]] = {}
        """Kept, since a second search would get further with what the first has learned, and might differ."""
        self._moves: tuple[int, ...] = ()
        self._positions = [self._search.lines.sides([EMPTY] * game.cells)]
        """One for each beginning of `_moves`, since the next question shares most of them."""

    def loses(self, moves: tuple[int, ...], depth: int = 0) -> bool:
        """Is the last move proved to lose: to fours, at depth 1 also to threes, and at depth 2 with far more work?"""
        own, other = self._ask_about(moves[:-1])
        if depth > 1:
            self._search.work = _WORK_TO_VOUCH * (_SUSPICION if self._vouched else 1)
            self._vouched = True
        if own.wins >> moves[-1] & 1:
            return False
        after = self._search.lines.play(own, other, 1 << moves[-1])
        with suppress(OutOfWork):
            if not depth:  # a game has few such questions, so they can afford fours in every order
                return bool(ThreatSearch(self._search.lines, _WORK_TO_REFUTE).wins(*after))
            return any(self._search.wins(*after, threes) for threes in range(MOST_THREES + 1))
        return False

    def candidates(self, moves: tuple[int, ...]) -> list[int]:
        """A win comes first. A four that does not win only puts the attack off, so it comes after the quiet moves."""
        if moves in self._candidates:
            return self._candidates[moves]
        own, other = self._ask_about(moves)
        defences, wins, fours = _defences(self._search, own, other), own.wins, own.fours
        self._search.work = _WORK_TO_REFUTE
        with suppress(OutOfWork):
            wins = wins or self._search.winning_threat(own, other, 0)[0]
        defences.sort(key=lambda move: (not move & wins, bool(move & fours)))
        return self._candidates.setdefault(moves, [*map(cell_of, defences)])

    def _ask_about(self, moves: tuple[int, ...]) -> tuple[Side, Side]:
        """The position after these moves, with a new budget."""
        self._search.work = _WORK_TO_REFUTE
        while self._moves != moves[: len(self._moves)]:
            self._moves = self._moves[:-1]
            self._positions.pop()
        for move in moves[len(self._moves) :]:
            self._positions.append(self._search.lines.play(*self._positions[-1], 1 << move))
        self._moves = moves
        return self._positions[-1]


def _defences(search: ThreatSearch, own: Side, other: Side) -> list[int]:
    """The moves that may stop the opponent's run of fours, or every move if there is none. All the rest lose."""
    zone = 0
    with suppress(OutOfWork):
        zone = other.wins or search.by_fours(other, own)
    empty = search.lines.empty(own, other)
    return _likeliest_first(search.lines, other, own, empty & (zone | own.wins) if zone else empty)


def _likeliest_first(lines: Lines, attacker: Side, defender: Side, moves: int) -> list[int]:
    """By what a cell is worth to the attacker, whoever takes it."""
    if moves.bit_count() <= 1:
        return [*each(moves)]
    promise, fours, forks = lines.threes(attacker, defender), attacker.fours, attacker.forks
    return sorted(each(moves), key=lambda move: (not move & forks, not move & fours, -promise[move]))
