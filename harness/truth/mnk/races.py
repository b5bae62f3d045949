"""Making up positions in which the player to move must stop an attack, or win first with one of their own."""

import sys
from collections.abc import Iterator
from random import Random

from harness.truth.mnk.plausible_play import Play, attacking_moves, careful_move, idle_move
from harness.truth.mnk.position import Lines, Side, each, lines_of
from harness.truth.mnk.threats import ChainSearch
from strategies.game import Game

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
