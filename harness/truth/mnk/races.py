"""Making up positions in which the player to move must stop an attack, or win first with one of their own.

They come from seeded games that look like people's: the marks are together, on lines that can still be made.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from harness.truth.mnk.position import Lines, Side, cell_of, each, lines_of
from harness.truth.mnk.threats import ChainSearch
from strategies.game import EMPTY, Game

_CELLS_CONSIDERED = 5
_STEPS = -2, -1, -1, 0, 0, 1, 1, 2
_GROWTH = 5
"""Each further mark makes an open line worth this many times as much."""
MOST_THREATS = 10
_STAGES = 6
_FULLEST = 0.55
_MOST_MARKS = 200
_ROUNDS_TO_BUILD = 7
_ROUNDS_TO_DEEPEN = 10
_MOVES_TO_MEET_A_THREAT = 30
_FULLEST_FOR_A_SLOW_RACE = 0.25
"""On a fuller board there is seldom room for two attacks."""
_MOST_FOURS = 8
"""Open to the mover at once. Proving that one of them loses means trying the rest in every order."""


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


def quiet_positions(game: Game, rng: Random) -> Iterator[Play]:
    """From one careful game after another, a position at each stage that it reaches."""
    stride = min(game.cells * _FULLEST, _MOST_MARKS) / _STAGES
    while True:
        play: Play | None = Play.start(lines_of(game))
        for stage in range(_STAGES):
            marks = int((stage + rng.random()) * stride)
            while play and (len(play.moves) < marks or not play.is_quiet):
                play = careful_move(play, rng)
            if play:
                yield play


def under_attack(start: Play, rng: Random) -> Play | None:
    """Both build their own lines, the mover more modestly, until only fours can hold the other off."""
    play = careful_move(start, rng) if rng.random() < 0.5 else start
    for _ in range(_ROUNDS_TO_BUILD):
        if not play or not play.is_quiet:
            break
        if _is_past_defending(play):
            return play
        modest = (after for after in attacking_moves(play, rng) if not after.other.forks)
        play = next(modest, None)
        play = play and next(attacking_moves(play, rng), None)
    return None


def counter_attacks(play: Play, rng: Random, least: int) -> Iterator[Play]:
    """Positions from here in which the mover wins by a chain of at least `least` fours.

    Both go on building, but the mover never in a way that gives a shorter chain.
    """
    lines = play.lines
    for _ in range(_ROUNDS_TO_DEEPEN):
        if chain(lines, play.own, play.other, least - 1):
            return
        if chain(lines, play.own, play.other):
            yield play
        options = [
            built
            for built in attacking_moves(play, rng, avoid=play.other.fours)
            if built.other.fours.bit_count() <= _MOST_FOURS and not chain(lines, built.other, built.own, least - 1)
        ]
        if not options:
            return
        built = next((built for built in options if chain(lines, built.other, built.own)), options[0])
        if not (reply := idle_move(built, rng)):
            return
        play = reply


def slow_races(start: Play, rng: Random) -> Iterator[Play]:
    """Both build their own lines, but neither so far as to threaten a win by fours."""
    has_room = len(start.moves) <= _FULLEST_FOR_A_SLOW_RACE * start.lines.game.cells
    play = _without_fours(start, rng) if has_room else None
    for _ in range(2 * _ROUNDS_TO_BUILD):
        if not play:
            return
        yield play
        play = next((built for built in attacking_moves(play, rng) if not built.other.fours), None)


def threatened(start: Play, rng: Random, least: int) -> Iterator[Play]:
    """From a careful game: the mover has no four to play for time, and faces a chain of at least `least` fours."""
    lines, play = start.lines, careful_move(start, rng)
    for _ in range(_MOVES_TO_MEET_A_THREAT):
        if not play:
            return
        is_threatened = play.is_quiet and not play.own.fours and chain(lines, play.other, play.own)
        if is_threatened and not chain(lines, play.other, play.own, least - 1):
            yield play
        play = careful_move(play, rng)


def _without_fours(start: Play, rng: Random) -> Play | None:
    """Play on until neither player has a four to make. Each one triples the work of a proof."""
    play: Play | None = start
    for _ in range(_ROUNDS_TO_DEEPEN):
        if not play or (play.is_quiet and not (play.own.fours or play.other.fours)):
            return play
        spare = play.is_quiet and not play.other.forks and play.own.fours & ~play.own.forks
        play = play.after(max(each(spare), key=play.worth)) if spare else careful_move(play, rng)
    return None


def chain(lines: Lines, own: Side, other: Side, fours: int = MOST_THREATS) -> int:
    """The zone of a win for the mover by a chain of at most so many fours; 0 if there is none."""
    return ChainSearch(lines, sys.maxsize).by_fours(own, other, fours)


def _is_past_defending(play: Play) -> bool:
    cells = play.other.forks and chain(play.lines, play.other, play.own)
    blocked = map(play.after, each(cells & ~play.own.fours))
    return bool(cells) and all(chain(play.lines, after.own, after.other, 2) for after in blocked)
