"""From the games to the standings."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from harness.loading.contestant import Contestant
from harness.loading.engine import is_engine
from harness.results import Interval
from harness.stats import ratings
from harness.tasks.move_selection.playing.matches import GamePair, Record, evidence
from harness.tournament_results import Pairing, Standing


def standings(
    players: Sequence[Contestant], pairs: Sequence[GamePair], seed: int
) -> tuple[list[Standing], list[Pairing]]:
    """Both with the strongest first."""
    names = [player.name for player in players]
    points = evidence(names, pairs)
    rated, openings = ratings.rate(points, seed), np.count_nonzero(points + points.transpose(0, 2, 1), axis=0)
    ranks, records = rated.ranks, [Record(name, pairs) for name in names]

    def standing(index: int) -> Standing:
        player, record = players[index], records[index]
        wins, draws, losses = record.score(*names)
        return Standing(
            strategy=player.name,
            rank=ranks[index],
            elo=rated.elo[index],
            wins=wins,
            draws=draws,
            losses=losses,
            forfeits=len(record.forfeits),
            seconds=record.total.per_move,
            source=player.source,
            description=player.description,
            variant_of=player.variant_of,
            is_engine=is_engine(player.code),
        )

    def pairing(higher: int, lower: int) -> Pairing:
        wins, draws, losses = records[higher].score(names[lower])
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

    order = sorted(range(len(names)), key=lambda index: (ranks[index], -rated.elo[index].median))
    return [*map(standing, order)], [pairing(*two) for two in combinations(order, 2)]
