"""Each search on each win check."""

from collections import defaultdict
from dataclasses import dataclass

from harness.report.content.leaderboard import Leaderboard, cost, game_order
from harness.results import MatrixPoint


@dataclass(frozen=True)
class Matrix:
    title: str
    points: dict[tuple[str, str], MatrixPoint]
    """By search, then win check."""

    @property
    def searches(self) -> list[str]:
        return list(dict.fromkeys(search for search, _ in self.points))

    @property
    def checks(self) -> list[str]:
        """Fastest first under the first search, then any that were not ranked."""
        first = self.searches[0]
        order = sorted(
            self.points.values(), key=lambda each: (each.rank is None, each.search != first, cost(each) or 0)
        )
        return list(dict.fromkeys(point.check for point in order))

    def is_tied(self, point: MatrixPoint) -> bool:
        return sum((each.search, each.rank) == (point.search, point.rank) for each in self.points.values()) > 1


def matrices(leaderboard: Leaderboard) -> list[Matrix]:
    """One for each game. A search is timed on one machine, and only compared with itself."""
    games: dict[str, dict[tuple[str, str], MatrixPoint]] = defaultdict(dict)
    for point in leaderboard.results.matrix:
        games[point.game][point.search, point.check] = point
    return [Matrix(game, games[game]) for game in sorted(games, key=game_order)]
