"""Finding the reading under which one function best behaves as a move selector."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from harness.user_scripts.conventions import move_answers, observe, probes
from harness.user_scripts.conventions.boards import BoardLayout
from harness.user_scripts.conventions.calls import Call, Caller
from harness.user_scripts.conventions.move_answers import IN_PLACE, Decoder, answer
from harness.user_scripts.conventions.observe import Channel, Outcome, Source
from harness.user_scripts.conventions.options import Convention, Role
from harness.user_scripts.conventions.probes import CLASSIC, Puzzle
from harness.user_scripts.execution.step_limit import OutOfSteps
from harness.user_scripts.inference import argument_guesses
from harness.user_scripts.inference.board_locations import BoardLocation, BoardLocator
from harness.user_scripts.inference.code_analysis import Routine
from strategies import O, X

_STEPS = {2: 40_000, 3: 40_000, 4: 150_000, 5: 600_000}
"""The lines allowed for one choice, by the number of free cells: some ten times what plain minimax needs."""
_STEPS_TO_OPEN = 1000
_MOST_CALLS = 330
_LUCK = 0.2


@dataclass(frozen=True, eq=False)
class MoveTrial:
    """One reading of a function as a selector, and its results for one side."""

    routine: Routine
    location: BoardLocation
    call: Call
    side: int
    decoder: Decoder
    legal: float
    good: float
    errors: tuple[BaseException, ...]
    guessed: tuple[str, ...] = ()

    @property
    def score(self) -> tuple[float, float, int]:
        return self.good, self.legal, -len(self.guessed)


class MoveExaminer:
    def __init__(self, locator: BoardLocator, stated: Convention, known: Call | None) -> None:
        self.locator, self._stated, self._known = locator, stated, known
        self._routine, self._outline = locator.routine, locator.evidence.outline
        self._sides = {"first": (X,), "second": (O,)}.get(stated.plays or "", (O, X))
        self._calls_left = _MOST_CALLS
        self._is_first_call = True
        self._to_beat = 0.0
        self.obstacle: BaseException | None = None
        """What stopped the likeliest reading, if anything did."""

    def best(self) -> MoveTrial | None:
        best: MoveTrial | None = None
        for trial in self._trials():
            if trial.good == 1 and self._holds_up(trial):
                return trial
            # A puzzle or two is luck: the earlier reading, in which X starts, stands unless it is clearly beaten.
            if best is None or trial.good > best.good + _LUCK or trial.good == 1 > best.good:
                best = trial
            self._to_beat = min(1, best.good + _LUCK)
        return best

    def _holds_up(self, trial: MoveTrial) -> bool:
        """A search for the wrong player can solve a dozen puzzles by luck, but not forty."""
        calls_left, again = (
            self._calls_left,
            self._try(trial.location, trial.call, trial.side, trial.decoder, more=True),
        )
        self._calls_left = calls_left
        return again is not None and again.good == 1

    def other_side(self, trial: MoveTrial) -> MoveTrial | None:
        if -trial.side not in self._sides:
            return None
        other = self._try(trial.location, trial.call, -trial.side, trial.decoder)
        if other and other.good == 1:
            return self._try(trial.location, trial.call, -trial.side, trial.decoder, more=True)
        return other

    def swapped(self, trial: MoveTrial) -> MoveTrial | None:
        """The trial for the same mark, in games that the other mark starts, if it is as good there."""
        call = replace(trial.call, marks=(trial.call.marks[1], trial.call.marks[0]))
        other = self._try(trial.location, call, -trial.side, trial.decoder)
        is_perfect = other is not None and other.good == 1 and self._holds_up(other)
        return replace(other, guessed=trial.guessed) if other and is_perfect else None

    def opens_unsearched(self, trial: MoveTrial) -> bool:
        """Does it answer the empty board at once?"""
        marks = trial.call.marks if trial.side == X else (trial.call.marks[1], trial.call.marks[0])
        caller = Caller(self._outline.program.again(), replace(trial.call, marks=marks))
        return observe.probe(caller, (), X, (), _STEPS_TO_OPEN).error is None

    def confuses_sides(self, trial: MoveTrial) -> bool:
        """Does a search for one side spoil its answers for the other, as a cache of one side's scores does?"""
        caller, failures = Caller(self._outline.program.again(), trial.call), 0
        for puzzle in [it for it in probes.puzzles(X, True) if len(it.moves) == 6]:
            observe.probe(caller, puzzle.moves[:-1], O, (), _STEPS[4])
            outcome = observe.probe(
                caller, puzzle.moves, X, trial.decoder.sources * (trial.decoder != IN_PLACE), _STEPS[3]
            )
            failures += not _judge(caller, outcome, trial.decoder, puzzle)
        return failures > 1

    def _trials(self) -> Iterator[MoveTrial]:
        locations = self.locator.locations
        plans = [
            (location, argument_guesses.arguments(self.locator, location, self._stated.call, choosing=True))
            for location in locations
        ]
        deepest = max((len(options) for _, options in plans), default=0)
        for pair, rank in sorted(product(range(3), range(deepest)), key=lambda it: 3 * it[0] + it[1]):
            for location, options in plans:
                for call in self._calls(location, options[rank].values, pair) if rank < len(options) else ():
                    for side in self._sides_in_use(call):
                        if self._calls_left < 0:
                            return
                        if trial := self._settled(location, call, side):
                            yield replace(trial, guessed=options[rank].guessed)

    def _sides_in_use(self, call: Call) -> list[int]:
        """Not a side that the file never has it play: a search that is wrong for O may be right for X."""
        passed = (
            [] if self._stated.plays or self._stated.call else list(argument_guesses.marks_passed(self.locator, call))
        )
        given = {side: _values_of_roles(call, side) for side in self._sides}
        return [side for side in self._sides if all(given[side].get(ours, ours) in marks for ours, marks in passed)]

    def _calls(self, location: BoardLocation, arguments: tuple[Any, ...], pair: int) -> Iterator[Call]:
        """The calls with the likeliest pair of marks, or the next, in both orders."""
        known = self._known
        layouts = self.locator.declared(location) or ([] if known else self.locator.usual())
        if known and (known.layout in layouts or not self.locator.evidence.layouts_for(set(location.names))):
            layouts = [known.layout]
        # A search may go by other fields of a cell than its mark, and we leave those as they were at the start.
        plain = [it for it in layouts if isinstance(it, BoardLayout) and not it.holders]
        for layout in [it for it in plain if (it.rows, it.cols) == (3, 3)]:
            pairs = self.locator.evidence.marks_for(self._routine, layout)
            pairs = list(dict.fromkeys([known.marks, *pairs])) if known and known.layout == layout else pairs
            orders = [order for it in pairs[pair : pair + 1] for order in (it, it[::-1])]
            for marks in [self._stated.marks][pair:] if self._stated.marks else orders:
                name = self._routine.name
                yield Call(
                    function=name, arguments=arguments, state=location.state, layout=layout, marks=marks, game=CLASSIC
                )

    def _settled(self, location: BoardLocation, call: Call, side: int) -> MoveTrial | None:
        """The trial for a call, with its variables as a game would have left them if that does better."""
        options = argument_guesses.state_options(self.locator, location, call, choosing=True)
        likely, own = call, self._outline.writes(self._routine)
        for place, values in options:
            is_turn = values[:1] == [Role.MARK] and str(place[-1]) in self._outline.changing and len(values) < 4
            if values[:1] == [Role.PLAYED] and place[-1] in own:
                continue  # the search's own count
            if values and (is_turn or values[0] is not Role.MARK) and not isinstance(values[0], bool):
                likely = argument_guesses.with_state(likely, place, values[0])
        best = self._try(location, likely, side)
        if likely != call and not (best and best.good == 1):
            best = max(filter(None, (best, self._try(location, call, side))), key=lambda it: it.score, default=None)
        for place, values in options:
            is_constant = values == [Role.MARK, Role.OTHER] and not self._outline.changing & set(place)
            for value in values:
                if self._calls_left > 0 and not (best and best.good == 1):
                    trial = self._try(
                        location, argument_guesses.with_state(best.call if best else likely, place, value), side
                    )
                    if is_constant and best and trial and trial.good < 1:
                        continue  # a fault that shows after we changed a constant may be ours
                    best = trial if trial and (not best or trial.score > best.score) else best
        return best

    def _try(
        self, location: BoardLocation, call: Call, side: int, decoder: Decoder | None = None, more: bool = False
    ) -> MoveTrial | None:
        caller = Caller(self._outline.program.again(), call)  # a cache filled under another reading would mislead
        written = self._outline.writes(self._routine)
        places = [place for place, _ in self.locator.variables(location.arguments) if place[-1] in written]
        sources: list[Source] = [Channel.RESULT, *places[:6]]
        tally: dict[Decoder, list[bool | None]] = {}
        errors, puzzles = [], probes.puzzles(side, more)
        random.seed(0)
        for count, puzzle in enumerate(puzzles):
            outcome = observe.probe(caller, puzzle.moves, side, sources, _STEPS[CLASSIC.cells - len(puzzle.moves)])
            self._calls_left -= (
                1
                + 2 * bool(self._to_beat)
                + 110 * (isinstance(outcome.error, OutOfSteps) or (outcome.asked and not count))
            )
            self.obstacle = outcome.error if self._is_first_call else self.obstacle
            self._is_first_call = False
            errors += [outcome.error] if outcome.error else []
            for way in [decoder] if decoder else self._decoders(outcome) if count < 3 else ():
                tally.setdefault(way, [None] * count)
            for way, marks in tally.items():
                marks.append(_judge(caller, outcome, way, puzzle))
            tally = {way: marks for way, marks in tally.items() if marks.count(None) <= (1 if count < 3 else 4)}
            spare = len(puzzles) * (1 - (0 if decoder else self._to_beat))
            tally = {way: marks for way, marks in tally.items() if len(marks) - marks.count(True) <= spare}
            if (count and not tally) or (isinstance(outcome.error, OutOfSteps) and not count):
                return None
        way, marks = max(tally.items(), key=lambda it: (-it[1].count(None), it[1].count(True)))
        if all(mark is None for mark, puzzle in zip(marks, puzzles, strict=True) if puzzle.quiet):
            return None  # a helper that only wins or blocks
        legal, good = 1 - marks.count(None) / len(marks), marks.count(True) / len(marks)
        return MoveTrial(self._routine, location, call, side, way, legal, good, tuple(errors))

    def _decoders(self, outcome: Outcome) -> list[Decoder]:
        ways = [way for source, value in outcome.seen.items() for way in move_answers.decoders(source, value)]
        numbers = [it for it, value in outcome.seen.items() if isinstance(it, tuple) and type(value) is int]
        ways += move_answers.split_decoders(numbers)
        return [way for way in (IN_PLACE, *ways) if self._stated.move in (None, way.numbering)]


def _values_of_roles(call: Call, side: int) -> dict[Role, Any]:
    marks = {Role.MARK: call.marks[side == O], Role.OTHER: call.marks[side == X]}
    return {**marks, Role.IS_FIRST: side == X, Role.IS_SECOND: side == O}


def _judge(caller: Caller, outcome: Outcome, decoder: Decoder, puzzle: Puzzle) -> bool | None:
    """Is the move one of the best? None if it is no legal move."""
    assert isinstance(caller.call.layout, BoardLayout)
    if outcome.error and not (decoder == IN_PLACE and observe.our_fault(caller.program, outcome.error)):
        return None
    try:
        cell = decoder.cell(answer(caller, outcome, decoder), caller.call.layout, puzzle.moves, caller.call.marks)
    except LookupError:
        return None
    return None if cell is None or cell in puzzle.moves else cell in puzzle.best
