import json
import random
import subprocess
import sys
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pytest

from harness.games.family import family_of
from harness.games.referee import Referee
from harness.truth import twist
from harness.truth.twist import forcing, tritego
from strategies import O, X
from strategies.game import PENTAGO, TRITEGO
from strategies.symmetry import board_from_id


def marks(text):
    return [{"X": X, "O": O, ".": 0}[mark] for mark in text if mark != "/"]


def solved_positions(path):
    return [(marks(board), int(value)) for board, value in map(str.split, path.read_text().splitlines())]


def quiet_game(game, stones, seed, threats=True):
    """A seeded game that is not over. Without `threats`, the player to move cannot win in one."""
    rng = random.Random(seed)
    while True:
        referee = Referee(game)
        for _ in range(stones * 10):
            if len(referee.history) < stones and referee.play(rng.choice(referee.moves())) is not None:
                referee.undo()
        if len(referee.history) == stones and (threats or not wins_within(referee, referee.player, 1)):
            return referee


def wins_within(referee, player, plies):
    @cache
    def wins(_board, left):
        if referee.outcome is not None or not left:
            return referee.outcome == player
        enough = any if referee.player == player else all
        return enough(after(referee, move, lambda: wins(tuple(referee.board), left - 1)) for move in referee.moves())

    return wins(tuple(referee.board), plies)


def after(referee, move, ask):
    referee.play(move)
    answer = ask()
    referee.undo()
    return answer


def plain_search(referee):
    """The value and the best moves, by minimax on the referee."""

    @cache
    def value(_board):
        if referee.outcome is not None:
            return referee.outcome
        player, best = referee.player, -1
        for move in referee.moves():
            best = max(best, player * value_after(move))
            if best == 1:
                break
        return best * player

    def value_after(move):
        return after(referee, move, lambda: value(tuple(referee.board)))

    result = value(tuple(referee.board))
    return result, tuple(move for move in referee.moves() if value_after(move) == result)


def test_the_census_of_tritego_matches_the_independent_one(data):
    expected = json.loads((data / "truth" / "census.json").read_text())["tritego"]
    steps = []
    census = tritego.census(steps.append)
    assert {key: census[key] for key in expected} == expected
    assert sum(steps) == pytest.approx(1)
    assert census["shortest_forced_win"] == 5
    assert (census["opening_values"], census["opening_plies"]) == ([X] * 16, [5] * 16)


@pytest.mark.parametrize("cell", [0, 1, 5])
def test_a_plain_search_finds_each_opening_of_tritego_won_on_the_fifth_ply(cell):
    referee = Referee(TRITEGO, [cell * 8 + 6])
    assert wins_within(referee, X, 4)
    assert not wins_within(referee, X, 3)


def test_tritego_values_match_the_independent_ones(data):
    positions = solved_positions(data / "truth" / "positions-tritego.txt")
    assert [twist.analyse(TRITEGO, board)[0] for board, _ in positions] == [value for _, value in positions]


@pytest.mark.parametrize(
    ("game", "stones"), [(TRITEGO, 9), (TRITEGO, 12), (TRITEGO, 15), *((PENTAGO, n) for n in range(31, 36))], ids=str
)
def test_best_moves_match_a_plain_search(game, stones):
    for seed in range(6):
        referee = quiet_game(game, stones, seed, threats=game == TRITEGO or seed < 2)
        assert twist.analyse(game, referee.board) == plain_search(referee)


def test_pentago_values_match_the_published_solution(public):
    late = [each for each in solved_positions(public / "pentago-positions.txt") if each[0].count(0) <= 14]
    assert {value for _, value in late} == {X, O, 0}
    assert [twist.analyse(PENTAGO, board)[0] for board, _ in late] == [value for _, value in late]


def test_best_moves_in_a_deeper_table_lead_to_positions_of_the_same_value():
    referee = quiet_game(PENTAGO, 24, seed=1, threats=False)
    value, best = twist.analyse(PENTAGO, referee.board)
    values = {move: after(referee, move, lambda: twist.analyse(PENTAGO, referee.board)[0]) for move in referee.moves()}
    assert value == max(values.values())
    assert best == tuple(move for move in values if values[move] == value) != tuple(values)


def test_a_finished_position_has_its_outcome_and_no_moves():
    assert twist.analyse(TRITEGO, marks("XXX./OOO./..../....")) == (0, ())
    assert twist.analyse(PENTAGO, marks("XXXXX./OOOO../....../....../....../......")) == (X, ())


