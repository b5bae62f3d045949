"""Guessing what a function takes besides its board: its other arguments, and the variables that a game would set."""

import ast
import inspect
import math
from collections.abc import Iterator
from itertools import islice, permutations, product
from typing import Any, NamedTuple

from harness.user_scripts.conventions.boards import is_plain, leaves_of, portable
from harness.user_scripts.conventions.calls import (
    COUNTERS,
    Absent,
    BySide,
    Call,
    Default,
    Global,
    Place,
    attributes,
)
from harness.user_scripts.conventions.options import Role
from harness.user_scripts.conventions.recognition import recognise
from harness.user_scripts.execution.stubs import UNSET, Stub
from harness.user_scripts.inference import call_sites
from harness.user_scripts.inference.board_locations import BoardLocator, Location
from harness.user_scripts.inference.name_hints import CHANCE, LEVEL, TURN, hinted_roles, strongest_values
from harness.user_scripts.outline import last_name

_MOST_COMBINATIONS = 30
_WIN_ROLES = (Role.MARK, Role.ROW, Role.COL, Role.CELL, Role.PAIR, Role.OTHER, Role.SIZE, Role.K, Role.PLAYED)
_PLAYER_NUMBERS = (Role.PLAYER_1, Role.IS_SECOND, BySide(1, -1))
_FLAGS = (Role.IS_FIRST, Role.IS_SECOND, True, False)
_FROM_1 = {Role.ROW: Role.ROW_1, Role.COL: Role.COL_1, Role.CELL: Role.CELL_1}
_BOUNDS = dict.fromkeys(("alpha", "alfa", "a"), -math.inf) | dict.fromkeys(("beta", "b"), math.inf)
_HINTED, _GIVEN, _LIKELY, _POSSIBLE = 0, 0.5, 1, 2
"""The cost of a value: its name asks for it, the file passes it, other programs do, or it merely might be."""


class Guess(NamedTuple):
    value: Any
    cost: float = 0
    unknown: bool = False
    """Nothing in the file bears it out, so a failure may be ours."""


def arguments(locator: BoardLocator, location: Location, choosing: bool) -> list[list[Guess]]:
    """The lists of arguments to try, the likeliest first."""
    routine, stated = locator.routine, locator.stated.call
    fixed = {place[0]: Guess(value) for place, value in location.inputs if len(place) == 1}
    own = [fixed[0]] if routine.owner else []
    if stated is not None:
        boards = [at for at, value in enumerate(stated, len(own)) if value in ("board", "first-cells", "second-cells")]
        agrees = boards == [index for index in routine.parameters if index in fixed]
        return [own + [fixed.get(at, Guess(value)) for at, value in enumerate(stated, len(own))]] * agrees
    guesses = [
        [fixed[at]] if at in fixed else _guesses(locator, each, choosing) for at, each in routine.parameters.items()
    ]
    breadth = max(2, int(3000 ** (1 / max(1, sum(len(some) > 1 for some in guesses)))))
    combined = filter(_is_coherent, islice(product(*(some[:breadth] for some in guesses)), 5000))
    found = sorted(combined, key=lambda chosen: sum(guess.cost for guess in chosen))[:_MOST_COMBINATIONS]
    from_1 = [
        tuple(guess._replace(value=_FROM_1.get(guess.value, guess.value)) for guess in each) for each in found[:4]
    ]
    return [own + list(chosen) for chosen in found + [each for each in from_1 if each not in found]]


def _is_coherent(chosen: tuple[Guess, ...]) -> bool:
    roles = [guess.value for guess in chosen if isinstance(guess.value, Role) and guess.value is not Role.SIZE]
    return len(set(roles)) == len(roles) and (Role.ROW in roles) == (Role.COL in roles)


