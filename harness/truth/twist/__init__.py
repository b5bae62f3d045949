"""Ground truth for Tritego and Pentago. Everything here is safe to call from several threads at once.

The compiled modules are imported on first use, so that importing this one costs nothing.
"""

from collections.abc import Callable, Sequence
from math import comb

from harness.games.family import family_of
from harness.games.lines import player_to_move
from strategies.game import EMPTY, TRITEGO, Game

FEWEST_STONES = 18
"""The earliest Pentago positions that `analyse` takes."""

_CHEAP_OPEN_CELLS = 13
_TRITEGO_BYTES: int = 3 * 3**TRITEGO.cells
_BYTES_PER_PLACEMENT = 32
_BYTES_PER_SET_OF_CELLS = 80


def in_reach(game: Game, board: Sequence[int]) -> bool:
    """Will `analyse` take this position?"""
    is_late = board.count(EMPTY) <= game.cells - FEWEST_STONES
    return game == TRITEGO or is_late or family_of(game).outcome(board) is not None


def reach(game: Game) -> int:
    """The most open cells at which `analyse` takes no more than about 50 ms."""
    return game.cells if game == TRITEGO else _CHEAP_OPEN_CELLS


def analyse(
    game: Game,
    board: Sequence[int],
    *,
    deadline: float | None = None,
    advance: Callable[[float], None] | None = None,
) -> tuple[int, tuple[int, ...]]:
    """The value for X of a position and every move that keeps it, in ascending order.

    `advance` is told of each fraction of the work as it is done; the fractions sum to 1. Past `deadline`, on the
    monotonic clock, raise TimeoutError. Raise ValueError for a position that is not `in_reach`.
    """
    result = family_of(game).outcome(board)
    if result is not None:
        if advance:
            advance(1.0)
        return result, ()
    if not in_reach(game, board):
        raise ValueError(f"this position is out of reach: {game} is solved from {FEWEST_STONES} stones")
    if game == TRITEGO:
        from harness.truth.twist.tritego import worths
    else:
        from harness.truth.twist.pentago import worths
    by_move = worths(board, deadline, advance)
    most = max(by_move.values())
    return most * player_to_move(board), tuple(move for move, worth in by_move.items() if worth == most)


def memory_needed(game: Game, board: Sequence[int]) -> int:
    """Bytes that `analyse` holds at most, or would if the position were in reach."""
    if family_of(game).outcome(board) is not None:
        return 0
    if game == TRITEGO:
        return _TRITEGO_BYTES
    open_cells = board.count(EMPTY)
    layers = [comb(open_cells, ply) * comb(ply, ply // 2) for ply in range(open_cells + 1)]
    widest = max(layers[::2]) + max(layers[1::2])
    return widest * _BYTES_PER_PLACEMENT + (_BYTES_PER_SET_OF_CELLS << open_cells)