def test_threads_get_the_answers_that_one_gets():
    boards = [quiet_game(PENTAGO, 25, seed).board for seed in range(8)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda board: twist.analyse(PENTAGO, board), boards))
    assert together == [twist.analyse(PENTAGO, board) for board in boards]


def test_a_solve_stops_at_its_deadline():
    with pytest.raises(TimeoutError):
        twist.analyse(PENTAGO, quiet_game(PENTAGO, 18, 0).board, deadline=time.monotonic())
    with pytest.raises(TimeoutError):
        tritego.solve(deadline=time.monotonic() - 1)


def test_a_solve_reports_all_its_progress_and_keeps_to_its_memory():
    board, steps = quiet_game(PENTAGO, 21, 0).board, []
    twist.analyse(PENTAGO, board)  # compile, and fill the tables that every solve shares
    tracemalloc.start()
    twist.analyse(PENTAGO, board, advance=steps.append)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert sum(steps) == pytest.approx(1)
    assert 0.9 < peak / twist.memory_needed(PENTAGO, board) <= 1


def test_reachable_boards_are_those_that_the_census_counts():
    """The one looks back from a board and the other forward from the start."""
    rng = np.random.default_rng(0)
    for ply, (reached, _) in enumerate(tritego.reachable_classes()):
        unreached = np.setdiff1d(tritego.classes_at(ply), reached)
        for number in rng.permutation(reached)[:25].tolist():
            family_of(TRITEGO).check_reachable(board_from_id(TRITEGO, number))
        for number in rng.permutation(unreached)[:25].tolist():
            with pytest.raises(ValueError, match=r"ended.* earlier"):
                family_of(TRITEGO).check_reachable(board_from_id(TRITEGO, number))


@pytest.mark.parametrize(
    "board", ["XXXXX./OOOOO./....../....../....../......", "XXXXX./OOO.../OO..../....../....../......"]
)
def test_positions_that_only_a_turn_produces_are_legal(board):
    family_of(PENTAGO).check_reachable(marks(board))


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        ("O...../....../....../....../....../......", "0 X and 1 O"),
        ("XX..../....../....../....../....../......", "2 X and 0 O"),
        ("XXXXX./....../....../....../....../OOOOO.", "no single turn"),  # no quadrant touches both lines
    ],
)
def test_an_impossible_board_is_refused_with_the_cause(board, cause):
    with pytest.raises(ValueError, match=cause):
        family_of(PENTAGO).check_reachable(marks(board))


def test_every_published_position_is_legal(public):
    for board, _ in solved_positions(public / "pentago-positions.txt"):
        family_of(PENTAGO).check_reachable(board)


def test_what_the_short_search_proves_is_what_the_table_finds(monkeypatch):
    monkeypatch.setattr(forcing, "BUDGET", 15_000)
    kinds = set()
    for seed in range(24):
        referee = quiet_game(PENTAGO, 24 + seed % 11, seed, threats=seed % 4 == 0)
        if proof := forcing.prove(referee.board):
            value, best = twist.analyse(PENTAGO, referee.board)
            assert proof.value == value
            assert proof.best == best if not proof.unsettled else set(proof.best) <= set(best)
            kinds.add((proof.value * referee.player, not proof.unsettled))
    assert {(1, True), (1, False), (-1, True)} <= kinds


def test_the_short_search_finds_a_win_in_one():
    at_once = forcing.prove(marks("O....O/.XXXX./....../....../....../O....O"))
    assert at_once.value == X
    assert {6 * 8, 11 * 8} <= set(at_once.best)


def test_the_short_search_finds_a_win_that_takes_two_moves():
    referee = quiet_game(PENTAGO, 16, 2, threats=False)
    proof = forcing.prove(referee.board)
    assert proof.value == X
    assert any(after(referee, move, lambda: wins_within(referee, X, 2)) for move in proof.best)


def test_an_early_position_is_refused_with_its_cost_and_a_citation():
    assert forcing.prove([0] * 36) is None
    with pytest.raises(ValueError, match="out of reach: pentago is solved from 18 stones"):
        twist.analyse(PENTAGO, quiet_game(PENTAGO, 17, 0).board)


def test_importing_the_solvers_loads_nothing_heavy():
    code = "import sys, harness.truth.twist; print({'numba', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
