import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.errors import UsageError
from harness.games.family import family_of
from harness.games.notation import draw_board, draw_cells, format_move, parse_move
from strategies import Game, O, X
from strategies.game import PENTAGO, TRITEGO

PLAIN = Game(3, 3, 3)
X_WINS_ON_2 = [X, X, 0, 0, 0, 0, 0, 0, O, 0, 0, 0, O, 0, 0, 0]


def test_a_move_is_said_as_cell_quadrant_and_direction():
    assert format_move(PENTAGO, 14 * 8 + 2 * 2 + 1) == "14 bottom-left anticlockwise"
    assert format_move(TRITEGO, 2) == "0 top-right clockwise"
    assert format_move(PLAIN, 4) == "4"


def test_a_placement_that_wins_at_once_has_no_turn():
    assert format_move(TRITEGO, 19, X_WINS_ON_2) == "2 (wins at once)"
    assert {parse_move(TRITEGO, text, X_WINS_ON_2) for text in ("2", "2 (wins at once)", "2 br acw")} == {16}
    assert family_of(TRITEGO).format_history([6, 70, 14, 102, 16])[-2:] == [
        "12 bottom-right clockwise",
        "2 (wins at once)",
    ]


def test_choices_that_share_a_cell_are_said_together():
    assert family_of(TRITEGO).format_choices([16, *range(24, 32), 40, 41, 47], X_WINS_ON_2) == [
        "2 (wins at once)",
        "3 with any turn",
        "5 top-left either way or bottom-right anticlockwise",
    ]


def test_every_move_is_read_as_it_is_written():
    assert [parse_move(PENTAGO, format_move(PENTAGO, move)) for move in range(288)] == list(range(288))


@pytest.mark.parametrize(
    "text",
    ["14 bl acw", " 14BL  ccw\r\n", "14, bottom left, counter-clockwise", "cell 14, quadrant 2, turn left", "14 2 1"],
)
def test_a_move_is_read_as_people_type_it(text):
    assert parse_move(PENTAGO, text) == 117


@pytest.mark.parametrize(
    ("game", "text", "cause"),
    [
        (TRITEGO, "", "cannot read"),
        (TRITEGO, "5", "needs a quadrant"),
        (TRITEGO, "5 tl", "needs a direction"),
        (TRITEGO, "5 middle cw", "'middle' is not a quadrant"),
        (TRITEGO, "5 4 cw", "'4' is not a quadrant"),
        (TRITEGO, "5 tl up", "'up' is not a direction"),
        (TRITEGO, "16 tl cw", "no cell 16"),
        (PLAIN, "-1", "no cell -1"),
        (PLAIN, "1 2", "cannot read"),
        (PLAIN, "1.5", "cannot read"),
        (PLAIN, "9" * 5000, "cannot read"),
    ],
    ids=lambda each: str(each)[:20],
)
def test_a_bad_move_is_refused_with_the_cause(game, text, cause):
    with pytest.raises(UsageError, match=cause):
        parse_move(game, text)


def test_a_taken_cell_is_refused():
    with pytest.raises(UsageError, match="cell 8 is taken by O"):
        parse_move(TRITEGO, "8 tl cw", X_WINS_ON_2)


@given(st.text() | st.from_regex(r"-?\d{1,2} ?[tb][lr] a?cw", fullmatch=True))
def test_any_text_is_a_move_or_a_usage_error(text):
    try:
        move = parse_move(TRITEGO, text)
    except UsageError:
        return
    assert 0 <= move < 128


def test_a_twist_board_shows_its_quadrants():
    assert draw_board(TRITEGO, X_WINS_ON_2) == ["X X | . .", ". . | . .", "----+----", "O . | . .", "O . | . ."]
    assert draw_cells(TRITEGO, [str(cell) for cell in range(16)])[1:3] == [" 4  5 |  6  7", "------+------"]
    assert draw_board(PLAIN, [X, 0, O] * 3) == ["X . O"] * 3
