"""The cases built for large boards are legal games, and leave out no line that a game can end with."""

from functools import cache
from itertools import combinations
from random import Random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from harness.tasks import shrinking
from harness.tasks.game_trees import Status
from harness.tasks.win_check import batches, mnk_cases
from strategies import Game, O, X
from tests.runs import is_legal, lines_of, wins

SHAPES = "1x10k1 1x10k2 1x10k5 1x12k6 1x11k11 12x1k3 2x5 2x6k3 2x7k6 3x4 4x3k4 3x4k1 3x5k2 3x7k5 4x4 5x4k3 6x7k4"
lines_of = cache(lines_of)


@st.composite
def games(draw):
    rows, cols = draw(st.integers(1, 6)), draw(st.integers(1, 7))
    return Game(rows, cols, draw(st.integers(1, max(rows, cols))))


def on_every_shape(test):
    for name in SHAPES.split():
        test = example(Game.parse(name), 0)(test)
    return settings(max_examples=20)(given(games(), st.integers(0, 99))(test))


def winnable(game):
    """Each line with each player who can fill it while the other, moving elsewhere, makes no line."""
    lines = lines_of(game)
    return {
        (line, player)
        for line in lines
        for player, replies in ((X, game.k - 1), (O, game.k))
        if any(frozenset(other) not in lines for other in combinations(set(range(game.cells)) - line, replies))
    }


def endings(game, cases):
    """The line, the winner and the last cell of each case that is a legal game."""
    legal = (moves for moves in cases if is_legal(game, lines_of(game), moves))
    return {(frozenset(moves[::-2]), X if len(moves) % 2 else O, moves[-1]) for moves in legal}


@on_every_shape
def test_every_line_is_won_by_each_player_with_each_cell_last(game, seed):
    wanted = {(line, player, cell) for line, player in winnable(game) for cell in line}
    assert endings(game, mnk_cases.each_cell_last(game, Random(seed))) == wanted


@on_every_shape
def test_the_lighter_cases_still_hold_every_line_for_each_player(game, seed):
    found = endings(game, mnk_cases.each_line_once(game, Random(seed)))
    assert {(line, player) for line, player, _ in found} == winnable(game)


@pytest.mark.parametrize("name", SHAPES.split())
def test_all_that_is_played_is_legal_and_rightly_labelled(name):
    game = Game.parse(name)
    lines, won = lines_of(game), set()
    for batch in batches.games_for(game, 1, False).batches:
        for node, moves, _ in batch.tree.walk():
            assert is_legal(game, lines, moves)
            status = Status.WON if wins(lines, moves) else Status.DRAWN if len(moves) == game.cells else Status.GOES_ON
            assert batch.tree.statuses[node] == status
            if status == Status.WON and batch.essential and len(moves) <= 2 * game.k:
                won.add((frozenset(moves[::-2]), X if len(moves) % 2 else O))
    assert won == winnable(game)


@given(st.sets(st.integers(0, 39), min_size=1, max_size=4))
def test_a_history_shrinks_to_what_the_failure_needs(needed):
    assert shrinking.fewest(range(40), needed.issubset) == sorted(needed)


@given(st.permutations(range(30)), st.sets(st.integers(0, 13), max_size=4))
def test_a_game_shrinks_to_the_marks_that_the_failure_needs(cells, turns):
    moves = tuple(cells[:29])
    needed = {moves[2 * turn] for turn in turns} | {moves[-1]}
    shrunk = shrinking.shortest_game(moves, lambda games: next((g for g in games if needed <= set(g[::2])), None))
    assert (set(shrunk[::2]), shrunk[-1], len(shrunk)) == (needed, moves[-1], 2 * len(needed) - 1)


@pytest.mark.parametrize("name", ["6x7k4", "8x8", "9x9k3", "15x15k5"])
def test_even_a_quick_check_has_a_win_at_every_move_that_can_have_one(name):
    game = Game.parse(name)
    trees = [batch.tree for batch in batches.games_for(game, 0, False).batches]
    won_at = {depth + 1 for tree in trees for depth, won in zip(tree.depths, tree.statuses, strict=True) if won == 1}
    assert won_at == set(range(2 * game.k - 1, game.cells + 1))


def test_cases_are_built_only_when_they_are_reached(monkeypatch):
    monkeypatch.setattr(mnk_cases, "near_misses", lambda *arguments: pytest.fail("built too early"))
    plan = batches.games_for.__wrapped__(Game.parse("64x64"), 0, True)
    assert next(iter(plan.batches)).essential


@pytest.mark.parametrize("name", ["2x3k2", "6x7k4"])
def test_cases_from_the_cache_are_those_that_were_made(name, tmp_path, monkeypatch):
    monkeypatch.setenv("MNK_HARNESS_CACHE", str(tmp_path))
    made = list(batches.games_for.__wrapped__(Game.parse(name), 0, False).batches)
    monkeypatch.setattr(batches, "trees_of", None)
    assert list(batches.games_for.__wrapped__(Game.parse(name), 0, False).batches) == made
