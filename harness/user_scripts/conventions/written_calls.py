"""Writing a call of a script's function as the lines of a test, which uses the helpers in `system/standalone`."""

import inspect
import pprint
from collections.abc import Sequence
from enum import Enum
from typing import Any

from harness.user_scripts.conventions.boards import Grid, portable
from harness.user_scripts.conventions.calls import BySide, Caller, Global, Instance, Leaf, Place, is_own_object
from harness.user_scripts.conventions.observe import Both, Channel, Source
from harness.user_scripts.conventions.options import Role
from harness.user_scripts.conventions.played import Driven
from harness.user_scripts.execution.stubs import Stub
from strategies import O, X

_WIDTH = 90


class Unwritable(Exception):
    """The call cannot be made without the harness."""


class _Written(str):
    """Source text, which stands as it is inside the `repr` of a container."""

    def __repr__(self) -> str:
        return str(self)


class WrittenCall:
    """The call that `Caller.prepare` would set up on the position after `moves`, about `player`."""

    def __init__(self, caller: Caller, moves: Sequence[int], player: int) -> None:
        self._caller, call = caller, caller.call
        if type(caller) is not Caller:
            raise Unwritable
        made = moves[:-1] if call.makes_move else moves
        if isinstance(call.form, Driven):
            self._lines = self._driven(call.form, made, player)
        else:
            self._lines = [f"board = {self.literal(call.form.builder(caller)(made, player))}"]
            caller.prepare(moves, player)
        self._arguments = [self._value(each, moves, player) for each in call.arguments]
        for index, each in enumerate(call.arguments):
            if isinstance(each, Instance):
                self._lines.append(f"object_{index} = {self._arguments[index]}")
                self._arguments[index] = f"object_{index}"
        for place, each in call.state:
            held = None if isinstance(call.form, Driven) else caller.get(place)
            self._assign(place, self.literal(held) if isinstance(held, Stub) else self._value(each, made, player))

    def ask(self, source: Source) -> list[str]:
        """All the lines, which leave in `answer` what the call put in `source`."""
        helper = "printed_by" if source is Channel.PRINTED else "ask"
        call = f"{helper}({', '.join([self._function(self._caller.call.function), *self._arguments])})"
        parts = (source.first, source.second) if isinstance(source, Both) else (source,)
        answer = ", ".join(call if isinstance(part, Channel) else self._place(part) for part in parts)
        return [*self._lines, *([] if call in answer else [call]), f"answer = {answer}"]

    @property
    def held_board(self) -> Place:
        return next((place for place, value in self._caller.call.inputs if value is Role.BOARD), ())

    def cell_of(self, board: str, cell: int) -> str:
        """The expression for what a cell of that board holds."""
        grid = self._caller.call.form
        if isinstance(grid, Driven):
            board, grid = ".".join([board, *grid.path]), grid.grid
        if not isinstance(grid, Grid):
            raise Unwritable
        index = "[{!r}][{!r}]".format(*grid.key(cell)) if grid.inner else f"[{grid.key(cell)!r}]"
        index = f".get({grid.key(cell)!r})" if grid.sparse else index
        return board + index + (f".{grid.holders.field}" if grid.holders else '["text"]' if grid.widgets else "")

    def literal(self, value: Any) -> str:
        return pprint.pformat(self._spelt(value), width=_WIDTH, compact=True, sort_dicts=False)

    def _spelt(self, value: Any) -> Any:
        if isinstance(value, Enum):
            return _Written(f"program.{type(value).__name__}.{value.name}")
        if isinstance(value, Stub):
            return _Written(f"StandIn(text={self.literal(value['text'])})")
        if type(value).__name__ == "ndarray":
            return _Written(f'__import__("numpy").array({self.literal(value.tolist())}, "{value.dtype}")')
        if isinstance(value, dict):
            return {self._spelt(key): self._spelt(item) for key, item in value.items()}
        if type(value) in (list, tuple, set):
            return type(value)(map(self._spelt, value))
        if is_own_object(self._caller.program, value):
            fields = "".join(f", {name}={self.literal(item)}" for name, item in vars(value).items())
            return _Written(f"holding(program.{type(value).__name__}{fields})")
        if (plain := portable(value)) is None or isinstance(plain, str | int | float):
            return _Written(f"float('{plain}')") if repr(plain) in ("inf", "-inf") else plain
        raise Unwritable

    def _value(self, value: Any, moves: Sequence[int], player: int) -> str:
        if value is Role.BOARD:
            return "board"
        if isinstance(value, Leaf):
            return f"board[{value.cell}]"
        if isinstance(value, Global):
            return f"program.{value.name}"
        if isinstance(value, BySide):
            return self._value(value.first if player == X else value.second, moves, player)
        if isinstance(value, Instance):
            arguments = "".join(f", {self._value(each, moves, player)}" for each in value.arguments)
            return f"new(program.{value.kind}{arguments})"
        if isinstance(value, Driven):
            raise Unwritable
        return self.literal(self._caller.value(value, moves, player))

    def _driven(self, form: Driven, moves: Sequence[int], player: int) -> list[str]:
        lines = [f"board = {self._value(form.holder, (), player)}"]
        if form.opener:
            is_method = callable(getattr(self._caller.program.names[form.holder.kind], form.opener, None))
            opened = f"ask(board.{form.opener})" if is_method else f"board.{form.opener}"
            lines.append(opened if form.arguments[0] is Role.BOARD else f"board = {opened}")
        for played in range(1, len(moves) + 1):
            arguments = (self._value(each, moves[:played], X if played % 2 else O) for each in form.arguments)
            lines.append(f"{'board = ' * form.returns_state}ask({', '.join([self._function(form.mover), *arguments])})")
            if form.returns_state:
                lines.append("board = board[0] if type(board) is tuple and len(board) < 5 else board")
        return lines

    def _function(self, name: str) -> str:
        owner, _, member = name.partition(".")
        found = inspect.getattr_static(self._caller.program.names[owner], member) if member else None
        return f"program.{name}{'.fget' if isinstance(found, property) else '.func' if hasattr(found, 'func') else ''}"

    def _place(self, place: Place) -> str:
        if not place:
            return "board"
        root = self._arguments[place[0]] if isinstance(place[0], int) else f"program.{place[0]}"
        return ".".join([root, *map(str, place[1:])])

    def _assign(self, place: Place, value: str) -> None:
        holder = self._caller.get(place[:-1]) if len(place) > 1 and self._caller.arguments else None
        if getattr(getattr(holder, "__dataclass_params__", None), "frozen", False):
            self._lines.append(f"object.__setattr__({self._place(place[:-1])}, {place[-1]!r}, {value})")
        else:
            self._lines.append(f"{self._place(place)} = {value}")
