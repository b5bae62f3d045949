"""Trying one function as a win check, under one reading after another."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from enum import IntEnum
from functools import cached_property
from itertools import combinations

from harness.user_scripts.console.vocabulary import winners
from harness.user_scripts.conventions import probes
from harness.user_scripts.conventions.boards import Grid
from harness.user_scripts.conventions.calls import LAST_MOVE, Call, Caller
from harness.user_scripts.conventions.observe import Both, Channel, Outcome, Source, Stop
from harness.user_scripts.conventions.played import Driven, Unreachable, caller_for
from harness.user_scripts.conventions.probes import Probe
from harness.user_scripts.conventions.win_answers import WINS, AnswerKind, Meaning, answer_kind
from harness.user_scripts.execution.step_limit import OutOfSteps
from harness.user_scripts.inference import call_sites
from harness.user_scripts.inference.guesses import Guesses, prescribed
from harness.user_scripts.inference.meanings import Clues, learn
from harness.user_scripts.inference.name_hints import LOSER, WIN
from harness.user_scripts.inference.plans import Origin, Plan, games_on
from harness.user_scripts.inference.search import Evidence, Examiner, best_of, with_marks_swapped
from harness.user_scripts.inference.win_trials import WinTrial
from harness.user_scripts.outline import Routine
from strategies import Game, O

_BETTER_THAN_CHANCE = 0.05
_ASKED_DURING_PLAY = 0.05
"""A function that is called in fewer positions of unfinished games only announces what another has found."""
_STEPS_PER_CELL, _CELLS_WORTH_MORE_STEPS = 1_500, 100
_MOST_STEPS = 2_000_000
"""For a function that is named as a win check, before we say that it does not return."""
_CALLS_FOR_USUAL_BOARDS = 4_000
_LARGEST_SMALL_SIDE = 6
"""Up to this size every length of run is tried, since a trial costs little."""


class TrialSize(IntEnum):
    """The calls that a search may make. One reading that gets a response takes about a hundred."""

    GLANCE = 120
    SOME = 400
    FULL = 1_200


class WinExaminer(Examiner[WinTrial]):
    def __init__(self, evidence: Evidence, routine: Routine, is_named: bool) -> None:
        super().__init__(evidence, routine, is_named)
        self.is_called_a_check = is_named or bool(WIN.search(routine.words))
        self.readings: list[WinTrial] = []
        """All that it responded to, even those that were then given up."""
        self.hung_on: tuple[Plan, Probe] | None = None
        self._ignored: tuple[Call, float] | None = None
        """The latest call that got no response, and the length of the run that it took no notice of."""
        self._guesses = Guesses(self.locator, choosing=False)
        self._steps, self._may_be_slow = 0, bool(WIN.search(routine.words))
        self._texts = [text for text in self.outline.constants(routine) if isinstance(text, str) and winners(text)]

    @property
    def is_meant(self) -> bool:
        """Does anything but its answers show that it is the win check? Best of all, the game ends on its word."""
        return self.is_called_a_check or bool(self.usage and self.usage.final_answers)

    def on_own_boards(self, effort: TrialSize) -> WinTrial | None:
        """A real call settles the reading, unless an input of it is unexplained."""
        wrapper = self.search(prescribed(self.routine, self.evidence.games, False) if self.is_named else (), effort)
        if wrapper and not wrapper.faults:
            return wrapper
        seen = self.search(self.usage.as_win_check(), effort) if self.usage else None
        if seen and not (seen.faults and (seen.unknown or seen.errors)):
            return seen
        # Typed games reach only a corner of a large board, which may leave its inputs unexplained.
        is_explained = self.usage and (effort is TrialSize.GLANCE or self.usage.board.grid.rows <= 4)
        if is_explained and not seen and effort < TrialSize.FULL:
            return None
        guessed = self.search(self._guesses.declared(), effort)
        if guessed and guessed.faults and not self.evidence.stated.marks:
            swapped = self.attempt(with_marks_swapped(guessed.plan))
            guessed = swapped if swapped and not swapped.faults else guessed
        is_settled = guessed and not guessed.faults
        driven = None if is_settled else self.search(self._guesses.driven(self.evidence.drivers), effort)
        return best_of(wrapper, driven, seen, guessed)

    def on_usual_boards(self) -> WinTrial | None:
        apart = self.search(self._guesses.apart(), TrialSize.FULL)
        if apart and not apart.faults:
            return apart
        return best_of(self.search(self._guesses.usual(), _CALLS_FOR_USUAL_BOARDS), apart)

    def as_played(self) -> WinTrial | None:
        return self.search(self.evidence.real.as_played(self.routine), TrialSize.FULL)

    def making_the_move(self, may_guess: bool) -> WinTrial | None:
        """As the `step` of a game object, or as a handler of clicks: it puts down the mark, then looks for a win."""
        driven = [
            Plan(
                self.routine,
                Call(function=form.mover, arguments=form.arguments, form=form, marks=marks, game=game),
                Origin.DRIVEN,
            )
            for form, marks in self.evidence.drivers
            if form.mover == self.routine.name
            for game in games_on(form.rows, form.cols, self.evidence.games)
        ]

        def making(plans: Iterable[Plan], replies: bool) -> WinTrial | None:
            moving = (plan for plan in plans if plan.call.uses(*LAST_MOVE))
            changed = (replace(plan, call=replace(plan.call, makes_move=True, replies=replies)) for plan in moving)
            return self.search(changed, TrialSize.FULL)

        if not driven and self.routine.owner and self.routine.short == "step":
            return making(self._guesses.declared(), replies=True) or making(self._guesses.declared(), replies=False)
        return making(driven or (self._guesses.declared() if may_guess else ()), replies=False)

    def attempt(self, plan: Plan, rounds: int = 3) -> WinTrial | None:
        if self._is_ruled_out(plan):
            return None
        caller, game = caller_for(self.program, plan.call), plan.call.game
        sources = [*self.sources(caller), Channel.PRINTED]
        screening = self._watch(plan, probes.screening(game), sources)
        going = [next(screening), next(screening)]
        if all(map(_fails, going)):
            self._ignored = plan.call, math.inf
            return None
        if not _responds([*going, *screening]) or self._moves(caller):
            self._ignored = plan.call, game.k
            return None
        cases = [case for case in probes.positions(game, rounds) if case.moves or not plan.call.uses(*LAST_MOVE)]
        seen = dict(zip(cases, self._watch(plan, cases, sources), strict=True))
        seen = {case: outcome for case, outcome in seen.items() if not isinstance(outcome.error, Unreachable)}
        if not any(case.outcome == O for case in seen):  # its own moves never let the second player win
            return None
        asked = [outcome.seen[Channel.RESULT] for case, outcome in seen.items() if case.outcome is None]
        if sum(result is not Stop.NOT_CALLED for result in asked) <= len(cases) * _ASKED_DURING_PLAY:
            return None
        best = self._best_answer(plan, sources, seen)
        if best and best.faults == best.misnamed and not best.is_exact:
            return replace(best, unreached=call_sites.unreached_answer(self.outline, self.routine, seen, best.answers))
        return best

    def _is_ruled_out(self, plan: Plan) -> bool:
        """By an earlier attempt. A function that takes no notice of a run takes none of the shorter ones inside it."""
        if self._ignored and plan.call.game.rows > _LARGEST_SMALL_SIDE:
            call, run = self._ignored
            if plan.call.game.k < run and replace(call, game=plan.call.game) == plan.call:
                return True
        has_other_marks = all(set(plan.call.marks) != set(each.call.marks) for each in self.readings)
        knows_its_letters = any(each.bears_out_its_letters for each in self.readings)
        return has_other_marks and knows_its_letters and plan.origin is not Origin.PLAYED

    def _moves(self, caller: Caller) -> bool:
        """Does it put a mark on the board, though it was asked only to look?"""
        call, moves = caller.call, (3, 5)  # not the cells that a mark, taken for an index, would name
        if call.makes_move or not isinstance(call.form, Grid | Driven):
            return False
        self.probe(caller, moves, probes.mover(moves), [Channel.RESULT], self._steps)
        try:
            return not (call.form.taken(caller.held_board()) or set()) <= set(moves)
        except (LookupError, AttributeError):
            return False

    def _best_answer(self, plan: Plan, sources: list[Source], seen: dict[Probe, Outcome]) -> WinTrial | None:
        """Among the places that tell of wins. If one is right, the others must not belie it."""
        trials = [self._read(plan, source, seen) for source in sources]
        trials = [trial for trial in trials if trial.answers.is_concise and trial.discrimination > _BETTER_THAN_CHANCE]
        trials = [trial for trial in trials if not trial.echoes_the_last_move]
        partial = [source for trial in trials if trial.faults and isinstance(source := trial.answers.source, tuple)]
        trials += [self._read(plan, Both(*two), seen) for two in combinations(partial, 2)]
        best = max(trials, key=lambda trial: trial.preference, default=None)
        self.readings += [best] if best else []
        if not best or best.faults:
            return best
        return next(filter(self._belies, trials), best)

    def _belies(self, trial: WinTrial) -> bool:
        """Is this place wrong in a way that the player would see, although another place is right?"""
        is_acted_on = trial.answers.source is Channel.RESULT and self._final_answers(trial.plan)
        stops_early = is_acted_on and trial.recall() == 1 and any(probe.outcome is None for probe in trial.faults)
        return bool(trial.misreports_the_end or stops_early or (trial.faults and trial.faults == trial.misnamed))

    def _final_answers(self, plan: Plan) -> set[AnswerKind]:
        return self.usage.final_answers if self.usage and plan.origin <= Origin.PLAYED else set()

    def is_asked_after_both_players(self, trial: WinTrial) -> bool:
        """One answer for both players' wins is no fault in a function that the game asks about only one of them."""
        if trial.plan.origin is Origin.PLAYED or len({trial.said[probe] for probe in trial.hits}) > 1:
            return True
        return bool(self.usage and len({len(seen.taken) % 2 for seen in self.usage.sightings if seen.taken}) == 2)

    def usual_steps(self, game: Game) -> int:
        return _STEPS_PER_CELL * min(game.cells, _CELLS_WORTH_MORE_STEPS)

    def mends(self, plan: Plan, trial: WinTrial) -> bool:
        missed = [probe for probe in trial.faults if probe.outcome and probe not in trial.hits]
        return any(meaning in WINS for meaning in self.meanings(plan, trial, missed[:24]))

    def ignores_draws(self, trial: WinTrial) -> bool:
        """Does it return, set and print nothing for a draw that it does not for a game that goes on?"""
        sources = [*self.sources(caller_for(self.program, trial.call)), Channel.PRINTED]

        def heard(end: int | None) -> set[object]:
            outcomes = self._watch(trial.plan, [probe for probe in trial.results if probe.outcome == end], sources)
            return {(each.error, *(answer_kind(*pair) for pair in each.seen.items())) for each in outcomes}

        return bool(draws := heard(0)) and draws <= heard(None)

    def meanings(self, plan: Plan, trial: WinTrial, cases: Sequence[Probe], about: int = 1) -> list[Meaning | None]:
        """What it says in the trial's terms, about the mover or, with -1, the other player."""
        source, known = trial.answers.source, dict(trial.answers.entries)
        outcomes = self._watch(plan, cases, [source], about)
        return [None if outcome.error else known.get(answer_kind(source, outcome[source])) for outcome in outcomes]

    def _watch(self, plan: Plan, cases: Sequence[Probe], sources: list[Source], about: int = 1) -> Iterator[Outcome]:
        caller = caller_for(self.program, plan.call)
        for case in cases:
            player = probes.mover(case.moves) * about
            outcome = self.probe(caller, case.moves, player, sources, self._steps)
            if isinstance(outcome.error, OutOfSteps) and self._may_be_slow:
                self._may_be_slow, outcome = False, self.probe(caller, case.moves, player, sources, _MOST_STEPS)
                self._steps = 0 if outcome.error else _MOST_STEPS
                self.hung_on = (plan, case) if isinstance(outcome.error, OutOfSteps) and not outcome.asked else None
            yield outcome

    @cached_property
    def _only_tells_of_wins(self) -> bool:
        """Its name and its caller then rule out that one answer stands for a win or a draw."""
        has_other_ways = self.outline.writes(self.routine) or "print" in self.outline.reads(self.routine)
        return (
            bool(WIN.search(self.routine.words))
            and not has_other_ways
            and call_sites.is_announced_as_a_win(self.outline, self.routine)
        )

    def _read(self, plan: Plan, source: Source, seen: dict[Probe, Outcome]) -> WinTrial:
        call, is_direct = plan.call, source is Channel.RESULT
        said = {probe: answer_kind(source, outcome[source]) for probe, outcome in seen.items()}
        heard = [(probe, answer) for probe, answer in said.items() if not (seen[probe].error and is_direct)]
        is_named_by_us = self.outline.reads(self.routine) & self.outline.program.asked  # either player may be "X"
        marks = (None, None) if is_named_by_us or LOSER.search(self.routine.words) else call.marks
        final = self._final_answers(plan) if is_direct else set()
        answers = learn(source, heard, Clues(marks, call.form.blank, self._texts, final))
        if is_direct and self._only_tells_of_wins:
            entries = ((said, Meaning.WIN if meant is Meaning.OVER else meant) for said, meant in answers.entries)
            answers = replace(answers, entries=tuple(entries))
        meanings = dict(answers.entries)
        failed = {
            probe: outcome.error
            for probe, outcome in seen.items()
            if outcome.error and (is_direct or meanings[said[probe]] is Meaning.NOTHING)
        }
        results = {probe: None if probe in failed else meanings[answer] for probe, answer in said.items()}
        return WinTrial(plan, tuple(failed.values()), self, answers, results, said)


def _fails(outcome: Outcome) -> bool:
    """Does the call raise an exception, or go on to ask for a move?"""
    if outcome.error:
        return not isinstance(outcome.error, Unreachable)
    return outcome.asked and outcome.seen[Channel.RESULT] is Stop.STOPPED


def _responds(outcomes: list[Outcome]) -> bool:
    """Does a win change what it does? Somewhere its answers must differ, without all being different."""
    heard = ([answer_kind(*pair) for pair in outcome.seen.items()] for outcome in outcomes)
    return any(len(set(said)) > 1 and max(map(said.count, said)) > 1 for said in zip(*heard, strict=True))
