"""Watching a mode in which the computer plays both sides, and reading its moves from the boards that it draws."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

from harness.user_scripts.console import questions
from harness.user_scripts.console.controls import Controls
from harness.user_scripts.console.drawing import Cells
from harness.user_scripts.console.games import Moves, drawn, free, is_over
from harness.user_scripts.console.player import ConsoleGame, Turn
from harness.user_scripts.console.program import Dialogue, Playable, Screen, converse, enter
from harness.user_scripts.console.search import Setup

_MOST_FURTHER_QUESTIONS = 4
_LEAST_BOARDS = 3
"""Fewer may be the examples on a page of help."""


def watch(program: Playable, controls: Controls, setup: Setup, seed: int, patience: float) -> ConsoleGame:
    """Give these answers, then the first on offer until a game is drawn. `controls` are those of another mode.

    The game has one turn, and is in step only if exactly one game was drawn, move by move.
    """
    screens: list[Screen] = []

    def dialogue(screen: Screen) -> Dialogue:
        screens.append(screen)
        for answer in setup:
            screens.append((yield from enter(screens[-1], [answer])))
        for _ in range(_MOST_FURTHER_QUESTIONS):
            last = screens[-1]
            answers = questions.offered(last.text, last.keys)
            is_new = not any(map(last.repeats, screens[: len(setup)]))
            if not (answers and is_new) or questions.may_ask_for_a_move(last.text) or _boards(controls, last):
                return
            screens.append((yield from enter(last, answers[:1])))

    converse(program, dialogue, seed, patience)
    last, preamble = screens[-1], "\n".join(each.text for each in screens[:-1] if each.waits)
    boards = _boards(controls, last)
    for one, other in permutations(controls.marks or ()):
        if moves := _moves(list(boards.values()), (one, other)):
            ending = replace(last, text="\n".join(last.text.split("\n")[list(boards)[-2] :]))
            return ConsoleGame((one, other), None, seed, [Turn(moves, ending)], preamble=preamble)
    return ConsoleGame(controls.marks, None, seed, [Turn((), last)], in_step=False, preamble=preamble)


def _boards(controls: Controls, screen: Screen) -> dict[int, Cells]:
    """Those with a mark, by the line on which each begins."""
    if not controls.drawing or not controls.marks:
        return {}
    lines, height = screen.text.split("\n"), 2 * controls.drawing.gap + 1
    boards: dict[int, Cells] = {}
    for top in range(len(lines)):
        is_below_the_last = top >= next(reversed(boards), -height) + height  # the rows of two boards make no third
        if is_below_the_last and (found := controls.drawing.read("\n".join(lines[top : top + height]), controls.marks)):
            boards[top] = found[0]
    return {top: board for top, board in boards.items() if any(board)}


def _moves(boards: Sequence[Cells], marks: tuple[str, str]) -> Moves | None:
    """Up to the end of the game, if each board adds at most one move to the one before."""
    moves: Moves = ()
    for board in boards:
        if board != drawn(moves, marks):
            if not (added := [cell for cell in free(moves) if drawn((*moves, cell), marks) == board]):
                return None
            moves += tuple(added)
    end = next((count for count in range(len(moves)) if is_over(moves[:count])), len(moves))
    return moves[:end] if len(moves) >= _LEAST_BOARDS else None
