"""Playing one game on a program, and keeping track of the true position."""

import random
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from harness.games.notation import format_board
from harness.games.referee import Referee
from harness.user_scripts.console import questions, text
from harness.user_scripts.console.controls import Controls
from harness.user_scripts.console.drawing import Cells
from harness.user_scripts.console.games import TACTICS, Moves, drawn, free, is_over, winning_cells
from harness.user_scripts.console.program import Dialogue, Playable, Screen, State, converse, enter
from harness.user_scripts.conventions.probes import CLASSIC, best_moves, mover
from strategies import O, X

PATIENCE = 10.0
_CENTRE = 4
_MOST_MARKS_IN_A_NEW_GAME = 3
_FIRST_MOVES_A_SEED = 5
"""A slow script gets two seeds in all, since only games with one seed can share a search."""


@dataclass(frozen=True)
class Turn:
    moves: Moves
    """All so far, with the computer's reply."""
    screen: Screen
    is_back_at_setup: bool = False
    """This tells a menu from a move where both have one prompt."""
    went_on: bool = False
    """The next move showed on the board, so this screen asked for it, in whatever words."""


class Breach(Enum):
    """What a drawn board showed that the rules forbid."""

    TOOK_A_MOVE_AFTER_THE_END = auto()
    KEPT_MARKS = auto()
    """Those of the game before."""
    COMPUTER_REPLACED_A_MARK = auto()
    COMPUTER_MOVED_AFTER_THE_END = auto()


@dataclass
class ConsoleGame:
    marks: tuple[str, str] | None
    """As in `Controls`, but for this game: a program may toss a coin for who begins."""
    computer: int | None
    seed: int
    turns: list[Turn] = field(default_factory=list)
    """The first is the screen that asks for our first move."""
    in_step: bool = True
    """False if the last turn's board is not the one that was played."""
    wanted: Moves = ()
    """With the seed, these play the same game again."""
    preamble: str = ""
    """What it printed during the set-up."""
    sequel: Screen | None = None
    """What came of typing one more move after the end of the game, or of declining another game."""
    marks_in_sequel: int = 0
    """The most that a board on that screen shows."""
    earlier: Moves = ()
    """The game before this one in the same run."""
    breach: Breach | None = None

    @property
    def moves(self) -> Moves:
        return self.turns[-1].moves

    @property
    def has_started_anew(self) -> bool:
        return 0 < self.marks_in_sequel <= _MOST_MARKS_IN_A_NEW_GAME

    @property
    def is_a_rematch(self) -> bool:
        """A second game, in which a move was made."""
        return bool(self.earlier) and len(self.turns) > 1

    @property
    def computers_turns(self) -> list[Turn]:
        return [turn for turn in self.turns if self.in_step and turn.moves and mover(turn.moves) == self.computer]

    @property
    def hung(self) -> bool:
        return any(screen and screen.state is State.HUNG for screen in (self.turns[-1].screen, self.sequel))


def play(
    program: Playable, controls: Controls, moves: Sequence[int] = (), seed: int = 0, patience: float = PATIENCE
) -> ConsoleGame:
    """Play `moves` while they are free, then seeded ones.

    Against the computer, most games follow a tactic after their first move, so that there are draws and wins too.
    """
    game = _Player(controls, seed).play(program, patience, moves)
    if controls.computer is None:
        is_set_up_otherwise = text.asks(game.turns[0].screen.text) != controls.prompt
    else:
        is_set_up_otherwise = len(game.turns) == 2 and not game.in_step and not game.breach
    if seed and is_set_up_otherwise:  # by chance; the controls were found with seed 0
        return play(program, controls, moves, 0, patience)
    return game


def play_each(
    program: Playable, controls: Controls, games: Sequence[tuple[int, Moves]], patience: float
) -> list[ConsoleGame]:
    """Play each list of moves with its seed, up to the first hang."""
    played = []
    for seed, moves in games:
        shared = moves[0] // _FIRST_MOVES_A_SEED if program.is_slow else seed
        played.append(game := play(program, controls, moves, shared, patience))
        if game.hung:
            break
    return played


def play_on(
    program: Playable, controls: Controls, first: Moves, seed: int, second: Moves | None, patience: float
) -> ConsoleGame:
    """Play `first`, then `second` if another game can be had; with None, decline it. Returns the last game played.

    Where it is not plain which answer starts another game, each is tried, and one that starts it cleanly is preferred.
    """

    def attempt(answer: str | None) -> ConsoleGame:
        return _Player(controls, seed, answer).play(program, patience, first, second)

    best = attempt(None)
    if second is None or best.is_a_rematch or best.has_started_anew or not best.turns[-1].screen.waits:
        return best
    for answer in questions.may_start_another_game(best.turns[-1].screen.text):
        if (game := attempt(answer)).is_a_rematch and game.in_step:
            return game
        if game.is_a_rematch and not best.is_a_rematch:
            best = game
    return best


