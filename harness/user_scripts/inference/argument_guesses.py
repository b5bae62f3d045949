"""The values to try for whatever a function takes besides its board, the likeliest first."""

import ast
import inspect
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import Any

from harness.user_scripts.conventions.boards import is_plain, leaves_of, portable
from harness.user_scripts.conventions.calls import (
    Absent,
    Call,
    Default,
    Fresh,
    Global,
    Instance,
    Place,
    attributes,
    is_own_object,
)
from harness.user_scripts.conventions.options import Role
from harness.user_scripts.execution.stubs import Stub
from harness.user_scripts.inference import call_sites
from harness.user_scripts.inference.board_locations import BoardLocation, BoardLocator
from harness.user_scripts.inference.name_hints import LEVEL, TURN, hinted_roles, strongest_first

_MOST_CALLS = 30
_WIN_ROLES = (Role.MARK, Role.ROW, Role.COL, Role.CELL, Role.PAIR, Role.OTHER, Role.SIZE, Role.K, Role.PLAYED)
_PLAYER_NUMBERS = (Role.PLAYER_1, Role.IS_SECOND)
_FROM_1 = {Role.ROW: Role.ROW_1, Role.COL: Role.COL_1, Role.CELL: Role.CELL_1}
_SEARCH_VALUES = (Role.MARK, Role.OTHER, True, False, Role.IS_FIRST, Role.IS_SECOND, Role.LEFT, 0, Role.FREE)


@dataclass(frozen=True)
class Option:
    value: Any
    cost: float
    guessed: bool = False
    """Nothing in the file bears it out, so a failure may be ours."""


@dataclass(frozen=True)
class Arguments:
    values: tuple[Any, ...]
    guessed: tuple[str, ...] = ()
    """The parameters whose values are guesses."""


def arguments(
    locator: BoardLocator, location: BoardLocation, stated: tuple[object, ...] | None, choosing: bool
) -> list[Arguments]:
    routine, fixed = locator.routine, dict(location.arguments)
    first = int(bool(routine.owner))
    if stated is not None:
        agrees = [at for at in fixed if at >= first] == [at for at, it in enumerate(stated, first) if _brings_board(it)]
        values = [fixed.get(at, value) for at, value in enumerate((None,) * first + stated)]
        return [Arguments(tuple(values))] if agrees else []
    options = [[Option(fixed.get(0), 0)]] * first + [
        [Option(fixed[at], 0)] if at in fixed else _options(locator, parameter, choosing)
        for at, parameter in enumerate(routine.parameters, first)
    ]
    breadth = max(2, int(3000 ** (1 / max(1, sum(len(it) > 1 for it in options)))))
    combined = filter(_coherent, islice(product(*(it[:breadth] for it in options)), 5000))
    names = ["self"] * first + [parameter.name for parameter in routine.parameters]
    found = [
        Arguments(tuple(it.value for it in chosen), tuple(n for n, it in zip(names, chosen, strict=True) if it.guessed))
        for chosen in sorted(combined, key=lambda chosen: sum(it.cost for it in chosen))[:_MOST_CALLS]
    ]
    shifted = [tuple(_FROM_1.get(it, it) if isinstance(it, Role) else it for it in one.values) for one in found[:4]]
    return found + [Arguments(values) for values, one in zip(shifted, found, strict=False) if values != one.values]


def _brings_board(value: object) -> bool:
    return any(value is role for role in (Role.BOARD, Role.FIRST_CELLS, Role.SECOND_CELLS))


def _coherent(chosen: tuple[Option, ...]) -> bool:
    roles = [it.value for it in chosen if isinstance(it.value, Role) and it.value is not Role.SIZE]
    return len(set(roles)) == len(roles) and (Role.ROW in roles) == (Role.COL in roles)


def _options(locator: BoardLocator, parameter: inspect.Parameter, choosing: bool) -> list[Option]:
    name, hints = parameter.name, hinted_roles(parameter.name)
    given = list(_given(locator, parameter))
    if choosing and LEVEL.search(name):
        return [Option(level, at / 10, guessed=True) for at, level in enumerate(levels(locator, given))]
    numbers_last = sorted(given, key=lambda it: -it if type(it) is int and (Role.LEFT in hints or it > 2) else 0)
    options = [Option(value, 0.5 + at / 10) for at, value in enumerate(numbers_last)]
    options += [Option(player, 1.8 - (Role.MARK in hints)) for player in _players(locator)]
    if choosing and call_sites.is_flag(locator.evidence.outline, locator.routine, name):
        flags = (Role.IS_FIRST, Role.IS_SECOND, True, False)
        options += [Option(flag, 1 + at / 10, guessed=True) for at, flag in enumerate(flags)]
    elif choosing:
        bound = (
            -math.inf if name.lower() in ("alpha", "alfa", "a") else math.inf if name.lower() in ("beta", "b") else 0
        )
        options += [Option(bound, 0.6)] * bool(bound)
        options += [Option(role, 0) for role in hints[:1] if role in (Role.MARK, Role.OTHER)]
        # A depth would pass for a size, and make the search shallow. A size does not pass for a depth.
        options += [Option(Role.LEFT, 0.8), Option(Role.SIZE, 0.9)] * (hints[:1] == [Role.SIZE])
        for at, value in enumerate(_SEARCH_VALUES):
            likely = value in hints or (Role.LEFT in hints and value == 0 and value is not False)
            options.append(Option(value, (1 if likely else 1.5 if at == 0 else 2) + at / 10, guessed=at > 1))
    else:
        options += [Option(role, (0 if role in hints else 1) + at / 10) for at, role in enumerate(_WIN_ROLES)]
        options += [Option(role, 0.9) for role in _PLAYER_NUMBERS if Role.MARK in hints]
        options += [Option(Role.PLAYED, 1.05)] * (9 in locator.routine.constants)
        options = [replace(it, cost=it.cost + 1) if it.value is Role.OTHER else it for it in options]
    options += [Option(Absent(name), 1.9), Option("someone", 2.5, guessed=True)]
    cheapest = {repr(it.value): it for it in sorted(options, key=lambda it: -it.cost)}
    return sorted(cheapest.values(), key=lambda it: it.cost)


