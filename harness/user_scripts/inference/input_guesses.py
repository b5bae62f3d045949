"""Guessing what a function takes besides its board: its other arguments, and the variables that a game would set.

The guesses are tables. A new kind of input needs a new row, and a program in the tests that shows the need.
"""

import ast
import inspect
import math
from collections.abc import Iterator, Sequence
from itertools import islice, permutations, product
from typing import Any, NamedTuple

from harness.user_scripts.conventions.boards import is_plain, leaves_of, portable
from harness.user_scripts.conventions.calls import COUNTERS, Absent, BySide, Call, Default, Global, Place
from harness.user_scripts.conventions.options import Role
from harness.user_scripts.conventions.recognition import recognise
from harness.user_scripts.execution.definitions import callee
from harness.user_scripts.execution.stubs import UNSET, Stub
from harness.user_scripts.inference import call_sites
from harness.user_scripts.inference.board_locations import BoardLocator, Location
from harness.user_scripts.inference.name_hints import CHANCE, LEVEL, TURN, hinted_roles, strongest_values

_MOST_CONSIDERED, _MOST_TRIED, _MOST_COUNTED_FROM_1 = 3000, 30, 4
"""Numbers of lists of arguments, for one place of the board."""
_PLAYER_NUMBERS = (Role.PLAYER_1, Role.IS_SECOND, BySide(1, -1))
_FROM_1 = {Role.ROW: Role.ROW_1, Role.COL: Role.COL_1, Role.CELL: Role.CELL_1}
_BOUNDS = dict.fromkeys(("alpha", "alfa", "a"), -math.inf) | dict.fromkeys(("beta", "b"), math.inf)
_CERTAIN = -1.0
"""The cost of a row that rules out all others."""


class Guess(NamedTuple):
    value: Any
    cost: float = 0
    """0 if the parameter's name asks for it, 0.5 if the file passes it, 1 if other programs do, 2 if it might be."""
    unknown: bool = False
    """Nothing in the file bears it out, so a failure may be ours."""


class _Row(NamedTuple):
    applies: object
    cost: float
    """That of the first value. Each further one costs a tenth more."""
    values: Sequence[Any]
    unknown: bool = False


def arguments(locator: BoardLocator, location: Location, choosing: bool) -> list[list[Guess]]:
    """The lists of arguments to try, the likeliest first."""
    routine, stated = locator.routine, locator.stated.call
    fixed = {place[0]: Guess(value) for place, value in location.inputs if len(place) == 1}
    own = [fixed[0]] if routine.owner else []
    if stated is not None:
        boards = [at for at, value in enumerate(stated, len(own)) if value in ("board", "first-cells", "second-cells")]
        if boards != [at for at in routine.parameters if at in fixed]:
            return []
        return [own + [fixed.get(at, Guess(value)) for at, value in enumerate(stated, len(own))]]
    guesses = [
        [fixed[at]] if at in fixed else _Parameter(locator, parameter).guesses(choosing)
        for at, parameter in routine.parameters.items()
    ]
    breadth = max(2, int(_MOST_CONSIDERED ** (1 / max(1, sum(len(some) > 1 for some in guesses)))))
    combined = filter(_is_coherent, islice(product(*(some[:breadth] for some in guesses)), _MOST_CONSIDERED))
    found = sorted(combined, key=lambda chosen: sum(guess.cost for guess in chosen))[:_MOST_TRIED]
    for chosen in found[:_MOST_COUNTED_FROM_1]:
        if any(guess.value in _FROM_1 for guess in chosen):
            found.append(tuple(guess._replace(value=_FROM_1.get(guess.value, guess.value)) for guess in chosen))
    return [own + list(chosen) for chosen in found]


def _is_coherent(chosen: tuple[Guess, ...]) -> bool:
    roles = [guess.value for guess in chosen if isinstance(guess.value, Role) and guess.value is not Role.SIZE]
    return len(set(roles)) == len(roles) and (Role.ROW in roles) == (Role.COL in roles)


