from itertools import product
from random import Random
from statistics import mean

import chess
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.games.chess.fen import parse_fen, read_fens
from harness.games.chess.random_games import played_positions
from strategies import CHESS
from strategies.codecs.fen import Fen
from strategies.codecs.nibble import Nibble
from strategies.codecs.prefix import Prefix
from strategies.codecs.prefix_lean import PrefixLean

COMPACT = [Prefix, PrefixLean, Nibble]
TWELVE_PROMOTIONS = "8/Nb1rn1NQ/3N1NBK/nnnr1R2/N2n1R2/n2N2N1/bBknqN1n/8 w - - 0 1"


def bits_by_the_table(fen):
    """The length that the scheme's description gives, counted on python-chess's reading of the position."""
    board = chess.Board(fen)
    implied = {board.king(chess.WHITE), board.king(chess.BLACK)}
    bits = 12 + 1 + 1 + 2 + 7 - (len(chess.SquareSet(board.pawns)) == 16)
    if board.ep_square is not None:
        implied |= {board.ep_square - 8, board.ep_square, board.ep_square + 8}
        bits += 3
    for square in set(chess.SQUARES) - implied:
        piece = board.piece_type_at(square)
        bits += 1 if piece is None else 3 if piece == chess.PAWN else 4 if chess.square_rank(square) in (0, 7) else 5
    return bits


def assert_comes_back(kind, fens):
    codec, kept = kind(CHESS), len(kind.keeps)
    for fen in fens:
        bits = codec.encode(fen)
        expected = " ".join(fen.split()[:kept] + ["0", "1"][kept - 4 :])
        assert codec.decode(bits) == codec.decode(kind.padding.add(bits)) == expected


@pytest.mark.parametrize("kind", [*COMPACT, Fen])
def test_the_covering_set_comes_back(kind, covering):
    assert_comes_back(kind, covering)


@pytest.mark.parametrize("kind", [*COMPACT, Fen])
@pytest.mark.parametrize(("name", "count"), [("real-games.fen", 500), ("random-legal.fen", 269), ("perft.epd", 174)])
def test_public_positions_come_back(kind, name, count, public):
    fens = [fen for _, fen in read_fens(str(public / "chess" / name))]
    assert len(fens) == count
    assert_comes_back(kind, fens)


@pytest.mark.parametrize("kind", [Prefix, Nibble])
def test_every_placement_of_the_kings_comes_back_with_every_castling_state(kind):
    fens = []
    for white, black in product(chess.SQUARES, repeat=2):
        if chess.square_distance(white, black) > 1:
            board = chess.Board("r6r/8/8/8/8/8/8/R6R w KQkq - 0 1")
            board.set_piece_at(white, chess.Piece.from_symbol("K"))
            board.set_piece_at(black, chess.Piece.from_symbol("k"))
            board.castling_rights = chess.BB_CORNERS
            for rights in chess.SquareSet(board.clean_castling_rights()).carry_rippler():
                board.castling_rights = rights
                fens.append(board.fen())
    assert len(fens) > 3612 + 300
    assert_comes_back(kind, fens)


