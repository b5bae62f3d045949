"""A suite's positions are legal, decisive and rightly answered, from opening to ending."""

from itertools import chain

import pytest

from harness.games.referee import Referee
from harness.system import cache
from harness.tasks.move_selection.suite import suite_of
from harness.tasks.replay import turns_of
from strategies import Game
from strategies.proving import Prover
from strategies.selectors.rules import Rules
from strategies.symmetry import canonical_id


def positions_of(name):
    return suite_of(Game.parse(name), 0).scored


@pytest.mark.parametrize("name", ["3x3", "3x4", "tritego"])
def test_it_runs_from_opening_to_ending_and_some_move_is_always_wrong(name):
    game = Game.parse(name)
    stages = suite_of(game, 0).others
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
    for position in chain(*(part for stage, part in suite_of(game, 0).others.items() if stage != "threats")):
        assert Prover(game).best_moves(Referee(game, position.moves).board) == (position.value, position.best)


@pytest.mark.parametrize("name", ["3x4", "4x4", "5x5k4", "9x9k5"])
def test_winning_blocking_and_forking_are_not_enough(name):
    missed = 0
    for _, position in suite_of(Game.parse(name), 0).in_order():
        player = Rules(Game.parse(name))
        for turn in turns_of(position.moves):
            player.play(*turn)
        missed += not position.allows(player.choose(position.player))
    assert missed >= 4


def test_the_seed_alone_decides_it():
    game, make = Game.parse("3x4"), suite_of.__wrapped__
    with cache.fresh(True):
        assert make(game, 0) == suite_of(game, 0) != make(game, 1)


@pytest.mark.parametrize("name", ["5x5k4", "9x9k5"])
def test_a_larger_game_is_scored_on_equal_shares_of_its_skills_and_on_nothing_else(name):
    suite = suite_of(Game.parse(name), 0)
    assert {"forcing attack", "defence"} <= suite.skills.keys()
    assert len({len(part) for part in suite.skills.values()}) == 1
    assert {*suite.scored} == {*chain(*suite.skills.values())}
    assert suite.others["ending"]


def test_a_board_on_which_no_attack_gets_going_is_scored_from_the_table():
    suite = suite_of(Game.parse("5x5"), 0)
    assert (suite.skills, bool(suite.scored)) == ({}, True)
