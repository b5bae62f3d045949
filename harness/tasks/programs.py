"""A file as a whole program, beside the functions in it. This runs in a worker."""

from typing import TYPE_CHECKING

from harness.loading.contestant import Code, Contestant
from harness.tasks.whole_game.in_worker import GAME, contestant_of
from harness.terms import Task, Verdict
from strategies import Game

if TYPE_CHECKING:
    from harness.user_scripts.console import GameLoop


def of_command(code: Code) -> Contestant:
    return contestant_of(code, None)


def with_game_loop(
    functions: list[Contestant], code: Code, loop: "GameLoop | None", task: Task | str | None, games: tuple[Game, ...]
) -> list[Contestant]:
    """The loop competes too, unless the user asked for one function, another task or another game."""
    if not loop or code.attribute or task not in (None, Task.WHOLE_GAME) or (games and GAME not in games):
        return functions
    if loop.can_be_judged:  # that it has no function to judge is then no news
        functions = [each for each in functions if each.task or each.refusal is not Verdict.UNSUPPORTED]
    has_a_computer = any(controls.computer is not None for controls in loop.controls)
    if has_a_computer and task is None and all(each.task is not Task.MOVE_SELECTION for each in functions):
        functions = [*functions, _unfound_selector(code)]
    return [*functions, contestant_of(code, loop)]


def _unfound_selector(code: Code) -> Contestant:
    return Contestant(
        name=f"{code.shown}:(computer)",
        code=code,
        task=Task.MOVE_SELECTION,
        default_game=GAME,
        refusal=Verdict.UNSUPPORTED,
        message="Not judged: the computer plays, but no function was found that chooses its move. "
        f"If there is one, name it as {code.shown}:FUNCTION.",
    )
