"""A game object as a form of board. It reaches a position by its own moves, so all that it keeps is up to date."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

from harness.user_scripts.conventions.boards import BoardForm, Builder, Grid
from harness.user_scripts.conventions.calls import Caller, Instance, find
from harness.user_scripts.conventions.options import Role
from strategies import O, X


@dataclass(frozen=True, kw_only=True)
class Driven(BoardForm):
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
        return self.grid.contents(reduce(lambda held, name: getattr(held, name, None), self.path, board))

    def builder(self, caller: Caller) -> Builder:
        move = find(caller.program, self.mover)

        def build(moves: Sequence[int], player: int) -> Any:
            caller.board = first_state(caller.new(self.holder, player), self.opener, self.arguments[0] is Role.BOARD)
            for played in range(1, len(moves) + 1):
                caller.program.console.reset()
                after = move(*(caller.value(given, moves[:played], X if played % 2 else O) for given in self.arguments))
                if self.returns_state:
                    caller.board = after[0] if type(after) is tuple and len(after) < 5 else after
            return caller.board

        return build

    def __str__(self) -> str:
        return f"{self.grid}, played through {self.mover}()"


def first_state(holder: Any, opener: str | None, is_the_state: bool) -> Any:
    opened = getattr(holder, opener) if opener else holder
    opened = opened() if opener and callable(opened) else opened
    return holder if is_the_state else opened
