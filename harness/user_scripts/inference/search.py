"""The one search for a reading, for either task: try each plan, vary what is open in it, and keep the best."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Generic, TypeVar

from harness.user_scripts.conventions import observe
from harness.user_scripts.conventions.boards import BoardForm
from harness.user_scripts.conventions.calls import Call, Caller, Place
from harness.user_scripts.conventions.observe import Channel, Outcome, Source
from harness.user_scripts.conventions.options import Convention, Role
from harness.user_scripts.conventions.played import Driven, Played
from harness.user_scripts.conventions.reading import Assumption, Doubt
from harness.user_scripts.execution.program import Program
from harness.user_scripts.execution.step_limit import Deadline, Halt, OutOfSteps
from harness.user_scripts.execution.stubs import Stub
from harness.user_scripts.inference import drivers
from harness.user_scripts.inference.board_locations import BoardLocator
from harness.user_scripts.inference.declared_values import Declarations
from harness.user_scripts.inference.name_hints import WIN
from harness.user_scripts.inference.plans import Origin, Plan
from harness.user_scripts.inference.real_calls import ObservedUse, RealCalls
from harness.user_scripts.inference.real_games import RealGames
from harness.user_scripts.outline import Outline, Routine, variables
from strategies import Game, X

CLEARLY_BETTER = 0.15
"""A likelier reading stands unless it is beaten by this much: odd marks or values can hide a fault by luck."""
_PLANS_TO_NUDGE = 4
"""Only for the first few plans are the open inputs varied even if the code does not respond at all."""
_CALLS_PER_STEP_LIMIT, _CELLS_PER_CALL, _MOVES_PER_CALL = 50, 100, 10
"""A slow call counts as several. So does one that goes through a large board, or needs many moves to set it up."""
_MOST_VARIABLES = 6


@dataclass(eq=False)
class Evidence:
    """All that is known of a program before any trial."""

    outline: Outline
    real: RealCalls
    declared: Declarations
    stated: Convention
    games: tuple[Game, ...]
    deadline: Deadline
    games_played: RealGames

    @cached_property
    def drivers(self) -> drivers.Drivers:
        return drivers.drivers(self.declared) if self.stated.board is None else []


@dataclass(frozen=True, eq=False)
class Trial(ABC):
    """One plan, and how the code did on the probes under it."""

    plan: Plan
    errors: tuple[BaseException, ...]

    @property
    def call(self) -> Call:
        return self.plan.call

    @property
    def routine(self) -> Routine:
        return self.plan.routine

    @property
    @abstractmethod
    def score(self) -> float:
        """1 for code that does all that the task asks."""

    @property
    @abstractmethod
    def is_conclusive(self) -> bool:
        """No other reading need be tried."""

    def beats(self, likelier: "Trial") -> bool:
        return not likelier.is_conclusive and (self.is_conclusive or self.score > likelier.score + CLEARLY_BETTER)

    @property
    def is_exact(self) -> bool:
        """Is each input the program's own, with no other value left open?"""
        return self.plan.origin <= Origin.PLAYED and not self.unknown and not any(self.plan.options.values())

    @property
    def unknown(self) -> list[Place]:
        """The inputs that are still guesses. A mark is not: the trial itself tells it from the other."""
        values = dict(self.call.inputs)
        return [
            place
            for place in self.plan.unknown
            if not any(values.get(place) is role for role in (Role.MARK, Role.OTHER))
        ]


_Trial = TypeVar("_Trial", bound=Trial)


def best_of(*trials: _Trial | None) -> _Trial | None:
    """The one rule for choosing among readings, for either task. They are given with the likeliest first."""
    best = None
    for trial in filter(None, trials):
        if best is None or trial.beats(best):
            best = trial
    return best


