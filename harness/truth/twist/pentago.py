"""Solving every completion of a late Pentago position backwards, with no pruning to get wrong.

The table runs over placements, and each entry holds all the orientations at once: see `orientations`.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from harness.games.family import family_of
from harness.games.lines import player_to_move
from harness.games.twist import TURNS, winning_placements
from harness.truth.indexing import first_marks, layer_size, ranks, subsets
from harness.truth.threads import over_rows
from harness.truth.twist.orientations import after_turn, line_placements, mask_of
from harness.truth.twist.pentago_kernel import WORDS_PER_ENTRY, Words, columns, halves, solve_rows
from strategies.game import EMPTY, PENTAGO

_WORDS_PER_CACHE_LINE = 8


def worths(
    board: Sequence[int], deadline: float | None = None, advance: Callable[[float], None] | None = None
) -> dict[int, int]:
    """What each move on an unfinished board is worth to its player: 1, 0 or -1."""
    player = player_to_move(board)
    open_cells = [cell for cell, mark in enumerate(board) if mark == EMPTY]
    lines = [_lines(board, side, open_cells) for side in (player, -player)]
    entries = dict(zip(open_cells, _first_layer(lines, len(open_cells), deadline, advance)[:, 0].tolist(), strict=True))
    at_once = winning_placements(PENTAGO, board, player)
    return {
        move: 1 if move // TURNS in at_once else _worth(entries[move // TURNS], after_turn(move % TURNS))
        for move in family_of(PENTAGO).moves(board, player)
    }


def _worth(entry: list[int], orientation: int) -> int:
    wins, holds = entry[0] | entry[1] << 64, entry[2] | entry[3] << 64
    return 1 if wins & orientation else 0 if holds & orientation else -1


def _lines(board: Sequence[int], player: int, open_cells: list[int]) -> Words:
    """[parity, open cells taken]: the two words of the orientations in which the player then has a line."""
    table = np.zeros((2, 1 << len(open_cells), 2), np.uint64)
    blocked = mask_of(board, -player)
    for line, by_parity in line_placements().items():
        if not line & blocked:
            needed = sum(1 << i for i, cell in enumerate(open_cells) if line >> cell & 1)
            table[:, needed] |= np.array([divmod(orientations, 1 << 64)[::-1] for orientations in by_parity], np.uint64)
    for i in range(len(open_cells)):  # more marks keep every line
        pairs = table.reshape(-1, 2, 2 << i)
        pairs[:, 1] |= pairs[:, 0]
    return table


def _first_layer(
    lines: list[Words], cells: int, deadline: float | None, advance: Callable[[float], None] | None
) -> Words:
    """Work back from the full board to the positions after one move."""
    sizes = [layer_size(cells, ply) for ply in range(1, cells + 1)]
    total = sum(sizes)
    report = (lambda entries: advance(entries / total)) if advance else None
    # Odd and even plies each reuse one buffer, since fresh pages cost as much as solving them.
    buffers = [_aligned(max(sizes[start::2], default=0) * WORDS_PER_ENTRY) for start in (1, 0)]
    later = np.empty((0, 0, WORDS_PER_ENTRY), np.uint64)
    for ply in range(cells, 0, -1):
        parity = ply % 2
        movers, shared = subsets(cells, first_marks(ply)), columns(cells - first_marks(ply), ply // 2)
        layer = buffers[parity][: sizes[ply - 1] * WORDS_PER_ENTRY].reshape(len(movers), -1, WORDS_PER_ENTRY)
        movers_lines, repliers_lines = lines[1 - parity][parity], lines[parity][parity]
        work = partial(solve_rows, layer, later, movers, shared, halves(), ranks(cells), movers_lines, repliers_lines)
        over_rows(work, len(movers), len(shared.patterns), deadline, report)
        later = layer
    return later


def _aligned(words: int) -> Words:
    """A buffer that starts on a cache line, so that no entry lies across two."""
    spare = np.empty(words + _WORDS_PER_CACHE_LINE, np.uint64)
    return spare[-spare.ctypes.data // spare.itemsize % _WORDS_PER_CACHE_LINE :]
