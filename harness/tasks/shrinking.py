"""Making a counterexample as small as it will go."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from harness.games.random_games import Moves, alternate

T = TypeVar("T")
SECONDS = 6.0
"""For one shrinking. A larger counterexample is still a true one."""
_MOST_MOVES_FOR_EVERY_PAIR = 40


def fewest(items: Sequence[T], still_fails: Callable[[Sequence[T]], object]) -> list[T]:
    """Drop whatever the failure does not need, in blocks of halving size. Empty if it does not fail with them all."""
    if not items or not still_fails(items):
        return []
    deadline = time.monotonic() + SECONDS
    kept, block = list(items), len(items)
    while block > 1:
        block = (min(block, len(kept)) + 1) // 2
        start = 0
        while start < len(kept) > 1 and time.monotonic() < deadline:
            shorter = kept[:start] + kept[start + block :]
            if shorter and still_fails(shorter):
                kept = shorter
            else:
                start += block
    return kept


def shortest_game(moves: Moves, first_failing: Callable[[list[Moves]], Moves | None]) -> Moves:
    """Leave out moves for as long as `first_failing` finds a game among the shorter ones that still fails."""
    deadline = time.monotonic() + SECONDS
    while time.monotonic() < deadline:
        shorter = next(filter(None, map(first_failing, _shorter_games(moves))), None)
        if shorter is None:
            break
        moves = shorter
    return moves


def _shorter_games(moves: Moves) -> Iterator[list[Moves]]:
    """Groups of games with as many moves of each player left out, the boldest first. The last move stays."""
    block = (len(moves) - 1) // 2
    while block > 0:
        starts = range(0, len(moves) - 2 * block, 2 * block)
        yield [moves[:start] + moves[start + 2 * block :] for start in starts[:_MOST_MOVES_FOR_EVERY_PAIR]]
        block //= 2
    if len(moves) <= _MOST_MOVES_FOR_EVERY_PAIR:
        xs, os = moves[:-1:2], moves[1:-1:2]
        yield [
            (*alternate(xs[:i] + xs[i + 1 :], os[:j] + os[j + 1 :]), moves[-1])
            for i in range(len(xs))
            for j in range(len(os))
        ]