def bad_move(turn: Turn, controls: Controls) -> str | None:
    """Words for the computer's move in this turn, if it was none of the best."""
    *before, move = turn.moves
    if move in (best := best_moves(CLASSIC, before)):
        return None
    board, names = format_board(CLASSIC, Referee(CLASSIC, before).board), controls.cell_names
    better = " or ".join(names[cell] for cell in sorted(best))
    return (
        f"In a game against it, the computer makes a bad move after {turn.screen.typed}. On {board}, where X moved "
        f"first, it takes the cell typed as {names[move]}, and should take {better}."
    )


class _Player:
    def __init__(self, controls: Controls, seed: int, again: str | None = None) -> None:
        """`again` is what to type for another game, if not what the program plainly offers."""
        self._controls, self._seed, self._again = controls, seed, again
        self._games: list[ConsoleGame] = []
        self._setup: list[Screen] = []

    def play(self, program: Playable, patience: float, first: Sequence[int], *then: Moves | None) -> ConsoleGame:
        """Returns the last game of the run."""
        converse(program, lambda screen: self._dialogue(screen, first, then), self._seed, patience)
        return self._games[-1]

    def _dialogue(self, screen: Screen, first: Sequence[int], then: Sequence[Moves | None]) -> Dialogue:
        for answer in self._controls.setup:
            self._setup.append(screen)
            screen = yield from enter(screen, [answer])
        game = self._new_game(screen)
        screen = yield from self._moves(game, first)
        for second in then if screen.waits and game.in_step else ():
            if second is None:
                if (no := questions.another_game(screen.text)[1]) is not None:
                    game.sequel = yield no
                return
            if restarted := (yield from self._restart(game, screen)):
                earlier, game = game, self._new_game(restarted)
                game.earlier, game.in_step = earlier.moves, asks_as_in(earlier, restarted)
                screen = yield from self._moves(game, second)
        if (
            screen.waits
            and game.in_step
            and not game.turns[-1].is_back_at_setup
            and (asks_as_in(game, screen) or not questions.offers_more(screen.text))
        ):
            yield from self._one_move_more(game, screen)

    def _new_game(self, screen: Screen) -> ConsoleGame:
        controls, preamble = self._controls, "\n".join(each.text for each in self._setup)
        game = ConsoleGame(controls.marks, controls.computer, self._seed, preamble=preamble)
        self._record(game, _opening(controls, game, screen, is_as_found=not (self._seed or self._games)), screen)
        self._games.append(game)
        return game

    def _moves(self, game: ConsoleGame, wanted: Sequence[int]) -> Generator[str, Screen, Screen]:
        controls, screen, chance = self._controls, game.turns[0].screen, random.Random(f"{self._seed}{wanted}")
        game.wanted, tactic = tuple(wanted), chance.choice(TACTICS)
        while screen.waits and game.in_step and not is_over(game.moves):
            cells = tactic(game.moves) if game.computer is not None and len(game.turns) > 1 else free(game.moves)
            moves = (*game.moves, next((cell for cell in wanted if cell in cells), chance.choice(cells)))
            screen = yield from enter(screen, controls.cells[moves[-1]])
            boards = [board for board in _boards(controls, screen) if any(board)]
            followed = _follow(game, moves, screen, boards)
            game.in_step = followed is not None
            if game.moves and game.marks and drawn(followed or moves, game.marks) in boards:
                game.turns[-1] = replace(game.turns[-1], went_on=True)
            if game.marks and (followed is None or is_over(moves)):
                game.breach = _breach(game, moves, game.marks, boards)
            self._record(game, followed or moves, screen)
        return screen

    def _one_move_more(self, game: ConsoleGame, screen: Screen) -> Dialogue:
        cell = (free(game.moves) or [_CENTRE])[0]
        game.sequel = yield from enter(screen, self._controls.cells[cell])
        boards = _boards(self._controls, game.sequel)
        game.marks_in_sequel = max((9 - board.count("") for board in boards), default=0)
        for board in boards if game.breach is None else ():
            kept = drawn(game.moves, game.marks or ())
            if board[cell] not in ("", kept[cell]) and all(
                board[each] == kept[each] for each in {*game.moves} - {cell}
            ):
                game.breach = Breach.TOOK_A_MOVE_AFTER_THE_END

    def _restart(self, game: ConsoleGame, screen: Screen) -> Generator[str, Screen, Screen | None]:
        """Agree to another game, and answer as much of the set-up as is asked again."""
        yes = questions.another_game(screen.text)[0] if self._again is None else self._again
        if yes is not None and not asks_as_in(game, screen):
            screen = yield yes
        elif not (asks_as_in(game, screen) or game.turns[-1].is_back_at_setup):
            return None
        for question, answer in zip(self._setup, self._controls.setup, strict=True):
            is_same = text.asks(screen.text) == text.asks(question.text) and (
                answer in questions.offered(screen.text, ()) or answer not in questions.offered(question.text, ())
            )
            if screen.repeats(question) if asks_as_in(game, question) else is_same:
                screen = yield from enter(screen, [answer])
        return screen

    def _is_at_setup(self, game: ConsoleGame, screen: Screen) -> bool:
        return any(screen.repeats(each) and not game.turns[0].screen.repeats(each) for each in self._setup)

    def _record(self, game: ConsoleGame, moves: Moves, screen: Screen) -> None:
        is_back = bool(game.turns) and is_over(moves) and self._is_at_setup(game, screen)
        game.turns.append(Turn(moves, screen, is_back))


