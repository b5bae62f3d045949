"""Each fault that people report in a selector is found, and shown on a position where it matters."""

import runpy

import pytest

from harness.terms import Coverage, Verdict
from strategies import Game, O, X
from tests.runs import SPECIMENS, is_legal, judged, lines_of, marked, wins

FILE = "faulty_selectors.py"
GAME = Game.parse("3x3")
score = runpy.run_path(SPECIMENS / FILE)["score"]


@pytest.fixture(scope="module")
def rows():
    return judged(FILE, thorough=False, budget=60)


def best_moves(moves):
    board = tuple(0 if cell not in moves else O if moves.index(cell) % 2 else X for cell in range(9))
    scores = {cell: score(board, cell, O if len(moves) % 2 else X) for cell in range(9) if not board[cell]}
    return tuple(cell for cell in scores if scores[cell] == max(scores.values()))


def test_every_specimen_is_found_wrong_again_in_a_fresh_process(rows):
    assert len(rows) == 6
    for row in rows.values():
        assert (row.verdict, row.counterexample.reproduced) == (Verdict.WRONG, True), row.strategy
        assert row.counterexample.expected == best_moves(row.counterexample.moves)


@pytest.mark.parametrize(
    ("name", "length"), [("score-not-negated-for-o", 1), ("allows-a-fork", 1), ("bound-cached-as-exact", 2)]
)
def test_a_wrong_move_is_shown_on_a_shortest_position_with_its_line(rows, name, length):
    example = rows[name].counterexample
    assert (len(example.moves), example.returned_at) == (length, marked(FILE, name))
    assert example.got not in best_moves(example.moves)


def test_a_score_that_is_not_negated_is_blamed_on_o_and_loses_in_five_moves(rows):
    row = rows["score-not-negated-for-o"]
    assert (row.pattern, row.coverage, row.cases) == ("Every wrong move is O's.", Coverage.EXHAUSTIVE, 4520)
    lost = row.counterexample.losing_game
    assert len(lost) == 5
    assert is_legal(GAME, lines_of(GAME), lost)
    assert wins(lines_of(GAME), lost)


def test_a_random_selector_is_sampled_and_its_seed_is_given(rows):
    row = rows["allows-a-fork"]
    assert row.coverage is Coverage.SAMPLED
    assert row.counterexample.seed is not None


def test_a_cache_that_depends_on_order_is_shown_with_what_went_before(rows):
    assert rows["stale-between-moves"].counterexample.asked_at
    assert len(rows["cache-ignores-whose-marks"].counterexample.earlier) == 1
    assert "leaves something behind" in rows["cache-ignores-whose-marks"].message


def test_choose_must_leave_the_position_as_it_was(rows):
    assert "changed the board" in rows["leaves-its-move-played"].message
