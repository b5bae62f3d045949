"""Positions on a board of any size that test one skill, with the moves that are proved to lose.

That a run of threats wins does not make the other moves wrong: a quiet one may win too, more slowly. So each attack is
a race, in which a slow move loses. A move that is left unsettled counts against nobody.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice, product
from random import Random

from harness.truth.mnk.position import cells_of, each
from harness.truth.mnk.proofs import MoveSorter
from harness.truth.mnk.races import Play, chain, counter_attacks, quiet_positions, slow_races, threatened, under_attack
from harness.truth.mnk.threats import OutOfWork, ThreatSearch
from strategies.game import Game

SKILLS = FORCING_ATTACK, QUIET_ATTACK, DEFENCE = "forcing attack", "quiet attack", "defence"

_WORK_FOR_A_GLANCE = 5_000
_WORK_FOR_A_DEFENCE = 20_000
_WORK_FOR_A_PROOF = 50_000
_WORK_FOR_EACH_CELL = 4_000
"""A win that needs a three has no zone, so it is proved again after every move."""
_RACES_FROM_A_START = 4
_FIRST_STARTS, _STARTS_FOR_A_PUZZLE = 100, 30
"""Each puzzle that is found earns further tries, so little time goes on a board whose lines are easily blocked."""


@dataclass(frozen=True)
class Puzzle:
    moves: tuple[int, ...]
    """A legal game that reaches the position."""
    best: tuple[int, ...]
    """In an attack, the moves that are proved to win. In a defence, those after which a search finds no loss."""
    unsettled: tuple[int, ...] = ()
    """Every move that is neither here nor in `best` is proved to lose, and there is at least one."""


Source = Callable[[Play, Random], Iterator[Play]]
"""From a quiet position, positions that may be puzzles."""


def puzzles(game: Game, seed: int, skill: str, count: int) -> tuple[Puzzle, ...]:
    """Up to `count` different ones. A board with few lines has fewer, or none."""
    if not game.is_mnk or game.k < 3:
        return ()
    rng, found = Random(f"{seed} {game} {skill}"), dict[tuple[int, int], Puzzle]()
    sources, settle = _RECIPES[skill]
    for tried, (start, source) in enumerate(zip(quiet_positions(game, rng), cycle(sources))):
        if len(found) == count or tried >= _FIRST_STARTS + _STARTS_FOR_A_PUZZLE * len(found):
            break
        with suppress(OutOfWork):
            for play in source(start, rng):
                if puzzle := settle(play):
                    found[play.own.marks, play.other.marks] = puzzle
                    break
    return tuple(found.values())


def _from_a_race(kind: Source, start: Play, rng: Random) -> Iterator[Play]:
    races = (under_attack(start, rng) for _ in range(_RACES_FROM_A_START))
    return islice((play for race in races if race for play in kind(race, rng)), 1)


def _traps(race: Play, rng: Random) -> Iterator[Play]:
    """Follow the best-looking four for as long as it wins, to where it does not."""
    for play in counter_attacks(race, rng, least=3):
        search = ThreatSearch(play.lines, _WORK_FOR_A_GLANCE)
        with suppress(OutOfWork):
            while play.own.fours and not play.own.forks and play.is_quiet:
                tempted = play.after(max(each(play.own.fours), key=play.worth))
                tempted = tempted.after(tempted.other.wins)
                if not (chain(play.lines, tempted.own, tempted.other) or search.wins(tempted.own, tempted.other)):
                    yield play
                    break
                play = tempted


def _forcing_attack(play: Play) -> Puzzle | None:
    """The mover wins by a run of fours, and every move is settled."""
    moves = MoveSorter(ThreatSearch(play.lines, _WORK_FOR_A_PROOF), play.own, play.other)
    moves.try_a_pass()
    for move in sorted(each(moves.unsettled), key=lambda move: bool(move & play.own.fours)):
        if not (moves.settle(move, threes=0) or moves.settle(move, threes=1)):
            return None
    return Puzzle(play.moves, cells_of(moves.winning)) if moves.winning and moves.losing else None


def _quiet_attack(play: Play) -> Puzzle | None:
    """The mover's win needs a three, and every move that threatens nothing loses, a block included."""
    own, other, search = play.own, play.other, ThreatSearch(play.lines, _WORK_FOR_A_PROOF)
    if search.by_fours(own, other) or not (answers := list(search.winning_threats(other, own, threes=1))):
        return None
    if not (winning := sum(search.winning_threats(own, other, threes=1))):
        return None
    search.work, unsettled = _WORK_FOR_EACH_CELL * play.lines.game.cells, 0
    slower = each(play.lines.empty(own, other) ^ winning)
    for move in sorted(slower, key=lambda move: move not in answers):  # a block is the likeliest to hold
        attacker, defender = search.play(own, other, move)
        if not any(search.loses(*search.play(attacker, defender, answer), 1) for answer in answers if answer != move):
            if not search.by_fours(defender, attacker):
                return None
            unsettled |= move
    has_a_loser = play.lines.empty(own, other) != winning | unsettled
    return Puzzle(play.moves, cells_of(winning), cells_of(unsettled)) if has_a_loser else None


def _defence(play: Play) -> Puzzle | None:
    """The opponent would win by fours after a pass, and some move survives a short search with two threes."""
    search = ThreatSearch(play.lines, _WORK_FOR_A_PROOF)
    moves = MoveSorter(search, play.own, play.other)
    moves.try_a_pass()
    if not moves.losing:
        return None
    for threes, move in product((0, 1, 2), [*each(moves.unsettled)]):
        search.work = _WORK_FOR_A_DEFENCE
        with suppress(OutOfWork):
            if move & moves.unsettled and search.wins(*search.play(play.own, play.other, move), threes):
                moves.losing |= move
    return Puzzle(play.moves, cells_of(moves.unsettled)) if moves.unsettled else None


_RUNS: list[Source] = [*[_traps] * 4, *(partial(counter_attacks, least=fours) for fours in (4, 2, 1))]
"""Traps and long runs are the hard ones, but where k is 3 a run is seldom longer than one four."""
_RECIPES: dict[str, tuple[list[Source], Callable[[Play], Puzzle | None]]] = {
    FORCING_ATTACK: ([partial(_from_a_race, kind) for kind in _RUNS], _forcing_attack),
    QUIET_ATTACK: ([slow_races], _quiet_attack),
    DEFENCE: ([partial(threatened, least=fours) for fours in (1, 2, 2)], _defence),
}
"""For each skill, the sources that take turns, and what makes a puzzle of a position. `least` counts fours."""
