"""Trying one function as a move selector."""

import ast
import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import product

from harness.user_scripts.conventions import move_answers, observe, probes
from harness.user_scripts.conventions.boards import CellSet, Grid
from harness.user_scripts.conventions.calls import Call, Caller
from harness.user_scripts.conventions.move_answers import IN_PLACE, Decoder, answer
from harness.user_scripts.conventions.observe import Channel, Outcome
from harness.user_scripts.conventions.options import Role
from harness.user_scripts.conventions.played import Driven
from harness.user_scripts.conventions.probes import CLASSIC, MoveProbe
from harness.user_scripts.execution.step_limit import OutOfSteps
from harness.user_scripts.inference.guesses import Guesses, prescribed
from harness.user_scripts.inference.name_hints import CHANCE, CHOOSER, TURN, WIN, hinted_roles
from harness.user_scripts.inference.plans import Plan, games_on
from harness.user_scripts.inference.search import CLEARLY_BETTER, Evidence, Examiner, Trial, best_of, with_marks_swapped
from harness.user_scripts.outline import Routine
from strategies import Game, O, X

_CALLS, _CALLS_FOR_AN_UNLIKELY_ONE = 330, 40
_STEPS = 1_500_000
"""The lines allowed for one choice among a few free cells: enough for some thousands of playouts."""
_STEPS_TO_OPEN = 1000
_SLOW_STEPS = 100_000
"""The same for a quick look on 3x3. A larger board gets more, in proportion to its cells."""
_SLOWER_THAN_A_RIVAL = 10
_LEAST_LEGAL = 0.6
_PUZZLES_TO_FIND_THE_MOVE = 3
_OTHER_PAIRS = 2


@dataclass(frozen=True, eq=False)
class MoveTrial(Trial):
    examiner: "MoveExaminer"
    decoder: Decoder
    results: dict[MoveProbe, bool | None]
    """Is the move one of the best? None if it is no legal move."""
    steps: int
    """The most lines that one choice took."""
    entered: set[str]
    """The functions that ran."""

    @property
    def score(self) -> float:
        return sum(map(bool, self.results.values())) / len(self.results)

    @property
    def is_conclusive(self) -> bool:
        return self.score == 1

    @cached_property
    def is_legal(self) -> bool:
        return None not in self.results.values()

    @property
    def unused_search(self) -> str | None:
        """One that it may call, and never did."""
        outline = self.examiner.outline
        searches = {inner.code.co_name for inner in outline.reach(self.routine)} & outline.searching
        return min(searches) if searches and not searches & self.entered else None


