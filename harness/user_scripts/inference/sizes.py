"""The size of the board and the length of a run. An array may be larger than the board that is played on it."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from harness.user_scripts.conventions.boards import Grid
from harness.user_scripts.conventions.options import Role
from harness.user_scripts.conventions.reading import Assumption, Doubt
from harness.user_scripts.inference.name_hints import GRAVITY
from harness.user_scripts.inference.win_examiner import WinExaminer
from harness.user_scripts.inference.win_trials import WinTrial
from strategies import Game

_USUAL_SIDES, _USUAL_RUN = (15, 19), 5
_LEAST_LARGE_SIDE = 8
_BORDER, _MOST_PADDING = 2, 10
"""The spare cells in a row: one at either end, or enough for a scan to run past both ends."""
_RUNS_IN_WORDS = {3: "three", 4: "four", 6: "six"}


def on_its_own_board(trial: WinTrial) -> tuple[WinTrial, Doubt | None]:
    """The trial on the part of the array that is the board. A fault that a plausible part does not have is in doubt."""
    examiner = trial.examiner
    form, game, asked = trial.call.form, trial.call.game, examiner.evidence.games
    if not isinstance(form, Grid) or not _LEAST_LARGE_SIDE < form.width == form.rows == form.cols or game in asked:
        return trial, None
    played = [divmod(place, form.width) for place in examiner.evidence.real.places_played(form)]
    best, doubt = trial, None
    for side, margin in _squares(trial, form.width):
        indices = range(margin, margin + side)
        if not all(row in indices and col in indices for row, col in played):
            continue
        is_usual = side in _USUAL_SIDES
        is_filled = bool(played) and all({indices[0], indices[-1]} <= set(axis) for axis in zip(*played, strict=True))
        # People play on 19 and 20 too.
        is_bordered = is_usual and margin > 0 and form.width not in (19, 20) and side in _numbers(examiner)
        is_shown = Game(side, side, game.k) in asked or (is_filled and (is_usual or form.width - side <= _BORDER))
        call = replace(trial.call, form=form.square(side, margin), game=Game(side, side, game.k))
        inner = examiner.attempt(replace(trial.plan, call=call)) if best.faults or is_shown else None
        if inner and (inner.beats(best) or (is_shown and inner.score >= best.score)):
            reason = f"it is right on {side}x{side} cells of its {form.width}x{form.width} array, and not on the rest"
            is_settled = is_shown or is_bordered or inner.faults
            best, doubt = inner, None if is_settled else Doubt(Assumption.SIZE, f"{reason}, which may be out of play")
    return best, doubt


def _numbers(examiner: WinExaminer) -> set[object]:
    return {node.value for node in examiner.outline.every(ast.Constant)}


def _squares(trial: WinTrial, width: int) -> Iterator[tuple[int, int]]:
    """The side and the margin of each board that an array of this width may hold, going by the file's numbers."""
    examiner, outline = trial.examiner, trial.examiner.outline
    inside = set(outline.inside(trial.routine))
    numbers = (node for node in outline.every(ast.Constant) if node not in inside)
    named = {node.value for node in numbers if not isinstance(outline.parents[node], ast.Tuple | ast.List)}
    is_a_sum = width not in _numbers(examiner) and not trial.plan.guesses_the_board
    for side in range(width - 1, max(_LEAST_LARGE_SIDE, width - _MOST_PADDING) - 1, -1):
        is_near, is_usual = width - side <= _BORDER, side in _USUAL_SIDES
        is_asked = any(game.rows == game.cols == side for game in examiner.evidence.games)
        leaves_room_to_scan = width not in _USUAL_SIDES and width - side >= _USUAL_RUN - 1
        is_base = side in named and (is_a_sum or leaves_room_to_scan)
        if is_asked or is_base or (is_usual and (is_near or side in named)):
            yield from ((side, margin) for margin in dict.fromkeys((1, (width - side) // 2, 0)))
        elif is_near and side in named and width not in _USUAL_SIDES:
            yield side, 1


def doubt_of_the_run(trial: WinTrial) -> Doubt | None:
    """A check for five that counts one stone twice, or one too few, is a right check for four or for six."""
    examiner, game, words = trial.examiner, trial.call.game, trial.examiner.outline.words
    if examiner.evidence.games:
        return None
    if game.k == 4 and ({game.rows, game.cols} == {6, 7} or GRAVITY.search(" ".join(examiner.outline.names))):
        return Doubt(Assumption.SIZE, f"this looks like Connect Four, where pieces fall, and not like {game}")
    if game.k == _USUAL_RUN or min(game.rows, game.cols) < _LEAST_LARGE_SIDE or trial.call.uses(Role.K):
        return None
    held = [value for _, value in examiner.locator.variables(trial.call.objects) if type(value) is int]
    if game.k in held or re.search(
        rf"(?i)({_RUNS_IN_WORDS[game.k]}|\b{game.k})\W?(_?in_?|\s+in\s+)a?[\s_-]?row", words
    ):
        return None
    return Doubt(
        Assumption.SIZE, f"it takes {game.k} in a row for a win, which is a fault if the game is five in a row"
    )
