"""A suite's positions are legal, decisive and rightly answered, from opening to ending."""

from collections import Counter

import pytest

from harness.games.referee import Referee
from harness.system import cache
from harness.tasks.move_selection.suite import suite_of
from harness.tasks.move_selection.timing import by_stage
from harness.tasks.replay import turns_of
from strategies import Game
from strategies.proving import Prover
from strategies.selectors.rules import Rules
from strategies.symmetry import canonical_id


def positions_of(name):
    return [position for _, position in suite_of(Game.parse(name), 0).in_order()]


@pytest.mark.parametrize("name", ["3x3", "3x4", "5x5k4", "9x9k5", "tritego"])
def test_it_runs_from_opening_to_ending_and_some_move_is_always_wrong(name):
    game = Game.parse(name)
    stages = suite_of(game, 0).stages
    assert list(stages) == ["opening", "middle game", "ending"]
    opening, middle, ending = ([len(each.moves) for each in stage] for stage in stages.values())
    assert 0 < min(opening) <= max(opening) <= min(middle) <= max(middle) < min(ending)
    boards = set()
    for position in positions_of(name):
        referee = Referee(game, position.moves)
        assert set() < set(position.best) < set(referee.moves())
        boards.add(tuple(referee.board))
    assert len(boards) == len(positions_of(name)) >= 60


def test_3x3_has_each_of_its_431_decisive_positions_once_up_to_symmetry():
    game, positions = Game.parse("3x3"), positions_of("3x3")
    assert len({canonical_id(game, Referee(game, each.moves).board) for each in positions}) == len(positions) == 431


@pytest.mark.parametrize("name", ["3x4", "5x5k4"])
def test_the_prover_finds_the_same_right_moves(name):
    game = Game.parse(name)
    for position in positions_of(name):
        assert Prover(game).best_moves(Referee(game, position.moves).board) == (position.value, position.best)


@pytest.mark.parametrize("name", ["3x4", "4x4", "5x5k4", "9x9k5"])
def test_winning_blocking_and_forking_are_not_enough(name):
    missed = 0
    for position in positions_of(name):
        player = Rules(Game.parse(name))
        for turn in turns_of(position.moves):
            player.play(*turn)
        missed += player.choose(position.player) not in position.best
    assert missed >= 4


def test_the_seed_alone_decides_it():
    game, make = Game.parse("3x4"), suite_of.__wrapped__
    with cache.fresh(True):
        assert make(game, 0) == suite_of(game, 0) != make(game, 1)


def test_an_opening_comes_first_and_any_first_part_has_its_share_of_each_stage():
    suite = suite_of(Game.parse("3x3"), 0)
    order = [stage for stage, _ in suite.in_order()]
    assert order[0] == "opening"
    for length in range(12, len(order)):
        seen = Counter(order[:length])
        assert all(abs(seen[name] - len(stage) * length / 431) < 2 for name, stage in suite.stages.items())


def test_the_timed_positions_are_from_the_suite():
    game = Game.parse("9x9k5")
    for name, work in by_stage(game, 0).items():
        assert set() < set(work.positions) <= {each.moves for each in suite_of(game, 0).stages[name]}