def _players(locator: BoardLocator) -> Iterator[Instance]:
    """Objects that are built with a mark, and whose fields the routine reads."""
    evidence, reads = locator.evidence, locator.evidence.outline.reads(locator.routine)
    for kind in evidence.outline.classes:
        player = evidence.instance(kind)
        if kind != locator.routine.owner and any(it is Role.MARK for it in player.arguments):
            fields = attributes(evidence.sample(player))
            if any(
                name.lstrip("_") in read for name, it in fields.items() if is_plain(it) and it == "X" for read in reads
            ):
                yield player


def _given(locator: BoardLocator, parameter: inspect.Parameter) -> Iterator[Any]:
    """What the file itself passes for a parameter."""
    evidence, outline = locator.evidence, locator.evidence.outline
    sites = outline.call_sites(locator.routine)
    for node in [site[parameter.name] for site in sites if parameter.name in site]:
        names = {it.id for it in ast.walk(node) if isinstance(it, ast.Name)}
        if names & outline.changing or any(_is_asked_depth(locator, it, parameter.name) for it in names):
            continue
        value = portable(evidence.evaluate(node)) if not _depends_on_board(node) else Role.LEFT
        if is_plain(value):
            yield value
        elif isinstance(node, ast.Name) and node.id in outline.program.names:
            yield Global(node.id)
        elif isinstance(node, ast.Dict | ast.List) and not value:
            yield Fresh(type(value))
    default = portable(parameter.default)
    if default is not parameter.empty and (not sites or any(parameter.name not in site for site in sites)):
        yield default if is_plain(default) else Default(parameter.name)


def marks_passed(locator: BoardLocator, call: Call) -> Iterator[tuple[Any, set[Any]]]:
    """Each argument of this call for which the file only ever passes constant marks or flags, and those constants."""
    routine, evidence = locator.routine, locator.evidence
    sites = evidence.outline.call_sites(routine)
    for parameter, ours in zip(routine.parameters, call.arguments[bool(routine.owner) :], strict=False):
        nodes = [site.get(parameter.name) for site in sites]
        values = [
            portable(evidence.evaluate(it)) for it in nodes if it and call_sites.is_constant(evidence.outline, it)
        ]
        is_mark = ours is Role.MARK or ours is Role.OTHER  # otherwise a 1 may as well be a depth
        marks = [it for it in values if is_plain(it) and it in call.marks and (is_mark or isinstance(it, str))]
        if call_sites.is_flag(evidence.outline, routine, parameter.name):
            marks = [it for it in values if type(it) is bool]
        if sites and len(marks) == len(sites):
            yield ours, set(marks)


def _is_asked_depth(locator: BoardLocator, variable: str, used_as: str) -> bool:
    """Is it how far to search, and typed in by the player? Then the number that it holds now is ours."""
    asked = variable in locator.evidence.outline.program.asked
    return asked and Role.LEFT in (*hinted_roles(variable), *hinted_roles(used_as))


def _is_set_depth(locator: BoardLocator, variable: str) -> bool:
    """Is it how far to search, and set by another part of the game, such as a menu?"""
    outline = locator.evidence.outline
    settings = (outline.changing | outline.rebound) - outline.counters - outline.writes(locator.routine)
    return variable in settings and Role.LEFT in hinted_roles(variable)


