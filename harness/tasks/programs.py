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
    if loop.controls:  # that it has no function to judge is then no news
        functions = [each for each in functions if each.task or each.refusal is not Verdict.UNSUPPORTED]
    return [*functions, contestant_of(code, loop)]
