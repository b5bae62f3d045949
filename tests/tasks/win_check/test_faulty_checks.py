"""Each fault that people report in a win check is found, shown by a short game, and explained."""

import runpy
from contextlib import closing

import pytest

from harness.run.pipeline import Pipeline
from harness.run.request import Request
from harness.settings import Settings
from harness.tasks.win_check import verify
from harness.terms import Coverage, Verdict
from harness.workers.runner import LocalExecutor
from strategies import Game, O, X
from tests.runs import SPECIMENS, is_legal, judged, lines_of, marked, wins

FILE = "faulty_checks.py"
FAULTS = {  # the fewest moves that can show it, whether they win, and words of the pattern
    "misses-a-column": (5, True, "Every miss is the middle column."),
    "misses-an-edge-diagonal": (7, True, "the diagonal down to the left from cell 3 to cell 21"),
    "height-for-width": (5, True, "leaves the top-left 3x3 square"),
    "runs-across-the-edge": (7, False, "run across the edge"),
    "counts-without-adjacency": (7, False, "not next to each other"),
    "exactly-k": (9, True, "a run longer than 4"),
    "at-most-one-more": (11, True, "a run longer than 4"),
    "checks-before-placing": (5, True, "never reports a win"),
    "last-cell-is-a-draw": (16, True, "a win on the last free cell"),
    "empty-line-wins": (1, False, "a line of empty cells"),
    "only-x-wins": (6, True, "a win for O"),
}
SHAPES = "adds-crossing-runs", "turns-a-corner", "misses-two-lines-at-once", "misses-late-diagonals"
LEFTOVERS = {  # is it undo that leaves something behind?
    "undo-does-nothing": True,
    "undo-forgets-o": True,
    "undo-clears-the-board": True,
    "undo-keeps-the-win": True,
    "shares-its-board": False,
    "caches-by-own-marks-only": False,
}


@pytest.fixture(scope="module")
def rows():
    return judged(FILE, thorough=False, budget=60)


def test_every_specimen_is_found_wrong(rows):
    assert {name: row.verdict for name, row in rows.items()} == dict.fromkeys(
        [*FAULTS, *SHAPES, *LEFTOVERS], Verdict.WRONG
    )


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_shown_by_a_shortest_game_with_its_line_and_pattern(rows, name):
    row, (length, won, words) = rows[name], FAULTS[name]
    game, example = Game.parse(row.game), row.counterexample
    assert is_legal(game, lines_of(game), example.moves)
    assert wins(lines_of(game), example.moves) is won
    assert (len(example.moves), example.expected, example.got) == (length, won, not won)
    assert (example.reproduced, example.earlier, example.returned) == (True, (), str(not won))
    assert example.returned_at == marked(FILE, name if name.startswith(("checks", "last")) else "play")
    assert words in row.pattern


@pytest.mark.parametrize(("name", "marks"), [("runs-across-the-edge", 4), ("turns-a-corner", 5)])
def test_a_false_win_names_the_marks_that_it_took_for_a_line(rows, name, marks):
    example = rows[name].counterexample
    assert (example.false_line, len(example.false_line)) == (tuple(sorted(example.moves[::-2])), marks)


@pytest.mark.parametrize("name", ["empty-line-wins", "misses-a-column"])
def test_no_false_line_is_made_up(rows, name):
    assert rows[name].counterexample.false_line == ()


@pytest.mark.parametrize(("game", "first"), [("15x15k5", 170), ("16x16k3", 194)])
def test_a_fault_that_needs_a_crowded_board_is_caught_even_with_no_time_to_spare(data, game, first):
    row = judged("misses_late.py", folder=data / "faults", games=[game], budget=0.001)["misses-late"]
    assert len(row.counterexample.moves) >= first
    assert row.pattern.startswith("Every miss is at move ")


def test_3x3_is_checked_on_every_game(rows):
    assert (rows["misses-a-column"].coverage, rows["misses-a-column"].cases) == (Coverage.EXHAUSTIVE, 255_168)


def test_only_code_that_misses_just_the_long_runs_is_right_under_gomoku_rules(rows):
    assert [name for name, row in rows.items() if "Gomoku" in row.message] == ["exactly-k"]


@pytest.mark.parametrize("name", LEFTOVERS)
def test_state_left_behind_is_shown_with_the_games_that_leave_it(rows, name):
    row, example = rows[name], rows[name].counterexample
    game = Game.parse(row.game)
    assert (example.reproduced, example.taken_back) == (True, LEFTOVERS[name])
    assert ("undo" in row.message) == LEFTOVERS[name]
    assert 1 <= len(example.earlier) <= 2
    cls = next(each for each in runpy.run_path(SPECIMENS / FILE).values() if getattr(each, "name", "") == name)
    strategy, standing = cls(game), []
    for moves in *example.earlier, example.moves:
        if not example.taken_back:
            strategy, standing = cls(game), []
        while standing != list(moves[: len(standing)]):
            strategy.undo(standing.pop(), O if len(standing) % 2 else X)
        for move in moves[len(standing) :]:
            answer = strategy.play(move, O if len(standing) % 2 else X)
            standing.append(move)
    assert answer != wins(lines_of(game), example.moves)


@pytest.mark.parametrize("thorough", [True, False], ids=["check", "compare"])
def test_one_missing_line_of_15x15k5_is_caught_even_with_no_time_to_spare(thorough):
    row = judged("one_line_short.py", games=["15x15k5"], thorough=thorough, budget=0.001)["one-line-short"]
    assert row.verdict is Verdict.WRONG
    assert row.counterexample.winning_cells == (112, 126, 140, 154, 168)
    assert len(row.counterexample.moves) == 9
    assert row.pattern == "Every miss is the diagonal down to the left from cell 112 to cell 168."


def test_the_equidistant_tree_is_right_throughout_91_304_games():
    row = judged(only=("equidistant-tree",))["equidistant-tree"]
    assert (row.verdict, row.game, row.cases, row.cases - row.failures) == (Verdict.WRONG, "3x3", 255_168, 91_304)
    example = row.counterexample
    assert example.false_line == (0, 2, 4)
    assert (example.moves, example.board, example.expected, example.got) == (
        (0, 1, 2, 3, 4),
        "XOX/OX./...",
        False,
        True,
    )


@pytest.mark.parametrize(
    ("moves", "winning_turns"), [((0, 8, 1, 2, 5, 7, 3, 6), [7]), ((0, 1, 2, 3, 4), [4]), ((1, 3, 0, 4, 2), [])]
)
def test_the_equidistant_tree_answers_as_it_was_proposed(moves, winning_turns):
    from strategies.win_checks.equidistant_tree import EquidistantTree

    tree = EquidistantTree(Game.parse("3x3"))
    assert [turn for turn, cell in enumerate(moves) if tree.play(cell, O if turn % 2 else X)] == winning_turns


def test_sharing_a_check_among_workers_changes_nothing_in_its_row():
    with closing(LocalExecutor()) as executor:
        (tree,) = Pipeline(Request(command="check", given=(), only=("equidistant-tree",)), executor).contestants
    alone, shared = (verify.verify(tree, Game.parse("3x3"), Settings(), cores) for cores in (1, 3))
    assert alone == shared
    assert (shared.cases, shared.failures) == (255_168, 163_864)
