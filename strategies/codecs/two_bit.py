from strategies import Codec, Padding
from strategies.support.board_text import board_of, marks_of

_PAIRS = {".": "00", "X": "01", "O": "10"}
_TO_PAIRS = str.maketrans(_PAIRS)
_MARKS = {pair: mark for mark, pair in _PAIRS.items()}


class TwoBit(Codec):
    """Two bits a cell, with empty 0, X 1, O 2 and cell 0 least significant. One code in four goes unused."""

    padding = Padding.LEADING
    _strict = True

    def encode(self, position: str) -> str:
        return marks_of(self.game, position)[::-1].translate(_TO_PAIRS)

    def decode(self, bits: str) -> str:
        bits = self.padding.remove(bits, 2 * self.game.cells)
        try:
            marks = [_MARKS[bits[at : at + 2]] for at in range(0, len(bits), 2)]
        except KeyError:
            raise ValueError("a cell holds 3, which is no mark") from None
        return board_of(self.game, "".join(reversed(marks)))
