"""From the arguments of a call in Python to the request of a run."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from enum import Enum
from typing import TypeAlias

from harness.errors import UsageError
from harness.games.notation import parse_game
from harness.loading import pickling, sources
from harness.loading.contestant import Code
from harness.loading.parameters import Sweep, parse_sweep
from harness.results import Student
from harness.run.request import Command, Request
from harness.settings import Settings
from harness.user_scripts import Convention
from strategies import Game
from strategies.base import Algorithm

Thing: TypeAlias = str | os.PathLike[str] | Callable[..., object]
"""A class, a function, a path, `file.py:function`, or a strategy's name."""
Games: TypeAlias = Game | str | Iterable[Game | str]
Values: TypeAlias = Mapping[str, object] | str | Iterable[str]
"""`{"mcts.playouts": [100, 1000]}`, or the words of `--set`."""


def request_for(
    command: Command,
    things: Iterable[Thing],
    games: Games = (),
    convention: Convention | None = None,
    set: Values | None = None,
    engines: Mapping[str, str] | None = None,
    rivals: bool = True,
    fresh: bool = False,
    **options: object,
) -> Request:
    """The keywords are those of the public functions, which pass all theirs on. Of `options`, the settings count."""
    settings = Settings.of(command, options)
    if not isinstance(convention, Convention | None):
        raise UsageError(f"convention must be a harness.Convention, not {convention!r}")
    given: list[Code] = []
    students: list[Student] = []
    names: list[str] = []
    paths: list[str] = []
    for thing in things:
        if isinstance(thing, str) and not sources.is_path(thing) and not _is_folder_of_code(thing):
            names.append(thing)
        elif isinstance(thing, str | os.PathLike):
            found = sources.collect([os.fspath(thing)])
            paths.append(os.fspath(thing))
            given, students = given + found.codes, students + found.students
        else:
            given.append(_packed(thing))
    if engines:
        from harness.loading.engine import engine_code

        given += [engine_code(name, words) for name, words in engines.items()]
    listed = [games] if isinstance(games, Game | str) else games
    chosen = tuple(dict.fromkeys(game if isinstance(game, Game) else parse_game(str(game)) for game in listed))
    lists = {"--only": names, "--games": [game.name for game in chosen]}
    first = lists.pop("--games") if command == "tournament" else []
    arguments = [*first, *paths, *(word for option, words in lists.items() if words for word in (option, *words))]
    return Request(
        command=command,
        arguments=(*arguments, "--quick") if settings.quick else tuple(arguments),
        given=tuple(given),
        paths=tuple(paths),
        students=tuple(students),
        only=tuple(names),
        games=chosen,
        sweeps=tuple(_sweeps(set)),
        rivals=rivals,
        fresh=fresh,
        settings=settings,
        convention=convention or Convention(),
    )


def _sweeps(values: Values | None) -> Iterator[Sweep]:
    if not isinstance(values, Mapping):
        yield from map(parse_sweep, map(str, [values] if isinstance(values, str) else values or ()))
        return
    for target, given in values.items():
        listed = given if isinstance(given, Iterable) and not isinstance(given, str | Mapping) else [given]
        typed = tuple(dict.fromkeys(str(each.name if isinstance(each, Enum) else each) for each in listed))
        if not typed:
            raise UsageError(f"set gives {target} no values")
        yield replace(parse_sweep(f"{target}=0"), values=typed)


def _is_folder_of_code(text: str) -> bool:
    """A folder that has a built-in strategy's name does not hide it: write ./scan for the folder."""
    return os.path.isdir(text) and not sources.is_built_in_name(text)


def _packed(thing: object) -> Code:
    if isinstance(thing, Algorithm):
        raise UsageError(f"give the class {type(thing).__name__} itself, not an instance of it")
    if not callable(thing):
        raise UsageError(f"expected a class, a function, a path or a strategy's name, not {type(thing).__name__}")
    return pickling.pack(thing)