class _Parameter:
    def __init__(self, locator: BoardLocator, parameter: inspect.Parameter) -> None:
        self.locator, self.name, self.hints = locator, parameter.name, hinted_roles(parameter.name)
        self.use = locator.outline, locator.routine, parameter.name
        self.given, self.is_always_given = _given(locator, parameter)
        self.compared = call_sites.compared_with(*self.use)
        self.is_in_cells = not self.hints and any(isinstance(side, ast.Subscript) for side in self.compared)
        self.is_flag, self.is_player = call_sites.is_flag(*self.use), Role.MARK in self.hints

    def guesses(self, choosing: bool) -> list[Guess]:
        table = [
            *(self._of_a_selector() if choosing else self._of_a_win_check()),
            _Row(True, 0.5, self.given),
            _Row(
                True, 0.8 if self.is_player else 1.8, self.locator.declared.objects_for(self.locator.routine, self.name)
            ),
            _Row(True, 1.9, [Absent(self.name)]),
        ]
        rows = [row for row in table if row.applies]
        rows = [row for row in rows if row.cost == _CERTAIN][:1] or rows
        guesses = [Guess(value, row.cost + at / 10, row.unknown) for row in rows for at, value in enumerate(row.values)]
        cheapest: dict[str, Guess] = {}
        for guess in sorted(guesses, key=lambda guess: guess.cost):
            cheapest.setdefault(repr(guess.value), guess)
        return list(cheapest.values())

    def _of_a_win_check(self) -> list[_Row]:
        is_compared_with_9 = 9 in (getattr(side, "value", None) for side in self.compared)
        return [
            _Row(self.is_in_cells, _CERTAIN, [Role.MARK, Role.OTHER, *self.given]),
            # With anything but a count, the code for a draw would never run.
            _Row(is_compared_with_9 and not call_sites.is_index(*self.use), _CERTAIN, COUNTERS),
            _Row(self.is_flag, -0.2 if self.is_player else 0.8, [Role.IS_FIRST, Role.IS_SECOND]),
            _Row(call_sites.is_pair(*self.use), -0.1, [Role.PAIR]),
            _Row(True, -0.1, self.locator.points_for(self.name)),
            _Row(True, 0, [role for role in self.hints if role in (Role.MARK, *_FROM_1)]),
            _Row(self.is_always_given and len(self.given) == 2, 0.1, [Role.MARK]),
            _Row(True, 0.6, [role for role in self.hints if role in (Role.SIZE, Role.K, Role.PLAYED)]),
            _Row(self.is_player, 0.9, [*_PLAYER_NUMBERS, Role.IS_FIRST]),
            _Row(True, 1, [Role.MARK, Role.ROW, Role.COL, Role.CELL, Role.PAIR]),
            _Row(True, 1.6, [Role.SIZE, Role.K, Role.PLAYED]),
            _Row(True, 1 if Role.OTHER in self.hints else 2, [Role.OTHER]),
        ]

    def _of_a_selector(self) -> list[_Row]:
        levels = strongest_values(self.name, self.given, self.locator.outline.constants(self.locator.routine))
        hint, is_no_flag = next(iter(self.hints), None), not self.is_flag
        return [
            _Row(self.is_in_cells, _CERTAIN, [*self.given, Role.MARK, Role.OTHER]),
            _Row(LEVEL.search(self.name), _CERTAIN, levels, unknown=True),
            _Row(self.is_always_given and len(self.given) == 1, _CERTAIN, self.given),
            _Row(self.is_flag, 1, [Role.IS_FIRST, Role.IS_SECOND, True, False], unknown=True),
            _Row(is_no_flag and hint in (Role.MARK, Role.OTHER), 0, [hint]),
            _Row(self.name.lower() in _BOUNDS, 0.6, [_BOUNDS.get(self.name.lower())]),
            # A depth would pass for a size, and make the search shallow, but not the other way round.
            _Row(hint is Role.SIZE, 0.8, [Role.LEFT, Role.SIZE]),
            _Row(is_no_flag, 1 if self.is_player else 1.5, [Role.MARK]),
            _Row(is_no_flag and Role.LEFT in self.hints, 1.6, [Role.LEFT, 0], unknown=True),
            _Row(is_no_flag, 2.1, [Role.OTHER]),
            _Row(is_no_flag, 2.2, [False, True, Role.IS_SECOND, Role.IS_FIRST, Role.LEFT, 0, Role.FREE], unknown=True),
        ]


