"""Choosing a program's move selector from among its functions."""

from dataclasses import replace

from harness.terms import Task
from harness.user_scripts.conventions.calls import Call
from harness.user_scripts.conventions.observe import Channel
from harness.user_scripts.conventions.probes import CLASSIC
from harness.user_scripts.conventions.reading import Assumption, Chooser, Doubt, MoveQuery
from harness.user_scripts.execution.step_limit import OutOfCpuTime
from harness.user_scripts.inference import messages, move_rule
from harness.user_scripts.inference.move_trials import MoveExaminer, MoveTrial
from harness.user_scripts.inference.name_hints import CHANCE, CHOOSER
from harness.user_scripts.inference.plans import Origin
from harness.user_scripts.inference.search import Evidence
from harness.user_scripts.interface import FoundFunction
from harness.user_scripts.outline import Routine

Player = list[MoveTrial]
"""The trials of one function, one for each side that it plays."""


class SelectorFinder:
    def __init__(self, evidence: Evidence, routines: list[Routine], is_named: bool, known: Call | None) -> None:
        self._evidence, self._outline, self._is_named, self._known = evidence, evidence.outline, is_named, known
        if not is_named:
            routines = [each for each in routines if not known or each.name not in known.function]
            routines = [each for each in routines if CHOOSER.search(each.words) or "input" not in each.reads]
        self._examiners = [MoveExaminer(evidence, routine, is_named, known) for routine in routines]
        self._examiners.sort(key=_promise, reverse=True)

    def finding(self) -> FoundFunction | None:
        trials = sorted(max(self._players(), key=_strength, default=[]), key=lambda trial: -trial.plan.side)
        if other := self._passed_over(trials):
            reason = Doubt(Assumption.INPUTS, other.why_not("no way of calling it gave legal moves"))
            game = self._known.game if self._known else CLASSIC
            return messages.withheld(other.routine.name, Task.MOVE_SELECTION, reason, game)
        if not trials:
            return None
        first, reading = trials[0], messages.selector([(each.plan.side, each.call, each.decoder) for each in trials])
        if doubt := move_rule.doubt(trials) or move_rule.belied(trials):
            return messages.withheld(first.routine.name, Task.MOVE_SELECTION, doubt, first.call.game, reading)
        queries = {
            each.plan.side: MoveQuery(each.call, each.decoder, tuple(move_rule.later_doubts(each, len(trials) == 1)))
            for each in trials
        }
        recipe = Chooser(tuple(queries.items()), first.call.game)
        found = messages.finding(first.routine, Task.MOVE_SELECTION, first.call, recipe, reading)
        return replace(found, sides=tuple(queries), cell_names=first.decoder.cell_names(first.call.form))

    def _players(self) -> list[Player]:
        players: list[Player] = []
        for examiner, is_thorough in self._turns():
            clear = (first for first, *_ in players if first.is_legal and not move_rule.doubt([first]))
            if is_thorough and any(self._outline.calls(first.routine, examiner.routine) for first in clear):
                continue
            try:
                trials = examiner.trials(is_thorough or bool(examiner.usage and examiner.seems_a_player))
            except OutOfCpuTime:
                if examiner.seems_a_player and not any(found[0].is_conclusive for found in players):
                    raise
                self._evidence.deadline.restart()  # what is left to do is brief
                break
            if any(map(_plays, trials)):
                players.append(trials)
            is_settled = all(each.is_conclusive and (each.plan.is_seen or not each.unknown) for each in trials)
            if trials and is_settled and self._outline.searches(examiner.routine):
                break
        return players

    def _turns(self) -> list[tuple[MoveExaminer, bool]]:
        """A quick look at each comes before the thorough ones, so that one that we cannot call wastes no time."""
        if self._is_named:
            return [(examiner, True) for examiner in self._examiners]
        unseen = [examiner for examiner in self._examiners if examiner.seems_a_player and not examiner.usage]
        return [*((examiner, False) for examiner in self._examiners), *((examiner, True) for examiner in unseen)]

    def _passed_over(self, trials: Player) -> MoveExaminer | None:
        """A function that seems to be a player, and a stronger one than any that we could call."""
        if trials and (self._outline.searches(trials[0].routine) or all(trial.is_conclusive for trial in trials)):
            return None
        likely = [each for each in self._examiners if each.is_about_moves]
        searches = [each for each in likely if self._outline.searches(each.routine)]
        stronger = searches if searches or trials else likely
        return max(stronger, key=lambda each: bool(CHOOSER.search(each.routine.words)), default=None)


def _promise(examiner: MoveExaminer) -> tuple[bool, bool, bool, int]:
    """What the game itself calls comes first, and an opening book before the search behind it."""
    usage, outline, routine = examiner.usage, examiner.outline, examiner.routine
    asks = outline.waits_for_user(routine) or bool(usage and usage.is_told_a_cell)
    return not asks, examiner.seems_a_player, bool(usage), len(outline.reach(routine))


def _plays(trial: MoveTrial) -> bool:
    """However badly it plays, a function that always gives a legal move is a player.

    So is one that the game asks for its moves, if it starts a search or errs only by raising an exception.
    """
    examiner, outline = trial.examiner, trial.examiner.outline
    if examiner.is_named or trial.is_legal or trial.score >= move_rule.SKILL:
        return True
    starts_a_search = outline.searches(trial.routine) and not outline.is_recursive(trial.routine)
    only_raises = examiner.is_about_moves and len(trial.errors) == [*trial.results.values()].count(None)
    return trial.plan.is_seen and trial.decoder.source is Channel.RESULT and (starts_a_search or only_raises)


def _strength(trials: Player) -> tuple[object, ...]:
    """The strongest player; then the one that needs least guessing; then the one that the game itself calls."""
    first, routine, outline = trials[0], trials[0].routine, trials[0].examiner.outline
    is_seen, is_steady = first.plan.origin <= Origin.OBSERVED, not outline.reads(routine) & CHANCE
    searches = outline.searches(routine) and not first.unused_search
    return (
        searches,
        move_rule.doubt(trials) is None,
        not outline.waits_for_user(routine),
        is_seen and searches and is_steady,
        any(trial.is_conclusive for trial in trials),
        round(max(trial.score for trial in trials), 1),
        is_seen,
        -len(first.unknown),
        len(outline.reach(routine)),
    )
