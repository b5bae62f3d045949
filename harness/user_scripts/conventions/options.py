"""What a user may state about their code, so that it need not be worked out."""

from dataclasses import dataclass
from enum import Enum, StrEnum
from typing import Final, TypeVar

from harness.errors import UsageError, suggestion
from harness.terms import Task


class Form(StrEnum):
    """The kind of object that holds a position."""

    NESTED = "nested"
    FLAT = "flat"
    PADDED = "padded"
    """Flat, with slot 0 unused."""
    DICT = "dict"
    NUMPY = "numpy"
    STRING = "string"
    CELLS = "cells"
    """The cells of one player."""


class Role(StrEnum):
    """What a parameter, a global or an attribute is given."""

    BOARD = "board"
    MARK = "mark"
    """The player who is asked about, or who is to choose a move."""
    OTHER = "other"
    ROW = "row"
    COL = "col"
    CELL = "cell"
    """The index or key of the last move."""
    ROW_1 = "row-from-1"
    COL_1 = "col-from-1"
    CELL_1 = "cell-from-1"
    PAIR = "pair"
    """The last move as (row, col)."""
    SIZE = "size"
    K = "k"
    PLAYED = "played"
    TURN = "turn"
    """The number of moves played, plus one."""
    EARLIER = "earlier"
    """The number of moves before the last."""
    LEFT = "left"
    """The number of free cells."""
    FREE = "free"
    """The list of free cells."""
    IS_FIRST = "is-first"
    IS_SECOND = "is-second"
    PLAYER_1 = "player-from-1"
    """1 for the first player and 2 for the second, whatever their marks."""
    FIRST_CELLS = "first-cells"
    SECOND_CELLS = "second-cells"


class Numbering(StrEnum):
    """How a selector names the cell that it chose."""

    FROM_0 = "from-0"
    FROM_1 = "from-1"
    KEY = "key"
    ROW_COL = "row-col"
    COL_ROW = "col-row"
    ROW_COL_1 = "row-col-from-1"
    COL_ROW_1 = "col-row-from-1"
    BOARD = "board"
    """By the board that it leaves, or returns."""


class Unstated(Enum):
    """Stands for no statement where None is itself a value that people use."""

    UNSTATED = "unstated"


UNSTATED: Final = Unstated.UNSTATED
NUMBERED: Final = "number"
"""As a blank: each free cell holds its own number."""

_Word = TypeVar("_Word", bound=StrEnum)


@dataclass(frozen=True, kw_only=True)
class Convention:
    """How a script expects to be called. Whatever is left out is read from the code itself."""

    board: Form | str | None = None
    blank: object = UNSTATED
    marks: tuple[object, object] | None = None
    """The mark of the player who moves first, then the other."""
    call: tuple[object, ...] | None = None
    """The arguments in order: the name of a role, such as "board", or a constant that is not a string."""
    move: Numbering | str | None = None
    plays: str | None = None
    """For a selector: "first", "second" or "both"."""
    task: Task | str | None = None

    def __post_init__(self) -> None:
        for name, kind in ("board", Form), ("move", Numbering), ("task", Task):
            if getattr(self, name) is not None:
                object.__setattr__(self, name, _member(kind, getattr(self, name), name))
        if self.call is not None:
            parts = [word.strip() for word in self.call.split(",")] if isinstance(self.call, str) else self.call
            call = tuple(_member(Role, part, "argument") if isinstance(part, str) else part for part in parts)
            object.__setattr__(self, "call", call)
        if self.marks is not None:
            object.__setattr__(self, "marks", tuple(self.marks))
            if len(self.marks) != 2 or self.marks[0] == self.marks[1]:
                raise UsageError(f"the marks must be two different values, not {self.marks!r}")
            if self.blank in self.marks:
                raise UsageError(f"{self.blank!r} cannot be both the blank and a mark")
        if self.plays not in (None, "first", "second", "both"):
            raise UsageError(f"a selector plays first, second or both, not {self.plays!r}")
        if self.task is Task.ENCODING:
            raise UsageError("a plain function is judged at win-check or move-selection; a codec subclasses Codec")


def _member(kind: type[_Word], word: str, what: str) -> _Word:
    try:
        return kind(str(word).lower())
    except ValueError:
        raise UsageError(
            f"unknown {what} {word!r}: use one of {', '.join(kind)}.{suggestion(str(word), kind)}"
        ) from None
