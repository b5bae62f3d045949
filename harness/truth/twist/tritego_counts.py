"""Counting Tritego's positions, forwards from the empty board."""

from collections.abc import Callable, Iterator

import numpy as np

from harness.truth.twist.tritego import LATEST, solved
from harness.truth.twist.tritego_boards import (
    BOARDS,
    CELLS,
    POWERS,
    Flags,
    Ids,
    cells_with,
    classes_at,
    has_line,
    images,
    turns,
)
from strategies.game import EMPTY, O, X

_RESULTS = {"x": X, "o": O, "draw": 0}


def census(advance: Callable[[float], None] | None = None) -> dict[str, object]:
    """The counts, as `census --json` prints them. `advance` is told of each fraction of the work."""
    scores = solved(advance=(lambda fraction: advance(fraction / 2)) if advance else None)
    positions, classes = [], []
    by_value, terminal = dict.fromkeys(_RESULTS, 0), dict.fromkeys(_RESULTS, 0)
    for boards, finished in reachable_classes():
        alike = images(boards)
        sizes, values = alike.shape[1] // (alike == boards[:, None]).sum(axis=1), np.sign(scores[boards])
        positions.append(int(sizes.sum()))
        classes.append(len(boards))
        for name, result in _RESULTS.items():
            by_value[name] += int(sizes @ (values == result))
            terminal[name] += int(sizes @ (finished & (values == result)))
        if advance:
            advance(0.5 / (CELLS + 1))
    openings = scores[POWERS].tolist()
    return {
        "value": int(np.sign(scores[0])),
        "positions_by_ply": positions,
        "positions": sum(positions),
        "classes_by_ply": classes,
        "classes": sum(classes),
        "terminal": terminal,
        "positions_by_value": by_value,
        "inventory_by_ply": [len(classes_at(ply)) for ply in range(CELLS + 1)],
        "opening_values": np.sign(openings).tolist(),
        "opening_plies": [_plies(score) for score in openings],
        "shortest_forced_win": _plies(int(scores[0])),
    }


def reachable_classes() -> Iterator[tuple[Ids, Flags]]:
    """For each ply: the least board of every class that play reaches, and whether the game is over there."""
    placed, reached = np.zeros(BOARDS, np.bool_), np.zeros(BOARDS, np.bool_)
    reached[0] = True
    for ply in range(CELLS + 1):
        boards, mover = classes_at(ply), X if ply % 2 else O
        just_placed = boards[_any_image(placed, boards)]
        won_at_once = has_line(just_placed, mover)
        reached[just_placed[won_at_once]] = True
        reached[turns(just_placed[~won_at_once])] = True
        boards = boards[_any_image(reached, boards)]
        finished = has_line(boards, X) | has_line(boards, O) | (ply == CELLS)
        yield boards, finished
        going_on = boards[~finished]
        empty = cells_with(going_on, EMPTY)
        for cell in range(CELLS):
            placed[going_on[empty & 1 << cell != 0] + -mover % 3 * POWERS[cell]] = True


def _any_image(marked: Flags, boards: Ids) -> Flags:
    """Moves are made from one board of a class, so they may have marked any board of the next."""
    return np.asarray(marked[images(boards)].any(axis=1))


def _plies(score: int) -> int | None:
    """How long the game lasts when the winner hurries and the loser holds out."""
    return LATEST - abs(score) if score else None
