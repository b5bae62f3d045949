import json
from collections import Counter
from itertools import product
from math import factorial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import harness
from harness import UsageError
from harness.cli import main
from harness.games.referee import Referee
from harness.tools.census.polya import inventory_by_ply
from strategies import Game
from strategies.symmetry import canonical_id, symmetries
from tests.conftest import run_cli

PNG = b"\x89PNG"


@pytest.fixture
def census(capsys, tmp_path):
    return lambda *args: (main(["census", "--out", str(tmp_path), *map(str, args)]), *capsys.readouterr())


def played_out(game):
    """Carry path counts forward with the plain referee: each ply's boards, with a way there and how many there are."""
    ply = {(0,) * game.cells: ([], 1)}
    for _ in range(game.cells + 1):
        yield {board: (Referee(game, moves).outcome, paths) for board, (moves, paths) in ply.items()}
        following = {}
        for moves, paths in ply.values():
            for move in Referee(game, moves).moves():
                board = tuple(Referee(game, [*moves, move]).board)
                following[board] = [*moves, move], paths + following.get(board, ([], 0))[1]
        ply = following


@pytest.mark.parametrize("name", ["2x2", "3x3", "3x4", "4x4k3", "4x4", "tritego"])
def test_the_json_holds_the_independent_counts(census, data, name):
    expected = json.loads((data / "truth" / "census.json").read_text())[name]
    status, out, _ = census(name, "--json")
    document = json.loads(out)
    assert (status, document["format"]) == (0, 1)
    assert {key: document[key] for key in expected} == expected


@pytest.mark.parametrize("name", ["1x1", "1x2k2", "1x9k3", "8x1k2", "2x3k1", "2x4", "4x2k3", "3x3k2"])
def test_the_counts_of_odd_games_match_paths_carried_forward(name):
    game, counted = Game.parse(name), harness.census(name)
    plies = list(played_out(game))
    ends = [[end for end in ply.values() if end[0] is not None] for ply in plies]
    results = Counter()
    for outcome, paths in (end for ply in ends for end in ply):
        results[outcome] += paths
    assert counted.positions_by_ply == tuple(map(len, plies))
    assert counted.classes_by_ply == tuple(len({canonical_id(game, board) for board in ply}) for ply in plies)
    assert counted.games_by_ply == tuple(sum(paths for _, paths in ply) for ply in ends)
    assert vars(counted.game_results) == {"x": results[1], "o": results[-1], "draw": results[0]}


