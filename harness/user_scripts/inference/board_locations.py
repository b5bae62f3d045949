"""Where a function gets its position from: an argument, a global, or an attribute of an object."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from harness.user_scripts.conventions.boards import (
    CELL_SETS,
    BoardLayout,
    CellSet,
    is_plain,
    portable,
    recognise,
    resized,
    standard,
)
from harness.user_scripts.conventions.calls import Instance, Leaf, Place
from harness.user_scripts.conventions.options import NUMBERED, UNSTATED, Convention, Form, Role
from harness.user_scripts.execution.stubs import Stub
from harness.user_scripts.inference.code_analysis import Routine, last_name
from harness.user_scripts.inference.declared_values import BLANKS, Evidence
from harness.user_scripts.inference.name_hints import hinted_roles
from strategies import Game


@dataclass(frozen=True)
class BoardLocation:
    arguments: tuple[tuple[int, Any], ...]
    """Those that bring the position, by index. A method's object is argument 0."""
    state: tuple[tuple[Place, Any], ...]
    names: frozenset[str]
    """What the program calls this board."""


class BoardLocator:
    """Where one routine may take its board, and the layouts to try in each."""

    def __init__(self, evidence: Evidence, routine: Routine, stated: Convention, games: tuple[Game, ...]) -> None:
        self.evidence, self.routine, self._stated, self._games = evidence, routine, stated, games
        self._outline = evidence.outline
        self._reads = self._outline.reads(routine)
        self._own = ((0, evidence.instance(routine.owner)),) if routine.owner else ()

    def variables(self, arguments: tuple[tuple[int, Any], ...]) -> list[tuple[Place, Any]]:
        """The globals and attributes that the routine can see, with their values in a new game."""
        names = self._outline.program.names
        used = self._reads | self._outline.writes(self.routine)
        roots: list[tuple[Place, Any]] = [((name,), names[name]) for name in sorted(used) if name in names]
        roots += [((index,), self.evidence.sample(it)) for index, it in arguments if isinstance(it, Instance)]
        found = [variable for root in roots for variable in self.evidence.variables(*root)]
        known = {place[-1] for place, _ in found}
        if self._own:  # attributes that the constructor did not get as far as setting
            methods = [it for it in self._outline.routines if it.owner == self.routine.owner]
            late = set().union(*(it.named("STORE_ATTR") for it in methods)) & used - known
            found += [((0, name), None) for name in sorted(late)]
        usable = [(place, it) for place, it in found if isinstance(it, Stub) or not callable(it)]
        return [(place, it) for place, it in usable if set(place[1:]) <= used and isinstance(place[-1], str)]

    @cached_property
    def locations(self) -> list[BoardLocation]:
        sites, locations = self._outline.call_sites(self.routine), []
        numbered = enumerate(self.routine.parameters, len(self._own))
        parameters = [it for it in numbered if it[1].name in self.routine.mentions or self._stated.call]
        for index, parameter in sorted(parameters, key=lambda it: Role.BOARD not in hinted_roles(it[1].name))[:3]:
            passed = [site[parameter.name] for site in sites if parameter.name in site]
            names = {parameter.name, *(last_name(getattr(node, "func", node)) for node in passed)}
            twins = [(place, Role.BOARD) for place, _ in self.variables(self._own) if place[-1] in names]
            locations.append(
                BoardLocation((*self._own, (index, Role.BOARD)), tuple(twins), frozenset({*names, self.routine.short}))
            )
            for kind in self._outline.classes if self.routine.named("LOAD_ATTR", "LOAD_METHOD") else ():
                arguments = (*self._own, (index, self.evidence.instance(kind)))
                locations += [location for location in self._held(arguments) if location.state[0][0][0] == index]
        locations += [*self._held(self._own), *self._scattered()]
        declared = [location for location in locations if self.evidence.layouts_for(set(location.names))]
        named = [location for location in locations if any(Role.BOARD in hinted_roles(name) for name in location.names)]
        return list(dict.fromkeys([*declared, *(named if declared and self._stated.call is None else locations)]))

    def _held(self, arguments: tuple[tuple[int, Any], ...]) -> Iterator[BoardLocation]:
        variables = self.variables(arguments)
        for place, value in variables:
            name = str(place[-1])
            unfilled = value is None or isinstance(value, Stub) or (isinstance(value, list | dict) and len(value) < 4)
            if self.evidence.layouts_for({name}) or recognise(value) or (unfilled and self._may_hold_board(name)):
                yield BoardLocation(arguments, ((place, Role.BOARD), *_aliases(value, variables)), frozenset({name}))

    def _may_hold_board(self, name: str) -> bool:
        return Role.BOARD in hinted_roles(name) or ("text" in self._constants and name in self.routine.reads)

    def _scattered(self) -> Iterator[BoardLocation]:
        """Three variables for the rows, or nine with like names, such as `b1` to `b9` or `a1` to `c3`."""
        variables, order = self.variables(self._own), [*self._outline.program.names]
        rows = [place for place, value in variables if _is_row(value)]
        if len(rows) == 3 and not self.evidence.layouts_for({str(place[-1]) for place, _ in variables}):
            rows.sort(key=lambda place: order.index(place[0]) if isinstance(place[0], str) else 0)
            yield BoardLocation(self._own, tuple((place, Leaf(row)) for row, place in enumerate(rows)), frozenset())
        groups: dict[str, list[Place]] = {}
        for place, _ in variables:
            groups.setdefault(re.sub(r"^[a-c](?=\d)|\d", "", str(place[-1])), []).append(place)
        for places in [sorted(it, key=str) for it in groups.values() if len(it) == 9]:
            yield BoardLocation(self._own, tuple((place, Leaf(cell)) for cell, place in enumerate(places)), frozenset())

    def declared(self, location: BoardLocation) -> list[BoardLayout | CellSet]:
        """The boards that the program itself puts in this location, changed by whatever the user has stated."""
        layouts = self.evidence.layouts_for(set(location.names))
        if location.state and isinstance(location.state[0][1], Leaf):
            values = dict(self.variables(self._own))
            layouts = recognise([values[place] for place, _ in location.state])
        if not layouts and self._stated.board is None:
            layouts = list(dict.fromkeys(it.layout for it in self.evidence.boards if it.empty))[:4]
            layouts = layouts or [it.layout for it in self.evidence.boards if Role.BOARD in hinted_roles(it.name)][:2]
        constants = self._constants
        if "text" in constants:  # a grid of placeholders, to be filled with buttons
            blanks = [it for it in ("", " ") if it in constants] or [""]
            layouts = layouts or [*standard(Form.NESTED, 3, 3, ""), *standard(Form.FLAT, 3, 3, "")]
            layouts += [
                replace(it.with_blank(blank), widgets=True) for it in layouts if not it.widgets for blank in blanks
            ]
        if self._stated.blank is not UNSTATED:
            layouts = [layout.with_blank(self._stated.blank) for layout in layouts]
        layouts.sort(key=lambda it: not (isinstance(it.blank, str) and it.blank in self.named_blanks))
        return [layout for layout in dict.fromkeys(layouts) if self._stated.board in (None, layout.form)]

    def refilled(self, layout: BoardLayout | CellSet) -> list[BoardLayout]:
        """The same board with another blank that the routine tests for and the program writes."""
        if not isinstance(layout, BoardLayout) or self._stated.blank is not UNSTATED:
            return []
        blanks = [it for it in self.named_blanks if any(_same(it, stored) for stored in self.evidence.stored)]
        return [layout.with_blank(blank) for blank in blanks if blank != layout.blank]

    def usual(self) -> list[BoardLayout | CellSet]:
        """The layouts to try where the program declares none that works."""
        forms = [Form(self._stated.board)] if self._stated.board else list(Form)
        tested = [it for it in self.named_blanks if self._is_tested(it)]
        is_shown = any(isinstance(it, str) for it in tested)
        blanks = tested if is_shown else list(dict.fromkeys([*self.named_blanks, " ", None, 0, NUMBERED]))
        blanks = blanks if self._stated.blank is UNSTATED else [self._stated.blank]
        sizes = [(game.rows, game.cols) for game in self._games if game.is_mnk] or [(3, 3)]
        sizes += [(side, side) for side in self._sides if not self._games]
        forms = [form for form in forms if form is not Form.NUMPY or self._stated.board or self._uses_numpy]
        layouts: list[BoardLayout | CellSet] = [
            layout
            for size in dict.fromkeys(sizes)
            for form in forms
            for blank in blanks
            for layout in standard(form, *size, blank)
            if size == (3, 3) or resized(layout, size[0] + 1, size[1])
            if layout.inner != "str" or self._stated.board or self._uses_text
        ]
        return layouts + list(CELL_SETS) * (Form.CELLS in forms)

    def apart(self) -> Iterator[BoardLocation]:
        """The board locations of code that keeps each player's cells in a container of its own."""
        if len(self.routine.parameters) >= 2:
            first = len(self._own)
            yield BoardLocation(
                (*self._own, (first, Role.FIRST_CELLS), (first + 1, Role.SECOND_CELLS)), (), frozenset()
            )
        held = [place for place, value in self.variables(self._own) if _could_hold_cells(value)][:3]
        for at, place in enumerate(held):
            for other in held[at + 1 :]:
                yield BoardLocation(self._own, ((place, Role.FIRST_CELLS), (other, Role.SECOND_CELLS)), frozenset())
        yield from (BoardLocation(self._own, ((place, Role.BOARD),), frozenset()) for place in held)

    @cached_property
    def named_blanks(self) -> list[Any]:
        """The usual blanks that the routine mentions. Every function mentions None and 0 for other reasons."""
        named = [blank for blank in BLANKS if any(_same(blank, it) for it in self._constants)]
        return sorted(named, key=lambda blank: (not isinstance(blank, str), not self._is_tested(blank)))

    def _is_tested(self, blank: object) -> bool:
        """Does the file compare a cell with it, or look for it in a row?"""
        tests = [node for node in self._outline.nodes if isinstance(node, ast.Compare)]
        tests = [it for it in tests if isinstance(it.left, ast.Subscript) or isinstance(it.ops[0], ast.In | ast.NotIn)]
        sides = [side for test in tests for side in (test.left, *test.comparators)]
        return any(isinstance(side, ast.Constant) and _same(side.value, blank) for side in sides)

    @cached_property
    def _constants(self) -> list[Any]:
        named = [portable(value) for _, value in self.variables(self._own)]
        return [it for it in (*self._outline.constants(self.routine), *named) if is_plain(it)]

    @property
    def _sides(self) -> list[int]:
        sides = [it for it in self._constants if type(it) is int and 4 <= it <= 20 and it not in (6, 7, 8, 9)]
        small = [side for side in (4, 5) if side in sides]
        return [side for side in dict.fromkeys(sides) if side > 9][:2] + [15] * bool(small) + small

    @property
    def _uses_text(self) -> bool:
        return "join" in self._reads or any(str(it).lower() == "xxx" for it in self._constants)

    @property
    def _uses_numpy(self) -> bool:
        return bool(self._reads & {"np", "numpy", "shape", "diagonal", "trace", "T", "reshape", "flatten"})


def _same(first: object, second: object) -> bool:
    return type(first) is type(second) and first == second


def _is_row(value: object) -> bool:
    return isinstance(value, list) and len(value) == 3 and all(map(is_plain, value))


def _aliases(board: object, variables: list[tuple[Place, Any]]) -> list[tuple[Place, Leaf]]:
    """The variables that are rows of this board, under names of their own."""
    rows = [it for it in board if isinstance(it, list)] if isinstance(board, list) else []
    return [(place, Leaf(at)) for at, row in enumerate(rows) for place, value in variables if value is row]


def _could_hold_cells(value: object) -> bool:
    if isinstance(value, dict):
        return len(value) == 2 and all(isinstance(it, list | set) for it in value.values())
    return isinstance(value, list | set) and (not value or any(it.blank in (0, False) for it in recognise(value)))
