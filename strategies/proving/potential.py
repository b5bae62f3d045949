"""The Erdős-Selfridge bound: a line with g gaps weighs 2^-g, and a defender to move holds any total under 1."""

from strategies.proving.bits import compiled, count, least, rest
from strategies.proving.frames import ATTACKER, DEFENDER, Frame, decide

ONE = 1 << 40


@compiled
def weight(gaps: int) -> int:
    """2^-gaps in units of 1/ONE, rounded up so that the bound stays safe."""
    return ONE >> min(count(gaps), 40)


@compiled
def potential(frame: Frame, cells: int) -> int:
    """The weight of the attacker's lines, were only these cells open and the other gaps the attacker's."""
    total = 0
    for index in range(frame.size[ATTACKER]):
        total += weight(frame.lines[ATTACKER, index] & cells)
    return total


@compiled
def hold_by_potential(frame: Frame) -> bool:
    """Decide the frame if the bound applies, with a zone from which every cell that can be spared is gone."""
    if frame.mover != DEFENDER or potential(frame, frame.open) >= ONE:
        return False
    zone = cells = frame.open
    while cells:
        cell, cells = least(cells), rest(cells)
        if potential(frame, zone ^ cell) < ONE:
            zone ^= cell
    decide(frame, DEFENDER, zone)
    return True
