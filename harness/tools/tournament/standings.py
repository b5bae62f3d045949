"""From the games to the standings."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from harness.loading.contestant import Contestant
from harness.results import Interval
from harness.stats import ratings
from harness.tools.tournament.jobs import GamePair
from harness.tools.tournament.openings import Moves
from harness.tournament_results import Pairing, Standing


def standings(
    players: Sequence[Contestant], pairs: Sequence[GamePair], seed: int
) -> tuple[list[Standing], list[Pairing]]:
    """Both with the strongest first."""
    names = [player.name for player in players]
    points = evidence(names, pairs)
    rated, openings = ratings.rate(points, seed), np.count_nonzero(points + points.transpose(0, 2, 1), axis=0)
    outcomes: Counter[tuple[str, str, int]] = Counter()
    forfeits: Counter[str | None] = Counter()
    seconds, moves = defaultdict[str, float](float), Counter[str]()
    for pair in pairs:
        for game, spent, made in zip(pair.games, pair.seconds, pair.moves, strict=True):
            outcomes.update([(game.x, game.o, game.result), (game.o, game.x, -game.result)])
            forfeits[game.loser] += game.forfeit is not None
            seconds[game.x] += spent
            moves[game.x] += made

    def record(name: str, opponents: Sequence[str]) -> list[int]:
        return [sum(outcomes[name, opponent, result] for opponent in opponents) for result in (1, 0, -1)]

    def standing(index: int) -> Standing:
        player, (wins, draws, losses) = players[index], record(names[index], names)
        return Standing(
            strategy=player.name,
            rank=rated.ranks[index],
            elo=rated.elo[index],
            wins=wins,
            draws=draws,
            losses=losses,
            forfeits=forfeits[player.name],
            seconds=seconds[player.name] / max(1, moves[player.name]),
            source=player.source,
            description=player.description,
            variant_of=player.variant_of,
        )

    def pairing(higher: int, lower: int) -> Pairing:
        wins, draws, losses = record(names[higher], [names[lower]])
        gap = rated.gaps[key := (min(higher, lower), max(higher, lower))]
        return Pairing(
            strategy=names[higher],
            opponent=names[lower],
            wins=wins,
            draws=draws,
            losses=losses,
            openings=int(openings[key]),
            elo=gap if higher < lower else Interval(0.0 - gap.median, 0.0 - gap.high, 0.0 - gap.low),
            separated=key in rated.separated,
        )

    order = sorted(range(len(names)), key=lambda index: (rated.ranks[index], -rated.elo[index].median))
    return [*map(standing, order)], [pairing(*two) for two in combinations(order, 2)]


def evidence(names: Sequence[str], pairs: Sequence[GamePair]) -> ratings.Floats:
    """The points from each opening, for `ratings.rate`. Repeating a game adds nothing.

    However often two players play an opening, it weighs as one pair of games, with their mean score. A pair is dropped
    if one of its games has been played from another opening, as happens when one opening leads into another.
    """
    scores: dict[Moves, dict[tuple[int, int], list[float]]] = {}
    first_played_from: dict[int, Moves] = {}
    numbers = {name: index for index, name in enumerate(names)}
    for pair in pairs:
        there, back = pair.games
        opening = there.moves[: there.opening]
        origins = [first_played_from.setdefault(hash((game.x, game.o, game.moves)), opening) for game in pair.games]
        if origins == [opening, opening]:
            own = scores.setdefault(opening, {}).setdefault((numbers[there.x], numbers[there.o]), [])
            own.append(1 + (there.result - back.result) / 2)
    points = np.zeros((max(1, len(scores)), len(names), len(names)))
    for row, by_pairing in zip(points, scores.values(), strict=False):
        for (first, second), own in by_pairing.items():
            row[first, second] = sum(own) / len(own)
            row[second, first] = 2 - row[first, second]
    return points
