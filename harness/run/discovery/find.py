"""Finding one strategy by its name or its path."""

from contextlib import closing

from harness.errors import UsageError
from harness.loading import sources
from harness.loading.contestant import Contestant
from harness.run.discovery import gather
from harness.run.request import Request
from harness.settings import Settings
from harness.terms import Task
from harness.workers.runner import LocalExecutor
from strategies import Game


def find(name_or_path: str, task: Task, game: Game, settings: Settings) -> Contestant:
    """The one contestant at this task that a name or a path stands for."""
    is_path = sources.is_path(name_or_path)
    request = Request(
        command="check",
        given=tuple(sources.named([name_or_path])) if is_path else (),
        only=() if is_path else (name_or_path,),
        games=(game,),
        settings=settings,
    )
    with closing(LocalExecutor()) as executor:
        contestants = gather.gather(request, executor)
    fitting = [contestant for contestant in contestants if contestant.task is task and not contestant.refusal]
    if not fitting:
        reason = next((contestant.message for contestant in contestants if contestant.refusal), "See mnk-harness list.")
        raise UsageError(f"{name_or_path} does not compete at {task}. {reason}")
    if len(fitting) > 1:
        choices = ", ".join(f"{contestant.source}:{contestant.code.attribute}" for contestant in fitting)
        raise UsageError(f"{name_or_path} could mean any of {choices}")
    if game not in fitting[0].games:
        raise UsageError(f"{fitting[0].name} does not play {game}")
    return fitting[0]