class MoveExaminer(Examiner[MoveTrial]):
    def __init__(self, evidence: Evidence, routine: Routine, is_named: bool, known: Call | None) -> None:
        """`known` is the reading of the win check, which shows how the board is kept."""
        super().__init__(evidence, routine, is_named)
        self._known, self._guesses = known, Guesses(self.locator, True, known)
        self._sides = {"first": (X,), "second": (O,)}.get(evidence.stated.plays or "", (O, X))
        self._is_spoilt, self._steps = False, _STEPS
        self.errs_for_the_other_side = False
        """It can be told to play the side that it is not judged for, and then makes bad moves."""

    @cached_property
    def is_about_moves(self) -> bool:
        """By its name or by its shape. A recursion may as well restart the game, or count a run of stones."""
        routine, outline, reach = self.routine, self.outline, self.outline.reach(self.routine)
        if self.is_named or (CHOOSER.search(routine.words) and not WIN.search(routine.words)):
            return True
        consults_check = self._known and any(inner.name == self._known.function for inner in reach)
        if consults_check and any(inner.short in outline.searching for inner in reach):
            return True
        tests_cells = any(isinstance(getattr(node, "left", None), ast.Subscript) for node in outline.inside(routine))
        return bool(routine.reads & CHANCE) and tests_cells and "input" not in outline.reads(routine) and len(reach) < 4

    @property
    def _may_play_out(self) -> bool:
        """Only a search by random games needs many steps for a few free cells."""
        return self.outline.searches(self.routine) and bool(self.outline.reads(self.routine) & CHANCE)

    @property
    def seems_a_player(self) -> bool:
        return self.outline.searches(self.routine) or self.is_about_moves

    def trials(self, is_thorough: bool) -> list[MoveTrial]:
        """One for each side that it is to be judged for."""
        calls, self._steps = (_CALLS, _STEPS) if is_thorough else (_CALLS_FOR_AN_UNLIKELY_ONE, _SLOW_STEPS)
        promised = prescribed(self.routine, self.evidence.games, True) if self.is_named else ()
        attempts = (self.attempt(replace(plan, side=side)) for plan in promised for side in self._sides)
        wrapper = list(filter(None, attempts))
        if wrapper and all(trial.is_legal for trial in wrapper) and not self.outline.is_used(self.routine):
            return wrapper
        seen = self._as_seen(calls)
        if seen and not any(trial.errors and trial.unknown and not trial.is_conclusive for trial in seen):
            return seen
        if self.usage and not (seen or self.obstacle or self.is_named):  # as the program calls it, it makes no move
            if not is_thorough or self.usage.is_told_a_cell:
                return []
            calls //= 4
        guessed = self._guessed(calls, is_thorough)
        return self._with_other_side(guessed) if guessed else seen or wrapper

    def _guessed(self, calls: int, is_thorough: bool) -> MoveTrial | None:
        guesses, best = self._guesses, None
        sources: list[Callable[[], Iterator[Plan]]] = [partial(guesses.driven, self.evidence.drivers), guesses.declared]
        if is_thorough and not self.usage:
            sources.append(guesses.apart if self._known and isinstance(self._known.form, CellSet) else guesses.usual)
        for plans in sources:
            best = best_of(best, self.search(self._for_each_side(plans()), calls))
            if best and (best.is_conclusive or (best.is_legal and not best.unknown)):
                break
        return (self._with_other_marks(best) or best) if best and is_thorough else best

    def _with_other_marks(self, trial: MoveTrial) -> MoveTrial | None:
        """Any number in a file may pass for a mark, and under the wrong ones a right search makes bad moves."""
        call, declared = trial.call, self.evidence.declared
        is_shown = self.evidence.stated.marks or isinstance(call.form, Driven) or type(call.marks[0]) is not int
        if trial.is_conclusive or is_shown:
            return None
        pairs = [pair for pair in declared.marks_for(self.routine, call.form) if set(pair) != set(call.marks)]
        plans = (replace(trial.plan, call=replace(call, marks=pair)) for pair in pairs[:_OTHER_PAIRS])
        other = self.search(self._for_each_side(plans), _CALLS)
        return other if other and other.is_conclusive else None

    def _as_seen(self, calls: int) -> list[MoveTrial]:
        """For each side and mark its strongest level counts, and of its marks the one that it plays worst."""
        if not self.usage or self.usage.is_told_a_cell:
            return []
        grid, known = self.usage.board.grid, self._known and self._known.form
        if isinstance(known, Grid) and len(known.leaves) == len(grid.leaves) and grid.width > 8:  # it may be padded
            grid = replace(grid, rows=known.rows, cols=known.cols, places=known.places)
        asked = (self._known.game, *self.evidence.games) if self._known else self.evidence.games
        best: dict[tuple[int, object], MoveTrial] = {}
        for plans in self.usage.as_selector(games_on(grid.rows, grid.cols, asked)[0]):
            plans = [replace(plan, call=replace(plan.call, form=grid)) for plan in plans]
            side = plans[0].side
            is_settled = len(plans) == 1 and (held := best.get((side, plans[0].call.marks))) and held.is_conclusive
            trial = self.search(plans, calls) if side in self._sides and not is_settled else None
            if trial and best_of(best.get((side, trial.call.marks)), trial) is trial:
                best[side, trial.call.marks] = trial
        worst = {trial.plan.side: trial for trial in sorted(best.values(), key=lambda trial: -trial.score)}
        return list(worst.values()) if len(worst) == 2 or self.evidence.stated.plays != "both" else []

    def _for_each_side(self, plans: Iterable[Plan]) -> Iterator[Plan]:
        for plan in plans:
            is_fixed = self.evidence.stated.marks or (
                isinstance(plan.call.form, Driven) and not _takes_mark(plan.call.form)
            )
            for marked in [plan] if is_fixed else [plan, with_marks_swapped(plan)]:
                yield from (replace(marked, side=side) for side in self._sides)

    def _with_other_side(self, trial: MoveTrial) -> list[MoveTrial]:
        """Both, if it plays both as well, or takes a mark and is not called for one mark only."""
        plan, stated = replace(trial.plan, side=-trial.plan.side), self.evidence.stated.plays
        other = self.attempt(plan, trial.decoder) if plan.side in self._sides else None
        if stated == "both" or (other and other.is_conclusive):
            return [trial, other or replace(trial, plan=plan)]
        names = [self.routine.name_of((at,)) for at, value in enumerate(plan.call.arguments) if value is Role.MARK]
        is_asked = any(Role.MARK in hinted_roles(name) for name in names) and not self.outline.call_sites(self.routine)
        is_alone = not any(value is Role.MARK or value is Role.OTHER for _, value in plan.call.state)
        if other and is_asked and is_alone:
            return [trial, other]
        self.errs_for_the_other_side = bool(other and other.is_legal) and _is_told_the_side(plan.call)
        return [trial]

    def bad_moves(self, trials: list[MoveTrial], positions: Iterable[tuple[int, ...]]) -> int:
        """In how many of these positions it errs, as it is read."""
        count, program = 0, self.outline.program.again()
        for trial, moves in product(trials, dict.fromkeys(positions)):
            if trial.plan.side != probes.mover(moves):
                caller, puzzle = Caller(program, trial.call), MoveProbe(moves, probes.best_moves(CLASSIC, moves), False)
                count += not self._solves(caller, trial, puzzle)
        return count

    def _solves(self, caller: Caller, trial: MoveTrial, puzzle: MoveProbe) -> bool | None:
        sources = [] if trial.decoder == IN_PLACE else [trial.decoder.source]
        return _judge(caller, self.probe(caller, puzzle.moves, trial.plan.side, sources, _STEPS), trial.decoder, puzzle)

    def usual_steps(self, game: Game) -> int:
        return min(_STEPS, self._steps * game.cells // CLASSIC.cells)

    def challenge(self, plan: Plan, rival: MoveTrial | None) -> MoveTrial | None:
        allowed = self._steps
        if rival and rival.is_legal:  # under wrong marks a search fills the board again and again
            self._steps = min(allowed, max(_SLOW_STEPS, _SLOWER_THAN_A_RIVAL * rival.steps))
        trial = self.attempt(plan, least=min(1, rival.score + CLEARLY_BETTER) if rival else 0)
        self._steps = allowed if rival and rival.is_legal else self._steps
        return trial

    def attempt(self, plan: Plan, decoder: Decoder | None = None, least: float = 0) -> MoveTrial | None:
        """Each way to find a move in its answers is dropped once it has been illegal, or bad, too often."""
        if self._is_spoilt:  # a cache that was filled under another reading would mislead
            self.program = self.outline.program.again()
        caller, game, side = Caller(self.program, plan.call), plan.call.game, plan.side
        free = [place for place, value in plan.call.state if value is Role.FREE]  # any item is a legal move, but ours
        sources, errors = [source for source in self.sources(caller) if source not in free], []
        tally: dict[Decoder, dict[MoveProbe, bool | None]] = {decoder: {}} if decoder else {}
        puzzles, steps, self._is_spoilt = list(probes.puzzles(game, side)), 0, False
        entered: set[str] = set()
        random.seed(0)
        for count, puzzle in enumerate(puzzles):
            outcome = self.probe(caller, puzzle.moves, side, sources)
            self._is_spoilt |= outcome.steps > _STEPS_TO_OPEN or count > 1
            steps = max(steps, outcome.steps)
            entered |= outcome.entered
            errors += [outcome.error] if outcome.error else []
            if count < _PUZZLES_TO_FIND_THE_MOVE and not decoder:
                for way in self._decoders(outcome, game.cells - len(puzzle.moves)):
                    tally.setdefault(way, dict.fromkeys(puzzles[:count]))
            for way, results in tally.items():
                results[puzzle] = _judge(caller, outcome, way, puzzle)
            illegal = max(1, count * (1 - _LEAST_LEGAL) + (count >= _PUZZLES_TO_FIND_THE_MOVE))
            tally = {way: results for way, results in tally.items() if [*results.values()].count(None) <= illegal}
            solved = max((sum(map(bool, results.values())) for results in tally.values()), default=0)
            if isinstance(outcome.error, OutOfSteps):
                self._steps = self._steps if self._may_play_out else _SLOW_STEPS
                return None
            if (count and not tally) or (tally and count + 1 - solved > (1 - least) * len(puzzles)):
                return None
            if solved == len(probes.puzzles(game, side)) and game == CLASSIC and outcome.steps < _SLOW_STEPS:
                # A search for the wrong player can solve a dozen puzzles by luck, but not forty.
                puzzles += [more for more in probes.puzzles(game, side, more=True) if more not in puzzles]
        trials = [MoveTrial(plan, tuple(errors), self, way, results, steps, entered) for way, results in tally.items()]
        best = max(trials, key=lambda trial: (-[*trial.results.values()].count(None), trial.score), default=None)
        quiet = [good for puzzle, good in best.results.items() if puzzle.quiet] if best else []
        return None if quiet and quiet.count(None) == len(quiet) else best  # a helper that only wins or blocks

    def mends(self, plan: Plan, trial: MoveTrial) -> bool:
        other = self.attempt(plan, trial.decoder)
        return other is not None and any(
            good and not trial.results.get(puzzle, True) for puzzle, good in other.results.items()
        )

    def opens_unsearched(self, trial: MoveTrial) -> bool:
        """Does it answer the empty board at once?"""
        plan = trial.plan if trial.plan.side == X else with_marks_swapped(trial.plan)
        return self.probe(Caller(self.outline.program.again(), plan.call), (), X, (), _STEPS_TO_OPEN).error is None

    def confuses_sides(self, trials: list[MoveTrial]) -> bool:
        """Does a search for one side spoil its answers for the other, as a cache of one side's scores does?"""
        program, (second, first) = self.outline.program.again(), sorted(trials, key=lambda trial: trial.plan.side)
        as_first, as_second, failures = Caller(program, first.call), Caller(program, second.call), 0
        for puzzle in [puzzle for puzzle in first.results if len(puzzle.moves) == first.call.game.cells - 3]:
            self.probe(as_second, puzzle.moves[:-1], O, (), _STEPS)
            failures += not self._solves(as_first, first, puzzle)
        return failures > 1

    def _decoders(self, outcome: Outcome, free: int) -> list[Decoder]:
        result = outcome.seen[Channel.RESULT]
        is_listing = isinstance(result, list) and len(result) == free > 2 and len(set(map(type, result))) == 1
        seen = {source: value for source, value in outcome.seen.items() if not (is_listing and value is result)}
        ways = [way for source, value in seen.items() for way in move_answers.decoders(source, value)]
        numbers = [place for place, value in seen.items() if isinstance(place, tuple) and type(value) is int]
        ways += move_answers.split_decoders(numbers)
        return [way for way in (IN_PLACE, *ways) if self.evidence.stated.move in (None, way.numbering)]


def _is_told_the_side(call: Call) -> bool:
    """By an argument, by a variable for the turn, or by a game object that has been played to the position."""
    given = [*call.arguments, *(value for place, value in call.state if TURN.search(str(place[-1])))]
    is_driven = isinstance(call.form, Driven) and not any(type(value) is bool for value in given)
    return is_driven or any(value is role for value in given for role in (Role.MARK, Role.IS_FIRST, Role.IS_SECOND))


def _takes_mark(form: Driven) -> bool:
    return any(value is Role.MARK for value in form.arguments)


def _judge(caller: Caller, outcome: Outcome, decoder: Decoder, puzzle: MoveProbe) -> bool | None:
    if outcome.error and not (decoder == IN_PLACE and observe.our_fault(caller.program, outcome.error)):
        return None
    try:
        cell = decoder.cell(answer(caller, outcome, decoder), caller.call.form, puzzle.moves, caller.call.marks)
    except (LookupError, AttributeError):
        return None
    return None if cell is None or cell in puzzle.moves else cell in puzzle.best
