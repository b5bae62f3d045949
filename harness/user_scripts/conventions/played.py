"""Positions that the program reaches by its own moves or in its own game, so that all that it keeps is up to date."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, reduce, wraps
from typing import Any

from harness.user_scripts.conventions.boards import BoardForm, Builder, Grid
from harness.user_scripts.conventions.calls import Call, Caller, Instance, find
from harness.user_scripts.conventions.observe import Stop
from harness.user_scripts.conventions.options import Role
from harness.user_scripts.conventions.probes import outcome
from harness.user_scripts.execution.program import Program
from harness.user_scripts.execution.runner import Watcher, routine_name
from harness.user_scripts.execution.step_limit import Halt
from harness.user_scripts.execution.users import Keys, ScriptedUser
from strategies import O, X

_TRIES_FOR_A_REPLY = 12


@dataclass(frozen=True, kw_only=True)
class Driven(BoardForm):
    """A game object that is brought to a position through one of its methods."""

    holder: Instance
    opener: str | None
    """The method that starts a game, or the method or attribute that gives its first state."""
    mover: str
    arguments: tuple[Any, ...]
    """Those of the mover. `board` is the object, or the state."""
    labels: tuple[Any, ...]
    """What the mover calls each cell."""
    returns_state: bool
    grid: Grid
    path: tuple[str, ...]
    """The attributes that lead to the grid."""

    @property
    def blank(self) -> Any:
        return self.grid.blank

    def label(self, cell: int) -> Any:
        return self.labels[cell]

    def coordinates(self, cell: int) -> tuple[Any, Any]:
        return label if isinstance(label := self.labels[cell], tuple) else self.grid.coordinates(cell)

    def contents(self, board: Any) -> list[Any]:
        return self.grid.contents(self._inside(board))

    def taken(self, board: Any) -> set[int] | None:
        return self.grid.taken(self._inside(board))

    def _inside(self, board: Any) -> Any:
        return reduce(lambda held, name: getattr(held, name, None), self.path, board)

    def builder(self, caller: Caller) -> Builder:
        move = find(caller.program, self.mover)

        def build(moves: Sequence[int], player: int) -> Any:
            caller.board = first_state(caller.new(self.holder, player), self.opener, self.arguments[0] is Role.BOARD)
            for played in range(1, len(moves) + 1):
                caller.program.console.reset()
                after = move(*(caller.value(given, moves[:played], X if played % 2 else O) for given in self.arguments))
                if self.returns_state:
                    caller.board = after[0] if type(after) is tuple and len(after) < 5 else after
            if self.taken(caller.board) not in (None, set(moves)):
                raise Unreachable  # it has refused a move, or put it somewhere else
            return caller.board

        return build

    def __str__(self) -> str:
        return f"{self.grid} and filled by calls of {self.mover}()"


def first_state(holder: Any, opener: str | None, is_the_state: bool) -> Any:
    opened = getattr(holder, opener) if opener else holder
    opened = opened() if opener and callable(opened) else opened
    return holder if is_the_state else opened


@dataclass(frozen=True, kw_only=True)
class Played(BoardForm):
    """A game that is typed or clicked up to the call. However it keeps its board, the call is then the real one."""

    keys: Keys | None
    """None for a game in a window."""
    skips: tuple[int, int]
    """The calls to let pass after a move of X, and of O, since a game may ask about each player in turn."""
    searches: tuple[str, ...]
    """The functions that search for a move. A game that calls one has a computer in it, so its moves are not ours."""

    def builder(self, caller: Caller) -> Builder:
        return lambda moves, player: None

    def label(self, cell: int) -> Any:
        typed = " ".join(self.keys[1][cell]) if self.keys else str(cell)
        return repr(typed) if " " in typed else typed

    def __str__(self) -> str:
        return f"filled in its own game by {'typing' if self.keys else 'clicking'} the moves of both players"


def caller_for(program: Program, call: Call) -> Caller:
    return (_Replayer if isinstance(call.form, Played) else _Replier if call.replies else Caller)(program, call)


class Unreachable(Halt):
    """The code's own moves or replies do not lead to this position, so it has nothing to say of it."""


class _Replier(Caller):
    """For a `step` that also plays the opponent. To hear it on a move of O, we repeat it until it makes that reply."""

    def prepare(self, moves: Sequence[int], player: int) -> Callable[[], Any]:
        own = moves[:-1] if player == O else moves
        is_over = player == X and outcome(self.call.game, moves) is not None
        form = self.call.form
        wanted = form.contents(self._build(moves, player))
        for attempt in range(_TRIES_FOR_A_REPLY if player == O else 1):
            random.seed(hash((*moves, attempt)))
            result = super().prepare(own, X)()
            if is_over or form.contents(self.held_board()) == wanted:
                return lambda: result
        raise Unreachable

    def bind(self, moves: Sequence[int], player: int) -> Callable[[], Any]:
        return lambda: Caller.prepare(self, moves[:-1] if player == O else moves, X)()


class _Replayer(Caller):
    """Plays a new game for each call, and stops it as the program is about to make that call itself."""

    def prepare(self, moves: Sequence[int], player: int) -> Callable[[], Any]:
        form: Any = self.call.form
        user = ScriptedUser(moves, form.keys)
        run = _Interception(self.program.filename, user, self.call.function, form.skips[player == O], form.searches)
        run.play(seed=0)
        if run.call is None:
            return lambda: Stop.NOT_CALLED
        self.program, self.arguments = run.program, list(run.call.args)
        return run.call


class _Interception(Watcher):
    def __init__(self, filename: str, user: ScriptedUser, function: str, skips: int, searches: Sequence[str]) -> None:
        super().__init__(filename, user)
        self._left, self._function, self._skips = user.left, function, skips
        self._searches = searches
        self.call: partial[Any] | None = None

    def hook(self, function: Any) -> Callable[..., Any]:
        is_wanted = routine_name(function) == self._function

        @wraps(function)
        def intercepted(*args: Any, **options: Any) -> Any:
            self.tick()
            if function.__name__ in self._searches and not self.call:
                raise Halt
            if is_wanted and not self._left and not self.call:
                self._skips -= 1
                if self._skips < 0:
                    self.call = partial(function, *args, **options)
                    raise Halt
            return function(*args, **options)

        return intercepted

    def tick(self) -> None:
        if not self.call:
            super().tick()
