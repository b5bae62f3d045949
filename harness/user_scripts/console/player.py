"""Playing one game on a program, and keeping track of the true position."""

import random
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass, field

from harness.user_scripts.console import questions, text
from harness.user_scripts.console.controls import Controls
from harness.user_scripts.console.drawing import Cells
from harness.user_scripts.console.games import Moves, completed_lines, is_over
from harness.user_scripts.console.program import Dialogue, Program, Screen, State, converse, enter
from strategies import O, X

PATIENCE = 10.0
_CENTRE = 4
_LINES_THAT_TELL_A_MENU = 3


@dataclass(frozen=True)
class Turn:
    moves: Moves
    """All so far, with the computer's reply."""
    screen: Screen


@dataclass
class PlayedGame:
    marks: tuple[str, str] | None
    """As in `Controls`, but for this game: a program may toss a coin for who begins."""
    computer: int | None
    seed: int
    turns: list[Turn] = field(default_factory=list)
    """The first is the screen that asks for our first move."""
    in_step: bool = True
    """False if the last turn's board is not the one that was played."""
    sequel: Screen | None = None
    """What came of typing one more move, where the program still waited after the end of the game."""
    marks_in_sequel: int = 0
    """The most that a board on that screen shows."""
    sequel_replaced_a_mark: bool = False
    """That move was made on the full board."""
    earlier: Moves = ()
    """The game before this one in the same run."""
    kept_marks: bool = False
    """The board still showed the marks of that game."""

    @property
    def moves(self) -> Moves:
        return self.turns[-1].moves

    @property
    def hung(self) -> bool:
        return self.turns[-1].screen.state is State.HUNG


def play(
    program: Program,
    controls: Controls,
    moves: Sequence[int] = (),
    seed: int = 0,
    watch: Callable[[Moves], object] | None = None,
    patience: float = PATIENCE,
) -> PlayedGame:
    """Play `moves` while they are free, then seeded ones. `watch` is told the position at each prompt and at the end.

    Against the computer, an odd seed wins or blocks where it can, so that there are draws and wins as well as losses.
    """
    game = _Player(controls, moves, seed, watch).play(program, patience)
    if controls.computer is None and seed and text.asks(game.turns[0].screen.text) != controls.prompt:
        return play(program, controls, moves, 0, watch, patience)  # chance changed the set-up, found with seed 0
    return game


def play_again(
    program: Program, controls: Controls, earlier: Moves, moves: Moves, patience: float
) -> PlayedGame | None:
    """A second game of two players, if the program offers one after the first."""
    game = _Player(controls, moves, 0, None, earlier).play(program, patience)
    return game if game.turns else None


class _Player:
    def __init__(
        self,
        controls: Controls,
        moves: Sequence[int],
        seed: int,
        watch: Callable[[Moves], object] | None,
        earlier: Moves = (),
    ) -> None:
        self._controls, self._moves, self._watch = controls, moves, watch
        self._game = PlayedGame(controls.marks, controls.computer, seed, earlier=earlier)
        self._chance = random.Random(seed)

    def play(self, program: Program, patience: float) -> PlayedGame:
        converse(program, self._dialogue, self._game.seed, patience)
        return self._game

    def _dialogue(self, screen: Screen) -> Dialogue:
        controls, game, asked = self._controls, self._game, []
        for answer in controls.setup:
            asked.append(screen)
            screen = yield from enter(screen, [answer])
        if game.earlier:
            if not (restarted := (yield from self._restart(screen, asked))):
                return
            screen = restarted
        self._record(_opening(controls, game, screen), screen)
        while screen.waits and game.in_step and not is_over(game.moves):
            moves = (*game.moves, self._choose())
            screen = yield from enter(screen, controls.cells[moves[-1]])
            followed = _follow(controls, game, moves, screen)
            game.in_step = followed is not None
            game.kept_marks = (
                bool(game.earlier) and not game.in_step and _marks(controls, screen) > len(game.earlier) > len(moves)
            )
            self._record(followed or moves, screen)
        prompts = {text.asks(turn.screen.text) for turn in game.turns[:-1]}
        if screen.waits and game.in_step and text.asks(screen.text) in prompts:
            game.sequel = yield from enter(screen, controls.cells[(_free(game.moves) or [_CENTRE])[0]])
            game.marks_in_sequel = _marks(controls, game.sequel)
            if game.marks and not _free(game.moves):
                replaced = list(_drawn(game.moves, game.marks))
                replaced[_CENTRE] = _drawn(game.moves, game.marks[::-1])[_CENTRE]
                game.sequel_replaced_a_mark = tuple(replaced) in _boards(controls, game.sequel)

    def _restart(self, screen: Screen, asked: Sequence[Screen]) -> Generator[str, Screen, Screen | None]:
        """Play the earlier game, agree to another, and answer as much of the set-up as is asked again."""
        prompts, questions_asked = set(), [text.asks(each.text) for each in asked]
        for cell in self._game.earlier:
            prompts.add(text.asks(screen.text))
            screen = yield from enter(screen, self._controls.cells[cell])
        if not screen.waits:
            return None
        if (yes := questions.yes_to_another_game(screen.text)) is not None:
            screen = yield yes
        elif text.asks(screen.text) in prompts or not any(_is_asked_again(each, screen) for each in asked):
            return None
        for question, answer in zip(questions_asked, self._controls.setup, strict=True):
            if text.asks(screen.text) == question and question not in prompts:
                screen = yield from enter(screen, [answer])
        is_ready = screen.waits and text.asks(screen.text) in prompts - {*questions_asked}
        return screen if is_ready or screen.error else None

    def _choose(self) -> int:
        played, free = self._game.moves, _free(self._game.moves)
        if (
            self._game.computer is not None
            and self._game.seed % 2
            and (urgent := _wins(played) or _wins((*played, -1)))
        ):
            return urgent[0]
        return next((cell for cell in self._moves if cell in free), self._chance.choice(free))

    def _record(self, moves: Moves, screen: Screen) -> None:
        self._game.turns.append(Turn(moves, screen))
        if self._watch and self._game.in_step:
            self._watch(moves)


