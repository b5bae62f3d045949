"""Deciding whether we are sure enough of a reading to judge a win check by it, and saying why not."""

import traceback
from dataclasses import replace
from pathlib import Path

from harness.games.notation import format_board
from harness.games.referee import Referee
from harness.terms import Task, Verdict
from harness.user_scripts.conventions import probes
from harness.user_scripts.conventions.boards import Grid
from harness.user_scripts.conventions.calls import LAST_MOVE
from harness.user_scripts.conventions.options import NUMBERED, UNSTATED
from harness.user_scripts.conventions.win_answers import WINS
from harness.user_scripts.inference import call_sites, messages
from harness.user_scripts.inference.name_hints import GRAVITY
from harness.user_scripts.inference.plans import Origin
from harness.user_scripts.inference.win_trials import MOSTLY_RIGHT, WinExaminer, WinTrial, faults_of
from harness.user_scripts.interface import FoundFunction
from strategies import O, X

_LINES_OF_ANOTHER_NUMBERING = 3
"""A function that has fewer lines than this out of place has mistyped them."""


def doubt(examiner: WinExaminer, chosen: list[WinTrial], is_named: bool) -> str | None:
    """Why its faults, or its lack of them, may come from our reading."""
    trial, game, stated = chosen[0], chosen[0].call.game, examiner.evidence.stated
    outline, form = examiner.outline, trial.call.form
    names = " ".join([*outline.program.names, *(routine.name for routine in outline.routines)])
    if game.k == 4 and not examiner.evidence.games and ({game.rows, game.cols} == {6, 7} or GRAVITY.search(names)):
        return f"this looks like Connect Four, where pieces fall. If they do not, pass --games {game}"
    is_unshown = trial.plan.origin is Origin.USUAL and stated.blank is UNSTATED and isinstance(form, Grid)
    if is_unshown and form.blank == NUMBERED:
        return "it is right only if every free cell holds something different, and the file shows no board"
    faults = faults_of(chosen)
    if not faults or trial.plan.origin is Origin.PRESCRIBED:
        return examiner.excuse(trial, ())
    if trial.errors and outline.reads(trial.routine) & {"xrange", "raw_input"}:
        return "this is Python 2, and it fails under Python 3"
    for part in chosen if all(probe.outcome and probe not in trial.hits for probe in faults) and not is_named else ():
        if completion := call_sites.completed_by_caller(outline, part.routine, part.call):
            return f"it misses some wins, but may be only a part of the check, since {completion}"
    own = [type(error).__name__ for error in trial.errors if type(error).__name__ in outline.classes]
    if len(own) == len(trial.faults):
        return f"it raises {own[0]}, which may be its way to answer"
    is_plain = trial.misreports_the_end or trial.misses_whole_lines
    is_seen = trial.plan.origin is Origin.OBSERVED
    inputs = [place for place in trial.unknown if trial.plan.unknown[place] or is_seen or not is_plain]
    if excuse := examiner.excuse(trial, () if trial.confuses_win_and_draw else inputs):
        return excuse
    if _numbers_cells_otherwise(examiner, trial):
        return "it does not number the cells row by row"
    if not is_plain and trial.plan.origin is Origin.USUAL and not stated.board and trial.discrimination < MOSTLY_RIGHT:
        return "it fails under every reading that we tried, and the file shows no board that would settle it"
    if not is_plain and is_unshown and form.blank not in examiner.locator.named_blanks:
        return "the file does not show what a free cell holds"
    return None


def errs_itself(played: list[WinTrial]) -> bool:
    """In its own game the loop may be what makes it miss a win, so only a fault in what it does say counts."""
    faults, found = set(faults_of(played)), set().union(*(part.hits for part in played))
    for side in X, O:
        wins = {probe for probe in played[0].results if probe.outcome == side}
        is_skipped = any(part.recall(side) and part.skipped & wins & faults for part in played)
        if is_skipped or len(wins & found) <= MOSTLY_RIGHT * len(wins):
            return len(played) == 1 and played[0].confuses_win_and_draw
    return all(probe.outcome for probe in faults)


def _numbers_cells_otherwise(examiner: WinExaminer, trial: WinTrial) -> bool:
    """Do the triples that it takes for wins make a board, only not in our order? A magic square does."""
    if trial.call.game != probes.CLASSIC or trial.call.uses(*LAST_MOVE):
        return False
    said = examiner.meanings(trial.plan, trial, probes.triples())
    wins = [case for case, meaning in zip(probes.triples(), said, strict=True) if meaning in WINS]
    is_far = sum(not case.outcome for case in wins) >= _LINES_OF_ANOTHER_NUMBERING
    return is_far and probes.could_be_lines([case.moves[::2] for case in wins])


def unreadable(examiner: WinExaminer) -> FoundFunction:
    """The row of a function that seems meant as the win check, but could not be read as one."""
    routine = examiner.routine
    found = FoundFunction(function=routine.name, task=Task.WIN_CHECK, game=probes.CLASSIC)
    if type(examiner.obstacle) is NameError and examiner.outline.program.trees:  # no reading would mend that
        line = traceback.extract_tb(examiner.obstacle.__traceback__)[-1]
        message = f"NameError at {Path(line.filename).name}:{line.lineno}: {examiner.obstacle}."
        return replace(found, refusal=Verdict.CRASHED, message=message)
    if examiner.hung_on and not examiner.outline.reads(routine) & {"input", "time", "event"}:
        plan, case = examiner.hung_on
        if plan.origin < Origin.USUAL and not plan.unknown and not plan.call.uses(*LAST_MOVE):
            board = format_board(plan.call.game, Referee(plan.call.game, case.moves).board)
            message = f"It does not return on {board}: it was stopped after two million lines."
            return replace(
                found,
                game=plan.call.game,
                refusal=Verdict.TIMEOUT,
                message=message,
                reading=messages.board(plan.call),
            )
    reason = examiner.why_not("no way of giving it a board made it tell a win from a game that goes on")
    if examiner.readings:
        reason = "it is right too seldom under our best reading, so it may be a helper, or we may have misread it"
    return messages.refusal(routine.name, Task.WIN_CHECK, f"Not judged: {reason}.")
