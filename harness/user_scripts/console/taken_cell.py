"""What a program does when a taken cell is typed. It is told by games that end only if the cell was mishandled."""

from collections.abc import Callable, Sequence

from harness.user_scripts.console.controls import Controls
from harness.user_scripts.console.program import Playable, Screen, State, screens_after
from strategies import O

_WIN = 0, 3, 1, 5, 2
_WINS_IF_OVERWRITTEN = 4, 0, 0, 5, 8
_WINS_IF_THE_TURN_IS_LOST = 0, 0, 1, 5, 2

_OVERWRITES = "A move on a taken cell replaces the mark that was there"
_LOSES_TURN = "A move on a taken cell costs the player the turn"


def warning(program: Playable, controls: Controls, patience: float) -> tuple[str, str] | None:
    """What it does wrongly, and a sentence on how to see that."""

    def after(cells: Sequence[int]) -> list[Screen]:
        return screens_after(program, [controls.setup, *(controls.cells[cell] for cell in cells)], patience)

    found = _between_two(after) if controls.computer is None else _against_computer(controls, after)
    return found and (found[0], f"To see it, type: {', '.join(key or 'Enter' for key in found[1].keys)}.")


def _between_two(after: Callable[[Sequence[int]], list[Screen]]) -> tuple[str, Screen] | None:
    won = after(_WIN)[-1].gist
    if won == after((*_WIN[:4], 7))[-1].gist:
        return None
    for cells, fault in (_WINS_IF_OVERWRITTEN, _OVERWRITES), (_WINS_IF_THE_TURN_IS_LOST, _LOSES_TURN):
        *before, last = after(cells)
        if not before[-1].waits:
            return f"After a move on a taken cell, it {last.error or 'ends the game'}", last
        if last.gist == won:
            return fault, last
    return None


def _against_computer(controls: Controls, after: Callable[[Sequence[int]], list[Screen]]) -> tuple[str, Screen] | None:
    """Type a cell twice, then the computer's cell, and read the board."""
    if not controls.drawing or not controls.marks:
        return None
    drawing, marks = controls.drawing, controls.marks
    ours, theirs = marks if controls.computer == O else reversed(marks)

    def board(screen: Screen) -> Sequence[str]:
        return min(drawing.read(screen.text, marks), key=lambda board: board.count(""), default=[""] * 9)

    _, first, again = after((7, 7))
    if board(first)[7] != ours or theirs not in board(first):
        return None
    if again.state is State.CRASHED:
        return f"After a move on a taken cell, it {again.error}", again
    cell = board(first).index(theirs)
    _, first_anew, second = after((7, cell))
    if board(first_anew)[cell] == theirs and board(second)[cell] == ours:
        return _OVERWRITES, second
    if board(again).count(theirs) > board(first).count(theirs):
        return _LOSES_TURN, again
    return None
