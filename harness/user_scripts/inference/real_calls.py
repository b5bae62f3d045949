"""From the calls that a program made to the way to call each function: its board, its marks and all other inputs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby, pairwise, product
from typing import Any

from harness.user_scripts.console import Controls
from harness.user_scripts.conventions.boards import Grid, is_plain, portable
from harness.user_scripts.conventions.calls import (
    COUNTERS,
    LAST_MOVE,
    Absent,
    ByCount,
    BySide,
    Call,
    Caller,
    Global,
    Instance,
    Leaf,
    Literal,
    Place,
    value_of,
)
from harness.user_scripts.conventions.options import Role
from harness.user_scripts.conventions.played import Played
from harness.user_scripts.conventions.probes import CLASSIC
from harness.user_scripts.conventions.recognition import placings
from harness.user_scripts.conventions.win_answers import AnswerKind
from harness.user_scripts.execution.step_limit import Halt
from harness.user_scripts.inference.name_hints import CHANCE, LEVEL, strongest_values
from harness.user_scripts.inference.plans import Origin, Plan, games_on
from harness.user_scripts.inference.recording import RealBoard, RealCall, boards_in
from harness.user_scripts.outline import Outline, Routine
from strategies import Game, O, X

_AGREEMENT = 0.85
"""The share of calls that a role must explain. The rest may come from a refused key, or from looking ahead."""
_MOST_OPTIONS = 6
_MOST_GAMES = 8
_SAMPLE = 30
_MOST_MODES = 2
_LARGE_SIDE = 8
"""A smaller array may be a 3x3 board with its rulings."""


@dataclass(frozen=True, eq=False)
class _Sighting:
    call: RealCall
    taken: dict[int, Any]
    new: list[int]
    """The cells that were taken since the function last saw another position."""


_Group = list[_Sighting]


class RealCalls:
    def __init__(
        self, outline: Outline, calls: Sequence[RealCall], asked: tuple[Game, ...], controls: Sequence[Controls]
    ) -> None:
        self.outline, self.asked = outline, asked
        self._controls = controls
        self.boards = boards_in(calls)
        self._calls: dict[Routine, list[RealCall]] = defaultdict(list)
        for call in calls:
            self._calls[call.routine].append(call)
        self.usage = cache(self._usage)

    def places_played(self, grid: Grid) -> set[int]:
        """The leaves of such a board on which a mark was seen."""
        return {place for board in self.boards if len(board.grid.leaves) == len(grid.leaves) for place in board.played}

    def has_searched(self) -> bool:
        """Did a search run in one of the modes whose controls are known? Those are recorded first."""
        searches = (calls for routine, calls in self._calls.items() if routine.short in self.outline.searching)
        return any(call.run < len(self._controls) for calls in searches for call in calls)

    def as_played(self, routine: Routine) -> Iterator[Plan]:
        """The plans that leave all inputs to the program, if it makes the call at one move after another."""
        is_clicked = not self._controls and not any("input" in other.reads for other in self._calls)
        modes = [None] if is_clicked else [(mode.setup, mode.cells) for mode in self._controls if not mode.computer]
        moments = Counter((call.run, call.actions) for call in self._calls[routine])
        is_classic = set(self.asked) <= {CLASSIC} and all(board.grid.rows < _LARGE_SIDE for board in self.boards)
        if is_classic and len(moments) > len({run for run, _ in moments}):
            skips = list(product((0, 1), (0, 1))) if max(moments.values()) > 1 else [(0, 0)]
            searches = self.outline.searching - {inner.short for inner in self.outline.reach(routine)}
            for passed, keys in product(skips, modes[:_MOST_MODES]):
                form = Played(rows=3, cols=3, keys=keys, skips=passed, searches=tuple(sorted(searches)))
                call = Call(function=routine.name, arguments=(), form=form, marks=(None, None), game=CLASSIC)
                yield Plan(routine, call, Origin.PLAYED)

    def _usage(self, routine: Routine) -> "ObservedUse | None":
        """How the program used it, if it was seen to be called with a board."""
        calls = self._calls[routine]
        places = dict.fromkeys(place for call in calls for place in call.shapes)
        series = {
            (board, place): [board.position(call.shapes.get(place)) for call in calls]
            for place, board in product(places, self.boards)
        }
        series = {key: seen for key, seen in series.items() if seen.count(None) < len(seen) / 2}
        series = {key: seen for key, seen in series.items() if any(seen)} or series
        if not series:
            return None
        board, place = min(series, key=lambda key: key[0].grid.widgets)
        sightings: list[_Sighting] = []
        for call, taken in zip(calls, series[board, place], strict=True):
            last = sightings[-1] if sightings else _Sighting(call, {}, [])
            if taken is not None and abs(_lead(taken, board.marks[0])) < 2:
                new = [cell for cell in taken if cell not in last.taken] or list(taken)
                sightings.append(_Sighting(call, taken, last.new if taken == last.taken else new))
        buttons = {where[0]: shape for where, shape in calls[-1].shapes.items() if shape.widgets and len(where) == 1}
        inputs: dict[Place, Any] = {
            where: grid.with_blank("")
            for where, shape in buttons.items()
            for grid in placings(shape)[:1]
            if len(grid.places) == len(board.grid.places)
        }
        for (other, where), seen in series.items():
            if any(seen) and other != board:
                inputs |= {where[0]: other.grid} if len(where) == 1 else {}  # it shows the same game, as buttons do
            elif sum(map(lambda a, b: a == b, seen, series[board, place])) >= _AGREEMENT * len(seen):
                inputs |= {cell: Leaf(at) if len(where) > 1 else Role.BOARD for at, cell in enumerate(where)}
        return ObservedUse(self, routine, board, sightings, inputs) if sightings else None


@dataclass(eq=False)
class ObservedUse:
    real: RealCalls
    routine: Routine
    board: RealBoard
    sightings: list[_Sighting]
    boards: dict[Place, Any]

    @cached_property
    def final_answers(self) -> set[AnswerKind]:
        """Those after which no game went on, although cells were free. None if it is asked only once."""
        going, ended = set(), defaultdict(set)
        for at, seen in enumerate(self.sightings):
            later = (other for other in self.sightings[at:] if other.call.run == seen.call.run)
            after = next((other.taken for other in later if other.taken != seen.taken), {})
            if seen.taken.items() < after.items():
                going.add(seen.call.answer)
            elif len(seen.taken) < len(self.board.grid.places):
                ended[seen.call.answer].add(seen.call.run)
        return {answer for answer, runs in ended.items() if going and answer and answer not in going and len(runs) > 2}

    @cached_property
    def is_told_a_cell(self) -> bool:
        """Is it given the free cell that the user has picked, as the handler of a click is?"""
        grid, marks = self.board.grid, self.board.marks
        call = Call(function="", arguments=(), form=grid, marks=marks, game=games_on(grid.rows, grid.cols, ())[0])
        places = [place for place in self.sightings[0].call.inputs if _is_argument(place) and place not in self.boards]
        places = [place for place in places if len(_values(self.sightings, place)) > 2]
        places = [place for place in places if not (self._roles(place, call, varies=True) or self._by_count(place))]
        told = 0
        for seen in self.sightings:
            given = tuple(seen.call.inputs[place] for place in places)
            free = [cell for cell in range(len(grid.places)) if cell not in seen.taken]
            told += any(given in (grid.coordinates(cell), (grid.label(cell),)) for cell in free)
        return told > len(self.sightings) / 2

    def as_win_check(self) -> Iterator[Plan]:
        runs = [list(run) for _, run in groupby(self.sightings, lambda seen: seen.call.run)]
        runs.sort(key=_plies, reverse=True)
        for game in games_on(self.board.grid.rows, self.board.grid.cols, self.real.asked):
            yield self._plan(runs[0], runs, self._orders(self.sightings)[0], game, side=0)

    def as_selector(self, game: Game) -> list[list[Plan]]:
        """For each side that it played in each game, the plans for the marks that it may have had."""
        sides: dict[tuple[_Sighting, int], list[_Sighting]] = defaultdict(list)
        start = self.sightings[0]
        for before, seen in pairwise([start, *self.sightings]):
            is_new = seen.call.run != before.call.run or len(seen.taken) < 2 < len(before.taken)
            start = seen if is_new else start
            key = start, _lead(seen.taken, self.board.marks[0])
            if key in sides or seen.call.actions == start.call.actions:  # or else the user has lost a turn
                sides[key].append(seen)
        groups = [group for group in sides.values() if _plies(group) > 1] or list(sides.values())
        first = min(len(group[0].taken) for group in groups)
        # Games that differ only in their moves show the same call.
        kinds = {_kind_of_game(group, self.board.marks[0]): group for group in sorted(groups, key=_plies)}
        return [
            [
                self._plan(group, groups, marks, game, O if len(group[0].taken) % 2 else X)
                for marks in self._orders(group)
            ]
            for group in list(kinds.values())[-_MOST_GAMES:]
            if len(group[0].taken) <= first + 1
        ]

    def _orders(self, group: list[_Sighting]) -> list[tuple[Any, Any]]:
        marks = self.board.marks
        lead = sum(_lead(seen.taken, marks[0]) for seen in group)
        return [marks] * (lead >= 0) + [(marks[1], marks[0])] * (lead <= 0)

    def _plan(self, group: _Group, groups: list[_Group], marks: tuple[Any, Any], game: Game, side: int) -> Plan:
        """The call that one group of sightings shows. The other groups tell a constant from a coincidence."""
        routine, grid = self.routine, self.board.grid
        call = Call(function=routine.name, arguments=(None,) * routine.arity, form=grid, marks=marks, game=game)
        plan = Plan(routine, call, Origin.OBSERVED, side=side, first_ply=len(group[0].taken))
        for place in sorted({place: None for seen in group for place in seen.call.inputs}, key=len):
            if place in self.boards:
                plan = plan.with_input(place, self.boards[place])
                continue
            varies = any(len(_values(other, place)) > 1 for other in groups)
            values, tests = self._input(place, group, plan, varies)
            if values and (_is_argument(place) or self._differs(plan.call, place, values)):
                plan = plan.with_input(place, values[0])
                plan.options[place] = values[1:]
            if tests is not None:
                is_testable = all(map(is_plain, values)) and (side or not _is_argument(place))
                plan.unknown[place] = tests if is_testable else []
        return plan

    def _input(self, place: Place, group: _Group, plan: Plan, varies: bool) -> tuple[list[Any], list[Any] | None]:
        """The values to give an input, the likeliest first. If none is borne out, also those that would test it."""
        routine, outline, marks, side = self.routine, self.real.outline, plan.call.marks, plan.side
        name, held, kept = routine.name_of(place), _values(group, place), outline.keeps(routine)
        roles = self._roles(place, plan.call, varies) or (self._by_count(place) if side and varies else [])
        if varies and any(role in COUNTERS or isinstance(role, ByCount) for role in roles):
            held = []  # a constant in place of a count could only hide a fault
        if held and not side:
            roles += self._by_player(place, held, marks)
        is_a_board = side and (place,) in group[0].call.shapes and name not in outline.writes(routine)
        if varies and not roles and not _is_argument(place) and name in kept and not is_a_board:
            return [], None  # its own cache, count or result
        if side and (not varies or LEVEL.search(name)) and self._is_setting(place, marks):
            values = strongest_values(name, [*held, *_values(self.sightings, place)], outline.constants(routine))
            are_odds = isinstance(values[0], int | float) and not LEVEL.search(name) and outline.reads(routine) & CHANCE
            return values, [*values, 0, 1] if are_odds else None  # under one of which it never moves at random
        values = [*roles, *held[:_MOST_OPTIONS]] if _plies(self.sightings) > 1 else [*held, *roles]
        is_unexplained = varies and not roles and not isinstance(held[0], Instance)
        may_change_unseen = held and isinstance(held[0], Global | Absent) and name in outline.rearranged - kept
        return values, values if is_unexplained or may_change_unseen else None

    def _roles(self, place: Place, call: Call, varies: bool) -> list[Any]:
        """The counts and the parts of the last move that account for the values of an input."""
        pairs = [(seen, seen.call.inputs[place]) for seen in self.sightings[:_SAMPLE] if place in seen.call.inputs]
        roles = [*COUNTERS, Role.FREE, *LAST_MOVE] if varies or _plies(self.sightings) == 1 else []
        return [role for role in roles if sum(_fits(role, call, *pair) for pair in pairs) >= _AGREEMENT * len(pairs)]

    def _by_count(self, place: Place) -> list[Any]:
        """Does an input follow from the number of moves alone, in game after game?"""
        pairs = [(len(seen.taken), seen.call.inputs[place]) for seen in self.sightings if place in seen.call.inputs]
        values = dict(pairs)
        is_steady = len(set(pairs)) == len(values) <= len(pairs) / 2 and all(map(is_plain, values.values()))
        return [ByCount(tuple(sorted(values.items())))] if is_steady else []

    def _by_player(self, place: Place, held: list[Any], marks: tuple[Any, Any]) -> list[Any]:
        """The ways in which an input may say who is asked about. The trial tells which."""
        if all(value in marks and type(value) is not bool for value in held) and (len(held) > 1 or _is_argument(place)):
            return [*held * (len(held) == 1 and not isinstance(held[0], str)), Role.MARK, Role.OTHER]
        given = {(seen.call.run, *sorted(seen.taken.items()), seen.call.inputs.get(place)) for seen in self.sightings}
        is_steady = len(given) == len({key[:-1] for key in given})
        return [BySide(*held), BySide(*held[::-1])] if len(held) == 2 and is_steady else []

    def _is_setting(self, place: Place, marks: tuple[Any, Any]) -> bool:
        """Is it chosen for each game, as a level is, and no matter of sides?"""
        outline, values = self.real.outline, set(_values(self.sightings, place))
        is_chosen = len(values) > 1 or self.routine.name_of(place) in outline.changing - outline.keeps(self.routine)
        is_side = values <= set(marks) or (values <= {True, False} and _is_argument(place))
        is_level = bool(LEVEL.search(self.routine.name_of(place)))
        return all(map(is_plain, values)) and (is_level or (is_chosen and not is_side))

    def _differs(self, call: Call, place: Place, values: list[Any]) -> bool:
        """Does a new game lack what the variable was seen to hold?"""
        with suppress(Exception, Halt):
            caller = Caller(self.real.outline.program, call)
            caller.prepare((), X)
            fresh = portable(caller.get(place))
            if isinstance(values[0], Absent | Global):
                return fresh is None  # such as a window that is not yet open
            if isinstance(values[0], Instance):
                return type(fresh).__name__ != values[0].kind
            is_same = repr(fresh) == (values[0].name if isinstance(values[0], Literal) else repr(values[0]))
            return not is_same or len(set(values)) > 1
        return not isinstance(values[0], Absent | Global)


def _values(group: _Group, place: Place) -> list[Any]:
    """What an input held, the commonest first."""
    counts = Counter(seen.call.inputs[place] for seen in group if place in seen.call.inputs)
    return [value for value, _ in counts.most_common()]


def _kind_of_game(group: _Group, mark: Any) -> tuple[object, ...]:
    settings = [(place, *held) for place in group[0].call.inputs if len(held := _values(group, place)) == 1]
    return _lead(group[0].taken, mark), len(group[0].taken), *settings


def _plies(group: _Group) -> int:
    return len({len(seen.taken) for seen in group})


def _is_argument(place: Place) -> bool:
    return len(place) == 1 and isinstance(place[0], int)


def _fits(role: Role, call: Call, seen: _Sighting, value: Any) -> bool:
    for last in seen.new or [0]:
        moves = sorted(seen.taken, key=lambda cell: cell == last)
        expected = value_of(role, call.form, call.game, moves, X)
        spellings = repr(expected), repr(list(expected) if role is Role.PAIR else expected)
        if (value.name if isinstance(value, Literal) else repr(value)) in spellings:
            return True
    return False


def _lead(taken: dict[int, Any], mark: Any) -> int:
    return sum(1 if held == mark else -1 for held in taken.values())
