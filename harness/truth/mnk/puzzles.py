"""Positions on a board of any size in which the mover is proved to win, and every other move is proved to lose.

That a run of threats wins does not make the other moves wrong: a quiet one may win too, more slowly. So each position
is a race, in which a slow move loses. One in which any move is left unsettled is thrown away.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from random import Random

from harness.truth.mnk.plausible_play import Play
from harness.truth.mnk.position import Side, cells_of, each
from harness.truth.mnk.proofs import Moves
from harness.truth.mnk.races import MOST_THREATS, chain, counter_attacks, quiet_positions, under_attack
from harness.truth.mnk.threats import OutOfWork, ThreatSearch
from strategies.game import Game

_WORK_FOR_A_TRAP = 5_000
_WORK_FOR_A_PROOF = 50_000
_RACES_FROM_A_START = 4
_STARTS_FOR_A_PUZZLE = 4
_LONG = 4
"""A run of this many fours is hard even if it begins with the best-looking one."""

Kind = Callable[[Play, Random], Iterator[Play]]
"""From a position whose mover is under attack, positions that may be puzzles."""


@dataclass(frozen=True)
class Puzzle:
    moves: tuple[int, ...]
    """A legal game that reaches the position."""
    best: tuple[int, ...]
    """Every move that wins. All the others lose, and there is at least one."""
    threats: int
    """The fewest fours that win, a block counting as one; 0 for a win at once."""
    must_block: bool
    """The opponent is one mark short of a line, and the mover is not."""


def puzzles(game: Game, seed: int, count: int) -> tuple[Puzzle, ...]:
    """Up to `count` different ones, by their number of marks. A board with few lines has fewer, or none."""
    if not game.is_mnk or game.k < 3:
        return ()
    rng, found = Random(f"{seed} {game} puzzles"), dict[tuple[int, int], Puzzle]()
    starts = quiet_positions(game, rng)
    shares: list[tuple[Kind, int]] = [
        (_wins_at_once, max(count // 12, 1)),
        (_blocks, count // 12),
        (_traps, count // 2),
        (partial(counter_attacks, least=_LONG), count // 4),
        (partial(counter_attacks, least=2), count),
        (partial(counter_attacks, least=1), count),  # where k is 3 there is seldom a longer run
    ]
    for kind, share in shares:
        wanted = min(len(found) + share, count)
        for start in islice(starts, _STARTS_FOR_A_PUZZLE * (wanted - len(found))):
            if play := _first_of(kind, start, rng):
                if (marks := (play.own.marks, play.other.marks)) not in found and (puzzle := _puzzle(play)):
                    found[marks] = puzzle
                if len(found) == wanted:
                    break
        if not found:  # lines are so easily blocked here that no attack gets going
            break
    return tuple(sorted(found.values(), key=lambda puzzle: len(puzzle.moves)))


def _first_of(kind: Kind, start: Play, rng: Random) -> Play | None:
    races = (under_attack(start, rng) for _ in range(_RACES_FROM_A_START))
    return next((play for race in races if race for play in kind(race, rng)), None)


def _traps(race: Play, rng: Random) -> Iterator[Play]:
    """Follow the best-looking four for as long as it wins, to where it does not."""
    for play in counter_attacks(race, rng, least=3):
        search = ThreatSearch(play.lines, _WORK_FOR_A_TRAP)
        with suppress(OutOfWork):
            while play.own.fours and not play.own.forks and play.is_quiet:
                tempted = play.after(max(each(play.own.fours), key=play.worth))
                tempted = tempted.after(tempted.other.wins)
                if not (chain(play.lines, tempted.own, tempted.other) or search.wins(tempted.own, tempted.other)):
                    yield play
                    break
                play = tempted


def _blocks(race: Play, rng: Random) -> Iterator[Play]:
    """The player under attack makes a four in vain."""
    return map(race.after, each(race.own.fours & ~race.own.forks))


def _wins_at_once(race: Play, rng: Random) -> Iterator[Play]:
    """The player under attack makes a four, and the other makes one too instead of blocking."""
    return (play.after(move) for play in _blocks(race, rng) for move in each(play.own.forks & ~play.other.wins))


def _puzzle(play: Play) -> Puzzle | None:
    """None unless every move is settled, some as winning and some as losing."""
    own, other, search = play.own, play.other, ThreatSearch(play.lines, _WORK_FOR_A_PROOF)
    moves = Moves(search, own, other)
    try:
        moves.try_a_pass()
        for move in sorted(each(moves.unsettled), key=lambda move: bool(move & own.fours)):
            if not (moves.settle(move, threes=0) or moves.settle(move, threes=1)):
                return None
        if not (moves.winning and moves.losing):
            return None
        must_block = bool(other.wins and not own.wins)
        if must_block:
            other, own = search.play(own, other, other.wins)
        threats = _fewest_fours(search, own, other)
    except OutOfWork:
        return None
    return None if threats is None else Puzzle(play.moves, cells_of(moves.winning), threats + must_block, must_block)


def _fewest_fours(search: ThreatSearch, own: Side, other: Side) -> int | None:
    return next((fours for fours in range(MOST_THREATS + 1) if search.wins(own, other, 0, fours)), None)
