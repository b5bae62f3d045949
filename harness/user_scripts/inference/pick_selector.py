"""Choosing a program's move selector from among its functions, and deciding whether we are sure enough to judge it."""

from harness.terms import Task
from harness.user_scripts.conventions.calls import Call
from harness.user_scripts.conventions.move_answers import IN_PLACE
from harness.user_scripts.conventions.observe import our_fault
from harness.user_scripts.conventions.options import Convention, Role
from harness.user_scripts.conventions.probes import CLASSIC
from harness.user_scripts.conventions.reading import Chooser
from harness.user_scripts.execution.step_limit import OutOfSteps
from harness.user_scripts.inference import argument_guesses, assumptions, call_sites, messages
from harness.user_scripts.inference.board_locations import BoardLocator
from harness.user_scripts.inference.code_analysis import Routine
from harness.user_scripts.inference.declared_values import Evidence
from harness.user_scripts.inference.move_candidates import MoveExaminer, MoveTrial
from harness.user_scripts.inference.name_hints import CHANCE, names_a_chooser, names_casual_play, win_likeness
from harness.user_scripts.interface import FoundFunction
from strategies import O, X

_SKILL = 0.75
"""The share of the puzzles that shows a function is trying to play well. Chance gets about 0.4."""


class SelectorSearch:
    def __init__(
        self, evidence: Evidence, routines: list[Routine], named: bool, stated: Convention, known: Call | None
    ) -> None:
        self._outline, self._stated = evidence.outline, stated
        self._named, self._known = named, known
        self._examiners = {
            routine: MoveExaminer(BoardLocator(evidence, routine, stated, ()), stated, known)
            for routine in routines
            if self._named or self._is_plausible(routine, known)
        }

    def finding(self) -> FoundFunction | None:
        trials: list[MoveTrial] = []
        for routine in sorted(self._examiners, key=lambda it: -len(self._outline.reach(it))):
            settled = [it for it in trials if it.good == 1 and not it.guessed and not self._is_random(it.routine)]
            if not settled:
                trials += filter(None, [self._examiners[routine].best()])
        contestants = [trial for trial in trials if self._is_contestant(trial)]
        if not contestants:
            return self._nothing_found()
        trial = max(contestants, key=self._sort_key)
        sides = self._sides(trial)
        if len(sides) == 1 and (swapped := self._as_the_game_plays(trial)):
            trial, sides = swapped, (swapped.side,)
        plays = "" if len(sides) == 2 else f", playing {'first' if trial.side == X else 'second'} only"
        reading = f"{messages.board(trial.call)}; {messages.signature(trial.call)} {trial.decoder}{plays}"
        name = trial.routine.name
        if doubt := self._doubt(trial) or self._doubt_of_sides(trial, sides):
            return messages.refusal(name, Task.MOVE_SELECTION, f"Not judged: {doubt}.", CLASSIC, reading)
        examiner, side_stated = self._examiners[trial.routine], self._stated.plays is not None
        assumed = tuple(assumptions.for_perfect(examiner, trial, sides, side_stated)) if trial.good == 1 else ()
        return FoundFunction(
            function=name,
            task=Task.MOVE_SELECTION,
            game=CLASSIC,
            recipe=Chooser(trial.call, trial.decoder, assumed),
            reading=reading,
            timed=f"one call of {name}(), on a board that is already in its own form",
            description=trial.routine.doc.partition("\n")[0],
            sides=sides,
        )

    def _is_plausible(self, routine: Routine, known: Call | None) -> bool:
        """Choosing a move takes looking ahead, or at least a name that says so."""
        if known and routine.name == known.function:
            return False
        if "input" in routine.reads and not names_a_chooser(routine.words):
            return False
        checks = self._consults_check(routine)
        return names_a_chooser(routine.words) or (
            not win_likeness(routine.words)
            and (checks or self._outline.searches(routine) or len(routine.instructions) > 90)
        )

    def _consults_check(self, routine: Routine) -> bool:
        return self._known is not None and any(it.name == self._known.function for it in self._outline.reach(routine))

    def _is_random(self, routine: Routine) -> bool:
        return bool(self._outline.reads(routine) & CHANCE)

    def _is_contestant(self, trial: MoveTrial) -> bool:
        if self._named or trial.good == 1:
            return True
        if names_casual_play(trial.routine.words) or trial.legal < 0.75:
            return False
        tries = trial.good >= 0.5 and names_a_chooser(trial.routine.words) and self._consults_check(trial.routine)
        return (
            tries
            or trial.good >= _SKILL
            or (self._outline.searches(trial.routine) and not self._is_random(trial.routine))
        )

    def _sort_key(self, trial: MoveTrial) -> tuple[object, ...]:
        """The strongest player; then the one called with least guessing; then the one that the game itself calls."""
        routine = trial.routine
        steady = not self._is_random(routine)
        return (
            self._outline.searches(routine),
            trial.good,
            -len(trial.guessed),
            steady,
            len(self._outline.reach(routine)),
        )

    def _sides(self, trial: MoveTrial) -> tuple[int, ...]:
        """Both, if it plays both as well, or takes a mark and is meant for both."""
        if self._stated.plays:
            return (X, O) if self._stated.plays == "both" else (trial.side,)
        other = self._examiners[trial.routine].other_side(trial)
        takes_mark = any(it is Role.MARK for it in trial.call.arguments)
        alike = other is not None and (other.good == 1 or (takes_mark and other.good >= min(trial.good, 0.9)))
        return (X, O) if alike or (takes_mark and other and self._is_meant_for_both(trial)) else (trial.side,)

    def _as_the_game_plays(self, trial: MoveTrial) -> MoveTrial | None:
        """X need not start, and an opening is right or wrong only for the side that it was written for."""
        if self._stated.plays or self._stated.marks or trial.good < 1:
            return None
        is_other = call_sites.sides_shown(self._outline, trial.routine) == {-trial.side}
        return self._examiners[trial.routine].swapped(trial) if is_other else None

    def _is_meant_for_both(self, trial: MoveTrial) -> bool:
        """The file never calls it, or calls it for both marks, and does not keep its side in a variable as well."""
        routine, locator = trial.routine, self._examiners[trial.routine].locator
        given = zip(routine.parameters, trial.call.arguments[bool(routine.owner) :], strict=False)
        return not assumptions.chosen_marks(locator, trial) and (
            not self._outline.call_sites(routine)
            or any(
                it is Role.MARK and len(marks) == 2 for it, marks in argument_guesses.marks_passed(locator, trial.call)
            )
            or any(call_sites.plays_itself(self._outline, routine, it.name) for it, role in given if role is Role.MARK)
        )

    def _doubt_of_sides(self, trial: MoveTrial, sides: tuple[int, ...]) -> str | None:
        examiner = self._examiners[trial.routine]
        if len(sides) == 1 or trial.good < 1 or self._stated.plays or not examiner.confuses_sides(trial):
            return None
        other = examiner.other_side(trial)
        reason = "it plays either side, but not both in one run, which its game may never need (choose with --plays)"
        return reason if other and other.good == 1 else None

    def _doubt(self, trial: MoveTrial) -> str | None:
        if trial.good == 1:
            return None
        for error in trial.errors:
            if reason := our_fault(self._outline.program, error):
                return reason
        searches = [it for it in self._examiners if names_a_chooser(it.words) and self._outline.searches(it)]
        if searches and not self._named and not self._outline.searches(trial.routine):
            return f"it may be only the weaker player beside {searches[0].name}(), which we could not call"
        locator = self._examiners[trial.routine].locator
        marks, known = set(trial.call.marks), self._known
        if known and marks != set(known.marks) and not marks & set(locator.evidence.mentioned(trial.routine)):
            return "it gives legal moves only with marks that neither it nor the win check uses"
        if unknown := assumptions.unknown_inputs(locator, trial):
            return assumptions.depends_on(unknown[0])
        if trial.legal < 1 and trial.decoder == IN_PLACE:
            return "it does not always leave one new mark on the board, so it may do more than choose a move"
        return None

    def _nothing_found(self) -> FoundFunction | None:
        """Say why a search that is named as a player could not be read as one."""
        for routine, examiner in self._examiners.items():
            if self._named or (names_a_chooser(routine.words) and self._outline.searches(routine)):
                obstacle = examiner.obstacle
                reason = obstacle and our_fault(self._outline.program, obstacle)
                if isinstance(obstacle, OutOfSteps):
                    reason = "it did not answer in time with three free cells"
                elif self._known and "move" in routine.words and not self._outline.is_recursive(routine):
                    raised = f" (the likeliest raised {type(obstacle).__name__}: {obstacle})" if obstacle else ""
                    reason = reason or f"no way of calling it gave legal moves{raised}"
                if (reason and "a value for" not in reason) or self._named:
                    reason = reason or "no way of calling it gave legal moves"
                    return messages.refusal(routine.name, Task.MOVE_SELECTION, f"Not judged: {reason}.", CLASSIC)
        return None
