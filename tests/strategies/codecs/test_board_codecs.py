from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from strategies import Game
from strategies.codecs.base3 import Base3
from strategies.codecs.ranked import Ranked
from strategies.codecs.two_bit import TwoBit

CODECS = [Base3, TwoBit, Ranked]
GAME = Game(3, 3, 3)


def rows(marks, cols):
    return "/".join("".join(marks[at : at + cols]) for at in range(0, len(marks), cols))


@st.composite
def boards(draw):
    game = Game(draw(st.integers(1, 12)), draw(st.integers(1, 12)), 1)
    ply = draw(st.integers(0, game.cells))
    marks = draw(st.permutations(("XO" * ply)[:ply] + "." * (game.cells - ply)))
    return game, rows(marks, game.cols)


def test_base3_is_the_id_of_the_board():
    assert Base3(GAME).encode("XO./.X./...") == f"{88:015b}"


def test_two_bit_puts_cell_0_last():
    assert TwoBit(GAME).encode("XO./.X./...") == "000000000100001001"


def test_ranked_numbers_the_boards_with_legal_counts_by_ply_then_in_dictionary_order():
    legal = [marks for marks in product(".XO", repeat=9) if marks.count("X") - marks.count("O") in (0, 1)]
    legal.sort(key=lambda marks: -marks.count("."))
    codec = Ranked(GAME)
    assert [codec.encode(rows(marks, 3)) for marks in legal] == [f"{index:013b}" for index in range(6046)]


def test_ranked_refuses_counts_that_no_game_has():
    with pytest.raises(ValueError, match="X has 2 marks and O has 0"):
        Ranked(GAME).encode("XX./.../...")


@pytest.mark.parametrize("kind", CODECS)
@given(boards())
def test_a_board_comes_back_with_or_without_its_padding(kind, case):
    game, board = case
    bits = kind(game).encode(board)
    assert kind(game).decode(bits) == kind(game).decode(kind.padding.add(bits)) == board


@pytest.mark.parametrize("kind", CODECS)
def test_the_largest_board_comes_back(kind):
    codec, board = kind(Game(128, 128, 5)), rows("XO.." * 4096, 128)
    assert codec.decode(codec.encode(board)) == board


@pytest.mark.parametrize("kind", CODECS)
@pytest.mark.parametrize("size", [0, 1, 2])
def test_bytes_that_decode_are_the_ones_that_encode_writes(kind, size):
    codec, decoded = kind(Game(2, 3, 2)), 0
    for bits in map("".join, product("01", repeat=8 * size)):
        try:
            board = codec.decode(bits)
        except ValueError:
            continue
        decoded += 1
        assert kind.padding.add(codec.encode(board)) == bits
    own_size, boards = (2, 267) if kind is Ranked else (2, 3**6)
    assert decoded == (boards if size == own_size else 0)


@pytest.mark.parametrize("kind", CODECS)
@pytest.mark.parametrize("text", ["", "XO./...", "XO./.Z./..."])
def test_text_that_is_no_board_is_refused(kind, text):
    with pytest.raises(ValueError, match="not a 3x3 board"):
        kind(GAME).encode(text)
