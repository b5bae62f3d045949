"""Playing one game on a program, and keeping track of the true position."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from harness.user_scripts.console import text
from harness.user_scripts.console.controls import Controls
from harness.user_scripts.console.drawing import Cells
from harness.user_scripts.console.games import Moves, completed_lines, is_over
from harness.user_scripts.console.program import Dialogue, Program, Screen, State, converse, enter
from strategies import O, X

PATIENCE = 10.0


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
    game, chance = PlayedGame(controls.marks, controls.computer, seed), random.Random(seed)

    def choose(played: Moves) -> int:
        free = _free(played)
        if game.computer is not None and seed % 2 and (urgent := _wins(played) or _wins((*played, -1))):
            return urgent[0]
        return next((cell for cell in moves if cell in free), chance.choice(free))

    def record(played: Moves, screen: Screen) -> None:
        game.turns.append(Turn(played, screen))
        if watch and game.in_step:
            watch(played)

    def dialogue(screen: Screen) -> Dialogue:
        screen = yield from enter(screen, controls.setup)
        record(_opening(controls, game, screen), screen)
        while screen.waits and game.in_step and not is_over(game.moves):
            cell = choose(game.moves)
            screen = yield from enter(screen, controls.cells[cell])
            followed = _follow(controls, game, (*game.moves, cell), screen)
            game.in_step = followed is not None
            record(followed or (*game.moves, cell), screen)
        if (
            screen.waits
            and game.in_step
            and text.asks(screen.text) in {text.asks(turn.screen.text) for turn in game.turns[:-1]}
        ):
            game.sequel = yield from enter(screen, controls.cells[(_free(game.moves) or [4])[0]])
            game.marks_in_sequel = max((9 - board.count("") for board in _boards(controls, game.sequel)), default=0)

    # The set-up was found with seed 0, and chance in a game of two players only changes who begins.
    converse(program, dialogue, 0 if controls.computer is None else seed, patience)
    return game


def _opening(controls: Controls, game: PlayedGame, screen: Screen) -> Moves:
    """The computer's first move, if it began."""
    if controls.computer is None or not controls.marks:
        return ()
    ours, theirs = controls.marks if controls.computer == O else reversed(controls.marks)
    for board in _boards(controls, screen):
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
    if game.computer is None and len(moves) == 1 and _drawn(moves, game.marks[::-1]) in boards:
        game.marks = game.marks[1], game.marks[0]
    if is_over(moves):
        return moves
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


def _boards(controls: Controls, screen: Screen) -> list[Cells]:
    return controls.drawing.read(screen.text, controls.marks) if controls.drawing and controls.marks else []


def _drawn(moves: Moves, marks: Sequence[str]) -> Cells:
    return tuple(marks[moves.index(cell) % 2] if cell in moves else "" for cell in range(9))


def _free(moves: Iterable[int]) -> list[int]:
    return [cell for cell in range(9) if cell not in moves]


def _wins(moves: Moves) -> list[int]:
    """The cells with which the next player would win."""
    return [cell for cell in _free(moves) if completed_lines((*moves, cell))]
