from functools import cache
from itertools import product

import pytest

from harness.games.referee import Referee
from harness.games.twist import turned
from harness.tasks.win_check.twist_cases import twist_games
from strategies import O, X
from strategies.game import PENTAGO, TRITEGO

every_set = pytest.mark.parametrize(
    ("game", "seed", "thorough"),
    [(game, *rest) for game in (TRITEGO, PENTAGO) for rest in [(0, True), (0, False), (7, False)]],
    ids=str,
)


def lines_on(game, board):
    return [(line, player) for line in game.lines for player in (X, O) if all(board[cell] == player for cell in line)]


@cache
def endings(game, seed, thorough):
    """How each game ends: (kind, line, player, last cell). The referee refuses a game that is not legal."""
    found = set()
    for moves in twist_games(game, seed, thorough):
        referee = Referee(game, moves[:-1])
        mover, (cell, turn), placed = referee.player, divmod(moves[-1], 8), referee.board.copy()
        placed[cell] = mover
        referee.play(moves[-1])
        lines = lines_on(game, referee.board)
        if lines_on(game, placed):
            kinds = ["placed"] if len(lines) == 1 else ["long"]
            after = {player for _, player in lines_on(game, turned(game, placed, turn))}
            kinds += ["placed, and the turn would break it"] * (mover not in after)
            kinds += ["placed, and the turn would help the other"] * (-mover in after)
        elif len(lines) == 1:
            kinds = ["own turn" if lines[0][1] == mover else "other's turn"]
        else:
            kinds = ["both"] * (referee.outcome == 0)
        found |= {(kind, line, player, cell) for kind in kinds for line, player in lines}
        if 0 not in referee.board:
            found.add(("full", bool(lines), referee.outcome, None))
    return found


@every_set
@pytest.mark.parametrize("kind", ["placed", "own turn", "other's turn", "both"])
def test_every_line_is_made_in_each_way_for_both_players(game, seed, thorough, kind):
    made = {(line, player) for each, line, player, _ in endings(game, seed, thorough) if each == kind}
    assert made == set(product(game.lines, (X, O)))


@every_set
def test_the_rare_endings_are_there(game, seed, thorough):
    found = endings(game, seed, thorough)
    assert ("full", True, O, None) in found
    assert ("full", game == TRITEGO, 0, None) in found  # no game of Tritego fills the board without a line
    kinds = {kind for kind, *_ in found}
    assert {"long", "placed, and the turn would break it", "placed, and the turn would help the other"} <= kinds


@pytest.mark.parametrize("game", [TRITEGO, PENTAGO], ids=str)
def test_thorough_games_end_every_line_on_each_of_its_cells(game):
    wanted = {("placed", line, player, cell) for line in game.lines for player in (X, O) for cell in line}
    assert wanted <= endings(game, 0, True)


def test_the_seed_decides_the_games():
    assert twist_games(TRITEGO, 3, False) == twist_games(TRITEGO, 3, False) != twist_games(TRITEGO, 4, False)