@pytest.mark.parametrize("name", ["1x1", "1x6", "7x1", "2x3", "2x4", "3x3", "5x5", "3x7", "6x6", "7x7", "5x8"])
def test_the_inventory_matches_the_polynomial_multiplied_out(name):
    game, fixed = Game.parse(name), Counter()
    for symmetry in symmetries(game):
        powers = [np.arange(game.cells)]
        for _ in range(3):
            powers.append(powers[-1][list(symmetry)])
        terms = Counter({(0, 0): 1})
        for size in map(len, {frozenset(cycle) for cycle in zip(*powers, strict=True)}):
            grown = Counter()
            for ((xs, os), ways), (x, o) in product(terms.items(), [(0, 0), (size, 0), (0, size)]):
                grown[xs + x, os + o] += ways
            terms = grown
        fixed += terms
    expected = [fixed[(ply + 1) // 2, ply // 2] / len(symmetries(game)) for ply in range(game.cells + 1)]
    assert inventory_by_ply(game) == pytest.approx(expected, rel=1e-15)


def test_pentago_has_its_published_size_and_says_what_is_left_out(census):
    status, out, _ = census("pentago")
    assert status == 0
    assert "3,009,081,623,421,558" in out
    assert "(a_1^36 + 3 a_2^18 + 2 a_1^6 a_2^15 + 2 a_4^9) / 8" in out
    assert "Left out: the value" in out


def test_a_large_board_gets_exact_bounds_and_names_what_is_left_out(census):
    document = json.loads(census("15x15k5", "--json")[1])
    assert document["bounds"] == {"games": factorial(225), "positions": 3**225}
    assert document["inventory_by_ply"][:2] == [1, 36]
    assert {"value", "games", "positions", "classes"} <= set(document["left_out"]) - set(document)


def test_numbers_past_pythons_limit_on_digits_are_printed(tmp_path):
    run = run_cli("census", "40x40k5", "--json", cwd=tmp_path)
    document = json.loads(run.stdout, parse_int=len)
    assert document["bounds"]["games"] == 4434  # the digits of 1600!


def test_tritego_is_won_in_five_plies_along_its_main_line(census, tmp_path):
    document = json.loads(census("tritego", "--json")[1])
    assert (document["shortest_forced_win"], len(document["main_line"])) == (5, 5)
    assert Referee(Game.parse("tritego"), document["main_line"]).outcome == 1
    assert (tmp_path / "tritego-win.png").read_bytes().startswith(PNG)


@pytest.mark.parametrize("name", ["1x1", "3x3"])
def test_the_chart_joins_the_folder_and_disturbs_nothing_there(census, tmp_path, name):
    (tmp_path / "results.json").write_text("kept")
    assert str(tmp_path / f"census-{name}.png") in census(name)[1]
    assert sorted(path.name for path in tmp_path.iterdir()) == [f"census-{name}.png", "results.json"]
    assert (tmp_path / f"census-{name}.png").read_bytes().startswith(PNG)
    assert (tmp_path / "results.json").read_text() == "kept"


@pytest.mark.parametrize(
    ("args", "cause"),
    [(["4x5", "--memory", 300], "MB of memory"), (["chess"], "only be encoded"), (["4x5", "--out", __file__], "--out")],
)
def test_what_cannot_be_done_is_refused_with_the_cause(census, args, cause):
    status, out, err = census(*args)
    assert (status, out) == (2, "")
    assert cause in err


def test_every_position_of_3x3_comes_once_with_its_value_moves_and_ids():
    game, plies = Game(3, 3, 3), list(harness.every_position("3x3"))
    assert [{tuple(board) for board in ply.boards.tolist()} for ply in plies] == list(map(set, played_out(game)))
    assert Counter(np.concatenate([ply.values for ply in plies]).tolist()) == {1: 2936, -1: 1474, 0: 1068}
    assert sum(ply.best.any(axis=1).sum() for ply in plies) == 4520
    for ply in plies:
        assert ply.ids.tolist() == sorted(harness.board_id(game, board) for board in ply.boards)
        assert ply.canonical_ids.tolist() == [canonical_id(game, board) for board in ply.boards]


def test_a_game_too_large_to_list_is_refused_before_the_first_ply():
    with pytest.raises(UsageError, match="16 cells"):
        harness.every_position("4x5")


def test_ids_count_in_base_three_from_cell_0():
    assert harness.board_id("3x3", "XO./.X./...") == harness.board_id("3x3", [[1, -1, 0], [0, 1, 0], [0, 0, 0]]) == 88
    assert harness.canonical_id("3x3", ".../.../..O") == 2
    assert [board.index(1) for board in harness.boards_in_class("3x3", 3**8)] == [0, 2, 6, 8]


@given(st.sampled_from(["1x4", "3x3", "3x5", "pentago", "9x9k5"]), st.data())
def test_ids_and_their_inverses_agree(name, data):
    number = data.draw(st.integers(0, 3 ** Game.parse(name).cells - 1))
    board, alike = harness.board_from_id(name, number), harness.boards_in_class(name, number)
    assert harness.board_id(name, board) == number
    assert board in alike
    assert {harness.canonical_id(name, each) for each in alike} == {harness.board_id(name, alike[0])}


@pytest.mark.parametrize("number", [-1, 3**9, 1.5, "88"])
def test_what_is_no_id_is_refused(number):
    with pytest.raises(UsageError):
        harness.board_from_id("3x3", number)
