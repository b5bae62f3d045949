"""The positions that codecs are checked and measured on. All that the harness makes up are reached by legal play."""

import math
import os
from dataclasses import dataclass, replace
from random import Random

from harness.errors import UsageError
from harness.games.chess.random_games import covering_positions, played_positions
from harness.games.lines import boards_with_legal_counts
from harness.games.notation import format_board
from harness.games.position_text import read_texts
from harness.games.random_games import Moves, drawn_game, random_game
from harness.games.referee import Referee
from harness.settings import Settings
from harness.system.cache import cached
from harness.system.locked_cache import remembered
from harness.system.text_input import display_name
from harness.tasks.base import is_exhaustive
from harness.tasks.game_trees import every_position
from strategies import CHESS, Game

MOST_OWN_POSITIONS = 100_000  # they are all held in memory, with every codec's bits for them
_SAMPLE = 2_000
_LEAST_SAMPLE = 8
_SAMPLE_CELLS = 60_000
"""Large boards get fewer positions, since the cost of one grows with its cells."""
_MOVES_WITHOUT_A_DRAW = 500
"""Where no game fills the board, wins are put off for so many moves. Each further one is harder to find."""
_LEGAL_CHESS_POSITIONS = 4.8e44
"""John Tromp's estimate, from github.com/tromp/ChessPositionRanking. It counts neither clocks nor move numbers."""


@dataclass(frozen=True)
class Cases:
    sample: tuple[str, ...]
    """What sizes and times are measured on."""
    origin: str
    """Where the sample is from, to follow "N positions"."""
    generated: tuple[str, ...]
    """What the harness made up. A codec must hold every one."""
    lines: tuple[int, ...] = ()
    """The line numbers of a sample from the user's file, which a codec is allowed to refuse."""


def cases_for(game: Game, settings: Settings) -> Cases:
    if (path := settings.positions) is None:
        return _generated(game, settings.seed)
    own = _own_positions(game, path, os.stat(path).st_mtime_ns if os.path.isfile(path) else None)
    origin = f"from {display_name(path)}"
    return replace(_generated(game, settings.seed), sample=tuple(own.values()), origin=origin, lines=tuple(own))


@remembered(32)
@cached
def _generated(game: Game, seed: int) -> Cases:
    if is_exhaustive(game):
        positions = tuple(_after(game, moves) for moves, _ in every_position(game))
        return Cases(positions, "(all there are)", positions)
    if game == CHESS:
        sample, covering = played_positions(_SAMPLE, seed), covering_positions()
    else:
        sample, covering = _played(game, seed), _covering(game, seed)
    return Cases(tuple(sample), "from seeded legal play", tuple(dict.fromkeys(covering + sample)))


@remembered(1)
def _own_positions(game: Game, path: str, modified: int | None) -> dict[int, str]:
    """By line number. A pipe can be read only once; a file is read again when it has been `modified`."""
    positions = {}
    for number, position in read_texts(game, path):
        positions[number] = position
        if len(positions) > min(MOST_OWN_POSITIONS, MOST_OWN_POSITIONS * 250 // game.cells):
            raise UsageError(f"{display_name(path)} has more than {len(positions) - 1:,} positions. Give a sample.")
    if not positions:
        raise UsageError(f"{display_name(path)} holds no positions")
    return positions


def _sample_size(game: Game) -> int:
    return max(_LEAST_SAMPLE, min(_SAMPLE, _SAMPLE_CELLS // game.cells))


def _played(game: Game, seed: int) -> list[str]:
    """A few positions from each of many random games."""
    rng = Random(f"boards {game} {seed}")
    positions: list[str] = []
    while len(positions) < _sample_size(game):
        moves = random_game(game, rng)
        positions += (_after(game, moves[:ply]) for ply in rng.sample(range(len(moves) + 1), min(len(moves), 8)))
    return positions[: _sample_size(game)]


def _covering(game: Game, seed: int) -> list[str]:
    """What random games seldom show: the empty board, each mark on each cell or on a spread of them, full boards."""
    games: list[Moves] = [()]
    if game.is_mnk:
        rng, size = Random(f"cover {game} {seed}"), _sample_size(game)
        cells = [*range(0, game.cells - 1, math.ceil(game.cells / size)), game.cells - 1]
        games += [(cell,) for cell in cells]
        games += [(0 if cell else 1, cell) for cell in cells if game.k > 1]
        for _ in range(max(2, size // 16)):
            moves = drawn_game(game, rng) or random_game(game, rng, lasting=_MOVES_WITHOUT_A_DRAW)
            games += moves[:-1], moves
    return [_after(game, moves) for moves in games]


def _after(game: Game, moves: Moves) -> str:
    return format_board(game, Referee(game, moves).board)


def floor(game: Game, cases: Cases) -> tuple[float, str]:
    """The floor in bits, and the positions that it counts. To tell N positions apart takes log2 N bits."""
    if game == CHESS:
        basis = "about 4.8e44 legal positions without clocks, by Tromp's estimate; his ranking takes 153 bits"
        return math.log2(_LEGAL_CHESS_POSITIONS), basis
    if is_exhaustive(game):
        return math.log2(len(cases.generated)), f"the {len(cases.generated):,} positions of legal play"
    return math.log2(
        sum(boards_with_legal_counts(game.cells))
    ), "the boards with a legal number of each mark, wins ignored"
