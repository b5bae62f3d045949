"""Finding out what contestants a piece of code holds. This runs in a worker."""

import ast
import inspect
import sys
from collections.abc import Callable
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from harness import user_scripts
from harness.errors import UsageError, suggestion
from harness.loading import dependencies, native
from harness.loading.build import build
from harness.loading.contestant import Code, Contestant
from harness.system import heartbeat
from harness.tasks import programs
from harness.terms import Task, Verdict
from harness.user_scripts.interface import Adapter, BoardAdapter, FoundFunction
from harness.workers import tracebacks
from harness.workers.session import Session
from strategies import Codec, Game, Selector, Strategy
from strategies.game import NAMED_GAMES

_BASES = {"Strategy", "Selector", "Codec", "Search"}
_COMMON_GAMES = "3x3", "4x4", "4x4k3", "3x4", "5x5k4", "6x7k4", "15x15k5", "19x19k5", *NAMED_GAMES
_LARGEST_GUESS = 20
_SECONDS_TO_FIND_CONTROLS = 12.0


class Criteria(NamedTuple):
    """What a worker looks for in a piece of code."""

    tasks: tuple[tuple[Task, Callable[[type[Any]], bool]], ...]
    """Each task, with its test of whether a class competes at it."""
    games: tuple[Game, ...]
    """Each contestant says which of these it plays."""
    asked: tuple[Game, ...]
    """The games that the user named."""
    convention: user_scripts.Convention
    seconds: float
    """For working out how a script is called."""


def discover(session: Session, code: Code, criteria: Criteria) -> list[Contestant]:
    """The contestants in `code`, and the task and the games of each."""
    session.code = code
    if code.command:
        return [programs.of_command(code)]
    if code.pickled is not None:
        thing = native.unpickle(code)
        if native.is_contestant(thing):
            return [_describe_or_blame(thing, code, criteria)]
        functions = user_scripts.discover_callable(thing, criteria.convention, criteria.asked, criteria.seconds)
        return [_describe_function(function, code, criteria) for function in functions]
    if code.module is None:
        dependencies.admit(code)
    if code.module is not None or _uses_our_interface(code):
        return _discover_classes(code, criteria)
    return _discover_script(code, criteria)


def _discover_script(code: Code, criteria: Criteria) -> list[Contestant]:
    from harness.user_scripts import console

    path, asked, convention, seconds = Path(code.path or ""), criteria.asked, criteria.convention, criteria.seconds
    loop = console.find_game_loop(path, min(seconds, _SECONDS_TO_FIND_CONTROLS))
    functions = user_scripts.discover(path, code.attribute, convention, asked, seconds, loop.controls if loop else ())
    found = [_describe_function(function, code, criteria) for function in functions]
    return programs.with_game_loop(found, code, loop, convention.task, asked)


def describe_variant(session: Session, code: Code, criteria: Criteria) -> Contestant | str:
    """The contestant with `code.parameters` set, or the reason that they cannot be."""
    session.code = code
    try:
        return _describe(build(code), code, criteria)
    except UsageError as error:
        return str(error)


def _uses_our_interface(code: Code) -> bool:
    """Does the file build on one of our classes, itself or through a module beside it? Told without running it."""
    uses, has_subclass = _imports_a_base(Path(code.path or ""))
    if uses or not has_subclass:
        return uses
    _, *modules = dependencies.files_of(Path(code.path or ""), dependencies.own_places(code), imports_only=True)
    return any(_imports_a_base(module)[0] for module in modules)


def _imports_a_base(path: Path) -> tuple[bool, bool]:
    """Whether the file imports a class of ours that a contestant could build on, and whether it has any subclass."""
    try:
        source = user_scripts.read_source(path)
    except (OSError, ValueError, SyntaxError):
        return False, False
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError):
        return "from strategies import" in source, False
    has_subclass = any(isinstance(node, ast.ClassDef) and node.bases for node in nodes)
    return any(_is_import_of_a_base(node, has_subclass) for node in nodes), has_subclass


def _is_import_of_a_base(node: ast.AST, has_subclass: bool) -> bool:
    if isinstance(node, ast.Import):
        return has_subclass and any(alias.name.partition(".")[0] == "strategies" for alias in node.names)
    if not isinstance(node, ast.ImportFrom):
        return False
    names, module = {alias.name for alias in node.names}, node.module or ""
    if module.startswith("strategies.") and module not in ("strategies.game", "strategies.symmetry"):
        return True
    return (module == "strategies" or node.level > 0) and (bool(names & _BASES) or ("*" in names and has_subclass))


def _nothing_to_judge(code: Code, message: str) -> Contestant:
    name = code.shown or code.module or ""
    return Contestant(name=name, code=code, task=None, refusal=Verdict.UNSUPPORTED, message=message)


