"""Long legal games: crowded boards on which nobody has won yet."""

from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest
from random import Random

from harness.games.lines import longest_run, winning_lines
from harness.games.referee import Referee
from strategies.game import EMPTY, Game, O, X

Moves = tuple[int, ...]
_TRIES = 12
_MOST_RANDOM_CHANGES = 600


def alternate(x_cells: Iterable[int], o_cells: Iterable[int]) -> Moves:
    return tuple(cell for cell in chain.from_iterable(zip_longest(x_cells, o_cells)) if cell is not None)


def random_game(game: Game, rng: Random, lasting: int = 0) -> Moves:
    """Random moves to the end of the game. Before move `lasting`, a move that ends it is made only if all do."""
    referee = Referee(game)
    free = list(range(game.cells))
    rng.shuffle(free)
    while referee.outcome is None:
        if game.is_mnk:
            options = free
        else:
            options = referee.moves()
            rng.shuffle(options)
        for index in reversed(range(len(options))):
            if referee.play(options[index]) is None or len(referee.history) >= lasting or index == 0:
                del options[index]
                break
            referee.undo()
    return tuple(referee.history)


def unfinished(game: Game, rng: Random, open_cells: int) -> Moves | None:
    """Moves to a position with so many open cells, or None if none was found."""
    played = game.cells - open_cells
    if game.cells <= 49 or not game.is_mnk:
        for _ in range(3):
            moves = random_game(game, rng, lasting=played + 1)
            if len(moves) > played:
                return moves[:played]
    drawn = drawn_game(game, rng) if game.is_mnk else None
    return None if drawn is None else drawn[:played]


def drawn_game(game: Game, rng: Random) -> Moves | None:
    """A game that fills the board with no line."""
    for _ in range(_TRIES):
        full = _LineFreeBoard(game, rng)
        if full.balance():
            return full.moves()
    return None


def won_on_last_cell(game: Game, rng: Random) -> Moves | None:
    """A game whose only win is made on the last free cell."""
    player = X if game.cells % 2 else O
    for _ in range(_TRIES):
        full = _LineFreeBoard(game, rng)
        *rest, last = rng.sample(rng.choice(winning_lines(game)), game.k)
        full.board[last] = EMPTY
        if all(full.set_mark(cell, player) for cell in rest) and full.balance(keep=rest):
            return (*full.moves(), last)
    return None


class _LineFreeBoard:
    """A full board that never holds a line. It starts as a pattern with no three in a row, then varies at random."""

    def __init__(self, game: Game, rng: Random) -> None:
        self._game, self._rng = game, rng
        self.board = [EMPTY] * game.cells
        shift, upright = rng.randrange(4), rng.random() < 0.5
        for cell in range(game.cells):
            along, across = divmod(cell, game.cols)[:: 1 if upright else -1]
            self.board[cell] = X if (along + (across + shift) // 2) % 2 else O
        for _ in range(min(2 * game.cells, _MOST_RANDOM_CHANGES)):
            self.set_mark(rng.randrange(game.cells), rng.choice((X, O)))

    def set_mark(self, cell: int, player: int) -> bool:
        """Give the cell to the player, unless that makes a line."""
        before, self.board[cell] = self.board[cell], player
        if len(longest_run(self._game, self.board, cell)) < self._game.k:
            return True
        self.board[cell] = before
        return False

    def balance(self, keep: Sequence[int] = ()) -> bool:
        """Try to give each player as many marks as a game would."""
        cells = [cell for cell, mark in enumerate(self.board) if mark != EMPTY and cell not in keep]
        surplus = sum(self.board) - (len(cells) + len(keep)) % 2
        for cell in self._rng.sample(cells, len(cells)):
            if surplus * self.board[cell] > 0 and self.set_mark(cell, -self.board[cell]):
                surplus += 2 * self.board[cell]
        return surplus == 0 and self._game.k > 2

    def moves(self) -> Moves:
        cells = self._rng.sample(range(len(self.board)), len(self.board))
        return alternate(*([cell for cell in cells if self.board[cell] == player] for player in (X, O)))
