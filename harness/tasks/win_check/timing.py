"""The seeded work that contestants are timed on."""

from random import Random

from harness.games.random_games import random_game
from harness.system.cache import cached
from harness.tasks.win_check.workload import OneGame, Slices
from strategies import Game

WHOLE_GAMES_UP_TO = 64
"""Cells. On a larger board, only a slice of each game is timed."""
_MOVES_OF_WHOLE_GAMES = 400
_SLICES, _SLICE_LENGTH = 2, 64


@cached
def for_win_checks(game: Game, seed: int) -> Slices:
    """Random games in which nobody wins before the board is half full, so that larger boards hold more marks."""
    rng = Random(f"{seed} {game} timing")
    if game.cells > WHOLE_GAMES_UP_TO:
        games = [random_game(game, rng, lasting=game.cells // 2) for _ in range(_SLICES)]
        start = min(game.cells // 4, min(map(len, games)) // 2)
        return Slices(tuple(moves[: start + _SLICE_LENGTH] for moves in games), start)
    games = []
    while sum(map(len, games)) < _MOVES_OF_WHOLE_GAMES:
        games.append(random_game(game, rng, lasting=game.cells // 2))
    return Slices(tuple(games), 0)


def one_game(game: Game, seed: int) -> OneGame:
    return OneGame(for_win_checks(game, seed).games[0][:_SLICE_LENGTH])
