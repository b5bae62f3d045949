"""The interface of every position encoding."""

from enum import StrEnum
from typing import ClassVar

from strategies.base import Algorithm

FIELDS = ("board", "side", "castling", "en-passant", "clock", "move-number")
"""The fields of a FEN, in order. An m,n,k position has only the first."""

TOO_SHORT = "it is too short: the bits end before the position does"


class Padding(StrEnum):
    """How bits are filled up to whole bytes when they are stored."""

    MARKED = "marked"
    """A 1 and then zeros follow, and are taken off again before `decode`. This suits any codec."""
    LEADING = "leading"
    """Zeros go in front, and `decode` is given them too: for a codec that reads its bits as one number."""
    TRAILING = "trailing"
    """Zeros follow, and `decode` is given them too: for a codec that knows where its bits end."""

    def add(self, bits: str) -> str:
        """The bits as they are stored: a whole number of bytes."""
        if self is Padding.MARKED:
            bits += "1"
        zeros = "0" * (-len(bits) % 8 if bits else 8)
        return zeros + bits if self is Padding.LEADING else bits + zeros

    def as_read(self, stored: str) -> str:
        """What `decode` is given of the stored bits."""
        return stored.rpartition("1")[0] if self is Padding.MARKED else stored

    def remove(self, bits: str, length: int) -> str:
        """The `length` bits of a position. Raise ValueError unless any others are fewer than eight zeros."""
        spare = len(bits) - length
        if spare < 0:
            raise ValueError(TOO_SHORT)
        if spare >= 8:
            raise ValueError("it is too long: the position ends before the last byte")
        padding, kept = (bits[:spare], bits[spare:]) if self is Padding.LEADING else (bits[length:], bits[:length])
        if "1" in padding:
            raise ValueError("the bits that fill it up to whole bytes are not zeros")
        return kept


class Codec(Algorithm):
    """Turns positions into bits and back.

    A position is text: a board such as `X.O/.X./...`, or for chess a FEN of six fields. Bits are a string of
    `0` and `1`, so their number is exact. A codec for chess says so in `supports`, with `game == CHESS`.
    """

    keeps: ClassVar[tuple[str, ...]] = FIELDS
    """The fields that `decode` gives back as they were. The others may come back as anything well formed."""
    padding: ClassVar[Padding] = Padding.MARKED
    _strict: ClassVar[bool] = False
    """A built-in codec that refuses whatever it could not give back, or would not have written."""

    def encode(self, position: str) -> str:
        """The bits of the position. Raise ValueError, with the cause, for one that they cannot hold."""
        raise NotImplementedError(f"{type(self).__name__} must define encode(position)")

    def decode(self, bits: str) -> str:
        """The position, from the bits alone. Raise ValueError, with the cause, for bits that are none."""
        raise NotImplementedError(f"{type(self).__name__} must define decode(bits)")
