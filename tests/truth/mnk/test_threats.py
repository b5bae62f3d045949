"""What threats prove, against the table and the prover."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.games.family import family_of
from harness.games.random_games import unfinished
from harness.games.referee import Referee
from harness.truth import oracle
from harness.truth.mnk import proofs
from harness.truth.mnk.position import each, lines_of
from harness.truth.mnk.puzzles import DEFENCE, FORCING_ATTACK, QUIET_ATTACK, SKILLS, puzzles
from harness.truth.mnk.threats import ChainSearch, ThreatSearch
from strategies import Game
from strategies.proving import Prover
from strategies.search import LineWatcher
from tests.strategies.proving.positions import mover_of, quiet_boards, set_up

GOMOKU = Game.parse("15x15k5")


def assert_sound(game, board, proof, value_of):
    player = mover_of(board)
    assert sorted(proof.winning + proof.losing + proof.unsettled) == [c for c, mark in enumerate(board) if not mark]
    for moves, value in (proof.winning, player), (proof.losing, -player):
        for move in moves:
            assert value_of([*board[:move], player, *board[move + 1 :]]) == value, (board, move)


@settings(max_examples=300)
@given(st.integers(1, 4), st.integers(1, 4), st.integers(1, 4), st.randoms(use_true_random=True))
def test_what_threats_prove_is_what_the_table_says(rows, cols, k, rng):
    game = Game(rows, cols, min(k, max(rows, cols)))
    board = list(Referee(game, unfinished(game, rng, rng.randint(1, game.cells)) or ()).board)
    assert_sound(game, board, proofs.prove(game, board), lambda after: oracle.analyse(game, after).value)


@pytest.mark.parametrize(("name", "open_cells"), [("5x6k4", 22), ("6x6k4", 26), ("6x7k4", 30), ("4x7k3", 25)])
def test_what_threats_prove_is_what_the_prover_says(name, open_cells, monkeypatch):
    monkeypatch.setattr(proofs, "WORK", 100_000)
    game, settled = Game.parse(name), 0
    prover = Prover(game)
    for board in quiet_boards(game, open_cells, 12):
        proof = proofs.prove(game, board)
        assert_sound(game, board, proof, lambda after: value(game, prover, after))
        settled += len(proof.winning + proof.losing)
    assert settled > 20


@settings(max_examples=200)
@given(st.sampled_from(["4x4k3", "3x5k3", "4x4", "2x6k2"]).map(Game.parse), st.randoms(use_true_random=True))
def test_a_win_by_chains_is_a_win_and_outlasts_a_mark_outside_its_zone(game, rng):
    referee = Referee(game, unfinished(game, rng, rng.randint(4, game.cells)) or ())
    lines = lines_of(game)
    own, other = lines.sides(referee.board)
    if ChainSearch(lines, 10**9).wins(own, other, threes=2):
        assert oracle.analyse(game, referee.board).value == referee.player
    if zone := ChainSearch(lines, 10**9).wins(own, other):
        for mark in each(lines.empty(own, other) & ~zone & ~other.wins):
            assert ThreatSearch(lines, 10**9).wins(*lines.play(other, own, mark))


def value(game, prover, board):
    outcome = family_of(game).outcome(board)
    return prover.value(board) if outcome is None else outcome


@pytest.mark.parametrize(
    ("name", "skill"),
    [
        *((name, FORCING_ATTACK) for name in ("5x5k4", "4x7k3", "6x6k4", "6x6k5", "7x7k5")),
        *((name, skill) for name in ("5x5k4", "5x6k4", "6x6k4") for skill in (QUIET_ATTACK, DEFENCE)),
    ],
)
def test_the_prover_agrees_that_each_miss_loses_and_each_attack_wins(name, skill):
    game = Game.parse(name)
    found, prover = puzzles(game, 1, skill, 6), Prover(game)
    assert len(found) > 1
    for puzzle in found:
        referee = Referee(game, puzzle.moves)
        board, player = list(referee.board), referee.player
        values = {move: value(game, prover, [*board[:move], player, *board[move + 1 :]]) for move in referee.moves()}
        assert {values[move] for move in values.keys() - {*puzzle.best, *puzzle.unsettled}} == {-player}
        assert skill == DEFENCE or {values[move] for move in puzzle.best} == {player}


@pytest.mark.parametrize("skill", SKILLS)
def test_only_a_forcing_attack_is_won_by_fours(skill):
    lines = lines_of(game := Game.parse("9x9k5"))
    found = puzzles(game, 0, skill, 4)
    sides = [lines.sides(Referee(game, puzzle.moves).board) for puzzle in found]
    assert [bool(ThreatSearch(lines, 10**9).by_fours(*each)) for each in sides] == [skill == FORCING_ATTACK] * 4


@pytest.fixture(scope="module")
def gomoku_puzzles():
    return puzzles(GOMOKU, 0, FORCING_ATTACK, 24)


def test_gomoku_puzzles_are_from_every_stage(gomoku_puzzles):
    marks = [len(puzzle.moves) for puzzle in set(gomoku_puzzles)]
    assert (len(marks), min(marks) < 20, max(marks) > 80) == (24, True, True)


def test_looking_one_move_ahead_fails_several_of_them(gomoku_puzzles):
    class OnePly(LineWatcher):
        def choose(self, player):
            return max(self.open_lines.decisive_moves(player) or self.moves(), key=lambda m: self.value(m, player))

        def value(self, move, player):
            self.play(move, player)
            value = self.open_lines.value(player)
            self.undo(move, player)
            return value

    boards = [Referee(GOMOKU, puzzle.moves).board for puzzle in gomoku_puzzles]
    choices = [set_up(OnePly, GOMOKU, board).choose(mover_of(board)) for board in boards]
    assert sum(choice not in puzzle.best for choice, puzzle in zip(choices, gomoku_puzzles, strict=True)) >= 4


def test_a_mark_outside_the_zone_leaves_the_win_standing(gomoku_puzzles):
    lines = lines_of(GOMOKU)
    for puzzle in gomoku_puzzles[:12]:
        own, other = lines.sides(Referee(GOMOKU, puzzle.moves).board)
        search = ThreatSearch(lines, 10**9)
        if (zone := search.by_fours(own, other)) and not other.wins:
            for mark in each(lines.empty(own, other) & ~zone):
                assert search.by_fours(*lines.play(other, own, mark))


def test_puzzles_depend_on_the_seed_alone():
    game = Game.parse("6x7k4")
    assert puzzles(game, 3, DEFENCE, 4) == puzzles(game, 3, DEFENCE, 4) != puzzles(game, 4, DEFENCE, 4)


@pytest.mark.parametrize("name", ["1x1", "9x9k2", "1x3", "12x12", "pentago"])
def test_a_game_without_races_has_no_puzzles(name):
    assert not any(puzzles(Game.parse(name), 0, skill, 12) for skill in SKILLS)
