"""The layout in docs/encodings.md is a stored format. If one of these fails, old files no longer decode."""

import re
from itertools import product

import chess
import pytest

from strategies import CHESS
from strategies.codecs.prefix import Prefix
from strategies.codecs.prefix_lean import PrefixLean
from tests.conftest import ROOT

MANUAL = (ROOT / "docs" / "encodings.md").read_text(encoding="utf-8")
VECTORS = re.findall(r"^\| `(\S+ [wb] .+)` \| (\d+) \| `([0-9a-f]+)` \|$", MANUAL, re.MULTILINE)
SQUARES = [chess.square_mirror(square) for square in chess.SQUARES]
APART = {
    (white, black): chess.square_distance(SQUARES[white], SQUARES[black]) > 1
    for white, black in product(range(64), repeat=2)
}
SPARE = [64 * white + black for (white, black), apart in APART.items() if not apart]
CASTLING = [
    (rights, white, black)
    for rights in range(1, 16)
    for (white, black), apart in APART.items()
    if apart and (rights < 4 or white == 60) and (rights % 4 == 0 or black == 4)
]


def as_the_manual_says(fen):
    board = chess.Board(fen)
    white, black = (SQUARES.index(board.king(colour)) for colour in (chess.WHITE, chess.BLACK))
    rights = sum(value for right, value in zip("KQkq", (8, 4, 2, 1), strict=True) if right in fen.split()[2])
    kings = SPARE[CASTLING.index((rights, white, black))] if rights else 64 * white + black
    passed = board.ep_square
    head = f"{kings:012b}{board.turn == chess.BLACK:b}" + (f"1{chess.square_file(passed):03b}" if passed else "0")
    left_out = [SQUARES[white], SQUARES[black], *([passed - 8, passed, passed + 8] if passed else [])]
    words = [word(board, square) for square in SQUARES if square not in left_out]
    if board.pawns.bit_count() == 16:
        words[max(index for index, bits in enumerate(words) if len(bits) == 3)] = "10"
    return f"{head}{''.join(words)}00{board.halfmove_clock:07b}"


def word(board, square):
    piece = board.piece_at(square)
    if piece is None:
        return "0"
    colour = "0" if piece.color == chess.WHITE else "1"
    if piece.piece_type == chess.PAWN:
        return "10" + colour
    return ("1" if chess.square_rank(square) in (0, 7) else "11") + f"{piece.piece_type - chess.KNIGHT:02b}{colour}"


def test_the_codec_writes_the_layout_of_the_manual(covering):
    for fen in covering:
        bits = as_the_manual_says(fen)
        assert (Prefix(CHESS).encode(fen), PrefixLean(CHESS).encode(fen)) == (bits, bits[:-9])


def test_the_manual_has_its_seven_vectors():
    assert len(VECTORS) == 7
    assert VECTORS[0] == (chess.STARTING_FEN, "158", "b74366fee76db6db400000002492496457546000")


@pytest.mark.parametrize(("fen", "length", "digits"), VECTORS)
def test_a_vector_is_written_and_read(fen, length, digits):
    stored = "".join(f"{byte:08b}" for byte in bytes.fromhex(digits))
    assert Prefix(CHESS).encode(fen) == as_the_manual_says(fen) == stored[: int(length)]
    assert Prefix(CHESS).decode(stored) == fen