class Examiner(ABC, Generic[_Trial]):
    """Tries readings of one function. `is_named` says that the user asked for this one."""

    def __init__(self, evidence: Evidence, routine: Routine, is_named: bool) -> None:
        self.evidence, self.routine, self.outline, self.is_named = evidence, routine, evidence.outline, is_named
        self.locator = BoardLocator(evidence.declared, routine, evidence.stated, evidence.games)
        self.obstacle: BaseException | None = None
        """What stopped the likeliest reading, if anything did."""
        self._calls_left, self._calls_made = 0, 0
        self._endless: set[tuple[BoardForm, frozenset[object]]] = set()
        """The guessed boards and marks with which a search never comes to an end."""

    @cached_property
    def program(self) -> Program:
        """A copy of its own, which no trial of another function has spoilt."""
        return self.outline.program.again()

    @property
    def usage(self) -> ObservedUse | None:
        return self.evidence.real.usage(self.routine)

    @abstractmethod
    def attempt(self, plan: Plan) -> _Trial | None:
        """None if the code does not behave like a contestant at all."""

    @abstractmethod
    def usual_steps(self, game: Game) -> int:
        """The lines that one call is allowed."""

    @abstractmethod
    def mends(self, plan: Plan, trial: _Trial) -> bool:
        """Does this plan get a case right that the trial got wrong?"""

    def challenge(self, plan: Plan, rival: _Trial | None) -> _Trial | None:
        """An attempt, which a task with slow calls gives up as soon as it cannot beat the rival."""
        return self.attempt(plan)

    def search(self, plans: Iterable[Plan], calls: int) -> _Trial | None:
        """The first conclusive reading, else the best, within a number of calls."""
        best: _Trial | None = None
        self._calls_left = calls
        for count, plan in enumerate(plans):
            if (plan.call.form, frozenset(plan.call.marks)) in self._endless:
                continue
            trial = self.challenge(plan, None if any(plan.options.values()) else best)
            if trial or count < _PLANS_TO_NUDGE:
                trial = self._with_other_options(plan, trial)
            best = best_of(best, trial)
            if self._calls_left < 0 or (best and best.is_conclusive):
                break
        return best

    def _with_other_options(self, plan: Plan, trial: _Trial | None) -> _Trial | None:
        """Give each open input its other values in turn, and keep a change under which the code does clearly better."""
        for place, values in plan.options.items():
            for value in values:
                if self._calls_left <= 0 or (trial and trial.is_conclusive):
                    return trial
                trial = best_of(trial, self.challenge((trial.plan if trial else plan).with_input(place, value), trial))
        return trial

    def excuse(self, trial: _Trial, places: Iterable[Place]) -> Doubt | None:
        """Why its faults may be ours: something that we left out, or one of these inputs if its value matters."""
        for error in trial.errors:
            if reason := observe.our_fault(self.program, error):
                return Doubt(Assumption.ANSWERS, reason)
        for place in places:
            tests = trial.plan.unknown[place]
            if not tests or any(self.mends(trial.plan.with_input(place, value), trial) for value in tests):
                return depends_on(self.routine.name_of(place))
        return None

    def probe(
        self, caller: Caller, moves: Sequence[int], player: int, sources: Sequence[Source], steps: int = 0
    ) -> Outcome:
        self.evidence.deadline.check()
        usual = self.usual_steps(caller.call.game)
        outcome = observe.probe(caller, moves, player, sources, steps or usual)
        is_lost = isinstance(outcome.error, OutOfSteps) or (outcome.asked and outcome.error is not None)
        self._calls_left -= (
            1
            + min(caller.call.game.cells // _CELLS_PER_CALL, outcome.steps // _CELLS_PER_CALL)
            + isinstance(caller.call.form, Driven) * len(moves) // _MOVES_PER_CALL
            + outcome.steps * _CALLS_PER_STEP_LIMIT // usual
            + is_lost * max(self._calls_left // 3, 100)
        )
        is_endless = isinstance(outcome.error, RecursionError | OutOfSteps) and self.outline.searches(self.routine)
        if is_endless and not self.usage:
            self._endless.add((caller.call.form, frozenset(caller.call.marks)))
        self.obstacle = self.obstacle or (outcome.error if self._calls_made < 2 else None)
        self._calls_made += 1
        return outcome

    def sources(self, caller: Caller) -> list[Source]:
        """Where an answer may be left: the result, and the variables that the function assigns."""
        call = caller.call  # only in a new game is a container that it adds to sure to be as it was at the start
        written = (self.outline.keeps if isinstance(call.form, Played) else self.outline.writes)(self.routine)
        places: list[Place] = [(name,) for name in sorted(written) if name in self.program.names]
        try:
            caller.prepare((0, 1, 2, 3, 7), X) if written else None
        except (Exception, Halt, SystemExit):
            return [Channel.RESULT]
        names = sorted(self.outline.reads(self.routine) & self.program.names.keys())
        for root in [*range(len(caller.arguments)), *names]:
            places += [
                place for place, _ in variables(self.program, (root,), caller.get((root,))) if place[-1] in written
            ]
        places += [(0, name) for name in sorted(self.routine.writes - self.program.names.keys()) if self.routine.owner]
        places = [place for place in dict.fromkeys(places) if dict(call.state).get(place) is not Role.BOARD]
        return [
            Channel.RESULT,
            *sorted(places, key=lambda place: not WIN.search(str(place[-1]).lower()))[:_MOST_VARIABLES],
        ]

    def why_not(self, otherwise: str) -> str:
        """Why no reading was found."""
        if isinstance(self.obstacle, OutOfSteps):
            return "it is too slow, or it does not return"
        if self.obstacle:
            failure = f"we could not find how to call it: {type(self.obstacle).__name__}: {self.obstacle}"
            return observe.our_fault(self.program, self.obstacle) or failure
        absent = [value for _, value in self.locator.variables(()) if isinstance(value, Stub)]
        return f"{otherwise}, and it may need {absent[0].origin}" if absent else otherwise


def depends_on(name: str, until: float = math.inf) -> Doubt:
    return Doubt(
        Assumption.INPUTS, f"its answer may depend on `{name}`, and we cannot tell what that should hold", until
    )


def with_marks_swapped(plan: Plan) -> Plan:
    return replace(plan, call=replace(plan.call, marks=(plan.call.marks[1], plan.call.marks[0])))
