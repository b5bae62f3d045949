"""The worker's side: it finds the controls and plays the games, and leaves the scoring to the judge."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from harness.loading.contestant import Code, Contestant
from harness.terms import Task, Verdict
from harness.workers.session import Session
from strategies import Game

if TYPE_CHECKING:
    from harness.user_scripts.console import GameLoop

GAME = Game(3, 3, 3)
T = TypeVar("T")


def accepts(cls: type[Any]) -> bool:
    """A program competes here, never a class."""
    return False


def not_judged(obstacle: str) -> str:
    return f"Its game loop was not judged: {obstacle.rstrip('.')}."


def contestant_of(code: Code, loop: "GameLoop | None") -> Contestant:
    """Without a `loop`, the controls are found when it is verified."""
    is_refused = loop is not None and not loop.can_be_judged
    return Contestant(
        name=code.shown or "",
        code=replace(code, recipe=loop),
        task=Task.WHOLE_GAME,
        description="The whole program, played from its prompts.",
        games=frozenset({GAME}),
        default_game=GAME,
        refusal=Verdict.UNSUPPORTED if is_refused else None,
        message=not_judged(loop.obstacle) if loop and is_refused else "",
    )


def start(session: Session, code: Code, seconds: float) -> "GameLoop":
    from harness.loading import dependencies
    from harness.user_scripts.console.checkpoints import Checkpointed
    from harness.user_scripts.console.command import Command
    from harness.user_scripts.console.search import GameLoop, find_modes

    session.code, path = code, Path(code.path or "")
    if code.command:
        session.notes["program"] = Command(code.command, path, seconds, dependencies.own_places(code))
    else:
        dependencies.admit(code)
        session.notes["program"] = Checkpointed(path)
    return code.recipe if isinstance(code.recipe, GameLoop) else find_modes(session.notes["program"], seconds)


def timed(session: Session, action: Callable[..., T], *arguments: object) -> tuple[T, float]:
    """What `action(program, *arguments)` returns, and the seconds that it took on the program's clock."""
    program = session.notes["program"]
    started = program.clock()
    return action(program, *arguments), program.clock() - started


def ignored_refusal(session: Session) -> str:
    return str(session.notes["program"].ignored_refusal)