def _given(locator: BoardLocator, parameter: inspect.Parameter) -> tuple[list[Any], bool]:
    """What the file itself passes for a parameter, the deepest search first, and whether it passes nothing else."""
    outline, values, default = locator.outline, [], portable(parameter.default)
    nodes = [site.get(parameter.name) for site in outline.call_sites(locator.routine)]
    for node in nodes or [None]:
        names = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)} if node else set()
        if node is None:
            values += [] if default is parameter.empty else [default if is_plain(default) else Default(parameter.name)]
        elif callee(node) in ("len", "count"):
            values.append(Role.LEFT)
        elif not names & outline.changing and is_plain(value := locator.declared.evaluate(node)):
            values.append(value)
        elif isinstance(node, ast.Name) and node.id in outline.program.names.keys() - outline.changing:
            values.append(Global(node.id))
    is_depth = Role.LEFT in hinted_roles(parameter.name)
    values.sort(key=lambda value: -value if type(value) is int and (is_depth or value > 2) else 0)
    return list(dict.fromkeys(values)), 0 < len(nodes) == len(values) and Role.LEFT not in values


class Held(NamedTuple):
    applies: object
    values: Sequence[Any]
    """What a variable may hold by now, the likeliest first."""
    tests: list[Any] | None = None
    """If nothing bears those out, the values that would show whether it matters."""


def state(locator: BoardLocator, place: Place, value: Any, call: Call, choosing: bool) -> Held | None:
    """What a game would by now have put in a variable that starts with this value. The first row that fits says."""
    outline, routine, name = locator.outline, locator.routine, str(place[-1])
    is_unset = isinstance(value, Stub) and (UNSET in value.origin or "argument" in value.origin)
    if name not in outline.reads(routine) or (isinstance(value, Stub) and not is_unset):
        return None
    variable = _Variable(locator, place, value, call, choosing)
    table = variable.while_unset() if is_unset else variable.of_a_value() if is_plain(value) else variable.of_a_store()
    return next((row for row in table if row.applies), None)