def _depends_on_board(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", "")) in ("len", "count")


def levels(locator: BoardLocator, given: list[Any]) -> list[Any]:
    """The values that may select the strongest play."""
    constants = [*given, *locator.evidence.outline.constants(locator.routine)]
    words = [it for it in constants if isinstance(it, str) and 0 < len(it) < 12 and it.isalnum() and it not in "XOxo"]
    members = [it for it in constants if hasattr(it, "kind")]
    return [*members, *strongest_first(list(dict.fromkeys(["hard", *words])))[:4] * bool(words), 9, 3, 2, 1, "hard"]


def state_options(
    locator: BoardLocator, location: BoardLocation, call: Call, choosing: bool
) -> list[tuple[Place, list[Any]]]:
    """The variables that a game would have changed by now, and what each might hold."""
    outline, found = locator.evidence.outline, []
    own = outline.writes(locator.routine)
    taken = {place for place, _ in location.state}
    for place, raw in locator.variables(location.arguments):
        name, value = str(place[-1]), portable(raw)
        if place in taken or name not in outline.reads(locator.routine) or is_own_object(outline.program, raw):
            continue
        if isinstance(raw, Stub) and f"`{name}`" not in raw.origin and "argument" not in raw.origin:
            continue  # a window or a package, not a variable of the game
        unset = isinstance(raw, Stub) or value is None or (isinstance(value, str) and not value.strip())
        changes = any({part, str(part).rpartition("__")[2]} & outline.changing for part in place[-2:])
        changes |= type(value) in (bool, str) and bool(TURN.search(name))  # another file may play the game
        if choosing and LEVEL.search(name) and (is_plain(value) or unset):
            found.append((place, levels(locator, [])))
        elif choosing and type(value) is int and (_is_asked_depth(locator, name, name) or _is_set_depth(locator, name)):
            found.append((place, [Role.LEFT]))
        elif is_plain(value) and type(value) is not bool and value in call.marks and (changes or choosing):
            counts = [Role.TURN] * (value == 1) + [Role.PLAYED] * (value == 0)
            found.append((place, [Role.MARK, Role.OTHER, *counts * changes]))
        elif unset and (changes or isinstance(raw, Stub) or name not in own):
            hints = [role for role in hinted_roles(name) if role is not Role.BOARD]
            last = [Role.PAIR, Role.CELL] if "last" in name.lower() else []
            found += [(place, [*last, *hints, Role.MARK, Role.OTHER])] * bool(hints or last or name not in own)
        elif changes and type(value) is bool:
            found.append((place, [not value, Role.IS_FIRST, Role.IS_SECOND]))
        elif changes and type(value) is int:
            numbers = _PLAYER_NUMBERS * (value in (0, 1) and not choosing)
            found.append((place, [Role.LEFT] if value == call.game.cells else [Role.PLAYED, Role.TURN, *numbers]))
        elif changes and isinstance(value, list | set | dict):
            found.append((place, [Role.FREE] if len(value) == call.game.cells else []))
    return found


def last_move_in_state(options: list[tuple[Place, list[Any]]], call: Call) -> list[Call]:
    """The calls that leave the last move in variables. A row is of no use without its column, so both are set."""
    rows, cols, cells = (
        [place for place, _ in options if role in hinted_roles(str(place[-1]))[-2:]][-2:]
        for role in (Role.ROW, Role.COL, Role.CELL)
    )
    pairs = [pair for pair in product(rows, cols) if pair[0] != pair[1]]
    return [
        with_state(with_state(call, first, row), second, col)
        for first, second in (*pairs, *(pair[::-1] for pair in pairs))
        for row, col in ((Role.ROW, Role.COL), (Role.ROW_1, Role.COL_1))
    ] + [with_state(call, place, role) for place in cells for role in (Role.CELL, Role.CELL_1)]


def other_values(locator: BoardLocator, location: BoardLocation, call: Call) -> Iterator[tuple[Place, Any]]:
    """What the variables that we leave alone would hold, if they were sums or copies of lines."""
    outline, settled = locator.evidence.outline, {place for place, _ in call.state}
    kept = outline.reads(locator.routine) - outline.writes(locator.routine)
    for place, value in locator.variables(location.arguments):
        if place in settled or place[-1] not in kept:
            continue
        if type(value) is int and place[-1] in outline.changing:
            yield from ((place, number) for number in (1, 2, call.game.k, -call.game.k))
        elif isinstance(value, list) and not value:
            yield from ((place, [[mark] * call.game.k]) for mark in call.marks)
        elif type(value).__name__ == "ndarray" and value.base is not None and value.dtype.kind in "if":
            yield place, value + 1  # a view of the board that ours has replaced
        elif isinstance(value, list) and all(map(is_plain, cells := leaves_of(value))) and len(set(cells)) == 1:
            yield from ((place, _filled(value, it)) for it in (*call.marks, call.game.k))


def _filled(container: Any, leaf: Any) -> Any:
    return [_filled(it, leaf) for it in container] if isinstance(container, list) else leaf


def with_state(call: Call, place: Place, value: Any) -> Call:
    return replace(call, state=(*(it for it in call.state if it[0] != place), (place, value)))


def unsettled(locator: BoardLocator, options: list[tuple[Place, list[Any]]], call: Call) -> list[str]:
    """The variables that a game keeps up to date, which this call leaves as they were at the start."""
    outline, settled = locator.evidence.outline, {place for place, _ in call.state}
    own = outline.writes(locator.routine)
    kept = [(place, values) for place, values in options if place not in settled and place[-1] not in own]
    return [str(place[-1]) for place, values in kept if not values or values[0] in (Role.PLAYED, Role.LEFT, Role.FREE)]
