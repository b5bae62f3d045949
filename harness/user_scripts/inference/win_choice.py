"""Choosing a program's win check from among the trials of its functions. It may be several functions together."""

from harness.user_scripts.conventions.calls import LAST_MOVE
from harness.user_scripts.conventions.observe import Channel
from harness.user_scripts.inference import call_sites
from harness.user_scripts.inference.plans import Origin, games_on
from harness.user_scripts.inference.win_trials import MOSTLY_RIGHT, NEARLY_ALL, WinTrial
from strategies import O, X

MORE_THAN_A_PART = 0.45
"""The discrimination from which a faulty function is taken for the win check, if nothing else shows that it is."""
_SOME = 0.1
"""The share of the wins by which one function finds clearly more than another."""


def choose(trials: list[WinTrial]) -> list[WinTrial]:
    whole = list(filter(is_whole, trials))
    # The rule against six in a row is a right check for another game, so the likeliest run comes first.
    whole = list(filter(_has_the_likeliest_run, whole)) or whole
    cores = [trial for trial in whole if not any(_gives_way(trial, other) for other in whole)]
    parts = _parts(trials)
    if not cores:
        return parts
    best = max(cores, key=_standing)
    if best.faults:
        return parts if parts and (best.score < MOSTLY_RIGHT or best in parts) else [best]
    return [next((trial for trial in cores + whole if _spoils(trial, best)), best)]


def is_whole(trial: WinTrial) -> bool:
    """Is it meant as a whole win check, be it right or wrong? It must find real wins."""
    plan, is_meant = trial.plan, trial.examiner.is_meant
    if trial.is_surely_a_check or plan.origin is Origin.PRESCRIBED:
        return True
    worse, better = sorted(map(trial.recall, (X, O)))
    if not worse:  # the game may give one player a mark that it does not test for
        return is_meant and plan.is_seen and not trial.unknown and better > MOSTLY_RIGHT
    guesses_an_argument = any(isinstance(place[-1], int) for place in plan.unknown)
    is_borne_out = not guesses_an_argument and (trial.bears_out_its_board or not plan.guesses_the_board)
    if is_meant and is_borne_out and (trial.misses_whole_lines or trial.recall() > MOSTLY_RIGHT):
        return True
    directions = {probe.direction for probe in trial.hits if len(probe.line) == trial.call.game.k}
    guesses_the_move = trial.call.uses(*LAST_MOVE) and not plan.is_seen
    return len(directions) > 1 and trial.discrimination >= (MOSTLY_RIGHT if guesses_the_move else MORE_THAN_A_PART)


def _has_the_likeliest_run(trial: WinTrial) -> bool:
    form = trial.call.form
    return trial.call.game == games_on(form.rows, form.cols, trial.examiner.evidence.games)[0]


def _standing(trial: WinTrial) -> tuple[object, ...]:
    """A function that works at all comes first, and then one that the game goes by."""
    examiner = trial.examiner
    works, is_used = trial.discrimination > MORE_THAN_A_PART, examiner.outline.is_used(trial.routine)
    return works, bool(examiner.usage), examiner.is_called_a_check, is_used, trial.score


def calls(outer: WinTrial, inner: WinTrial) -> bool:
    return outer.examiner.outline.calls(outer.routine, inner.routine)


def _gives_way(trial: WinTrial, other: WinTrial) -> bool:
    """Is it a part of the other, or does it merely wrap it?"""
    wraps, is_inside = calls(trial, other), calls(other, trial)
    if wraps == is_inside:
        return False
    if is_inside:
        return other.recall() > trial.recall() + _SOME and other.discrimination > trial.discrimination
    has_the_name = trial.examiner.is_called_a_check and not other.examiner.is_called_a_check
    return trial.recall() <= other.recall() + _SOME and not has_the_name


def _spoils(trial: WinTrial, right: WinTrial) -> bool:
    """Does the game use it too, though it is plainly wrong? It may wrap the right check, or stand beside it."""
    if trial.unknown or calls(right, trial):
        return False
    loses_wins = trial.only_loses_wins and trial.examiner.is_meant
    if not calls(trial, right):
        return trial.plan.is_seen and (trial.misreports_the_end or (loses_wins and trial.recall() > MOSTLY_RIGHT))
    # A wrapper may be meant for one player or one part of the board, unless all of the game's questions go through it.
    is_only_way = call_sites.is_only_called_by(trial.examiner.outline, right.routine, trial.routine)
    is_for_both = all(map(trial.recall, (X, O))) or (trial.plan.is_seen and trial.is_exact)
    loses_wins &= is_only_way and is_for_both and trial.answers.source is Channel.RESULT
    has_its_marks = trial.plan.is_seen or set(trial.call.marks) == set(right.call.marks)
    return (trial.misreports_the_end or loses_wins) and has_its_marks


def _parts(trials: list[WinTrial]) -> list[WinTrial]:
    """Functions that each find wins that the others do not, and between them nearly all."""
    parts: list[WinTrial] = []
    used = [trial for trial in trials if trial.examiner.outline.is_used(trial.routine)]
    callers = [trial for trial in trials if any(calls(trial, inner) for inner in used)]
    # A check that forgets to call one of its helpers is not mended by that helper.
    for trial in sorted(callers + used if callers else trials, key=lambda trial: -trial.discrimination):
        new = trial.hits.difference(*(part.hits for part in parts))
        is_alike = not parts or (trial.call.game, trial.call.form) == (parts[0].call.game, parts[0].call.form)
        if is_alike and trial.finds_only_wins and len(new) > len(trial.hits) / 2:
            parts.append(trial)
    covered = set().union(*(part.hits for part in parts))
    return parts if len(parts) > 1 and len(covered) * parts[0].recall() >= NEARLY_ALL * len(parts[0].hits) else []


def prefers_the_move(move: WinTrial, chosen: list[WinTrial]) -> bool:
    """Is a function that makes the move, and then reports a win, to be judged in place of the chosen check?

    Such a function may do more than look for a win, so only a plain fault is held against it.
    """
    is_helper_wrong = bool(chosen and chosen[0].faults)
    if move.faults and is_helper_wrong:
        return False
    if move.confuses_win_and_draw:
        return True
    is_own = move.plan.origin is Origin.DRIVEN or (move.call.replies and not move.unknown)
    is_mostly_right = min(move.discrimination, *map(move.recall, (X, O))) >= MOSTLY_RIGHT
    if is_own and move.answers.source is Channel.RESULT and not move.errors:
        # A reward alone may be meant for one player, but a `step` that also says `done` speaks of both.
        says_done = all(said.text.startswith("(") for said, _ in move.answers.entries)
        return is_mostly_right or (says_done and move.discrimination > _SOME)
    if move.faults:
        return is_mostly_right and move.misses_whole_lines and not chosen
    return is_helper_wrong or not chosen
