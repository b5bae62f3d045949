"""Finding the one strategy that a name or a path stands for."""

from collections.abc import Sequence
from contextlib import closing

from harness.errors import UsageError
from harness.loading import sources
from harness.loading.contestant import Contestant
from harness.run.discovery import naming
from harness.run.discovery.gather import gather
from harness.run.request import Request
from harness.settings import Settings
from harness.terms import Task
from harness.workers.runner import LocalExecutor
from strategies import Game


def find(name_or_path: str, task: Task, game: Game, settings: Settings) -> Contestant:
    is_path = sources.is_path(name_or_path)
    request = Request(
        command="check",
        given=tuple(sources.named([name_or_path])) if is_path else (),
        only=() if is_path else (name_or_path,),
        games=(game,),
        settings=settings,
    )
    return find_requested(request, task=task)


def find_requested(request: Request, name: str | None = None, task: Task | None = None) -> Contestant:
    """The one contestant of the request that has this name, competes at this task, and plays the request's game."""
    with closing(LocalExecutor()) as executor:
        found = gather(request, executor)
    if all(each.is_game_loop for each in found):
        raise UsageError(f"{found[0].name} has only a game loop, which cannot be called")
    found = [each for each in found if not each.is_game_loop]
    if name is not None:
        found = naming.pick([name], found)
    usable = [each for each in found if not each.refusal and task in (None, each.task)]
    if not usable:
        raise UsageError(_why_none(found, task))
    able = [each for each in usable if each.games.issuperset(request.games)]
    if not able:
        raise UsageError(f"{usable[0].name} does not play {request.games[0]}. See mnk-harness list.")
    if len(able) > 1:
        how = f", as in {able[0].source}:{able[0].code.attribute}" if able[0].source else ""
        raise UsageError(f"that could mean any of {', '.join(each.name for each in able)}. Name one{how}.")
    return able[0]


def _why_none(found: Sequence[Contestant], task: Task | None) -> str:
    if refused := next((each for each in found if each.refusal), None):
        return f"cannot use {refused.name}. {refused.message}"
    return f"{found[0].name} does not compete at {task}. See mnk-harness list."
