"""Seeded m,n,k games that look like people's: the marks are together, on lines that can still be made."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from harness.truth.mnk.position import Lines, Side, cell_of, each
from strategies.game import EMPTY

_CELLS_CONSIDERED = 5
_STEPS = -2, -1, -1, 0, 0, 1, 1, 2
_GROWTH = 5
"""Each further mark makes an open line worth this many times as much."""


@dataclass(frozen=True)
class Play:
    """A game in which nobody has a line."""

    lines: Lines
    moves: tuple[int, ...]
    own: Side
    """The player to move."""
    other: Side

    @classmethod
    def start(cls, lines: Lines) -> "Play":
        return cls(lines, (), *lines.sides([EMPTY] * lines.game.cells))

    def after(self, move: int) -> "Play":
        return Play(self.lines, (*self.moves, cell_of(move)), *self.lines.play(self.own, self.other, move))

    @property
    def is_quiet(self) -> bool:
        """Neither player is one mark short of a line."""
        return not (self.own.wins or self.other.wins)

    def worth(self, move: int) -> int:
        """How good the move looks at a glance: what it adds to the mover's open lines, and takes from the other's."""
        return self.gain(move) + _open_lines(self.lines.through(move), self.other.marks, self.own.marks)

    def gain(self, move: int) -> int:
        return (_GROWTH - 1) * _open_lines(self.lines.through(move), self.own.marks, self.other.marks)


def careful_move(play: Play, rng: Random) -> Play | None:
    """Block a four, or else stop a fork, or else play what looks best. None if the game is as good as over.

    Spare fours are played out: each one that is left on the board triples the work of a proof.
    """
    own, other = play.own, play.other
    if own.wins:
        return None
    urgent = other.wins or other.forks or (own.fours & ~own.forks if len(own.pairs) > 1 else 0)
    moves = [*each(urgent)] or [move for move in _nearby(play, rng) if not move & own.forks]
    return play.after(max(moves, key=play.worth)) if moves else None


def attacking_moves(play: Play, rng: Random, avoid: int = 0) -> Iterator[Play]:
    """A few moves that build the mover's lines with no thought of defence, the best first. None makes a four."""
    threes = list(play.lines.threes(play.own, play.other))
    moves = rng.sample(threes, min(len(threes), _CELLS_CONSIDERED)) + _nearby(play, rng)
    avoid |= play.own.fours
    return map(play.after, sorted((move for move in moves if not move & avoid), key=play.gain, reverse=True))


def idle_move(play: Play, rng: Random) -> Play | None:
    """A move among the marks that builds a little, and neither makes a four nor stops one."""
    moves = [move for move in _nearby(play, rng) if not move & (play.own.fours | play.other.fours)]
    return play.after(max(moves, key=play.gain)) if moves else None


def _nearby(play: Play, rng: Random) -> list[int]:
    """A few empty cells, each within two steps of a mark, or at first of the centre. Failing that, any one."""
    game, empty = play.lines.game, play.lines.empty(play.own, play.other)
    anchors = play.moves or (game.rows // 2 * game.cols + game.cols // 2,)
    moves = []
    for _ in range(4 * _CELLS_CONSIDERED):
        row, col = divmod(rng.choice(anchors), game.cols)
        down, across = rng.choices(_STEPS, k=2)
        row, col = row + down, col + across
        if 0 <= row < game.rows and 0 <= col < game.cols and (move := empty & 1 << row * game.cols + col):
            moves.append(move)
            if len(moves) == _CELLS_CONSIDERED:
                break
    return moves or ([rng.choice([*each(empty)])] if empty else [])


def _open_lines(lines: list[int], own: int, other: int) -> int:
    return sum([_GROWTH ** (line & own).bit_count() for line in lines if not line & other])
