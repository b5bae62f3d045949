"""A prefix code for the squares whose contents are not already known. This is part of a stored format."""

from functools import cache

from strategies.support.chess.fen import EMPTY

_ALL_PAWNS = 16
_WINDOW = 13
"""Bits read at a time. What each window spells is remembered, which is faster than going square by square."""
_OVERRUN = "0" * (64 + _WINDOW)
"""Enough empty squares that reading never runs out."""
_PIECES = {letter: f"{number:03b}" for number, letter in enumerate("NnBbRrQq")}
_SKIPPED, _LAST_PAWN = " ", "*"
_LAST_PAWN_BITS = "10"
"""The sixteenth pawn needs no colour: it belongs to the side that has only seven so far."""


class _Code:
    """One word of bits for each letter, none the start of another."""

    def __init__(self, words: dict[str, str]) -> None:
        self._table = str.maketrans(words | {_SKIPPED: "", _LAST_PAWN: _LAST_PAWN_BITS})
        self._words = words
        self._read_window = cache(self._whole_words)

    def write(self, letters: str) -> str:
        return letters.translate(self._table)

    def read(self, bits: str, at: int, count: int) -> tuple[str, int]:
        """The next `count` letters, and where their bits end."""
        letters, read_window = "", self._read_window
        while len(letters) < count:
            more, length = read_window(bits[at : at + _WINDOW])
            letters += more
            at += length
        return letters[:count], at - len(letters[count:].translate(self._table))

    def _whole_words(self, window: str) -> tuple[str, int]:
        """The letters of the words that fit in a few bits, and their length."""
        for letter, bits in self._words.items():
            if window.startswith(bits):
                letters, length = self._read_window(window[len(bits) :])
                return letter + letters, len(bits) + length
        return "", 0


_INNER = _Code({EMPTY: "0", "P": "100", "p": "101"} | {letter: "11" + bits for letter, bits in _PIECES.items()})
_EDGE = _Code({EMPTY: "0"} | {letter: "1" + bits for letter, bits in _PIECES.items()})
"""No pawn stands on the first or the last rank, so a piece there need not say that it is none."""


def write(squares: str, known: dict[int, str]) -> str:
    """The bits of every square but the known ones, which must include the kings'."""
    all_pawns = squares.count("P") + squares.count("p") == _ALL_PAWNS
    for square in known:
        squares = _put(squares, square, _SKIPPED)
    if all_pawns:
        squares = _put(squares, squares.lower().rindex("p"), _LAST_PAWN)
    return _EDGE.write(squares[:8]) + _INNER.write(squares[8:56]) + _EDGE.write(squares[56:])


def read(bits: str, at: int, known: dict[int, str]) -> tuple[str, int]:
    """The 64 squares coded from `at` on, and where their code ends: past the last bit, if some are missing."""
    bits += _OVERRUN
    unknown = [8, 48, 8]
    for square in known:
        unknown[(square >= 8) + (square >= 56)] -= 1
    top, at = _EDGE.read(bits, at, unknown[0])
    middle, at = _read_inner(bits, at, unknown[1], "".join(known.values()))
    bottom, at = _EDGE.read(bits, at, unknown[2])
    squares = top + middle + bottom
    for square in sorted(known):
        squares = squares[:square] + known[square] + squares[square:]
    return squares, at


def _read_inner(bits: str, at: int, count: int, known: str) -> tuple[str, int]:
    letters, end = _INNER.read(bits, at, count)
    pawns_left = _ALL_PAWNS - known.lower().count("p")
    if letters.count("P") + letters.count("p") < pawns_left:
        return letters, end
    # The last pawn was read with a colour that it does not have, so what follows it must be read again.
    *_, after = letters.lower().split("p", pawns_left)
    before = letters[: count - len(after) - 1]
    after, end = _INNER.read(bits, at + len(_INNER.write(before + _LAST_PAWN)), len(after))
    return before + ("P" if (known + before).count("P") < _ALL_PAWNS // 2 else "p") + after, end


def _put(squares: str, square: int, letter: str) -> str:
    return squares[:square] + letter + squares[square + 1 :]
