"""Guessing where a function gets its position from, and in what form: an argument, a global, or an attribute."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, permutations, product
from typing import Any

from harness.user_scripts.conventions.boards import BoardForm, Grid, is_plain, portable
from harness.user_scripts.conventions.calls import Instance, Leaf, Place
from harness.user_scripts.conventions.options import NUMBERED, UNSTATED, Convention, Form, Role
from harness.user_scripts.conventions.played import Driven
from harness.user_scripts.conventions.recognition import cell_sets, planes, recognise, standard
from harness.user_scripts.execution.definitions import callee
from harness.user_scripts.execution.stubs import Stub
from harness.user_scripts.inference import call_sites
from harness.user_scripts.inference.declared_values import BLANKS, Declarations
from harness.user_scripts.inference.name_hints import hinted_roles
from harness.user_scripts.outline import Routine, like_named, variables
from harness.user_scripts.source_outline import last_name
from strategies import Game

_NUMPY_WORDS = {"np", "numpy", "shape", "diagonal", "trace", "T", "reshape", "flatten"}
_MOST_PLACES = 3
"""So many parameters or containers are tried as the board."""

Inputs = tuple[tuple[Place, Any], ...]


@dataclass(frozen=True)
class Location:
    inputs: Inputs
    """Those that bring the position, and the objects that hold them."""
    names: frozenset[str] = frozenset()
    """What the program calls this board."""

    @property
    def is_called_a_board(self) -> bool:
        return any(Role.BOARD in hinted_roles(name) for name in self.names)


class BoardLocator:
    """Where one routine may take its board, and the forms to try in each."""

    def __init__(self, declared: Declarations, routine: Routine, stated: Convention, games: tuple[Game, ...]) -> None:
        self.declared, self.outline, self.routine = declared, declared.outline, routine
        self.stated, self.games = stated, games
        self._reads = self.outline.reads(routine)
        self._own: Inputs = (((0,), declared.instance(routine.owner)),) if routine.owner else ()
        self._variables: dict[object, list[tuple[Place, Any]]] = {}

    def variables(self, inputs: Inputs) -> list[tuple[Place, Any]]:
        """The globals and attributes that the routine can see, with their values in a new game."""
        objects = tuple((place, given) for place, given in inputs if isinstance(given, Instance))
        if objects not in self._variables:
            program, used = self.outline.program, self._reads | self.outline.writes(self.routine)
            roots = [(place, self.declared.sample(given)) for place, given in objects]
            roots[:0] = [((name,), program.names[name]) for name in sorted(used) if name in program.names]
            found = [pair for root in roots for pair in variables(program, *root, used) if isinstance(pair[0][-1], str)]
            methods = [method for method in self.outline.routines if self._own and method.owner == self.routine.owner]
            late = set().union(*(method.writes for method in methods)) & used - {place[-1] for place, _ in found}
            self._variables[objects] = found + [((0, name), None) for name in sorted(late)]  # set after the constructor
        return self._variables[objects]

    def points_for(self, parameter: str) -> list[Instance]:
        """The last move as an object, if the routine asks this parameter only for a row and a column."""
        asked, found = self.outline.asked_of(self.routine, parameter), []
        if {role for name in asked for role in hinted_roles(name)} == {Role.ROW, Role.COL}:
            for kind in self.outline.classes:
                constructor = self.outline.routine(f"{kind}.__init__")
                cls = self.outline.program.names[kind]
                names = constructor.needed if constructor else getattr(cls, "__match_args__", ())
                if len(names) == 2 and {name.lower() for name in asked} == {name.lower() for name in names}:
                    found += [Instance(kind, order) for order in permutations((Role.ROW, Role.COL))]
        return found

    @cached_property
    def locations(self) -> list[Location]:
        """Those of a board that the program declares come first, and rule out any that is not even called one."""
        found = []
        for index, name in self._board_parameters:
            passed = [site[name] for site in self.outline.call_sites(self.routine) if name in site]
            names = {name, *(callee(node) or last_name(node) for node in passed)}
            twins = [(place, Role.BOARD) for place, _ in self.variables(self._own) if place[-1] in names]
            found.append(self._at(((index,), Role.BOARD), *twins, names={*names, self.routine.short}))
            kinds = self.outline.classes if self.routine.reads else ()
            for instance in self.declared.objects_for(self.routine, name) or map(self.declared.instance, kinds):
                found += self._held(((index,), instance))
        found += [*self._held(), *self._scattered()]
        declared = [location for location in found if self.declared.grids_called(set(location.names))]
        if declared and self.stated.call is None:
            found = [location for location in found if location.is_called_a_board]
        return list(dict.fromkeys([*declared, *found]))

    def of_game_object(self, form: Driven, kept: set[str]) -> list[Location]:
        """Where the routine may take an object or a state that has been played to the position by changing `kept`."""
        kind, is_holder = form.holder.kind, form.arguments[0] is Role.BOARD
        indexer = self.outline.routine(f"{kind}.__getitem__")  # `game[row]` reads the board without naming it
        reads = self._reads | (indexer.reads if indexer else set())
        if is_holder and self.routine.owner == kind:
            return [Location((((0,), Role.BOARD),))] if reads & {*form.path, *kept} else []
        if is_holder and reads.isdisjoint(form.path[:1]):
            return []
        places: list[Place] = [(index,) for index, _ in self._board_parameters]
        places += [place for place, value in self.variables(self._own) if is_holder and type(value).__name__ == kind]
        return [self._at((place, Role.BOARD)) for place in places]

    def apart(self) -> list[Location]:
        """For code that keeps each player's cells in a container of its own."""
        held = [place for place, value in self.variables(self._own) if _could_hold_cells(value)][:_MOST_PLACES]
        passed: list[Place] = [(index,) for index, _ in sorted(self._board_parameters)[:2]]
        pairs = [*combinations(passed, 2), *permutations(held, 2)]
        found = [self._at((first, Role.FIRST_CELLS), (second, Role.SECOND_CELLS)) for first, second in pairs]
        return found + [self._at((place, Role.BOARD)) for place in held]

    def own_forms(self, location: Location) -> list[BoardForm]:
        """The boards that the program itself puts in this location, changed by whatever the user has stated."""
        boards, stated, values = self.declared.boards, self.stated, dict(self.variables(self._own))
        if location.names:
            grids = self.declared.grids_called(set(location.names))
        else:
            grids = recognise([values[place] for place, _ in location.inputs[len(self._own) :]])
        if not grids and stated.board is None:
            grids = list(dict.fromkeys(board.grid for board in boards if board.empty))[:4]
            grids = grids or [board.grid for board in boards if Role.BOARD in hinted_roles(board.name)][:2]
        if "text" in self._constants:  # a grid of placeholders, to be filled with buttons
            blanks = [blank for blank in ("", " ") if blank in self._constants] or [""]
            grids = grids or [*standard(Form.NESTED, 3, 3, ""), *standard(Form.FLAT, 3, 3, "")]
            grids += [replace(grid.with_blank(blank), widgets=True) for grid, blank in product(grids, blanks)]
        grids.sort(key=lambda grid: not (isinstance(grid.blank, str) and grid.blank in self.named_blanks))
        stored = [blank for blank in self.named_blanks if any(_same(blank, value) for value in self.declared.stored)]
        grids += [grid.with_blank(blank) for grid, blank in product(grids[:1], stored) if blank != grid.blank]
        grids = grids if stated.blank is UNSTATED else [grid.with_blank(stated.blank) for grid in grids]
        return [grid for grid in dict.fromkeys(grids) if stated.board in (None, grid.form)]

    def usual_forms(self) -> list[Grid]:
        """The boards to try where the program declares none that works."""
        stated, tested = self.stated, [blank for blank in self.named_blanks if self._is_tested(blank)]
        is_shown = any(isinstance(blank, str) for blank in tested)
        numbered = [NUMBERED] if "int" in self._reads and self.outline.searches(self.routine) else []
        blanks = tested if is_shown else list(dict.fromkeys([*numbered, *self.named_blanks, " ", None, 0, NUMBERED]))
        forms = [form for form in Form if form is not Form.NUMPY or self._reads & _NUMPY_WORDS]
        uses_text = "join" in self._reads or any(str(value).lower() == "xxx" for value in self._constants)
        return [
            grid
            for (rows, cols), form in product(self._sizes, [Form(stated.board)] if stated.board else forms)
            for blank in (blanks if stated.blank is UNSTATED else [stated.blank])
            for grid in standard(form, rows, cols, blank)
            if (rows == cols == 3 or grid.sparse or grid.resized(3, 3))
            and (grid.inner != "str" or stated.board or uses_text)
        ]

    def cell_sets(self) -> list[BoardForm]:
        numbered = [board.grid for board in self.declared.boards if board.grid.blank == NUMBERED]
        labels = [tuple(grid.leaves[place] for place in grid.places) for grid in numbered if len(grid.places) == 9]
        own = [form for _, value in self.variables(self._own) for form in planes(value)]
        usual = [form for rows, cols in self._sizes[:2] for form in cell_sets(rows, cols, labels)]
        if any(grid.blank is False for _, value in self.variables(self._own) for grid in recognise(value)):
            usual = [form for form in usual if "flags" in form.container] or usual
        return [*(own or usual)] if self.stated.board in (None, Form.CELLS) else []

    @cached_property
    def named_blanks(self) -> list[Any]:
        """The usual blanks that the routine mentions. Every function mentions None and 0 for other reasons."""
        named = [blank for blank in BLANKS if any(_same(blank, value) for value in self._constants)]
        return sorted(named, key=lambda blank: (not isinstance(blank, str), not self._is_tested(blank)))

    @cached_property
    def _board_parameters(self) -> list[tuple[int, str]]:
        """Those that the routine uses, and not merely to index something else."""
        names = [(index, parameter.name) for index, parameter in self.routine.parameters.items()]
        if self.stated.call is None:
            names = [
                (index, name) for index, name in names if name in self.routine.mentions and not self._is_cell(name)
            ]
        return sorted(names, key=lambda pair: Role.BOARD not in hinted_roles(pair[1]))[:_MOST_PLACES]

    def _is_cell(self, parameter: str) -> bool:
        is_named_so = {Role.ROW, Role.COL, Role.MARK} & {*hinted_roles(parameter)[:1]}
        indexed = {last_name(node) for node in self.outline.inside(self.routine) if isinstance(node, ast.Subscript)}
        is_index = call_sites.is_index(self.outline, self.routine, parameter)
        return (
            bool(is_named_so)
            and is_index
            and parameter not in indexed
            and not self.outline.asked_of(self.routine, parameter)
        )

    def _at(self, *inputs: tuple[Place, Any], names: set[str] | None = None) -> Location:
        return Location((*self._own, *inputs), frozenset(names or ()))

    def _held(self, *argument: tuple[Place, Instance]) -> Iterator[Location]:
        """The variables that hold a board, or will: those inside this argument, or else the routine's own."""
        found = self.variables((*self._own, *argument))
        for place, value in found:
            if argument and place[:1] != argument[0][0]:
                continue
            name = str(place[-1])
            unfilled = value is None or isinstance(value, Stub) or (isinstance(value, list | dict) and len(value) < 4)
            is_meant = Role.BOARD in hinted_roles(name) or ("text" in self._constants and name in self.routine.reads)
            if self.declared.grids_called({name}) or recognise(value) or (unfilled and is_meant):
                rows = [row for row in value if isinstance(row, list)] if isinstance(value, list) else []
                aliases = [(where, Leaf(at)) for at, row in enumerate(rows) for where, other in found if other is row]
                yield self._at(*argument, (place, Role.BOARD), *aliases, names={name})

    def _scattered(self) -> Iterator[Location]:
        """Three variables for the rows, or nine for the cells."""
        found, order = self.variables(self._own), [*self.outline.program.names]
        rows = [place for place, row in found if isinstance(row, list) and len(row) == 3 and all(map(is_plain, row))]
        rows.sort(key=lambda place: order.index(place[0]) if isinstance(place[0], str) else 0)
        has_board = self.declared.grids_called({str(place[-1]) for place, _ in found})
        for places in [rows] * (len(rows) == 3 and not has_board) + like_named(dict(found)):
            yield self._at(*((place, Leaf(at)) for at, place in enumerate(places)))

    def _is_tested(self, blank: object) -> bool:
        """Does the file compare a cell with it, or look for it in a row?"""
        return any(
            isinstance(side, ast.Constant) and _same(side.value, blank)
            for test in self.outline.every(ast.Compare)
            if isinstance(test.left, ast.Subscript) or isinstance(test.ops[0], ast.In | ast.NotIn)
            for side in (test.left, *test.comparators)
        )

    @cached_property
    def _constants(self) -> list[Any]:
        named = [portable(value) for _, value in self.variables(self._own)]
        return list(filter(is_plain, (*self.outline.constants(self.routine), *named)))

    @cached_property
    def _sizes(self) -> list[tuple[int, int]]:
        """Those that were asked for, or else those that the routine's numbers suggest."""
        numbers = {value for value in self._constants if type(value) is int}
        large = sorted((side + (side in (14, 18)) for side in numbers if 9 < side <= 20), reverse=True)  # a last index
        small = [side for side in (4, 5) if side in numbers]
        if self.declared.side > 3:
            sides = [*large[:2], 15, *([8] if numbers & {7, 8} else []), 3]
        else:  # a five is more often a run than a side
            sides = [3, *large[:2], *([4, 15] if small == [4] else [15, *small] if small else [])]
        asked = [(game.rows, game.cols) for game in self.games if game.is_mnk]
        return list(dict.fromkeys(asked or [(side, side) for side in sides]))


def _same(first: object, second: object) -> bool:
    return type(first) is type(second) and first == second


def _could_hold_cells(value: object) -> bool:
    if isinstance(value, dict):
        return len(value) == 2 and all(isinstance(cells, list | set) for cells in value.values())
    is_empty = isinstance(value, list | set) and (not value or any(grid.blank == 0 for grid in recognise(value)))
    return is_empty or bool(planes(value))