def _guesses(locator: BoardLocator, parameter: inspect.Parameter, choosing: bool) -> list[Guess]:
    outline, routine, name = locator.outline, locator.routine, parameter.name
    hints, (given, is_all) = hinted_roles(name), _given(locator, parameter)
    compared = call_sites.compared_with(outline, routine, name)
    if not hints and any(isinstance(side, ast.Subscript) for side in compared):  # it is what a cell may hold
        return [
            Guess(value, at / 10)
            for at, value in enumerate(dict.fromkeys([*given * choosing, Role.MARK, Role.OTHER, *given]))
        ]
    if choosing and LEVEL.search(name):
        levels = strongest_values(name, given, outline.constants(routine))
        return [Guess(level, at / 10, unknown=True) for at, level in enumerate(levels)]
    given.sort(key=lambda value: -value if type(value) is int and (Role.LEFT in hints or value > 2) else 0)
    guesses = [Guess(value, _GIVEN + at / 10) for at, value in enumerate(given)]
    if choosing and is_all and len(given) == 1:
        return guesses
    guesses += [Guess(held, _POSSIBLE - 0.2 - (Role.MARK in hints)) for held in _objects(locator, name)]
    if choosing and call_sites.is_flag(outline, routine, name):
        guesses += [Guess(flag, _LIKELY + at / 10, unknown=True) for at, flag in enumerate(_FLAGS)]
    elif choosing:
        guesses += [Guess(_BOUNDS[name.lower()], _GIVEN + 0.1)] if name.lower() in _BOUNDS else []
        guesses += [Guess(role) for role in hints[:1] if role in (Role.MARK, Role.OTHER)]
        # A depth would pass for a size, and make the search shallow. A size does not pass for a depth.
        guesses += [Guess(Role.LEFT, _LIKELY - 0.2), Guess(Role.SIZE, _LIKELY - 0.1)] * (hints[:1] == [Role.SIZE])
        for at, value in enumerate((Role.MARK, Role.OTHER, *_FLAGS[::-1], Role.LEFT, 0, Role.FREE)):
            is_likely = value in hints or (Role.LEFT in hints and type(value) is int)
            guesses.append(Guess(value, (_LIKELY if is_likely else _POSSIBLE - 0.5 * (at == 0)) + at / 10, at > 1))
    elif any(getattr(side, "value", None) == 9 for side in compared) and not call_sites.is_index(
        outline, routine, name
    ):
        return [Guess(role, at / 10) for at, role in enumerate(COUNTERS)]  # or else the code for a draw would never run
    else:
        costs = {role: (_HINTED if role in hints else _LIKELY) + (role is Role.OTHER) / 2 for role in _WIN_ROLES}
        guesses += [Guess(role, cost + at / 10) for at, (role, cost) in enumerate(costs.items())]
        guesses += [Guess(Role.MARK, _HINTED + 0.1)] * (is_all and len(given) == 2)
        guesses += [Guess(number, _LIKELY - 0.1) for number in _PLAYER_NUMBERS if Role.MARK in hints]
    guesses += [Guess(Absent(name), _POSSIBLE - 0.1), Guess("someone", _POSSIBLE + 0.5, unknown=True)]
    cheapest = {repr(guess.value): guess for guess in sorted(guesses, key=lambda guess: -guess.cost)}
    return sorted(cheapest.values(), key=lambda guess: guess.cost)


def _objects(locator: BoardLocator, parameter: str) -> Iterator[Any]:
    """Objects of the file's classes that have all that the routine asks of this parameter, such as a player."""
    uses = [node for node in locator.outline.inside(locator.routine) if isinstance(node, ast.Attribute)]
    asked = {node.attr for node in uses if getattr(node.value, "id", None) == parameter}
    for kind in locator.outline.classes if asked else ():
        sample = locator.declared.sample(instance := locator.declared.instance(kind))
        if asked <= {*dir(type(sample)), *attributes(sample)}:
            yield instance


def _given(locator: BoardLocator, parameter: inspect.Parameter) -> tuple[list[Any], bool]:
    """What the file itself passes for a parameter, and whether it never passes anything else."""
    outline, values = locator.outline, []
    nodes = [site.get(parameter.name) for site in outline.call_sites(locator.routine)]
    default = portable(parameter.default)
    for node in nodes or [None]:
        names = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)} if node else set()
        if node is None:
            values += [] if default is parameter.empty else [default if is_plain(default) else Default(parameter.name)]
        elif isinstance(node, ast.Call) and last_name(node.func) in ("len", "count"):
            values.append(Role.LEFT)
        elif not names & outline.changing and is_plain(value := locator.declared.evaluate(node)):
            values.append(value)
        elif isinstance(node, ast.Name) and node.id in outline.program.names.keys() - outline.changing:
            values.append(Global(node.id))
    return list(dict.fromkeys(values)), 0 < len(nodes) == len(values) and Role.LEFT not in values


class Variable(NamedTuple):
    place: Place
    values: list[Any]
    """What it may hold by now, the likeliest first."""
    tests: list[Any] | None = None
    """If nothing bears those out, the values that would show whether it matters."""


