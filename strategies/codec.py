"""The interface of every position encoding."""

from enum import StrEnum
from typing import ClassVar

from strategies.base import Contestant

FIELDS = ("board", "side", "castling", "en-passant", "clock", "move-number")
"""The fields of a FEN, in order. An m,n,k position has only the first."""


class Padding(StrEnum):
    """How bits are filled up to whole bytes when they are stored."""

    MARKED = "marked"
    """A 1 and then zeros follow, and are taken off again before `decode`. This suits any codec."""
    LEADING = "leading"
    """Zeros go in front, and `decode` is given them too: for a codec that reads its bits as one number."""
    TRAILING = "trailing"
    """Zeros follow, and `decode` is given them too: for a codec that knows where its bits end."""


class Codec(Contestant):
    """Turns positions into bits and back.

    A position is text: a board such as `X.O/.X./...`, or for chess a FEN of six fields. Bits are a string of
    `0` and `1`, so their number is exact. A codec for chess says so in `supports`, with `game == CHESS`.
    """

    keeps: ClassVar[tuple[str, ...]] = FIELDS
    """The fields that `decode` gives back as they were. The others may come back as anything well formed."""
    padding: ClassVar[Padding] = Padding.MARKED

    def encode(self, position: str) -> str:
        """The bits of the position. Raise ValueError, with the cause, for one that they cannot hold."""
        raise NotImplementedError(f"{type(self).__name__} must define encode(position)")

    def decode(self, bits: str) -> str:
        """The position, from the bits alone. Raise ValueError, with the cause, for bits that are none."""
        raise NotImplementedError(f"{type(self).__name__} must define decode(bits)")
