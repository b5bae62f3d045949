"""Finding the reading under which one function best behaves as a win check."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial

from harness.games.referee import Referee
from harness.user_scripts.conventions import observe, probes, win_answers
from harness.user_scripts.conventions.boards import CELL_SETS, BoardLayout, CellSet
from harness.user_scripts.conventions.calls import LAST_MOVE, Call, Caller
from harness.user_scripts.conventions.observe import Channel, Outcome, Source, Stop
from harness.user_scripts.conventions.options import Convention, Role
from harness.user_scripts.conventions.probes import Probe
from harness.user_scripts.conventions.win_answers import WINS, AnswerMeanings, Meaning
from harness.user_scripts.execution.step_limit import OutOfSteps
from harness.user_scripts.inference import argument_guesses
from harness.user_scripts.inference.board_locations import BoardLocation, BoardLocator
from harness.user_scripts.inference.code_analysis import Routine
from harness.user_scripts.inference.name_hints import LOSER, hinted_roles, win_likeness
from strategies import Game, O, X

_STEPS_PER_CELL = 1_500
_MOST_STEPS = 2_000_000
"""For a function that is named as a win check, before we say that it does not return."""
_MOST_CALLS = 2_500
"""For one function, over all readings."""


@dataclass(frozen=True, eq=False)
class WinTrial:
    """One reading of a function as a win check, and its results on the probes."""

    routine: Routine
    location: BoardLocation
    call: Call
    answers: AnswerMeanings
    results: tuple[tuple[Probe, Meaning | None], ...]
    """None where the call failed."""
    errors: tuple[BaseException, ...]
    declared: bool = True
    guessed: tuple[str, ...] = ()

    @cached_property
    def faults(self) -> list[Probe]:
        draws = self.answers.knows_draws
        return [
            probe
            for probe, meaning in self.results
            if not (meaning and (win_answers.fits(meaning, probe, draws) or self._early_draw(probe, meaning)))
        ]

    @cached_property
    def hits(self) -> set[Probe]:
        return {probe for probe, meaning in self.results if probe.outcome and meaning in WINS}

    def recall(self, *sides: int) -> float:
        wins = [probe for probe, _ in self.results if probe.outcome and probe.outcome in (sides or (probe.outcome,))]
        return sum(probe in self.hits for probe in wins) / (len(wins) or 1)

    @cached_property
    def discrimination(self) -> float:
        """The rate of wins found, less the rate of false wins: 1 for right code, 0 for any other function."""
        going = [(probe, meaning) for probe, meaning in self.results if probe.outcome is None]
        crowded = [it for it in going if not it[0].has_empty_line] or going  # where a wrong blank does not show
        return self.recall() - min(sum(it[1] in WINS for it in some) / (len(some) or 1) for some in (going, crowded))

    @property
    def score(self) -> tuple[bool, float, int]:
        return not self.faults, round(self.discrimination - len(self.faults) / len(self.results), 3), -len(self.guessed)

    @property
    def only_stops(self) -> bool:
        """The only observable effect is whether the function ends the program."""
        return {said.text for said, _ in self.answers.entries} <= {"None", repr(Stop.STOPPED)}

    @property
    def returns_answer(self) -> bool:
        """A result that is mostly right is the answer, even if what is printed is more often so."""
        return self.answers.source is Channel.RESULT and self.discrimination > 0.7 and not self.only_stops

    @property
    def calls_last_win_a_draw(self) -> bool:
        """Is that its one fault? No misreading could cause it."""
        said, full = dict(self.results), self.call.game.cells
        return {(bool(it.outcome), len(it.moves), said[it]) for it in self.faults} == {(True, full, Meaning.DRAW)}

    def _early_draw(self, probe: Probe, meaning: Meaning) -> bool:
        says_draw = probe.outcome is None and meaning in (Meaning.DRAW, Meaning.OVER)
        return says_draw and not probes.can_be_won(Referee(self.call.game, probe.moves))


class WinExaminer:
    def __init__(self, locator: BoardLocator, stated: Convention, games: tuple[Game, ...]) -> None:
        self.locator, self._stated, self._games = locator, stated, games
        self._routine, self._evidence = locator.routine, locator.evidence
        self._program = self._evidence.outline.program.again()
        self._pristine = dict(self._program.names)
        self._calls_left, self._makes_move = _MOST_CALLS, False
        self._steps, self._may_be_slow = 0, win_likeness(self._routine.words) == 2
        self.hung_on: tuple[Call, Probe] | None = None
        self.obstacle: BaseException | None = None
        """What stopped the likeliest reading, if anything did."""

    def best(self, declared: bool) -> WinTrial | None:
        """The first faultless reading, else the best. Try either the program's own boards or the usual ones."""
        best: WinTrial | None = None
        self._calls_left = _MOST_CALLS * (1 if declared else 2)
        for trial in self._trials(declared):
            # A likelier reading stands unless it is clearly beaten: odd marks can hide part of a fault by luck.
            best = trial if best is None or not trial.faults or trial.score[1] > best.score[1] + 0.15 else best
            if not best.faults:
                break
        return best and replace(self._improved(best), declared=declared, guessed=best.guessed)

    def by_players(self) -> WinTrial | None:
        """A faultless reading in which what looks like a board holds the cells of one player."""
        self._calls_left = _MOST_CALLS
        trials = self._trials_in([(location, list(CELL_SETS)) for location in self.locator.apart()])
        return next((trial for trial in trials if not trial.faults), None) if self._stated.board is None else None

    def making_the_move(self) -> WinTrial | None:
        """The best reading of it as a handler of clicks, which puts down the mark and then looks for a win."""
        self._calls_left, self._makes_move = _MOST_CALLS, True
        trials = (self._improved(trial) for trial in self._trials(declared=True))
        best = next((it for it in trials if it.discrimination > 0.7), None)
        self._makes_move = False
        return best

    def retry(self, trial: WinTrial, call: Call, rounds: int = 3) -> WinTrial | None:
        return self._try(trial.location, call, probes.positions(call.game, rounds))

    def hidden_input(self, trial: WinTrial) -> str | None:
        """A variable that we do not keep up to date, and that decides whether it finds the wins that it misses."""
        missed = [probe for probe in trial.faults if probe.outcome and probe not in trial.hits][:24]
        source, meanings = trial.answers.source, dict(trial.answers.entries)
        for place, value in argument_guesses.other_values(self.locator, trial.location, trial.call):
            seen = self.watch(trial.location, argument_guesses.with_state(trial.call, place, value), missed)
            if any(meanings.get(win_answers.answer_kind(source, outcome.seen[source])) in WINS for outcome in seen):
                return str(place[-1])
        return None

    def numbers_cells_otherwise(self, trial: WinTrial) -> bool:
        """Do the triples that it takes for wins make a board, only not in our order? A magic square does."""
        if trial.call.game != probes.CLASSIC or trial.call.uses(*LAST_MOVE):
            return False
        source, meanings, cases = (trial.answers.source, dict(trial.answers.entries), probes.triples())
        said = (
            win_answers.answer_kind(source, outcome.seen[source])
            for outcome in self.watch(trial.location, trial.call, cases)
        )
        wins = [case for case, it in zip(cases, said, strict=True) if meanings.get(it) in WINS]
        return not all(case.outcome for case in wins) and probes.could_be_lines([case.moves[::2] for case in wins])

    def watch(self, location: BoardLocation, call: Call, cases: Sequence[Probe], about: int = 1) -> Iterator[Outcome]:
        """The calls on these positions, about the mover or, with -1, the other player."""
        self._program.names.update(self._pristine)
        caller, sources = Caller(self._program, call), self._sources(location)
        for case in cases:
            self._calls_left -= 1
            ask = partial(observe.probe, caller, case.moves, case.mover * about, sources)
            outcome = ask(self._steps or _STEPS_PER_CELL * call.game.cells)
            if isinstance(outcome.error, OutOfSteps) and self._may_be_slow:
                self._may_be_slow, outcome = False, ask(_MOST_STEPS)
                self._steps = 0 if outcome.error else _MOST_STEPS
                self.hung_on = (call, case) if isinstance(outcome.error, OutOfSteps) and not outcome.asked else None
            yield outcome

    def _trials(self, declared: bool) -> Iterator[WinTrial]:
        locations = [
            (location, self.locator.declared(location) if declared else self.locator.usual())
            for location in self.locator.locations
        ]
        if not declared and self._stated.board in (None, "cells"):
            for location, layouts in locations:
                if not any(Role.BOARD in hinted_roles(name) for name in location.names):
                    layouts.sort(key=lambda it: not isinstance(it, CellSet))
            cell_sets: list[BoardLayout | CellSet] = list(CELL_SETS)
            locations += [(location, cell_sets) for location in self.locator.apart()]
        return self._trials_in(locations)

    def _trials_in(self, locations: list[tuple[BoardLocation, list[BoardLayout | CellSet]]]) -> Iterator[WinTrial]:
        plans = [
            (location, it, argument_guesses.arguments(self.locator, location, self._stated.call, False))
            for location, it in locations
        ]
        for turn in range(max((len(options) for _, _, options in plans), default=0) + 1):
            for location, layouts, options in plans:
                for layout in layouts:
                    # Code for a board with a mark 1 also passes for one player's flags, so boards get a head start.
                    rank = turn - (isinstance(layout, CellSet) and "flags" in layout.style and bool(location.names))
                    if not 0 <= rank < len(options):
                        continue
                    if self._calls_left < 0:
                        return
                    for trial in self._with_any_marks(location, options[rank].values, layout):
                        yield replace(trial, guessed=options[rank].guessed)

    def _with_any_marks(
        self, location: BoardLocation, arguments: tuple[object, ...], layout: BoardLayout | CellSet
    ) -> Iterator[WinTrial]:
        pairs = [self._stated.marks] if self._stated.marks else self._evidence.marks_for(self._routine, layout)
        pairs = pairs[:2] if isinstance(layout, CellSet) and layout.container != "dict" else pairs
        for game in self._games_on(layout):
            failures, seen = 0, set()
            for marks in pairs:
                call = Call(
                    function=self._routine.name,
                    arguments=arguments,
                    state=location.state,
                    layout=layout,
                    marks=marks,
                    game=game,
                    makes_move=self._makes_move,
                )
                if call.makes_move and not call.uses(*LAST_MOVE):
                    return
                reacts = self._screen(location, call)
                if not reacts and marks is pairs[0] and (settled := self._with_likely_state(location, call)) != call:
                    call, reacts = settled, self._screen(location, settled)
                failures += reacts is None
                if reacts and (trial := self._try(location, call, probes.positions(game))):
                    yield trial
                    # Marks that it knows, or that make no difference to it. Odder ones could only hide a fault.
                    recall = min(trial.recall(X), trial.recall(O))
                    if (recall > 0.5 and isinstance(marks[0], str)) or (recall and trial.score in seen):
                        break
                    seen.add(trial.score)
                if failures == 2 or self._calls_left < 0:
                    break

    def _games_on(self, layout: BoardLayout | CellSet) -> list[Game]:
        side = min(layout.rows, layout.cols)
        lengths = [k for k in dict.fromkeys((min(side, 5), side, 4, 3, 6)) if k <= side]
        lengths = [5] if side > 5 and self._evidence.is_gomoku else lengths
        stated = [game for game in self._games if game.is_mnk and (game.rows, game.cols) == (layout.rows, layout.cols)]
        return stated or [Game(layout.rows, layout.cols, k) for k in lengths]

    def _screen(self, location: BoardLocation, call: Call) -> bool | None:
        """Does a win change what it does? None if it cannot be called this way at all."""
        heard: list[list[win_answers.AnswerKind]] = []
        failures = 0
        for outcome in self.watch(location, call, probes.screening(call.game)):
            cut_short = outcome.error is not None or outcome.seen[Channel.RESULT] is Stop.STOPPED
            plays = outcome.asked and cut_short and len(heard) < 2
            failures += outcome.error is not None or plays
            self._calls_left -= 400 * (isinstance(outcome.error, OutOfSteps) or plays)
            self.obstacle = self.obstacle or outcome.error
            heard.append([win_answers.answer_kind(*it) for it in outcome.seen.items()])
            if failures == len(heard) == 2:
                return None
        return any(len(set(said)) > 1 and max(map(said.count, said)) > 1 for said in zip(*heard, strict=True))

    def _try(self, location: BoardLocation, call: Call, cases: Sequence[Probe]) -> WinTrial | None:
        if call.uses(*LAST_MOVE):
            cases = [case for case in cases if case.moves]
        seen = list(self.watch(location, call, cases))
        trials = [
            self._read(location, call, source, list(zip(cases, seen, strict=True)))
            for source in self._sources(location)
        ]
        trials = [trial for trial in trials if trial.answers.is_concise and trial.discrimination > 0.1]
        return max(trials, key=lambda it: (it.returns_answer, not it.only_stops, it.score), default=None)

    def _read(self, location: BoardLocation, call: Call, source: Source, seen: list[tuple[Probe, Outcome]]) -> WinTrial:
        said = [win_answers.answer_kind(source, outcome.seen[source]) for _, outcome in seen]
        direct = source is Channel.RESULT
        heard = [(probe, it) for (probe, outcome), it in zip(seen, said, strict=True) if not (outcome.error and direct)]
        outline = self._evidence.outline
        our_names = outline.reads(self._routine) & outline.program.asked  # we may have called either player X
        marks, blank = (
            (None, None) if our_names or LOSER.search(self._routine.words) else call.marks,
            getattr(call.layout, "blank", None),
        )
        answers = win_answers.learn(source, heard, marks, blank, call.game.cells)
        meanings, results, errors = dict(answers.entries), [], []
        for (probe, outcome), it in zip(seen, said, strict=True):
            failed = outcome.error is not None and (direct or meanings[it] is Meaning.NOTHING)
            errors += [outcome.error] if failed and outcome.error else []
            results.append((probe, None if failed else meanings[it]))
        return WinTrial(self._routine, location, call, answers, tuple(results), tuple(errors))

    def _sources(self, location: BoardLocation) -> list[Source]:
        if location not in self._known_sources:
            written = self._evidence.outline.writes(self._routine)
            places = [place for place, _ in self.locator.variables(location.arguments) if place[-1] in written]
            places.sort(key=lambda place: -win_likeness(str(place[-1]).lower()))
            boards = {place for place, _ in location.state}
            self._known_sources[location] = [
                Channel.RESULT,
                *[it for it in places if it not in boards][:6],
                Channel.PRINTED,
            ]
        return self._known_sources[location]

    @cached_property
    def _known_sources(self) -> dict[BoardLocation, list[Source]]:
        return {}

    def _with_likely_state(self, location: BoardLocation, call: Call) -> Call:
        for place, values in argument_guesses.state_options(self.locator, location, call, choosing=False):
            with suppress(IndexError):
                call = argument_guesses.with_state(call, place, values[0]) if isinstance(values[0], Role) else call
        return call

    def _improved(self, trial: WinTrial) -> WinTrial:
        """Try all else that could make right code look wrong: its variables, its blank, and who moves first."""
        options = argument_guesses.state_options(self.locator, trial.location, trial.call, choosing=False)
        trial = self._best_of(trial, argument_guesses.last_move_in_state(options, trial.call))
        for place, values in options:
            calls = [argument_guesses.with_state(trial.call, place, value) for value in values]
            trial = self._best_of(trial, calls)
            if not trial.faults and not trial.answers.knows_draws and values[:1] == [Role.PLAYED]:
                counted = filter(None, (self.retry(trial, call) for call in calls))  # it may count its way to a draw
                sound = [it for it in counted if it.answers.knows_draws and (not it.faults or it.calls_last_win_a_draw)]
                trial = max(sound, key=lambda it: it.score, default=trial)
        trial = self._best_of(
            trial, [replace(trial.call, layout=it) for it in self.locator.refilled(trial.call.layout)]
        )
        if not self._stated.marks:
            swapped = self._best_of(trial, [replace(trial.call, marks=trial.call.marks[::-1])])
            trial = trial if swapped.faults else swapped
        return trial

    def _best_of(self, trial: WinTrial, calls: list[Call]) -> WinTrial:
        for call in calls:
            if trial.faults and (other := self.retry(trial, call)) and other.score > trial.score:
                trial = other
        return trial
