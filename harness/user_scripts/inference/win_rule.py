"""The rule for a win check: a verdict stands only if it survives the assumptions of its reading.

`correct` needs each answer to have one meaning, and each statement that tells of a win to have been reached.
`wrong` needs a fault that shows in the program's own game, or that no other plausible reading explains.
"""

import traceback
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from harness.games.notation import format_board
from harness.games.referee import Referee
from harness.terms import Task, Verdict
from harness.user_scripts.conventions.boards import Grid
from harness.user_scripts.conventions.calls import LAST_MOVE
from harness.user_scripts.conventions.options import NUMBERED, UNSTATED, Role
from harness.user_scripts.conventions.probes import CLASSIC, Probe
from harness.user_scripts.conventions.reading import Assumption, Doubt
from harness.user_scripts.conventions.win_answers import NO_CALL, Meaning
from harness.user_scripts.inference import call_sites, messages, sizes
from harness.user_scripts.inference.plans import Origin
from harness.user_scripts.inference.win_choice import calls, is_whole
from harness.user_scripts.inference.win_examiner import WinExaminer
from harness.user_scripts.inference.win_trials import MOSTLY_RIGHT, WinTrial, faults_of
from harness.user_scripts.interface import FoundFunction
from strategies import O, X

_FAULTS_TO_REPLAY = 6


def doubt(chosen: list[WinTrial]) -> Doubt | None:
    """The assumption that withholds the verdict, if there is one."""
    return next(filter(None, _doubts(chosen)), None)


def _doubts(chosen: list[WinTrial]) -> Iterator[Doubt | None]:
    trial, faults = chosen[0], faults_of(chosen)
    yield sizes.doubt_of_the_run(trial)
    yield trial.examiner.excuse(trial, ())
    if trial.plan.origin is Origin.PRESCRIBED:
        return
    if _guesses_the_blank(trial) and trial.call.form.blank == NUMBERED:
        yield Doubt(Assumption.MARKS, "it is right only if every free cell holds something different")
    if not faults or faults == trial.misnamed:
        yield from _of_its_answers(trial)
    shows = _shows_in_its_own_game(trial, faults) if faults and not trial.examiner.is_named else None
    if shows is False:
        yield Doubt(Assumption.FUNCTION, "it goes wrong on our boards, but the program's own games on them end rightly")
    if faults and not shows:
        yield from _of_its_faults(chosen)


def rival(chosen: list[WinTrial], trials: Iterable[WinTrial]) -> Doubt | None:
    """A right function says nothing of a program whose games go by another one."""
    right = chosen[0]
    if faults_of(chosen) or len(chosen) > 1:
        return None
    for other in trials:
        if other.examiner is not right.examiner and other.examiner.is_meant and _may_decide(other, right):
            reason = f"it is right, but the game seems to go by {other.routine.name}(), which is not"
            return Doubt(Assumption.FUNCTION, reason)
    return None


def _may_decide(other: WinTrial, right: WinTrial) -> bool:
    """Is it a faulty check that the game may go by, either around the right one or beside it?"""
    examiner, outline = other.examiner, other.examiner.outline
    if not (other.faults and other.finds_only_wins) or calls(right, other):
        return False
    if calls(other, right):
        is_only_way = call_sites.is_only_called_by(outline, right.routine, other.routine)
        return is_only_way and other.only_loses_wins and not other.unknown
    is_used = examiner.usage or (outline.is_used(other.routine) and not right.examiner.is_called_a_check)
    is_second_check = is_whole(other) and all(map(other.recall, (X, O)))
    return bool(is_used and (is_second_check or not (right.examiner.usage and right.examiner.is_meant)))


def _of_its_answers(trial: WinTrial) -> Iterator[Doubt]:
    if trial.unreached:
        yield Doubt(Assumption.INPUTS, f"line {trial.unreached} gives a result, and it never ran under our reading")
    if trial.misnamed and (trial.unknown or not trial.examiner.is_asked_after_both_players(trial)):
        yield Doubt(Assumption.INPUTS, "it names the wrong winner, but the game may not call it as we did")
    quiet = [(probe, said) for probe, said in trial.said.items() if trial.results[probe] is Meaning.NOTHING]
    others = {said for probe, said in quiet if len(probe.moves) % 2 == trial.call.game.cells % 2} - {NO_CALL}
    for said in {said for probe, said in quiet if probe.outcome == 0 and said.truthy and len(others) > 1}:
        yield Doubt(Assumption.ANSWERS, f"it answers {said.text} for a draw, and for only some of the games that go on")


