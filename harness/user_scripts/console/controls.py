"""Finding how a move is typed, at a prompt that may be asking for one."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from harness.user_scripts.console import drawing, text
from harness.user_scripts.console.drawing import Fit, PrintedBoard
from harness.user_scripts.console.games import LINES, short_win
from harness.user_scripts.console.notations import Keys, Notation, are_numbers
from harness.user_scripts.console.program import MARK, Screen, State
from strategies import O, X

TypeMoves = Callable[[Iterable[Keys]], list[Screen]]
"""Starts a game and types these moves. Returns the screen before them, then that after each."""

_PROBES = 0, 8, 4, 1, 5, 6, 2, 3, 7
"""First moves. Four show the drawing, unless the computer has taken one of those cells or answers all alike."""
_MOST_PROBES_WITHOUT_A_DRAWING = 6
_LEAST_LINES_UNSEEN = 6
"""With no board to read, so many of the eight lines must end the game. Cells numbered one out make two."""


@dataclass(frozen=True, kw_only=True)
class Controls:
    """How one mode of a program is played."""

    setup: tuple[str, ...] = ()
    """The answers before the first move."""
    prompt: text.Wording = ()
    """That for the first move."""
    cells: tuple[Keys, ...]
    drawing: PrintedBoard | None = None
    marks: tuple[str, str] | None = None
    """As they are drawn, that of the first to move first."""
    computer: int | None = None
    """The side that the program plays, where X moves first."""

    @property
    def is_seen_to_be_3x3(self) -> bool:
        is_one_key_each = all(len(name) == 1 for name in self.cell_names)
        return self.drawing is not None and (is_one_key_each or self.drawing.is_three_wide)

    @property
    def cell_names(self) -> tuple[str, ...]:
        return tuple(" ".join(key for key in keys if key != MARK) for keys in self.cells)


def try_notations(
    run: TypeMoves, notations: Sequence[Notation], can_follow: Callable[[Controls], bool]
) -> tuple[Notation, Controls] | None:
    """The first whose moves show on a drawn board; failing that, the one under which most lines end the game."""
    unseen = []
    for notation in notations:
        opening, *turns = run(notation.cells[cell] for cell in short_win(LINES[0]))
        if turns[0].state in (State.WAITING, State.EXITED) and (
            controls := next(filter(can_follow, _by_drawing(run, notation, opening, turns[0])), None)
        ):
            return notation, controls
        if all(turn.waits for turn in turns[:4]):
            unseen.append(notation)
    best, most = None, _LEAST_LINES_UNSEEN - 1
    for notation in unseen:
        if (count := _lines_that_end(run, notation, most + 1)) > most:
            best, most = notation, count
    return (best, Controls(cells=best.cells, prompt=text.asks(opening.text))) if best else None


def is_larger(run: TypeMoves, notation: Notation) -> bool:
    """Does a line that leaves the 3x3 board end the game just as a line on it does?"""
    cells = notation.cells

    def ending(one: int, two: int, last: Keys) -> object:
        return run([cells[one], cells[2], cells[two], cells[6], last])[-1].gist

    if not notation.beyond or (won := ending(0, 4, cells[8])) == ending(0, 4, cells[1]):
        return False
    return any(ending(one, two, last) == won != ending(0, 8, last) for one, two, last in notation.beyond)


def _by_drawing(run: TypeMoves, notation: Notation, opening: Screen, first: Screen) -> Iterator[Controls]:
    """One number may end the program, since a slip in the code for one cell is common. A word may be no cell."""
    openings, screens, ends_allowed = dict[int, str](), dict[int, str](), int(are_numbers(notation.cells))
    for cell in _PROBES:
        before, after = run([notation.cells[cell]]) if cell else (opening, first)
        if not after.waits and (ends_allowed := ends_allowed - 1) >= 0:
            continue
        if not after.waits or after.text in screens.values():
            return
        openings[cell], screens[cell], has_fitted = before.text, after.text, False
        for fit in drawing.fits(screens):
            cells, has_fitted = tuple(notation.cells[fit.places.index(place)] for place in range(9)), True
            if fit.reply:
                found = _against_computer(cells, fit, fit.reply, openings)
            else:
                found = None if fit.missed else _for_two(run, cells, fit)
            if found:
                yield replace(found, prompt=text.asks(opening.text))
        if not has_fitted and len(screens) == _MOST_PROBES_WITHOUT_A_DRAWING:
            return


def _for_two(run: TypeMoves, cells: tuple[Keys, ...], fit: Fit) -> Controls | None:
    """The second mark is what the second move draws."""
    for one, two, three in (0, 5, 7), (8, 3, 1):
        for screen in (screens := run([cells[one], cells[two], cells[three]]))[2:]:
            for board in fit.drawing.boards(screen.text):
                marks = board[one], board[two]
                is_new = marks[1] not in fit.drawing.blanks[two] and marks[0] != marks[1] and fit.mark in marks
                if is_new and board.count(marks[1]) == 1:
                    return Controls(cells=cells, drawing=fit.drawing, marks=marks)
        if screens[-1].waits:
            break
    return None


def _against_computer(cells: tuple[Keys, ...], fit: Fit, reply: str, openings: Mapping[int, str]) -> Controls | None:
    boards = {cell: fit.drawing.read(screen, (fit.mark, reply)) for cell, screen in openings.items()}
    if not all(any(board[fit.places[cell]] == reply for board in boards[cell]) for cell in fit.missed):
        return None
    if any(board.count(reply) == 1 and fit.mark not in board for board in next(iter(boards.values()))):
        return Controls(cells=cells, drawing=fit.drawing, marks=(reply, fit.mark), computer=X)
    return Controls(cells=cells, drawing=fit.drawing, marks=(fit.mark, reply), computer=O)


def _lines_that_end(run: TypeMoves, notation: Notation, wanted: int) -> int:
    """A line counts if it ends the game, and another cell in place of its last does not."""

    def ends(moves: Sequence[int]) -> bool | None:
        *before, last = run(notation.cells[cell] for cell in moves)
        if not before[-1].waits or last.state in (State.CRASHED, State.HUNG):
            return None
        return not last.waits or text.asks(last.text) not in {text.asks(screen.text) for screen in before}

    count = 0
    for tried, line in enumerate(LINES):
        moves = short_win(line)
        if tried - count > len(LINES) - wanted or (won := ends(moves)) is None:
            return 0
        count += won and ends((*moves[:4], max(set(range(9)) - set(moves)))) is False
    return count
