from strategies import CHESS, Codec, Game, Padding
from strategies.support.chess import fen


class Fen(Codec):
    """The text of the FEN itself, eight bits a character. It keeps every field, of any position."""

    padding = Padding.TRAILING
    _strict = True

    @classmethod
    def supports(cls, game: Game) -> bool:
        return game == CHESS

    def encode(self, position: str) -> str:
        return f"{int.from_bytes(position.encode('ascii')):0{8 * len(position)}b}"

    def decode(self, bits: str) -> str:
        if not bits or len(bits) % 8:
            raise ValueError("it is not a whole number of characters")
        text = int(bits, 2).to_bytes(len(bits) // 8).decode("ascii", errors="replace")
        fen.split(text)  # which refuses what is no FEN
        return text
