import chess
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.errors import UsageError
from harness.games.chess.fen import parse_fen, read_fens
from strategies.support.chess import fen as codecs_fen

BOARD = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR"
FOUR = f"{BOARD} b KQkq e3"


@pytest.mark.parametrize(
    ("line", "counters"),
    [
        (f"{FOUR} 3 7", "3 7"),
        (FOUR, "0 1"),
        (f"{FOUR} 3", "3 1"),
        (f"{FOUR} 003 0", "3 0"),
        (f"{FOUR};", "0 1"),
        (f"{FOUR} ;D1 20 ;D2 400", "0 1"),
        (f"{FOUR} 3 7; D1 20; D2 400", "3 7"),
        (f'{FOUR} bm e5; id "a; b # c";', "0 1"),
        (f"{FOUR} bm e5", "0 1"),
        (f"{FOUR} bm Qh4#; hmvc 3; fmvn 7;", "3 7"),
        (f'{FOUR} c0 "hmvc 9; {BOARD}"; fmvn 7;', "0 7"),
        (f"{FOUR} 3 7 bm e5;", "3 7"),
        (f"{FOUR} 3 7 # the king's pawn", "3 7"),
        (f"{FOUR} # 3 7", "0 1"),
        (f"{FOUR} // 3 7", "0 1"),
        (f"{FOUR} 3 7,e7e5,1500", "3 7"),
        (f'"{FOUR} 3 7",e7e5', "3 7"),
        (f'[FEN "{FOUR} 3 7"]', "3 7"),
        (f"{BOARD}\tB  qkQK\u00a0E3 3 7", "3 7"),
    ],
)
def test_a_line_is_read_as_it_comes(line, counters):
    assert parse_fen(line) == f"{FOUR} {counters}"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("hello", "not a chess position"),
        (BOARD, "stops before its side to move"),
        (f"{BOARD} b KQkq", "stops before its en passant square"),
        ("8/8/8/8/8/8/8 w - - 0 1", "7 ranks"),
        ("8/8/8/8/8/8/8/7 w - - 0 1", "rank 1 has 7 squares"),
        ("8/8/8/8/8/8/8/44 w - - 0 1", "two counts"),
        ("8/8/8/8/8/8/8/3x4 w - - 0 1", "rank 1 holds 'x'"),
        ("8/8/8/8/8/8/8/3.4 w - - 0 1", "rank 1 holds '.'"),
        (f"{BOARD} x KQkq - 0 1", "side to move is 'x'"),
        (f"{BOARD} b KK - 0 1", "castling rights are 'KK'"),
        (f"{BOARD} b HAha - 0 1", "castling rights are 'HAha'"),
        (f"{BOARD} b - e4 0 1", "en passant square is 'e4'"),
        (f"{FOUR} -1 1", "clock is '-1'"),
        (f"{FOUR} x 1", "clock is 'x'"),
        (f"{FOUR} x 1; D1 20", "clock is 'x'"),
        (f"{FOUR} 1.5 1", "clock is '1.5'"),
        (f"{FOUR} ٣ 1", "clock is"),
        (f"{FOUR} hmvc;", "clock is ''"),
        (f"{FOUR} {'9' * 5000} 1", "clock is '999"),
        (f"{FOUR} 0 x", "move number is 'x'"),
        (f"{FOUR} 0 1 {FOUR} 0 1", "more than one position"),
    ],
)
def test_a_malformed_line_is_refused_with_its_cause(line, cause):
    with pytest.raises(UsageError, match=cause):
        parse_fen(line)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_may_have_a_heading_comments_blank_lines_and_nuls(tmp_path, encoding):
    path = tmp_path / "positions.epd"
    path.write_bytes(f"FEN,score\r\n# one\r\n\r\n{FOUR}\0\r\n\0\n; two\n,,\n{FOUR} 3 7".encode(encoding))
    assert list(read_fens(str(path))) == [(4, f"{FOUR} 0 1"), (8, f"{FOUR} 3 7")]


def test_a_refusal_names_the_file_and_the_line(tmp_path):
    path = tmp_path / "positions.fen"
    path.write_text(f"{FOUR}\n\nfen\n")
    with pytest.raises(UsageError, match=r"positions.fen, line 3: 'fen' is not"):
        list(read_fens(str(path)))


@st.composite
def mistyped(draw):
    text = f"{FOUR} 3 7"
    for _ in range(draw(st.integers(1, 3))):
        at, cut = draw(st.integers(0, len(text))), draw(st.integers(0, 2))
        text = text[:at] + draw(st.text('pPkKqQ0123689/ -wbe.;"x', max_size=2)) + text[at + cut :]
    return text


@settings(max_examples=300)
@given(mistyped() | st.text())
def test_any_line_is_refused_or_read_as_python_chess_reads_it(line):
    try:
        fen = parse_fen(line)
    except UsageError:
        return
    assert parse_fen(fen) == fen
    ours = chess.Board(fen)
    assert ours.board_fen() == fen.split()[0]
    try:
        theirs = chess.Board(line)
    except ValueError:
        return
    assert (ours, ours.castling_rights, ours.ep_square) == (theirs, theirs.castling_rights, theirs.ep_square)


@settings(max_examples=300)
@given(mistyped() | st.text())
def test_the_codecs_parser_refuses_a_line_or_writes_the_same_position_back(line):
    try:
        position = codecs_fen.parse(line)
    except ValueError:
        return
    written, given = chess.Board(codecs_fen.write(position)), chess.Board(line)
    assert written.fen(en_passant="fen").split()[:5] == given.fen(en_passant="fen").split()[:5]
