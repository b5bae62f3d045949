"""Which games each task is run on."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from harness.errors import UsageError
from harness.loading.contestant import Contestant
from harness.run.request import Request
from harness.terms import Task
from strategies import Game

FEWEST_SIZES_TO_FIT = 4
MOST_LINE_CELLS = 400_000
"""Lines times k. Every line is played, so this bounds the work of verifying."""


def _games(names: str) -> tuple[Game, ...]:
    return tuple(map(Game.parse, names.split()))


DEFAULT = {
    Task.WIN_CHECK: _games("3x3 8x8 24x24 64x64 4x4k3 6x6k3 9x9k3 12x12k3 16x16k3 15x15k5"),
    Task.MOVE_SELECTION: _games("3x3 3x4 4x4 5x5k4"),
    Task.ENCODING: _games("3x3 15x15k5"),
}
QUICK = {
    Task.WIN_CHECK: _games("3x3 15x15k5"),
    Task.MOVE_SELECTION: _games("3x3"),
    Task.ENCODING: _games("3x3"),
}
OBLONG = Game.parse("6x7k4")
"""A user's win check is always tried on one board whose height is not its width."""
SWEEP_GAME = Game.parse("4x4")
"""Where selectors are timed against the number of open cells, and on each win check."""


def refuse_oversized(games: Iterable[Game]) -> None:
    for game in games:
        across, down = max(0, game.cols - game.k + 1), max(0, game.rows - game.k + 1)
        lines = game.rows * across + game.cols * down + 2 * across * down
        if lines * game.k > MOST_LINE_CELLS:
            raise UsageError(
                f"{game} is too large to verify: its {lines:,} lines of {game.k} hold {lines * game.k:,} cells, "
                f"and the limit is {MOST_LINE_CELLS:,}"
            )


def candidates(request: Request) -> tuple[Game, ...]:
    """Every game that the run may want, so that each contestant can say which it plays."""
    usual = (OBLONG, *(game for table in (DEFAULT, QUICK) for games in table.values() for game in games))
    return tuple(dict.fromkeys(request.games or usual))


def games_by_task(request: Request, contestants: Sequence[Contestant]) -> dict[Task, tuple[Game, ...]]:
    """For `compare`. A user's contestant that plays none of the usual games brings its own."""
    if request.games:
        return dict.fromkeys(Task, request.games)
    games = dict(QUICK if request.settings.quick else DEFAULT)
    for contestant in contestants:
        if (
            contestant.source
            and contestant.task is Task.WIN_CHECK
            and OBLONG in contestant.games - {*games[contestant.task]}
        ):
            games[contestant.task] += (OBLONG,)
        is_wanted = contestant.source is not None or bool(request.only)
        if (
            contestant.task
            and contestant.default_game
            and is_wanted
            and contestant.games.isdisjoint(games[contestant.task])
        ):
            games[contestant.task] += (contestant.default_game,)
    return games


def series_of(games: Iterable[Game]) -> dict[str, tuple[Game, ...]]:
    """Games that differ only in size, smallest first: squares with k = n, or the same k. The rest go under ``."""
    groups: dict[str, list[Game]] = defaultdict(list)
    for game in by_size(games):
        groups["" if not game.is_mnk else "k = n" if game.rows == game.cols == game.k else f"k = {game.k}"].append(game)
    series = {name: tuple(group) for name, group in groups.items() if name and len(group) > 1}
    rest = by_size(game for name, group in groups.items() if name not in series for game in group)
    return series | ({"": rest} if rest else {})


def by_size(games: Iterable[Game]) -> tuple[Game, ...]:
    return tuple(sorted(games, key=lambda game: (not game.is_mnk, game.cells, game.k, game.rows)))