def state(
    locator: BoardLocator, inputs: tuple[tuple[Place, Any], ...], call: Call, choosing: bool
) -> Iterator[Variable]:
    """The variables that a game would have changed by now."""
    outline, routine, k = locator.outline, locator.routine, call.game.k
    reads, own, taken = outline.reads(routine), outline.keeps(routine), dict(call.state)
    rebound = outline.writes(routine)
    for place, raw in locator.variables(inputs):
        name = str(place[-1])
        value = portable(raw.settings.get("text", raw) if isinstance(raw, Stub) and "Var" in raw.dotted else raw)
        is_unset = isinstance(value, Stub) and (UNSET in value.origin or "argument" in value.origin)
        if place in taken or name not in reads or (isinstance(value, Stub) and not is_unset):
            continue
        hints, is_blank = hinted_roles(name), value is None or (isinstance(value, str) and not value.strip())
        changes = any({str(part), str(part).rpartition("__")[2]} & outline.changing for part in place[-2:])
        changes |= type(value) in (bool, str) and bool(TURN.search(name))  # another file may play the game
        players = [Role.OTHER, Role.MARK] if Role.OTHER in hints else [Role.MARK, Role.OTHER]
        if choosing and LEVEL.search(name) and (is_plain(value) or is_unset):
            yield Variable(place, strongest_values(name, [value] * (not is_unset), outline.constants(routine)), [])
        elif choosing and changes and type(value) is int and Role.LEFT in hints and name not in own | outline.counters:
            yield Variable(place, [Role.LEFT])
        elif is_unset or (is_blank and (changes or name not in own)):
            last = [Role.PAIR, Role.CELL] if "last" in name.lower() else []
            roles = [*last, *(role for role in hints if role is not Role.BOARD), *players]
            yield Variable(place, roles if is_unset or (len(roles) > 2 and name not in own) else [value, *roles])
        elif changes and is_plain(value) and value in call.marks and name not in outline.counters and value is not True:
            yield Variable(place, [*players, value])
        elif changes and type(value) is str:
            words = [
                side.value
                for side in call_sites.compared_with(outline, routine, name)
                if isinstance(side, ast.Constant)
            ]
            yield Variable(
                place,
                [value, *words, *[BySide(*pair) for pair in permutations({value: 0} | dict.fromkeys(words), 2)][:2]],
            )
        elif changes and type(value) is bool:
            is_chance = choosing and name not in own and reads & CHANCE
            yield Variable(place, [value, not value, Role.IS_FIRST, Role.IS_SECOND], [] if is_chance else None)
        elif changes and type(value) in (int, float):
            counts = [Role.LEFT] if value == call.game.cells else [Role.TURN, Role.PLAYED][:: 1 if value == 1 else -1]
            last = [role for role in hints if role in _FROM_1][-1:] * (not choosing and name not in own)
            values = (
                [*counts, value]
                if name in outline.counters and not (choosing and name in own)
                else [*last, value, *counts]
            )
            values += [*map(_FROM_1.get, last), *players * (value in call.marks), *_PLAYER_NUMBERS]
            yield Variable(place, values, None if name in own else [1, 2, k, -k])
        elif (
            changes
            and isinstance(value, list | set)
            and len(value) == call.game.cells == len(set(leaves_of(list(value))))
        ):
            yield Variable(place, [Role.FREE])
        elif choosing and changes and name not in rebound and recognise(value) and not _is_display(value):
            yield Variable(place, [], [])  # more of the position, in which a search may try its moves too
        elif name not in own and (tests := _as_lines(value, call)) and not choosing:
            yield Variable(place, [], tests)
        elif name not in own and changes and isinstance(value, list | set | dict) and not _is_display(value):
            yield Variable(place, [], [])


def _is_display(container: Any) -> bool:
    """Does it hold buttons, or who has which mark?"""
    items = list(container.values() if isinstance(container, dict) else container)
    return (
        any(isinstance(item[0] if isinstance(item, list) and item else item, Stub) for item in items)
        or 0 < len(items) < 3
    )


def _as_lines(value: Any, call: Call) -> list[Any]:
    """What a container would hold in a won game, if it were a sum or a copy of lines."""
    if type(value).__name__ == "ndarray" and value.base is not None and value.dtype.kind in "if":
        return [value + 1]  # a view of the board that ours has replaced
    if not isinstance(value, list) or not all(map(is_plain, cells := leaves_of(value))) or len(set(cells)) > 1:
        return []
    return [_filled(value or [[None] * call.game.k], leaf) for leaf in (*call.marks, call.game.k)]


def _filled(container: Any, leaf: Any) -> Any:
    return [_filled(item, leaf) for item in container] if isinstance(container, list) else leaf
