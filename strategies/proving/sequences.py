"""Wins by a chain of threats, each of which leaves the opponent one reply.

Each threat must build on the one before, or block a threat of the opponent's. That misses some chains, which the full
search then finds, and spares this one from trying unrelated threats in every order.
"""

from strategies.proving.bits import compiled, count, least
from strategies.proving.frames import Array, decide
from strategies.proving.lines import play
from strategies.proving.threats import threatening_cells, widen, winning_cells


@compiled
def zone_of_chain(stack: Array, start: int, end: int) -> int:
    """Every cell played, and enough others that the opponent could never have won instead of blocking."""
    zone = 0
    while end >= start:
        threatened = stack[end + 1]
        zone = widen(threatened, threatened.mover, zone | threatened.move, 2) | stack[end].move
        end -= 2
    return zone


@compiled
def win_by_sequence(stack: Array, start: int) -> bool:
    """Decide the frame at `start`, where neither side has a threat, if a chain wins. The frames above are scratch."""
    ply, side = start, stack[start].mover
    stack[ply].untried = threatening_cells(stack[ply], side, stack[ply].open)
    while ply >= start:
        frame, threatened, blocked = stack[ply], stack[ply + 1], stack[ply + 2]
        if not frame.untried:
            ply -= 2
            continue
        frame.move = least(frame.untried)
        frame.untried ^= frame.move
        play(frame, threatened, frame.move)
        threatened.move = winning_cells(threatened, side)
        if count(threatened.move) > 1:
            decide(stack[start], side, zone_of_chain(stack, start, ply))
            return True
        play(threatened, blocked, threatened.move)
        counter = winning_cells(blocked, 1 - side)
        if count(counter) < 2:
            blocked.untried = threatening_cells(blocked, side, counter or frame.move) & (counter or blocked.open)
            ply += 2
    return False
