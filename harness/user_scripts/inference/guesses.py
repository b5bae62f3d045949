"""The plans for a function that was not seen at work, the likeliest first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from harness.user_scripts.conventions.boards import BoardForm, CellSet, Grid, plain_value
from harness.user_scripts.conventions.calls import Call, Place
from harness.user_scripts.conventions.options import Form, Role
from harness.user_scripts.conventions.played import Driven
from harness.user_scripts.conventions.probes import CLASSIC
from harness.user_scripts.conventions.recognition import standard
from harness.user_scripts.inference import input_guesses
from harness.user_scripts.inference.board_locations import BoardLocator, Location
from harness.user_scripts.inference.input_guesses import Guess, Held
from harness.user_scripts.inference.mark_guesses import Marks
from harness.user_scripts.inference.plans import Origin, Plan, games_on
from harness.user_scripts.outline import Routine
from strategies import Game

_WRAPPERS = {False: ("winner", "board"), True: ("best_move", "board", "mark")}
_CROSSED = {Role.ROW: Role.COL, Role.COL: Role.ROW}
_PAIRS_FOR_A_SELECTOR = 3
_CELLS_OF_A_SMALL_BOARD = 49
"""On a larger one, a run other than five is tried only with the likeliest arguments and marks."""
_ARGUMENTS_PER_PAIR = 3
"""This many lists of arguments are tried for each further pair of marks."""

Candidate = tuple[Location, BoardForm, Sequence[Marks]]


def prescribed(routine: Routine, games: tuple[Game, ...], choosing: bool) -> Iterator[Plan]:
    """The call that our message promises to a wrapper of this name and these parameters."""
    if (routine.name, *(parameter.name for parameter in routine.parameters.values())) == _WRAPPERS[choosing]:
        game = next((game for game in games if game.is_mnk), CLASSIC)
        [form] = standard(Form.NESTED, game.rows, game.cols, None)
        arguments = (Role.BOARD, Role.MARK)[: routine.arity]
        call = Call(function=routine.name, arguments=arguments, form=form, marks=("X", "O"), game=game)
        yield Plan(routine, call, Origin.PRESCRIBED)


class Guesses:
    def __init__(self, locator: BoardLocator, choosing: bool, known: Call | None = None) -> None:
        """`known` is the reading of the win check, which shows how the board is kept."""
        self._locator, self._choosing, self._known = locator, choosing, known

    def driven(self, drivers: Sequence[tuple[Driven, Marks]]) -> Iterator[Plan]:
        found: list[Candidate] = []
        for form, marks in drivers:
            found += [(location, form, [marks]) for location in self._locator.of_game_object(form, self._kept_by(form))]
        return self._plans(found, Origin.DRIVEN)

    def declared(self) -> Iterator[Plan]:
        locator, form = self._locator, self._known and self._known.form
        known = getattr(form, "grid", form)
        found = []
        for location in locator.locations:
            forms = locator.own_forms(location)
            if known and (known in forms or not locator.declared.grids_called(set(location.names))):
                forms = [known]
            # A search may go by other fields of a cell than its mark, and we leave those as they were at the start.
            found += [(location, form) for form in forms if not (self._choosing and getattr(form, "holders", None))]
        return self._plans(self._with_marks(found), Origin.DECLARED)

    def usual(self) -> Iterator[Plan]:
        locator, found = self._locator, []
        boards, cell_sets = locator.usual_forms(), [] if self._choosing else locator.cell_sets()
        if self._known and isinstance(known := self._known.form, Grid):  # the blank and the marks may yet differ
            boards = [grid for grid in boards if (grid.rows, grid.form) == (known.rows, known.form)]
        for location in locator.locations:
            forms = [*boards, *cell_sets] if location.is_called_a_board else [*cell_sets, *boards]
            found += [(location, form) for form in forms]
        return self._plans(self._with_marks(found), Origin.USUAL)

    def apart(self) -> Iterator[Plan]:
        forms = [self._known.form] if self._known else self._locator.cell_sets()
        found = [(location, form) for form, location in product(forms, self._locator.apart())]
        return self._plans(self._with_marks(found), Origin.USUAL)

    def _with_marks(self, found: list[tuple[Location, BoardForm]]) -> list[Candidate]:
        return [(location, form, self._marks(form)) for location, form in found]

    def _marks(self, form: BoardForm) -> list[Marks]:
        locator, known = self._locator, self._known
        if locator.stated.marks:
            return [locator.stated.marks]
        pairs = locator.declared.marks_for(locator.routine, form)
        if known and known.form.blank == form.blank:
            pairs = list(dict.fromkeys([known.marks, *pairs]))
        if isinstance(form, CellSet) and form.container != "dict":  # no cell holds a mark, but an input may name one
            return pairs[:2]
        return pairs[:_PAIRS_FOR_A_SELECTOR] if self._choosing else pairs

    def _kept_by(self, form: BoardForm) -> set[str]:
        """The variables that the program's own moves keep up to date."""
        mover = self._locator.outline.routine(form.mover) if isinstance(form, Driven) else None
        return {*self._locator.outline.keeps(mover), *getattr(form, "path", ())} if mover else set()

    def _plans(self, candidates: Sequence[Candidate], origin: Origin) -> Iterator[Plan]:
        locations = dict.fromkeys(location for location, _, _ in candidates)
        lists = {location: input_guesses.arguments(self._locator, location, self._choosing) for location in locations}
        weight = _ARGUMENTS_PER_PAIR if self._choosing else 1 / _ARGUMENTS_PER_PAIR
        order = sorted(
            # Code for a board with a mark 1 also passes for one player's flags, so boards get a head start.
            (rank + pair * weight + 2 * ("flags" in getattr(form, "container", "")), at, rank, pair)
            for at, (location, form, marks) in enumerate(candidates)
            for rank, pair in product(range(len(lists[location])), range(len(marks)))
        )
        asked = (self._known.game, *self._locator.games) if self._known else self._locator.games
        for _, at, rank, pair in order:
            location, form, marks = candidates[at]
            games = games_on(form.rows, form.cols, asked)
            is_a_long_shot = form.rows * form.cols > _CELLS_OF_A_SMALL_BOARD and rank + pair > 1
            for game in games[: 1 if self._choosing or is_a_long_shot else None]:
                call = Call(function=self._locator.routine.name, arguments=(), form=form, marks=marks[pair], game=game)
                yield (plan := self._plan(call, location, lists[location][rank], origin))
                if sum(value is Role.ROW or value is Role.COL for _, value in plan.call.state) == 2:  # `x` is either
                    state = tuple((place, _CROSSED.get(value, value)) for place, value in plan.call.state)
                    yield replace(plan, call=replace(plan.call, state=state))

    def _plan(self, call: Call, location: Location, arguments: list[Guess], origin: Origin) -> Plan:
        state = tuple((place, value) for place, value in location.inputs if len(place) > 1 or isinstance(place[0], str))
        call = replace(call, arguments=tuple(guess.value for guess in arguments), state=state)
        unknown: dict[Place, list[Any]] = {(at,): [] for at, guess in enumerate(arguments) if guess.unknown}
        plan = Plan(self._locator.routine, call, origin, unknown=unknown)
        for place, (_, values, tests) in self._state(location, call):
            plan = plan.with_input(place, values[0]) if values else plan
            plan.options[place] = list(values[1:])
            if tests is not None:
                plan.unknown[place] = tests
        return plan

    def _state(self, location: Location, call: Call) -> Iterator[tuple[Place, Held]]:
        """The variables that a game would have changed by now, and that neither the board nor its moves account for."""
        inputs, form = location.inputs, call.form
        if isinstance(form, Driven) and form.arguments[0] is Role.BOARD:
            inputs = tuple((place, form.holder if value is Role.BOARD else value) for place, value in inputs)
        kept, given = self._kept_by(form), dict(call.state)
        for place, value in self._locator.variables(inputs):
            if place in given or place[-1] in kept:
                continue
            if held := input_guesses.state(self._locator, place, plain_value(value), call, self._choosing):
                yield place, held