def _discover_classes(code: Code, criteria: Criteria) -> list[Contestant]:
    module = native.execute(code)
    if code.module is not None and code.shown is not None:  # an entry point: now its file is known
        code = replace(code, shown=module.__file__)
    classes = native.contestants(module)
    near = suggestion(code.attribute or "", [cls.name for cls in classes.values()])
    if code.attribute is not None:
        named = {attribute: cls for attribute, cls in classes.items() if code.attribute in (attribute, cls.name)}
        chosen: Any = getattr(module, code.attribute, None)
        classes = named or ({code.attribute: chosen} if native.is_contestant(chosen) else {})
    if not classes:
        message = f"It defines no subclass of Strategy, Selector or Codec{' by that name' if code.attribute else ''}."
        return [_nothing_to_judge(code, message + near)]
    return [
        _describe_or_blame(cls, replace(code, attribute=attribute), criteria)
        for attribute, cls in classes.items()
        if code.shown is not None or all(map(find_spec, getattr(cls, "requires", ())))
    ]


def _describe_or_blame(cls: type[Any], code: Code, criteria: Criteria) -> Contestant:
    """A `supports` that raises is the fault of one class, not of the others in its file."""
    try:
        return _describe(cls, code, criteria)
    except Exception as error:
        words, place = tracebacks.describe_exception(code, error, cls)
        message = f"It could not say which games it plays. It {words.rstrip('.')}{f', at {place}' if place else ''}."
        return Contestant(name=str(cls.name), code=code, task=None, refusal=Verdict.CRASHED, message=message)


def _describe(cls: type[Any], code: Code, criteria: Criteria, default_game: Game | None = None) -> Contestant:
    task = next(key for key, accepts in reversed(criteria.tasks) if accepts(cls))
    default_game = default_game or _default_game(cls)
    return Contestant(
        name=str(cls.name),
        code=code,
        task=task,
        description=" ".join(inspect.cleandoc(cls.__doc__ or "").partition("\n\n")[0].split()),
        games=frozenset(game for game in (*criteria.games, default_game) if game and _plays(cls, game)),
        default_game=default_game,
        has_undo=issubclass(cls, Strategy) and native.has_undo(cls),
        is_board_function=issubclass(cls, BoardAdapter),
        sees_last_move=issubclass(cls, BoardAdapter) and cls.sees_last_move,
        is_plain_search=issubclass(cls, Selector) and not issubclass(cls, Adapter) and not _has_kernel(cls),
        searches_to_the_end=getattr(cls, "searches_to_the_end", False) is True,
        compiled=getattr(cls, "compiled", False) is True or _uses_numba(cls),
    )


def _describe_function(function: FoundFunction, code: Code, criteria: Criteria) -> Contestant:
    name = ":".join(part for part in (code.shown if code.path else None, function.function) if part) or code.shown or ""
    code = replace(code, attribute=function.function, recipe=function.recipe)
    if function.refusal is None:
        contestant = _describe(build(code), code, criteria, function.game)
    else:
        contestant = Contestant(name=name, code=code, task=None, default_game=function.game, refusal=function.refusal)
    return replace(
        contestant,
        name=name,
        task=function.task,
        description=function.description,
        message=function.message,
        sides=function.sides,
        reading=function.reading,
        timed=function.timed,
        warnings=function.warnings,
        test=function.test,
        cell_names=()
        if function.cell_names == tuple(map(str, range(len(function.cell_names))))
        else function.cell_names,
        defined_in=function.defined_in if code.path and function.defined_in != str(Path(code.path).resolve()) else None,
    )


def _plays(cls: type[Any], game: Game) -> bool:
    heartbeat.beat()
    return (issubclass(cls, Codec) or game != NAMED_GAMES["chess"]) and bool(cls.supports(game))


def _default_game(cls: type[Any]) -> Game | None:
    """The first game that it supports, among the common ones and then the rest by size."""
    for game in map(Game.parse, _COMMON_GAMES):
        if _plays(cls, game):
            return game
    sides = range(1, _LARGEST_GUESS + 1)
    shapes = sorted(((rows, cols) for rows in sides for cols in sides), key=lambda shape: shape[0] * shape[1])
    games = (Game(*shape, k) for shape in shapes if min(shape) > 2 for k in range(3, max(shape) + 1))
    return next((game for game in games if _plays(cls, game)), None)


def _has_kernel(cls: type[Selector]) -> bool:
    """A selector that has something to import or compile searches outside the interface."""
    return inspect.getattr_static(cls, "prepare") is not inspect.getattr_static(Selector, "prepare")


def _uses_numba(cls: type[Any]) -> bool:
    """Does its module hold a function that numba compiles? Told without importing numba."""
    names = getattr(getattr(cls, "program", None), "names", None) or getattr(
        sys.modules.get(cls.__module__), "__dict__", {}
    )
    return any(type(value).__module__.startswith("numba.") for value in names.values())
