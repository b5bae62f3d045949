"""Legal games that put a win check for Tritego or Pentago through every way of ending, and of nearly ending.

A game is built backwards: first the board that its last move should give, then that move, then any quiet way there.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import count, islice, product
from random import Random
from typing import TypeVar

from harness.games.lines import winning_lines
from harness.games.random_games import Moves
from harness.games.referee import Referee
from harness.games.twist import TURNS, line_owners, turned
from strategies.game import EMPTY, Game, O, X

Line = tuple[int, ...]
Marks = dict[int, int]
"""What some cells must hold. The others are free to take the marks that make the counts legal."""
Item = TypeVar("Item")

_TRIES = 40
_FULL_BOARDS = 16


def twist_games(game: Game, seed: int, thorough: bool) -> list[Moves]:
    """Distinct legal games, shortest first. Some stop before the end.

    Every line is made for both players by placing, by their own turn, by the other's turn and beside a line of the
    other. `thorough` does each with every cell last and every turn, where otherwise one is drawn.
    """
    builder = _Builder(game, Random(seed), thorough)
    games: list[Moves | None] = []
    for line, player in product(winning_lines(game), (X, O)):
        games += builder.lines_by_placing(line, player)
        games += builder.lines_by_turning(line, player)
        games += builder.near_misses(line, player)
    games += builder.runs_across_the_edge()
    games += builder.long_runs()
    games += builder.full_boards()
    games += (builder.random_game() for _ in range(300 if thorough else 40))
    return sorted({moves for moves in games if moves}, key=lambda moves: (len(moves), moves))


class _Builder:
    """Each method yields games, and None where the marks it asks for cannot come about."""

    def __init__(self, game: Game, rng: Random, thorough: bool) -> None:
        self._game, self._rng, self._thorough = game, rng, thorough

    def lines_by_placing(self, line: Line, player: int) -> Iterator[Moves | None]:
        """The move names a turn that must not be made: it would break the line, or give the other player one."""
        marks = dict.fromkeys(line, player)
        for cell in self._some(line):
            yield self._placing(marks, player, cell * TURNS + self._rng.choice(self._turns_across(line)))
        for turn, rival in self._shuffled(list(product(range(TURNS), winning_lines(self._game)))):
            unturned = self._unturned(dict.fromkeys(rival, -player), turn)
            if not unturned.keys() & marks.keys() and set(unturned) != set(rival):
                moves = self._placing(marks | unturned, player, self._rng.choice(line) * TURNS + turn)
                if moves:
                    yield moves
                    return

    def lines_by_turning(self, line: Line, player: int) -> Iterator[Moves | None]:
        """The line appears only with the turn: the player's own, the other's, and one that makes a line for each."""
        marks, turns = dict.fromkeys(line, player), self._turns_across(line)
        for mover in player, -player:
            yield from self._enough(self._turning(marks, mover, turn) for turn in self._shuffled(turns))
        rivals = [rival for rival in winning_lines(self._game) if marks.keys().isdisjoint(rival)]
        yield from self._enough(
            self._turning(marks | dict.fromkeys(rival, -player), player, turn)
            for rival, turn in self._shuffled(list(product(rivals, turns)))
            if turn in self._turns_across(rival)
        )

    def near_misses(self, line: Line, player: int) -> Iterator[Moves | None]:
        """A line with a gap, a blocked one, and one that the opposite turn would have made."""
        marks, turns = dict.fromkeys(line, player), self._turns_across(line)
        for cell, mark in self._some(list(product(line, (EMPTY, -player)))):
            yield self._turning(marks | {cell: mark}, player, self._rng.choice(turns))
        for turn in self._some(turns):
            yield self._turning(self._unturned(self._unturned(marks, turn), turn), player, turn)

    def runs_across_the_edge(self) -> Iterator[Moves | None]:
        game = self._game
        runs = [
            run
            for step, first in product((1, game.cols - 1, game.cols + 1), range(game.cells))
            if (run := tuple(range(first, first + game.k * step, step)))[-1] < game.cells
            and run not in winning_lines(game)
        ]
        for run in runs:
            for player in self._some((X, O)):
                yield self._turning(dict.fromkeys(run, player), player, self._rng.randrange(TURNS))

    def long_runs(self) -> Iterator[Moves | None]:
        """One more than k in a line, completed inside."""
        for first, second in product(winning_lines(self._game), repeat=2):
            if first[1:] == second[:-1]:
                for player in self._some((X, O)):
                    move = self._rng.choice(first[1:]) * TURNS + self._rng.randrange(TURNS)
                    yield self._placing(dict.fromkeys(first + second, player), player, move)

    def full_boards(self) -> Iterator[Moves]:
        """Every last move of some games that come to the last cell."""
        half = self._game.cells // 2
        boards = (self._shuffled([X] * half + [O] * (half - 1) + [EMPTY]) for _ in count())
        reached = ((moves, board.index(EMPTY)) for board in boards if (moves := self._way_to(board)))
        for moves, cell in islice(reached, _FULL_BOARDS):
            yield from ((*moves, cell * TURNS + turn) for turn in range(TURNS))

    def random_game(self) -> Moves:
        referee = Referee(self._game)
        while referee.outcome is None:
            cell = self._rng.choice([cell for cell, mark in enumerate(referee.board) if mark == EMPTY])
            referee.play(cell * TURNS + self._rng.randrange(TURNS))
        return tuple(referee.history)

    def _placing(self, marks: Marks, mover: int, move: int) -> Moves | None:
        """A game that ends with these marks, by a move that wins before its turn."""
        return self._first(lambda: self._ending(self._filled(marks, mover), move))

    def _turning(self, marks: Marks, mover: int, turn: int) -> Moves | None:
        """A game that comes to these marks by the turn in its last move."""

        def attempt() -> Moves | None:
            board = self._filled(marks, mover)
            placed = board and turned(self._game, board, turn ^ 1)
            if not placed or line_owners(self._game, placed):
                return None
            cell = self._rng.choice([cell for cell, mark in enumerate(placed) if mark == mover])
            return self._ending(placed, cell * TURNS + turn)

        return self._first(attempt)

    def _filled(self, marks: Marks, mover: int) -> list[int] | None:
        """A board with these marks, and as few more as the counts need once `mover` has moved. They add no line."""
        board = [marks.get(cell, EMPTY) for cell in range(self._game.cells)]
        surplus = sum(board) - (mover == X)
        free = [cell for cell in range(self._game.cells) if cell not in marks]
        lines = self._lines_on(board)
        for cell in self._rng.sample(free, abs(surplus)):
            board[cell] = O if surplus > 0 else X
        return board if self._lines_on(board) == lines else None

    def _ending(self, placed: list[int] | None, move: int) -> Moves | None:
        """A game whose last move puts its mark down on `placed`."""
        if not placed:
            return None
        moves = self._way_to([EMPTY if cell == move // TURNS else mark for cell, mark in enumerate(placed)])
        return None if moves is None else (*moves, move)

    def _way_to(self, board: list[int]) -> Moves | None:
        """Moves that lead to a board with no line at any moment, found by taking them back at random."""
        if line_owners(self._game, board):
            return None
        moves = []
        while any(board):
            for turn in self._shuffled(range(TURNS)):
                if not line_owners(self._game, placed := turned(self._game, board, turn ^ 1)):
                    break
            else:
                return None
            board, mover = placed, X if sum(placed) else O
            cell = self._rng.choice([cell for cell, mark in enumerate(board) if mark == mover])
            board[cell] = EMPTY
            moves.append(cell * TURNS + turn)
        return tuple(reversed(moves))

    def _lines_on(self, board: list[int]) -> list[Line]:
        return [line for line in winning_lines(self._game) if abs(sum(board[cell] for cell in line)) == len(line)]

    def _unturned(self, marks: Marks, turn: int) -> Marks:
        """Where marks stood before a turn."""
        sources = turned(self._game, range(self._game.cells), turn)
        return {sources[cell]: mark for cell, mark in marks.items()}

    def _turns_across(self, line: Line) -> list[int]:
        """The turns that break a line, or make it."""
        return [turn for turn in range(TURNS) if set(self._unturned(dict.fromkeys(line, X), turn)) != set(line)]

    def _first(self, attempt: Callable[[], Moves | None]) -> Moves | None:
        return next(filter(None, (attempt() for _ in range(_TRIES))), None)

    def _enough(self, games: Iterator[Moves | None]) -> Iterator[Moves]:
        return islice(filter(None, games), TURNS if self._thorough else 1)

    def _some(self, items: Sequence[Item]) -> Sequence[Item]:
        return items if self._thorough else [self._rng.choice(items)]

    def _shuffled(self, items: Sequence[Item]) -> list[Item]:
        return self._rng.sample(items, len(items))