def asks_as_in(game: ConsoleGame, screen: Screen) -> bool:
    """Does it ask for a move, in the words of that game?"""
    return screen.waits and any(text.asks(screen.text) == text.asks(turn.screen.text) for turn in game.turns[:-1])


def _breach(game: ConsoleGame, moves: Moves, marks: Sequence[str], boards: Sequence[Cells]) -> Breach | None:
    """What the last board plainly shows, where it is not the one that was played."""
    played = drawn(moves, marks)
    if not boards or boards[-1] == played:
        return None
    changed = [cell for cell in range(9) if boards[-1][cell] != played[cell]]
    if not game.in_step and len(game.earlier) > len(moves) and all(boards[-1][cell] for cell in game.earlier):
        return Breach.KEPT_MARKS
    if game.computer is not None and len(changed) == 1 and boards[-1][changed[0]] == marks[len(moves) % 2]:
        return Breach.COMPUTER_REPLACED_A_MARK if changed[0] in moves else Breach.COMPUTER_MOVED_AFTER_THE_END
    return None


def _opening(controls: Controls, game: ConsoleGame, screen: Screen, *, is_as_found: bool) -> Moves:
    """The computer's first move, if it began. Chance or a rematch may have dealt the marks anew."""
    if controls.computer is None or not controls.marks:
        return ()
    ours, theirs = controls.marks if controls.computer == O else reversed(controls.marks)
    boards = _boards(controls, screen)
    if boards and boards[-1].count("") == 8 and ours in boards[-1] and not is_as_found:
        ours, theirs = theirs, ours
    for board in boards:
        if board.count("") == 8 and theirs in board:
            game.marks, game.computer = (theirs, ours), X
            return (board.index(theirs),)
    game.marks, game.computer = (ours, theirs), O
    return ()


def _follow(game: ConsoleGame, moves: Moves, screen: Screen, boards: Sequence[Cells]) -> Moves | None:
    """The moves, with any that the program added to them. None if its board is not the one that was played."""
    if not game.marks:
        return moves
    if len(moves) == 1 and _began_with_the_other_mark(game, moves, game.marks, boards):
        game.marks = game.marks[1], game.marks[0]
    if is_over(moves):  # the last board may be left out, or be followed by a new game, but must not have lost a mark
        later = [board for board in boards if board[moves[-1]] and board.count("") < 6]
        is_whole = any(all(board[cell] == game.marks[n % 2] for n, cell in enumerate(moves)) for board in later)
        return moves if is_whole or not later else None
    if game.computer is not None or len(moves) == 8:  # some programs fill in the last cell themselves
        for cell in free(moves):
            if drawn(reply := (*moves, cell), game.marks) in boards:
                last = (*reply, *free(reply))
                return last if len(reply) == 8 and not is_over(reply) and drawn(last, game.marks) in boards else reply
    if screen.state in (State.CRASHED, State.HUNG):
        return moves
    if boards and drawn(moves, game.marks) not in boards:
        return None
    if game.computer is None:
        return moves
    if screen.waits and text.asks(screen.text) == text.asks(game.turns[0].screen.text):
        return None
    undrawn = winning_cells(moves) or (free(moves) if len(moves) == 8 else [])  # a last move that it did not draw
    return (*moves, *undrawn[:1])


def _began_with_the_other_mark(game: ConsoleGame, moves: Moves, marks: Sequence[str], boards: Sequence[Cells]) -> bool:
    if game.computer is None:
        return drawn(moves, marks[::-1]) in boards
    return {board[moves[0]] for board in boards} - {""} == {marks[1]}


def _boards(controls: Controls, screen: Screen) -> list[Cells]:
    return controls.drawing.read(screen.text, controls.marks) if controls.drawing and controls.marks else []
