"""Which games each task is run on."""

from collections.abc import Sequence

from harness.loading.contestant import Contestant
from harness.run.request import Request
from harness.tasks.registry import TASKS
from harness.terms import Task
from strategies import Game


def candidates(request: Request) -> tuple[Game, ...]:
    """Every game that the run may want, so that each contestant can say which it plays."""
    usual = (game for task in TASKS.values() for game in (*task.users_games, *task.default_games, *task.quick_games))
    return tuple(dict.fromkeys(request.games or usual))


def games_by_task(request: Request, contestants: Sequence[Contestant]) -> dict[Task, tuple[Game, ...]]:
    """For `compare`. A user's contestant that plays none of the usual games brings its own."""
    if request.games:
        return dict.fromkeys(TASKS, request.games)
    games = {key: task.quick_games if request.settings.quick else task.default_games for key, task in TASKS.items()}
    for contestant in contestants:
        if (key := contestant.task) is None:
            continue
        if contestant.source:
            games[key] += tuple(game for game in TASKS[key].users_games if game in contestant.games - {*games[key]})
        if contestant.default_game and (contestant.source or request.only) and contestant.games.isdisjoint(games[key]):
            games[key] += (contestant.default_game,)
    return games
