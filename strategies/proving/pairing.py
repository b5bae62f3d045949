"""Pairing strategies: if disjoint pairs of cells put a pair in every attacking line, the defender holds.

Whenever the attacker takes one cell of a pair, the defender takes the other. The pairs are sought greedily, so some
pairings are missed, which costs only time. Here a set of lines is a word too, by their places in the frame.
"""

from strategies.proving.bits import compiled, count, first, rest
from strategies.proving.frames import ATTACKER, DEFENDER, Frame, decide


@compiled
def index_lines(frame: Frame) -> None:
    """Note, for each open cell, the set of attacking lines through it."""
    for cell in range(64):
        frame.through[cell] = 0
    for index in range(frame.size[ATTACKER]):
        gaps = frame.lines[ATTACKER, index] & frame.open
        while gaps:
            frame.through[first(gaps)] |= 1 << index
            gaps = rest(gaps)


@compiled
def tightest_line(frame: Frame, unpaired: int, free: int) -> int:
    """The free cells of the unpaired line that has fewest."""
    fewest = 1 << 20
    while unpaired:
        index = first(unpaired)
        fewest = min(fewest, count(frame.lines[ATTACKER, index] & free) << 6 | index)
        unpaired = rest(unpaired)
    cells: int = frame.lines[ATTACKER, fewest & 63] & free
    return cells


@compiled
def best_pair(frame: Frame, cells: int, unpaired: int) -> tuple[int, int]:
    """The two of these cells that serve most lines and take a cell from fewest others."""
    best = -1 << 30
    while cells:
        one = first(cells)
        cells = rest(cells)
        others = cells
        while others:
            two = first(others)
            others = rest(others)
            served = count(frame.through[one] & frame.through[two] & unpaired)
            robbed = count((frame.through[one] ^ frame.through[two]) & unpaired)
            best = max(best, (2 * served - robbed) << 12 | one << 6 | two)
    return best >> 6 & 63, best & 63


@compiled
def hold_by_pairing(frame: Frame) -> bool:
    """Decide the frame if a pairing is found. Its cells are the zone."""
    if frame.size[ATTACKER] > 63:
        return False
    index_lines(frame)
    unpaired = ~(-1 << frame.size[ATTACKER])
    free = frame.open
    while unpaired:
        cells = tightest_line(frame, unpaired, free)
        if count(cells) < 2:
            return False
        one, two = best_pair(frame, cells, unpaired)
        unpaired &= ~(frame.through[one] & frame.through[two])
        free &= ~(1 << one | 1 << two)
    decide(frame, DEFENDER, frame.open ^ free)
    return True
