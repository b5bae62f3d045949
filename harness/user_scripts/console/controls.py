"""Finding how a program is played: the answers that start a game, and how a move is typed."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from harness.user_scripts.console import drawing, notations, questions, text
from harness.user_scripts.console.drawing import Drawing, Fit
from harness.user_scripts.console.games import LINES, short_win
from harness.user_scripts.console.notations import Keys, Notation
from harness.user_scripts.console.program import CannotPlay, Program, Screen, State, screens_after
from strategies import O, X

_MOST_SETUPS = 6
_MOST_QUESTIONS = 8
_MOST_RUNS = 2500
_SHARE_FOR_FURTHER_SETUPS = 0.25
_PROBES, _SPARE_PROBES = (0, 8, 4, 1), (5, 6)
"""The first moves that show the drawing, and more in case the computer has taken one of those cells."""
_LEAST_LINES_UNSEEN = 6
"""With no board to read, so many of the eight lines must end the game. Cells numbered one out make two."""


@dataclass(frozen=True, kw_only=True)
class Controls:
    setup: tuple[str, ...]
    """The answers before the first move."""
    cells: tuple[Keys, ...]
    drawing: Drawing | None = None
    marks: tuple[str, str] | None = None
    """As they are drawn, that of the first to move first."""
    computer: int | None = None
    """The side that the program plays, where X moves first."""

    @property
    def cell_names(self) -> tuple[str, ...]:
        return tuple(" ".join(keys) for keys in self.cells)


def find_controls(program: Program, seconds: float) -> tuple[Controls, ...]:
    """One for each way through the set-up, within limits. Raises CannotPlay if there is none."""
    search, found = _Search(program, seconds), list[Controls]()
    try:
        for controls in search.explore((), ()):
            found += [controls] * (controls not in found)
            search.deadline = search.started + seconds * _SHARE_FOR_FURTHER_SETUPS
            if len(found) == _MOST_SETUPS:
                break
    except _GaveUp:
        if program.clock() > search.deadline:
            search.obstacle = f"no way to play it was found within {seconds:g} s (--budget)"
    if not found:
        raise CannotPlay(search.obstacle)
    return tuple(found)


class _GaveUp(Exception):
    pass


@dataclass(frozen=True)
class _Question:
    setup: tuple[str, ...]
    screen: Screen


class _Search:
    def __init__(self, program: Program, seconds: float) -> None:
        self.started = program.clock()
        self.deadline = self.started + seconds
        self.obstacle = ""
        self._program = program
        self._runs = 0
        self._known: list[Notation] = []

    def explore(self, setup: tuple[str, ...], earlier: tuple[_Question, ...]) -> Iterator[Controls]:
        (screen,) = self._run(setup, ())
        asked = text.prompt(screen.text)
        if not screen.waits:
            self.obstacle = self.obstacle or _why_no_prompt(screen)
            return
        repeats = sum(text.prompt(each.screen.text) == asked for each in earlier)
        is_new = screen.text not in (each.screen.text for each in earlier) and text.wording(asked) in self._vague
        if repeats > (is_new or (setup[-1:] in [(name,) for name in text.NAMES])) or len(setup) > _MOST_QUESTIONS:
            return
        offered = questions.offered(screen.text, setup)
        is_move = questions.may_ask_for_a_move(screen.text)
        if not offered or is_move or not self.obstacle:
            self.obstacle = f"no answer to {asked[:80]!r} led to a game that could be followed"
        if (is_move or not offered) and (controls := self._at(setup, screen, earlier)):
            yield controls
            return
        path, any_found = (*earlier, _Question(setup, screen)), False
        for controls in _interleaved(self.explore((*setup, answer), path) for answer in offered):
            any_found = True
            yield controls
        if any_found or is_move:
            return
        if offered and (controls := self._at(setup, screen, earlier)):
            yield controls
            return
        tried = {self._run((*setup, answer), ())[0].text for answer in offered if answer.lower() not in "xo"}
        for answer in questions.guesses(setup):
            if (reply := self._run((*setup, answer), ())[0].text).replace(answer or "\0", "") not in tried:
                tried |= {reply, reply.replace(answer or "\0", "")}
                if found := list(self.explore((*setup, answer), path)):
                    yield from found
                    return

    _vague = frozenset({(), ("choice",), ("enter", "your", "choice"), ("enter", "choice"), ("your", "choice")})

    def _run(self, setup: Sequence[str], moves: Iterable[Keys]) -> list[Screen]:
        """The screen after the set-up, then that after each move."""
        self._runs += 1
        left = self.deadline - self._program.clock()
        if left < 0 or self._runs > _MOST_RUNS:
            raise _GaveUp
        moves = list(moves)
        try:
            return screens_after(self._program, [setup, *moves], left)
        except CannotPlay as obstacle:
            if not setup and not moves:
                raise
            self.obstacle = str(obstacle)
            return [Screen("", State.EXITED)] * (1 + len(moves))

    def _at(self, setup: tuple[str, ...], screen: Screen, earlier: Sequence[_Question]) -> Controls | None:
        """The controls, if this screen asks for the first move."""
        candidates = list(dict.fromkeys([*self._known, *notations.likeliest_first(screen.text)]))
        unseen = []
        for notation in candidates:
            opening, *turns = self._run(setup, (notation.cells[cell] for cell in short_win(LINES[0])))
            if turns[0].waits and (controls := self._by_drawing(setup, notation, opening, turns[0])):
                break
            if all(turn.waits for turn in turns[:4]) and _may_be_moves(opening, turns):
                unseen.append(notation)
        else:
            scores = {notation: self._lines_that_end(setup, notation) for notation in unseen}
            notation = max(scores, key=scores.__getitem__, default=candidates[0])
            if scores.get(notation, 0) < _LEAST_LINES_UNSEEN:
                return None
            controls = Controls(setup=setup, cells=notation.cells)
        if controls.computer is None and self._is_larger(setup, notation):
            self.obstacle = "its board is larger than 3x3"
            raise _GaveUp
        self._known = [notation]
        # An answer that was in truth a refused move may have cost a turn, and so must be no part of the set-up.
        for index, each in enumerate(earlier):
            is_alike = text.asks(each.screen.text) == text.asks(screen.text)
            if is_alike and (sooner := self._at(each.setup, each.screen, earlier[:index])):
                return sooner
        return controls

    def _by_drawing(
        self, setup: tuple[str, ...], notation: Notation, opening: Screen, first: Screen
    ) -> Controls | None:
        openings, screens = {0: opening.text}, {0: first.text}
        for cell in *_PROBES[1:], *_SPARE_PROBES:
            before, after = self._run(setup, [notation.cells[cell]])
            openings[cell], screens[cell] = before.text, after.text
            if not after.waits or list(screens.values()).count(after.text) > 1:
                return None
            if len(screens) >= len(_PROBES) and (fit := drawing.fit(screens)):
                cells = tuple(notation.cells[fit.places.index(place)] for place in range(9))
                if fit.reply:
                    return _against_computer(setup, cells, fit, openings)
                return None if fit.missed else self._for_two(setup, cells, fit)
        return None

    def _for_two(self, setup: tuple[str, ...], cells: tuple[Keys, ...], fit: Fit) -> Controls | None:
        """The second mark is what a second move draws, or a fourth if the board is not drawn after every move."""
        for screen in self._run(setup, [cells[0], cells[5], cells[7]])[2:]:
            for board in fit.drawing.boards(screen.text):
                marks = board[0], board[5]
                if marks[0] != marks[1] and fit.mark in marks and marks[1] not in fit.drawing.blanks[5]:
                    return Controls(setup=setup, cells=cells, drawing=fit.drawing, marks=marks)
        return None

    def _lines_that_end(self, setup: tuple[str, ...], notation: Notation) -> int:
        """A line counts if it ends the game, and another cell in place of its last does not."""

        def ends(moves: Sequence[int]) -> bool | None:
            *before, last = self._run(setup, (notation.cells[cell] for cell in moves))
            if not all(screen.waits for screen in before) or last.state in (State.CRASHED, State.HUNG):
                return None
            return not last.waits or text.asks(last.text) not in {text.asks(screen.text) for screen in before}

        count = 0
        for tried, line in enumerate(LINES):
            if tried - count > len(LINES) - _LEAST_LINES_UNSEEN:
                break
            moves = short_win(line)
            if (won := ends(moves)) is None:
                return 0
            count += won and ends((*moves[:4], max(set(range(9)) - set(moves)))) is False
        return count

    def _is_larger(self, setup: tuple[str, ...], notation: Notation) -> bool:
        """Does a line that leaves the 3x3 board end the game just as a line on it does?"""

        def ending(one: int, two: int, last: Keys) -> object:
            cells = notation.cells
            screen = self._run(setup, [cells[one], cells[2], cells[two], cells[6], last])[-1]
            return screen.state, [text.wording(line) for line in text.sentences(screen.text)]

        if not notation.beyond or (won := ending(0, 4, notation.cells[8])) == ending(0, 4, notation.cells[1]):
            return False
        return any(ending(*line) == won != ending(0, 4, line[2]) for line in notation.beyond)


def _may_be_moves(opening: Screen, turns: Sequence[Screen]) -> bool:
    """A refusal is answered in the same words every time, and a move need not be. This only saves runs."""
    return len({turn.text for turn in turns}) > 1 or not turns[-1].waits or opening.text.endswith(turns[0].text)


def _against_computer(
    setup: tuple[str, ...], cells: tuple[Keys, ...], fit: Fit, openings: dict[int, str]
) -> Controls | None:
    assert fit.reply
    boards = {cell: fit.drawing.read(screen, (fit.mark, fit.reply)) for cell, screen in openings.items()}
    if not all(any(board[fit.places[cell]] == fit.reply for board in boards[cell]) for cell in fit.missed):
        return None
    if any(board.count(fit.reply) == 1 and fit.mark not in board for board in boards[0]):
        return Controls(setup=setup, cells=cells, drawing=fit.drawing, marks=(fit.reply, fit.mark), computer=X)
    return Controls(setup=setup, cells=cells, drawing=fit.drawing, marks=(fit.mark, fit.reply), computer=O)


def _why_no_prompt(screen: Screen) -> str:
    if screen.state is State.CRASHED:
        return f"before it asked for a move, it {screen.error}"
    return (
        "when it is run, it " + ("ends" if screen.state is State.EXITED else "goes on") + " without asking for a move"
    )


def _interleaved(branches: Iterable[Iterator[Controls]]) -> Iterator[Controls]:
    """One from each branch in turn, so that the options of the first mode do not crowd out the second."""
    queue = deque(branches)
    while queue:
        if controls := next(branch := queue.popleft(), None):
            yield controls
            queue.append(branch)
