"""How a win check's time grows with the board, over a series of games."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from harness.results import Growth, Row
from harness.stats import intervals
from harness.tasks.base import by_size
from harness.terms import Task
from strategies import Game

FEWEST_SIZES_TO_FIT = 4


def series_of(games: Iterable[Game]) -> dict[str, tuple[Game, ...]]:
    """Games that differ only in size, smallest first: squares with k = n, or the same k. The rest go under ``."""
    groups: dict[str, list[Game]] = defaultdict(list)
    for game in by_size(games):
        groups["" if not game.is_mnk else "k = n" if game.rows == game.cols == game.k else f"k = {game.k}"].append(game)
    series = {name: tuple(group) for name, group in groups.items() if name and len(group) > 1}
    rest = by_size(game for name, group in groups.items() if name not in series for game in group)
    return series | ({"": rest} if rest else {})


def fits(rows: Sequence[Row], series: Mapping[str, Sequence[Game]]) -> Iterator[Growth]:
    """A fit for each win check on each series, over the games that one machine timed."""
    for name, games in series.items():
        cells = {game.name: game.cells for game in games}
        groups: dict[object, list[Row]] = {}
        for row in rows:
            if row.task is Task.WIN_CHECK and row.game in cells and row.seconds:
                groups.setdefault((row.strategy, row.machine), []).append(row)
        for group in groups.values():
            group.sort(key=lambda row: cells[row.game or ""])
            sizes = [cells[row.game or ""] for row in group]
            if len(set(sizes)) >= FEWEST_SIZES_TO_FIT:
                exponent, scale = intervals.growth(sizes, group)
                yield Growth(
                    group[0].strategy, Task.WIN_CHECK, name, tuple(row.game or "" for row in group), exponent, scale
                )
