"""Seeded openings, no two alike under the board's symmetries, and as even as can be known."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations, islice
from random import Random

from harness.games.family import family_of
from harness.games.random_games import Moves
from harness.games.referee import Referee
from harness.truth import oracle
from strategies import Game
from strategies.symmetry import symmetries

_MISSES = 300
"""After so many random tries in a row that find nothing new, openings get one move longer."""
_SOLVED_LENGTHS, _SCATTERED_LENGTHS = range(2, 7), range(3, 9)
_CENTRE = 7
"""The side of the square in the middle of the board that openings are played in."""


@dataclass(frozen=True)
class Openings:
    distinct: tuple[Moves, ...]
    balanced: bool
    """All are solved draws."""

    def at(self, index: int) -> Moves:
        """A small board may have fewer than were asked for. They then come round again."""
        return self.distinct[index % len(self.distinct)]


def choose_openings(game: Game, count: int, seed: int) -> Openings:
    """Up to `count`. More of them, with the same seed, begin with the same ones."""
    rng, seen = Random(f"{seed} {game} openings"), set[object]()
    if oracle.reach(game) < game.cells:
        found = [*islice(_search(game, _SCATTERED_LENGTHS, _is_scattered, rng, seen), count)]
        return Openings(tuple(found or [()]), balanced=False)
    drawn = [*islice(_search(game, _SOLVED_LENGTHS, _is_drawn, rng, seen), count)]
    # A game that one side wins, as Tritego, has too few early draws to rest a rating on.
    wanted = 0 if drawn and _is_drawn(Referee(game)) else count - len(drawn)
    others = [*islice(_search(game, _SOLVED_LENGTHS, _is_quiet, rng, seen), wanted)]
    return Openings(tuple(drawn + others or [()]), balanced=bool(drawn) and not others)


def _search(
    game: Game, lengths: range, is_fit: Callable[[Referee], bool], rng: Random, seen: set[object]
) -> Iterator[Moves]:
    family = family_of(game)
    cells = [row * game.cols + col for row in _middle(game.rows) for col in _middle(game.cols)]
    for length in range(lengths.start, min(lengths.stop, game.cells // 2 + 1, len(cells))):
        misses = 0
        while misses < _MISSES:
            referee, misses = Referee(game), misses + 1
            while referee.outcome is None and len(referee.history) < length:
                move = rng.choice(cells) * family.moves_per_cell + rng.randrange(family.moves_per_cell)
                if referee.is_legal(move):
                    referee.play(referee.canonical(move))
            if referee.outcome is None and (key := _class_of(referee)) not in seen and is_fit(referee):
                seen.add(key)
                misses = 0
                yield tuple(referee.history)


def _middle(side: int) -> range:
    margin = max(0, side - _CENTRE) // 2
    return range(margin, side - margin)


def _marks(referee: Referee) -> list[tuple[int, int]]:
    return [(cell, mark) for cell, mark in enumerate(referee.board) if mark]


def _class_of(referee: Referee) -> object:
    marks = _marks(referee)
    return min(tuple(sorted((image[cell], mark) for cell, mark in marks)) for image in symmetries(referee.game))


def _is_drawn(referee: Referee) -> bool:
    return oracle.analyse(referee.game, referee.board).value == 0


def _is_quiet(referee: Referee) -> bool:
    """The player to move cannot win at once."""
    return all(Referee(referee.game, referee.history).play(move) != referee.player for move in referee.moves())


def _is_scattered(referee: Referee) -> bool:
    """Neither player has a start on a line: no run of k cells holds two like marks."""
    game = referee.game
    for (one, mark), (other, others_mark) in combinations(_marks(referee), 2):
        down, across = abs(one // game.cols - other // game.cols), abs(one % game.cols - other % game.cols)
        if mark == others_mark and max(down, across) < game.k and (down == across or 0 in (down, across)):
            return False
    return True