def _is_asked_again(question: Screen, screen: Screen) -> bool:
    """The prompt alone would not tell, since two menus may share it."""
    _, lines = question.gist
    return bool(menu := lines[-_LINES_THAT_TELL_A_MENU:]) and screen.gist[1][-len(menu) :] == menu


def _opening(controls: Controls, game: PlayedGame, screen: Screen) -> Moves:
    """The computer's first move, if it began."""
    if controls.computer is None or not controls.marks:
        return ()
    ours, theirs = controls.marks if controls.computer == O else reversed(controls.marks)
    boards = _boards(controls, screen)
    if boards and boards[-1].count("") == 8 and ours in boards[-1] and game.seed:  # the marks were found with seed 0
        ours, theirs = theirs, ours
    for board in boards:
        if board.count("") == 8 and theirs in board:
            game.marks, game.computer = (theirs, ours), X
            return (board.index(theirs),)
    game.marks, game.computer = (ours, theirs), O
    return ()


def _follow(controls: Controls, game: PlayedGame, moves: Moves, screen: Screen) -> Moves | None:
    """The moves, with any that the program added to them. None if its board is not the one that was played."""
    if not game.marks:
        return moves
    boards = [board for board in _boards(controls, screen) if any(board)]
    if len(moves) == 1 and _began_with_the_other_mark(game, moves, game.marks, boards):
        game.marks = game.marks[1], game.marks[0]
    if is_over(moves):  # the last board may be left out, or be followed by a new game, but must not have lost a mark
        later = [board for board in boards if board[moves[-1]] and board.count("") < 6]
        is_whole = any(all(board[cell] == game.marks[n % 2] for n, cell in enumerate(moves)) for board in later)
        return moves if is_whole or not later else None
    if game.computer is not None or len(moves) == 8:  # some programs fill in the last cell themselves
        for cell in _free(moves):
            if _drawn(reply := (*moves, cell), game.marks) in boards:
                last = (*reply, *_free(reply))
                return last if len(reply) == 8 and not is_over(reply) and _drawn(last, game.marks) in boards else reply
    if screen.state in (State.CRASHED, State.HUNG):
        return moves
    if boards and _drawn(moves, game.marks) not in boards:
        return None
    if game.computer is None:
        return moves
    if screen.waits and text.asks(screen.text) == text.asks(game.turns[0].screen.text):
        return None
    undrawn = _wins(moves) or (_free(moves) if len(moves) == 8 else [])  # a last move that it did not draw
    return (*moves, *undrawn[:1])


def _began_with_the_other_mark(game: PlayedGame, moves: Moves, marks: Sequence[str], boards: Sequence[Cells]) -> bool:
    if game.computer is None:
        return _drawn(moves, marks[::-1]) in boards
    return {board[moves[0]] for board in boards} - {""} == {marks[1]}


def _boards(controls: Controls, screen: Screen) -> list[Cells]:
    return controls.drawing.read(screen.text, controls.marks) if controls.drawing and controls.marks else []


def _marks(controls: Controls, screen: Screen) -> int:
    return max((9 - board.count("") for board in _boards(controls, screen)), default=0)


def _drawn(moves: Moves, marks: Sequence[str]) -> Cells:
    return tuple(marks[moves.index(cell) % 2] if cell in moves else "" for cell in range(9))


def _free(moves: Iterable[int]) -> list[int]:
    return [cell for cell in range(9) if cell not in moves]


def _wins(moves: Moves) -> list[int]:
    """The cells with which the next player would win."""
    return [cell for cell in _free(moves) if completed_lines((*moves, cell))]