def _shows_in_its_own_game(trial: WinTrial, faults: list[Probe]) -> bool | None:
    """Does the program go on after the wins that it missed, and stop at those that it claimed? None if unclear."""
    ends = trial.examiner.evidence.games_played.ends_after
    faults = [probe for probe in faults if trial.results.get(probe) and not probe.is_full and len(probe.moves) > 4]
    faults = [probe for probe in faults if (trial.results[probe] is Meaning.NOTHING) == bool(probe.outcome)]
    found = min(trial.hits, key=lambda probe: (len(probe.moves), probe.moves), default=None)
    if trial.call.game != CLASSIC or not faults or not found or not ends(found.moves):
        return None
    endings = {(ends(probe.moves), bool(probe.outcome)) for probe in faults[:: len(faults) // _FAULTS_TO_REPLAY + 1]}
    errs = {None if is_over is None else is_over != is_won for is_over, is_won in endings}
    return errs.pop() if len(errs) == 1 else None


def _of_its_faults(chosen: list[WinTrial]) -> Iterator[Doubt | None]:
    trial, examiner = chosen[0], chosen[0].examiner
    outline = examiner.outline
    if trial.errors and outline.reads(trial.routine) & {"xrange", "raw_input"}:
        yield Doubt(Assumption.ANSWERS, "this is Python 2, and it fails under Python 3")
    only_misses = all(probe.outcome and probe not in trial.hits for probe in faults_of(chosen))
    for part in chosen if only_misses and not examiner.is_named else ():
        if completion := call_sites.completed_by_caller(outline, part.routine, part.call):
            yield Doubt(Assumption.FUNCTION, f"it misses some wins, but may be only a part of the check: {completion}")
    own = [type(error).__name__ for error in trial.errors if type(error).__name__ in outline.classes]
    if len(own) == len(trial.faults):
        yield Doubt(Assumption.ANSWERS, f"it raises {own[0]}, which may be its way to answer")
    if not trial.confuses_win_and_draw:
        yield examiner.excuse(trial, trial.unknown)
    is_plain = trial.misreports_the_end or trial.misses_whole_lines or trial.finds_every_direction
    if trial.plan.guesses_the_board and not is_plain:
        if trial.discrimination < MOSTLY_RIGHT and not examiner.evidence.stated.board:
            yield Doubt(Assumption.MARKS, "it fails under every reading that we tried, and the file shows no board")
        if _guesses_the_blank(trial) and trial.call.form.blank not in examiner.locator.named_blanks:
            yield Doubt(Assumption.MARKS, "the file does not show what a free cell holds")


def _guesses_the_blank(trial: WinTrial) -> bool:
    is_stated = trial.examiner.evidence.stated.blank is not UNSTATED
    return trial.plan.guesses_the_board and not is_stated and isinstance(trial.call.form, Grid)


def unreached_draw(trial: WinTrial) -> int | None:
    """The line that announces a draw, if no draw gets there although we know all that it depends on."""
    if not trial.plan.is_seen or trial.unknown or trial.answers.knows_draws:
        return None
    known = {trial.routine.name_of(place) for place, value in trial.call.inputs if isinstance(value, Role)}
    line = call_sites.announces_draw(trial.examiner.outline, trial.routine, known)
    return line if line and trial.examiner.ignores_draws(trial) else None


def overruling(trial: WinTrial) -> list[WinTrial]:
    """The same function in the program's own game, if it gets the other verdict there.

    An input that we do not keep up to date can hide a fault, or cause one.
    """
    examiner, is_accused = trial.examiner, trial.faults or unreached_draw(trial)
    is_known = trial.plan.origin <= Origin.OBSERVED and not trial.unknown
    played = examiner.as_played() if examiner.usage and (is_accused or not is_known) else None
    if not played:
        return []
    if not is_accused:
        return [played] if played.faults and errs_itself([played]) else []
    if played.faults or not played.skipped.isdisjoint(trial.faults):
        return []
    said = examiner.meanings(played.plan, trial, trial.faults)  # the same words may merely be read more kindly
    is_cleared = said != [trial.results[probe] for probe in trial.faults] if said else played.answers.knows_draws
    return [played] if is_cleared else []


def errs_itself(played: list[WinTrial]) -> bool:
    """In its own game the loop may be what makes it miss a win, so only a fault in what it does say counts."""
    faults, found = set(faults_of(played)), set().union(*(part.hits for part in played))
    for side in X, O:
        wins = {probe for probe in played[0].results if probe.outcome == side}
        is_skipped = any(part.recall(side) and part.skipped & wins & faults for part in played)
        if is_skipped or len(wins & found) <= MOSTLY_RIGHT * len(wins):
            return len(played) == 1 and played[0].confuses_win_and_draw
    return all(probe.outcome for probe in faults)


def _signs_of_a_check(examiner: WinExaminer) -> int:
    """How many of its name or use, its answers and its shape show it to be a win check."""
    is_loop = examiner.outline.waits_for_user(examiner.routine)  # it may hold a test, but that is judged with the game
    by_use = examiner.is_called_a_check or (examiner.is_meant and not is_loop)
    by_answers = any(trial.finds_only_wins for trial in examiner.readings) and not is_loop
    return by_use + by_answers + call_sites.only_tests_lines(examiner.outline, examiner.routine)


def unreadable(examiners: list[WinExaminer]) -> FoundFunction | None:
    """The row of the function that seems most meant as the win check, where none could be read as one."""
    if not (likely := list(filter(_signs_of_a_check, examiners))):
        return None
    examiner = max(likely, key=lambda each: (_signs_of_a_check(each), len(each.routine.instructions)))
    routine = examiner.routine
    found = FoundFunction(function=routine.name, task=Task.WIN_CHECK, game=CLASSIC)
    if type(examiner.obstacle) is NameError and examiner.outline.program.trees:  # no reading would mend that
        line = traceback.extract_tb(examiner.obstacle.__traceback__)[-1]
        message = f"NameError at {Path(line.filename).name}:{line.lineno}: {examiner.obstacle}."
        return replace(found, refusal=Verdict.CRASHED, message=message)
    if examiner.hung_on and not examiner.outline.reads(routine) & {"input", "time", "event"}:
        plan, case = examiner.hung_on
        if not (plan.guesses_the_board or plan.unknown or plan.call.uses(*LAST_MOVE)):
            board = format_board(plan.call.game, Referee(plan.call.game, case.moves).board)
            message = f"It does not return on {board}: it was stopped after two million lines."
            return replace(found, game=plan.call.game, refusal=Verdict.TIMEOUT, message=message)
    reason = examiner.why_not("no way of giving it a board made it tell a win from a game that goes on")
    if examiner.readings:
        reason = "it is right too seldom under our best reading, so it may be a helper, or we may have misread it"
    return messages.withheld(routine.name, Task.WIN_CHECK, Doubt(Assumption.INPUTS, reason))
