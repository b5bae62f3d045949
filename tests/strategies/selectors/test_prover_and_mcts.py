"""The `prover` and `mcts` selectors."""

import random
import subprocess
import sys

import pytest

from harness.truth import oracle
from strategies import Game, X
from strategies.selectors.mcts import Mcts
from strategies.selectors.prover import Prover
from tests.strategies.proving.positions import mover_of, parse, quiet_boards, set_up


def test_the_prover_takes_a_win_at_once_over_a_slower_one():
    assert set_up(Prover, Game.parse("4x4k3"), parse("XX../..../...O/O...")).choose(X) == 2


def test_the_prover_still_blocks_in_a_lost_position():
    board = parse("XO./.X./...")
    assert set_up(Prover, Game.parse("3x3"), board).choose(mover_of(board)) == 8


def test_the_prover_starts_cold_and_counts_the_same_nodes_each_time():
    selectors = [Prover(Game.parse("5x5k4")) for _ in range(2)]
    moves = [selector.choose(X) for selector in selectors]
    assert moves[0] == moves[1]
    assert selectors[0].nodes == selectors[1].nodes > 100


def test_importing_the_selectors_loads_nothing_heavy():
    files = (
        "selectors.prover selectors.mcts selectors.easyai_negamax selectors.openspiel_alpha_beta win_checks.openspiel"
    )
    code = "".join(f"import strategies.{file}\n" for file in files.split()) + "import sys; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numba", "numpy", "pyspiel", "easyAI"} & set(loaded)


@pytest.mark.parametrize(("playouts", "least_right"), [(Mcts.playouts, 45), (5000, 60)])
def test_mcts_tends_to_perfect_play_and_leaves_the_position_alone(playouts, least_right, monkeypatch):
    monkeypatch.setattr(Mcts, "playouts", playouts)
    random.seed(1)
    game, right = Game.parse("3x3"), 0
    for board in quiet_boards(game, 7, 60):
        selector = set_up(Mcts, game, board)
        right += selector.choose(mover_of(board)) in oracle.analyse(game, board).best
        assert selector.board == board
    assert right >= least_right


def test_mcts_repeats_its_choices_under_one_seed():
    def choices():
        random.seed(2)
        return [Mcts(Game.parse("4x4")).choose(X) for _ in range(5)]

    first = choices()
    assert first == choices()
    assert len(set(first)) > 1


@pytest.mark.parametrize("name", ["1x1", "tritego", "pentago"])
def test_mcts_plays_a_legal_game_to_its_end(name, monkeypatch):
    monkeypatch.setattr(Mcts, "playouts", 10)
    random.seed(3)
    selector, player = Mcts(Game.parse(name)), X
    while selector.outcome() is None:
        move = selector.choose(player)
        assert move in selector.moves()
        selector.play(move, player)
        player = -player


@pytest.mark.parametrize(
    ("name", "prover", "mcts"),
    [("8x8k5", True, True), ("15x15k5", False, True), ("pentago", False, True), ("chess", False, False)],
)
def test_each_supports_the_games_it_can_play(name, prover, mcts):
    assert (Prover.supports(Game.parse(name)), Mcts.supports(Game.parse(name))) == (prover, mcts)
