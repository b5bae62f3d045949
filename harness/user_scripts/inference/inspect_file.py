"""Discovery: from a file or a callable to one finding for each task."""

from pathlib import Path

from harness.errors import suggestion
from harness.terms import Task, Verdict
from harness.user_scripts.conventions.options import Convention
from harness.user_scripts.execution import in_memory, program, source
from harness.user_scripts.execution.step_limit import Halt
from harness.user_scripts.inference import known_interfaces, messages
from harness.user_scripts.inference.code_analysis import Outline, Routine
from harness.user_scripts.inference.declared_values import Evidence
from harness.user_scripts.inference.pick_selector import SelectorSearch
from harness.user_scripts.inference.pick_win_check import WinSearch
from harness.user_scripts.interface import FoundFunction
from strategies import Game


def in_file(path: Path, function: str | None, stated: Convention, games: tuple[Game, ...]) -> list[FoundFunction]:
    try:
        outline = Outline(program.load(path))
    except OSError as error:
        return [_about_file(Verdict.CRASHED, f"Cannot read {path.name}: {error.strerror}.")]
    except SyntaxError as error:
        where = f"{Path(error.filename or path).name}:{error.lineno or 1}"
        if path.suffix != ".ipynb" and source.is_python_2(source.read(path), error):
            message = (
                f"This is Python 2 (see {where}), and only Python 3 can be judged. Convert it first, as with 2to3."
            )
            return [_about_file(Verdict.UNSUPPORTED, message)]
        return [_about_file(Verdict.CRASHED, f"{type(error).__name__} at {where}: {error.msg}.")]
    own = [it for it in outline.routines if it.code.co_filename == outline.program.filename]
    return _discover(outline, own if function is None else outline.routines, function, stated, games)


def in_callable(obj: object, stated: Convention, games: tuple[Game, ...]) -> list[FoundFunction]:
    outline = Outline(in_memory.adopt(obj))
    return _discover(outline, outline.routines, in_memory.name_of(obj), stated, games)


def _discover(
    outline: Outline, routines: list[Routine], function: str | None, stated: Convention, games: tuple[Game, ...]
) -> list[FoundFunction]:
    routines = [it for it in routines if not it.short.startswith("__") or it.short == "__call__"]
    wanted = routines if function is None else _named(routines, function)
    if function is not None and not wanted:
        nearest = suggestion(function, [it.name for it in routines])
        return [_about_file(Verdict.UNSUPPORTED, f"There is no Python function or method called {function}.{nearest}")]
    named = function is not None and len(wanted) == 1
    try:
        evidence = Evidence(outline)
        found = (
            {it.task: it for it in known_interfaces.findings(evidence, wanted)}
            if stated == Convention(task=stated.task)
            else {}
        )
        found = found or {it.task: it for it in _by_behaviour(evidence, routines, wanted, named, stated, games)}
    except (Exception, Halt) as error:  # calls of the user's code are guarded, so this is no fault of theirs
        return [messages.refusal(None, None, f"Not judged: we failed to read it ({type(error).__name__}: {error}).")]
    chosen = [it for task, it in found.items() if stated.task in (None, task)]
    if named and len(chosen) > 1:
        chosen = [min(chosen, key=lambda it: it.refusal is not None)]
    reason = (
        "Found no function that checks for a win or chooses a move." if routines else "The file defines no function."
    )
    return chosen or [messages.refusal(None, None, reason)]


def _by_behaviour(
    evidence: Evidence,
    routines: list[Routine],
    wanted: list[Routine],
    named: bool,
    stated: Convention,
    games: tuple[Game, ...],
) -> list[FoundFunction]:
    checks = WinSearch(evidence, wanted, named, stated, games)
    check = checks.finding() if stated.task is not Task.MOVE_SELECTION else None
    if stated.task is Task.WIN_CHECK or (named and checks.call):
        return [check] if check else []
    if checks.call is None and (wanted != routines or stated.task):  # the win check shows how the board is kept
        board_only = Convention(board=stated.board, blank=stated.blank, marks=stated.marks)
        checks = WinSearch(evidence, [it for it in routines if not named or it not in wanted], False, board_only, ())
        checks.finding()
    is_small = all(it.game in (None, Game(3, 3, 3)) for it in filter(None, [check]))
    selector = SelectorSearch(evidence, wanted, named, stated, checks.call).finding() if is_small else None
    return [it for it in (check, selector) if it]


def _named(routines: list[Routine], name: str) -> list[Routine]:
    """The routine of that name, a method of that name, or the methods of that class."""
    exact = [it for it in routines if it.name == name]
    return exact or [it for it in routines if name in it.name.split(".")]


def _about_file(verdict: Verdict, message: str) -> FoundFunction:
    return FoundFunction(function=None, task=None, game=None, refusal=verdict, message=message)
