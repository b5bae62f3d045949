"""A game in the terminal, between a person and a selector that is kept in a worker like any other contestant."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from harness.errors import UsageError, suggestion
from harness.games.coordinates import coordinates, has_coordinates
from harness.games.family import family_of
from harness.games.notation import MARKS, format_board, format_record, name_cells, parse_move
from harness.games.referee import Referee
from harness.loading.contestant import Code
from harness.run.discovery.find import find, find_requested
from harness.run.request import Request
from harness.settings import Settings
from harness.system.console import out, printable, progress
from harness.tasks.move_selection.playing.player import Conditions, Forfeit, Player
from harness.terms import Task
from harness.tools.solving import text
from harness.tools.solving.solver import Solver
from harness.truth.oracle import reach
from strategies.game import EMPTY, Game

HINT_SECONDS = 5.0
_COMMANDS = "hint, undo, help or quit"


class Opponent:
    def __init__(self, player: Player, game: Game) -> None:
        self.name, self.sides = player.contestant.name, player.contestant.sides
        self._player, self._game = player, game
        self._shown: list[int] | None = None

    def choose(self, moves: Sequence[int]) -> int:
        """It begins again wherever the moves do not follow on from its last choice, as after an undo."""
        referee = Referee(self._game, moves)
        if referee.player not in self.sides:
            raise UsageError(f"{self.name} plays only the other side")
        if self._shown != referee.history[:-1]:
            self._player.begin(moves, len(moves))
        self._shown = [*moves, self._player.choose(referee)]
        return self._shown[-1]


@contextmanager
def open_opponent(
    name_or_path: str | None, engines: Sequence[Code], game: Game, settings: Settings
) -> Iterator[Opponent]:
    """With no name, the one engine."""
    if engines:
        only = (name_or_path,) if name_or_path else ()
        request = Request(command="check", given=tuple(engines), only=only, games=(game,), settings=settings)
        contestant = find_requested(request, name_or_path, Task.MOVE_SELECTION)
    else:
        contestant = find(name_or_path or "", Task.MOVE_SELECTION, game, settings)
    conditions = Conditions(game, settings, settings.timeout, f"{settings.timeout:g} s (--timeout)")
    try:
        with Player(contestant, conditions) as player:
            player.start()
            yield Opponent(player, game)
    except Forfeit as forfeit:
        raise UsageError(f"{contestant.name} could not move. {forfeit}") from None


class Match:
    """`ask` shows a prompt and returns the line typed, or raises EOFError. Play starts after `moves`."""

    def __init__(
        self, game: Game, opponent: Opponent, person: int, ask: Callable[[str], str], moves: Sequence[int] = ()
    ) -> None:
        self._game, self._opponent, self._person, self._ask = game, opponent, person, ask
        self._name = printable(opponent.name)
        self._family, self._referee = family_of(game), Referee(game, moves)
        solved_once = reach(game) == game.cells  # giving up would only throw away what every later hint needs
        self._solver = Solver(game, timeout=None if solved_once else HINT_SECONDS)

    def play(self) -> None:
        """Play until the person quits or the input ends. A finished game can still be taken back."""
        out.print(f"{self._game}, {self._game.k} in a line. You are {MARKS[self._person]}, against {self._name}.")
        self._help()
        try:
            self._reply_and_draw()
            while self._handle(self._ask(self._prompt()).strip().lower()):
                pass
        except EOFError:
            pass
        finally:
            self._print_summary()

    def _prompt(self) -> str:
        return f"{MARKS[self._person]}> " if self._referee.outcome is None else "undo, or Enter to leave> "

    def _handle(self, line: str) -> bool:
        """Run one typed command or move. Return False to end the match."""
        if line in ("u", "undo", "back"):
            self._take_back()
        elif line in ("q", "quit", "exit") or self._referee.outcome is not None:
            return False
        elif line in ("h", "hint"):
            self._hint()
        elif line in ("?", "help"):
            self._help()
        elif line:
            self._move(line)
        return True

    def _move(self, line: str) -> None:
        try:
            move = parse_move(self._game, line, self._referee.board)
        except UsageError as error:
            out.print(f"{printable(str(error))}.{suggestion(line, ['hint', 'undo', 'help', 'quit'])}", style="yellow")
            return
        self._referee.play(move)
        if self._family.shifts_marks and self._referee.outcome is None:
            self._draw()  # two turns at once are hard to follow
        self._reply_and_draw()

    def _reply_and_draw(self) -> None:
        """Let the opponent reply if it is their turn, and show where the game stands."""
        referee = self._referee
        if referee.outcome is None and referee.player != self._person:
            move = self._opponent.choose(tuple(referee.history))
            out.print(f"{self._name} plays {self._said(move)}.")
            referee.play(move)
        self._draw()
        if referee.outcome is not None:
            out.print(self._result(), style="bold")

    def _result(self) -> str:
        outcome, cells = self._referee.outcome, name_cells(self._game, self._referee.winning_cells())
        if not outcome:
            return "A draw: the turn gave both players a line." if cells else "A draw."
        return f"{'You win' if outcome == self._person else f'{self._name} wins'}, with {cells}."

    def _take_back(self) -> None:
        """Go back to before the person's last move."""
        referee = self._referee
        count = 2 if referee.player == self._person else 1
        if len(referee.history) < count:
            out.print("You have no move to take back.", style="yellow")
            return
        taken_back = referee.history[-count:]
        for _ in taken_back:
            referee.undo()
        out.print(f"Took back {format_record(self._game, taken_back, referee.board)}.")
        self._draw()

    def _hint(self) -> None:
        board = self._referee.board
        try:
            with progress("Solving for a hint", 1.0) as advance:
                solution = self._solver.solve(board, advance)
        except UsageError:
            out.print(f"This position is too hard to solve for a hint.{self._opponents_suggestion()}")
        else:
            out.print(f"{text.prospects(solution.value)}. {text.best_moves(self._game, board, solution)}")

    def _opponents_suggestion(self) -> str:
        if self._person not in self._opponent.sides:
            return ""
        move = self._opponent.choose(tuple(self._referee.history))
        return f" In your place, {self._name} would play {self._said(move)}."

    def _said(self, move: int) -> str:
        """The selector's move as it gave it, and where to find it on a large board."""
        said = self._family.format_move(move, self._referee.board)
        return f"{said} ({coordinates(self._game, move)})" if has_coordinates(self._game) else said

    def _help(self) -> None:
        out.print(f"To move, {self._family.move_help()}.\nOr write {_COMMANDS}.")

    def _draw(self) -> None:
        """Open cells show their numbers, unless the board has coordinates or the game is over."""
        board, numbered = self._referee.board, self._referee.outcome is None and not has_coordinates(self._game)
        labels = [str(cell) if mark == EMPTY and numbered else MARKS[mark] for cell, mark in enumerate(board)]
        out.print("", text.draw(self._game, labels), "", sep="\n")

    def _print_summary(self) -> None:
        referee = self._referee
        if referee.history:
            out.print(f"Moves: {format_record(self._game, referee.history)}")
        if referee.outcome is None:
            out.print(f"Left unfinished at {format_board(self._game, referee.board)}")