class _Variable:
    def __init__(self, locator: BoardLocator, place: Place, value: Any, call: Call, choosing: bool) -> None:
        self.outline, self.routine, self.call, self.choosing = locator.outline, locator.routine, call, choosing
        self.name, self.value, self.hints = str(place[-1]), value, hinted_roles(str(place[-1]))
        self.is_own = self.name in self.outline.keeps(self.routine)
        self.changes = any({str(part), str(part).rpartition("__")[2]} & self.outline.changing for part in place[-2:])
        self.changes |= type(value) in (bool, str) and bool(TURN.search(self.name))  # another file may play the game
        self.players = [Role.OTHER, Role.MARK] if Role.OTHER in self.hints else [Role.MARK, Role.OTHER]
        last_move = [Role.PAIR, Role.CELL] if "last" in self.name.lower() else []
        self.named = last_move + [role for role in self.hints if role is not Role.BOARD]

    def while_unset(self) -> Iterator[Held]:
        yield self._level([])
        yield Held(self.name in self.outline.fixed, [self.outline.fixed.get(self.name)])
        yield Held(True, [*self.named, *self.players])

    def of_a_value(self) -> Iterator[Held]:
        value, game, is_own, choosing = self.value, self.call.game, self.is_own, self.choosing
        is_blank = value is None or (isinstance(value, str) and not value.strip())
        is_counter, is_mark = self.name in self.outline.counters, value in self.call.marks and value is not True
        yield self._level([value])
        yield Held(is_blank and not is_own and self.named, [*self.named, *self.players])
        yield Held(is_blank and (self.changes or not is_own), [value, *self.named, *self.players])
        if not self.changes:
            return
        is_depth = choosing and type(value) is int and Role.LEFT in self.hints
        yield Held(is_depth and not (is_own or is_counter), [Role.LEFT])
        yield Held(is_mark and not is_counter, [*self.players, value])
        yield Held(type(value) is str, self._words())
        is_chance = choosing and not is_own and self.outline.reads(self.routine) & CHANCE
        yield Held(type(value) is bool, [value, not value, Role.IS_FIRST, Role.IS_SECOND], [] if is_chance else None)
        counts = [Role.LEFT] if value == game.cells else [Role.TURN, Role.PLAYED][:: 1 if value == 1 else -1]
        last = [] if choosing or is_own else [role for role in self.hints if role in _FROM_1][-1:]
        others = [*map(_FROM_1.get, last), *(self.players if is_mark else ()), *_PLAYER_NUMBERS]
        tests = None if is_own else [1, 2, game.k, -game.k]
        yield Held(is_counter and not (choosing and is_own), [*counts, value, *others], tests)
        yield Held(type(value) in (int, float), [*last, value, *counts, *others], tests)

    def of_a_store(self) -> Iterator[Held]:
        value, cells = self.value, self.call.game.cells
        names_each_cell = isinstance(value, list | set) and len(value) == cells == len(set(leaves_of(list(value))))
        yield Held(self.changes and names_each_cell, [Role.FREE])
        lines = _as_lines(value, self.call)
        # A second board of the same size may hold the other player's stones, and no value that we try would show that.
        is_a_twin = self.changes and any(
            grid.rows * grid.cols == cells and grid.blank == 0 for grid in recognise(value)
        )
        yield Held(lines and not (self.choosing or self.is_own), [], [] if is_a_twin else lines)
        # A search may try its moves in a second board too.
        is_a_board = self.choosing and self.name not in self.outline.writes(self.routine) and recognise(value)
        is_unknown = is_a_board or (not self.is_own and isinstance(value, list | set | dict))
        yield Held(self.changes and is_unknown and not _is_display(value), [], [])

    def _level(self, known: list[Any]) -> Held:
        levels = strongest_values(self.name, known, self.outline.constants(self.routine))
        return Held(self.choosing and LEVEL.search(self.name), levels, [])

    def _words(self) -> list[Any]:
        """The constants that the code compares it with, alone or as one for each player."""
        compared = call_sites.compared_with(self.outline, self.routine, self.name)
        words = dict.fromkeys([self.value, *(side.value for side in compared if isinstance(side, ast.Constant))])
        return [*words, *(BySide(*pair) for pair in islice(permutations(words, 2), 2))]


def _is_display(container: Any) -> bool:
    """Does it hold buttons, or who has which mark?"""
    items = list(container.values() if isinstance(container, dict) else container)
    cells = [item[0] if isinstance(item, list) and item else item for item in items]
    return any(isinstance(cell, Stub) for cell in cells) or 0 < len(items) < 3


def _as_lines(value: Any, call: Call) -> list[Any]:
    """What a container would hold in a won game, if it were a sum or a copy of lines."""
    if type(value).__name__ == "ndarray" and value.base is not None and value.dtype.kind in "if":
        return [value + 1]  # a view of the board that ours has replaced
    if not isinstance(value, list) or not all(map(is_plain, cells := leaves_of(value))) or len(set(cells)) > 1:
        return []
    return [_filled(value or [[None] * call.game.k], leaf) for leaf in (*call.marks, call.game.k)]


def _filled(container: Any, leaf: Any) -> Any:
    return [_filled(item, leaf) for item in container] if isinstance(container, list) else leaf
