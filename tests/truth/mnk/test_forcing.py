"""What threats alone prove, against the table and the prover."""

from random import Random

import pytest

from harness.games.random_games import unfinished
from harness.games.referee import Referee
from harness.tasks.move_selection.cases import openings
from harness.truth import oracle
from harness.truth.mnk import forcing
from strategies import Game
from strategies.proving import Prover


@pytest.mark.parametrize("name", ["4x4k3", "3x5k3", "5x3k3", "3x4k3"])
def test_whatever_threats_decide_is_what_the_table_says(name):
    game, rng, decided = Game.parse(name), Random(0), 0
    for _ in range(1500):
        referee = Referee(game, unfinished(game, rng, rng.randrange(game.cells - 8, game.cells)) or ())
        if best := forcing.winning_moves(game, referee.board):
            decided += 1
            assert oracle.analyse(game, referee.board) == oracle.Analysis(referee.player, best)
    assert decided > 0


@pytest.mark.parametrize("name", ["5x5k3", "4x7k3", "6x6k4"])
def test_the_prover_agrees_on_openings_past_the_table(name):
    game = Game.parse(name)
    found = openings(game, 0, 200 if game.k > 3 else 15)
    assert found
    for question in found:
        assert Prover(game).best_moves(Referee(game, question.moves).board) == (question.value, question.best)