@pytest.mark.parametrize("kind", [Prefix, PrefixLean])
def test_the_sixteenth_pawn_comes_back_wherever_it_stands(kind):
    rng, fens = Random(0), []
    for _ in range(500):
        squares = rng.sample(range(16, 56), 22)
        board = chess.Board("k7/8/8/8/8/8/8/K7 w - - 0 1")
        for square, symbol in zip(squares, "Pp" * 8 + "QqRrnB", strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        fens.append(board.fen())
    assert_comes_back(kind, fens)


def test_prefix_takes_the_bits_of_its_table(covering):
    full, lean = Prefix(CHESS), PrefixLean(CHESS)
    assert len(full.encode(chess.STARTING_FEN)) == 158
    assert len(full.encode(TWELVE_PROMOTIONS)) == 189
    for fen in covering:
        assert len(full.encode(fen)) == len(lean.encode(fen)) + 9 == bits_by_the_table(fen)


def test_real_games_take_the_published_sizes(public):
    fens = [fen for _, fen in read_fens(str(public / "chess" / "real-games.fen"))]
    sizes = [len(Prefix(CHESS).encode(fen)) for fen in fens]
    assert (round(mean(sizes), 1), max(sizes)) == (131.2, 165)
    assert round(mean(-(-len(Nibble(CHESS).encode(fen)) // 8) for fen in fens), 1) == 17.9


def test_no_material_that_play_can_reach_takes_more_than_24_bytes():
    """A capture clears the way for two pawns to promote, or for three if it takes a pawn."""
    worst = {}
    for pawns_taken, pieces_taken, promoted, en_passant in product(range(17), range(15), range(17), [False, True]):
        pawns = 16 - pawns_taken - promoted
        if pawns >= en_passant and promoted <= 3 * pawns_taken + 2 * pieces_taken:
            pieces = 14 - pieces_taken + promoted
            bits = 12 + 2 + 9 + 5 * pieces + 3 * pawns + (62 - pieces - pawns) + (3 - 5) * en_passant
            worst[en_passant] = max(worst.get(en_passant, 0), bits)
    assert worst == {False: 189, True: 185}
    assert len(Prefix.padding.add(Prefix(CHESS).encode(TWELVE_PROMOTIONS))) == 24 * 8
    with_en_passant = "8/Nb1rn1NQ/3N1NBK/nnnr1R2/N2nPR2/n2N2N1/bBkn1q1n/8 b - e3 0 1"
    assert len(Prefix(CHESS).encode(with_en_passant)) == 185


@pytest.mark.parametrize("kind", COMPACT)
@pytest.mark.parametrize(
    ("fen", "cause"),
    [
        ("8/8/8/8/8/8/8/K7 w - - 0 1", "Black has no king"),
        ("k7/8/8/8/8/8/8/K6K w - - 0 1", "White has 2 kings"),
        ("k7/8/8/8/8/8/8/K6P w - - 0 1", "pawn stands on the first rank"),
        ("k6p/8/8/8/8/8/8/K7 w - - 0 1", "pawn stands on the last rank"),
        ("k7/8/8/8/8/P7/PPPPPPPP/K7 w - - 0 1", "White has 9 pawns"),
        ("k7/qqqqqqqq/qqqqqqqq/8/8/8/8/K7 w - - 0 1", "Black has 17 pieces"),
        ("4k3/8/8/8/8/8/8/4K3 w K - 0 1", "K has no rook on h1"),
        ("R3k3/8/8/8/8/8/8/4K3 w q - 0 1", "q has no rook on a8"),
        ("r2k4/8/8/8/8/8/8/4K3 w q - 0 1", "q has no king on e8"),
        ("4k3/8/8/8/8/8/8/4K3 w - e6 0 1", "from e7 to e5"),
        ("4k3/4n3/8/4p3/8/8/8/4K3 w - e6 0 1", "from e7 to e5"),
        ("4k3/8/8/8/4P3/8/8/4K3 w - e3 0 1", "wrong rank"),
        ("4k3/8/8/8/8/8/4K3 w - - 0 1", "not 8 ranks"),
    ],
)
def test_a_position_that_cannot_be_held_is_refused_with_its_cause(kind, fen, cause):
    with pytest.raises(ValueError, match=cause):
        kind(CHESS).encode(fen)


def test_prefix_holds_a_clock_of_127_and_no_more():
    assert_comes_back(Prefix, ["k7/8/8/8/8/8/8/K7 w - - 127 90"])
    assert_comes_back(PrefixLean, ["k7/8/8/8/8/8/8/K7 w - - 128 90"])
    with pytest.raises(ValueError, match="clock is 128, past 127"):
        Prefix(CHESS).encode("k7/8/8/8/8/8/8/K7 w - - 128 90")


def test_prefix_refuses_kings_that_touch_rather_than_read_them_as_castling():
    with pytest.raises(ValueError, match="next to each other"):
        Prefix(CHESS).encode("8/8/8/8/8/8/8/Kk6 w - - 0 1")


@pytest.mark.parametrize("kind", COMPACT)
def test_bytes_cut_off_or_added_are_always_noticed(kind, covering):
    codec = kind(CHESS)
    for fen in covering[::12]:
        stored = kind.padding.add(codec.encode(fen))
        for damaged in [stored[:end] for end in range(0, len(stored), 8)] + [stored + "0" * 8, stored + "1" * 8]:
            with pytest.raises(ValueError, match=r"too short|too long"):
                codec.decode(damaged)


def assert_refused_or_canonical(codec, bits):
    try:
        fen = codec.decode(bits)
    except ValueError as error:
        cause = str(error)
    else:
        assert parse_fen(fen) == fen
        assert codec.padding.add(codec.encode(fen)) == bits
        return
    assert "invalid literal" not in cause


@pytest.mark.parametrize("kind", COMPACT)
def test_a_flipped_bit_is_refused_unless_it_spells_another_position_exactly(kind, covering):
    codec = kind(CHESS)
    for fen in covering[::25] + played_positions(200, 1)[::20]:
        stored = kind.padding.add(codec.encode(fen))
        for at, bit in enumerate(stored):
            assert_refused_or_canonical(codec, stored[:at] + "10"[int(bit)] + stored[at + 1 :])


@pytest.mark.parametrize("kind", COMPACT)
@given(st.binary(max_size=30))
def test_random_bytes_are_refused_unless_they_spell_a_position_exactly(kind, data):
    assert_refused_or_canonical(kind(CHESS), "".join(f"{byte:08b}" for byte in data))
