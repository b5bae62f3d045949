import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.errors import UsageError
from harness.games.board_parser import parse_board, parse_marks, read_positions
from harness.games.notation import draw_board, format_board
from strategies import Game
from strategies.game import TRITEGO

GAME = Game(3, 3, 3)
FIRST = (1, 0, -1, 0, 1, 0, 0, 0, 0)
SECOND = (0, 0, 0, 0, 1, 0, 0, 0, 0)


def boards_in(tmp_path, content):
    path = tmp_path / "boards.txt"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_positions(GAME, str(path)))


@pytest.mark.parametrize(
    "text",
    [
        "X.O/.X./...",
        "x-o/_x_/bBb",
        "X.O.X....",
        " X.O .X. ... ",
        "X.O\n.X.\n...\n",
        "X.O|.X.|...",
        "x,b,o,b,x,b,b,b,b",
        "X . O / . X . / . . .",
        '"X.O/.X./.../"',
        "X.O/.X./…",
    ],
)
def test_a_board_is_read_however_it_is_spelled(text):
    assert parse_board(GAME, text) == FIRST


@pytest.mark.parametrize(
    ("game", "text", "cause"),
    [
        ("3x3", "X.O/.X./..", "8 cells, and 3x3 has 9"),
        ("3x3", "X.O/.X./.../...", "12 cells"),
        ("3x3", "", "0 cells"),
        ("3x3", "X.O./X./...", "row 1 is 4 long"),
        ("3x4", "X../.../.../...", "3 rows of 4"),
        ("3x3", "X.0/.X./...", "'0' is not a mark"),
        ("3x3", "X.O/.X./... 4", "'4' follows"),
        ("3x3", "XX./.../...", "2 X and 0 O"),
        ("3x3", "O../.../...", "0 X and 1 O"),
        ("3x3", "XXX/OOO/...", "both players"),
        ("3x3", "XXX/OO./O..", "X has a line, but O has moved"),
        ("3x3", "OOO/XX./XX.", "O has a line, but X has moved"),
        ("4x4k3", "XXX./OO.O/XXX./O.O.", "no single last move"),
        ("2x8k3", "XXXXXX../O.OO.OO.", "no single last move"),
    ],
)
def test_a_bad_board_is_refused_with_its_cause(game, text, cause):
    with pytest.raises(UsageError, match=cause):
        parse_board(Game.parse(game), text)


def test_lines_for_both_players_are_legal_where_a_turn_makes_them():
    assert parse_board(TRITEGO, "XXX./OOO./..../....").count(0) == 10


@given(st.integers(1, 9), st.integers(1, 9), st.data())
def test_any_board_is_read_back_as_it_was_written(rows, cols, data):
    game = Game(rows, cols, 1)
    board = tuple(data.draw(st.lists(st.sampled_from([1, -1, 0]), min_size=game.cells, max_size=game.cells)))
    separator = data.draw(st.sampled_from(["/", "", " ", "|"]))
    assert parse_marks(game, format_board(game, board).replace("/", separator)) == board


def test_a_file_gives_line_numbers_past_comments_and_blank_rows(tmp_path):
    content = "# two boards\n\nX.O/.X./... 0 8  # note\n,,,\n....X....\t-1\n"
    assert boards_in(tmp_path, content) == [(3, FIRST), (5, SECOND)]


@pytest.mark.parametrize("rest", [" X", ",o,1", ";b", "\t-", " -1 4", "|x", " .5", " ... so"])
def test_a_further_column_is_ignored_even_if_it_looks_like_marks(tmp_path, rest):
    assert boards_in(tmp_path, f"X.O/.X./...{rest}\n....X....{rest}") == [(1, FIRST), (2, SECOND)]


def test_an_index_column_before_the_board_is_ignored(tmp_path):
    assert boards_in(tmp_path, ",board,value\n0,X.O/.X./...,0\n1. ....X....\n") == [(2, FIRST), (3, SECOND)]


@pytest.mark.parametrize(
    "line", ["1,0,2,0,1,0,0,0,0,", "X.O/.X./.. X", "X.O.X... O", "x,b,o,b,x,b,b,b,positive", "X.O .X. ... ..."]
)
def test_a_board_of_the_wrong_size_is_not_mended_from_its_further_columns(tmp_path, line):
    with pytest.raises(UsageError, match="line 1"):
        boards_in(tmp_path, line)


@pytest.mark.parametrize(
    "save",
    [lambda text: text.encode("utf-8-sig"), lambda text: text.encode("utf-16"), lambda t: gzip.compress(t.encode())],
)
def test_a_file_is_read_however_it_was_saved(tmp_path, save):
    assert boards_in(tmp_path, save("X.O/.X./...\r\n.../.X./...\r\n")) == [(1, FIRST), (2, SECOND)]


def test_headings_before_the_first_board_are_skipped_with_a_warning(tmp_path, capsys):
    assert boards_in(tmp_path, "My positions\nboard,value\nX.O/.X./...,0\n") == [(3, FIRST)]
    assert "line 2: skipped as a heading" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("content", "line"),
    [("X.Q.X....\n.........", 1), ("abc/def/ghi\n.........", 1), (".........\nboard", 2), ("only words", 1)],
)
def test_a_mistyped_board_is_not_taken_for_a_heading(tmp_path, content, line):
    with pytest.raises(UsageError, match=f"boards.txt, line {line}: "):
        boards_in(tmp_path, content)


def test_a_twist_board_can_be_pasted_as_it_is_drawn():
    game = Game.parse("tritego")
    board = parse_board(game, "X.../..../..O./....")
    assert parse_board(game, "\n".join(draw_board(game, board))) == board
