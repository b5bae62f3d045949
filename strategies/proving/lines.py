"""Keep only the lines that matter. A cell in none of them is dead, and is never played."""

from strategies.proving.bits import compiled, least, rest
from strategies.proving.frames import ATTACKER, DEFENDER, FRESH, Frame


@compiled
def play(frame: Frame, child: Frame, move: int) -> None:
    """Make `child` the position after the move, which ends each of the opponent's lines through it."""
    for side in range(2):
        blocked = 0 if side == frame.mover else move
        kept = 0
        for index in range(frame.size[side]):
            line = frame.lines[side, index]
            child.lines[side, kept] = line
            kept += line & blocked == 0
        child.size[side] = kept
    child.open = frame.open & ~move
    child.mover = 1 - frame.mover
    child.stage = FRESH


@compiled
def cells_of(frame: Frame, side: int) -> int:
    """Every cell, open or not, in one of a side's lines."""
    cells = 0
    for index in range(frame.size[side]):
        cells |= frame.lines[side, index]
    return cells


@compiled
def drop_supersets(frame: Frame, side: int, move: int) -> None:
    """Forget each line whose gaps include all those of a line through `move`: it could never be completed sooner."""
    size = frame.size[side]
    for index in range(size):
        line = frame.lines[side, index]
        if line & move:
            gaps = line & frame.open
            for other in range(size):
                if (frame.lines[side, other] & gaps == gaps) & (other != index):
                    frame.lines[side, other] = 0
    kept = 0
    for index in range(size):
        line = frame.lines[side, index]
        frame.lines[side, kept] = line
        kept += line != 0
    frame.size[side] = kept


@compiled
def drop_twins(frame: Frame) -> None:
    """Forget each attacking line with two gaps that lie in no other line: the defender answers one with the other."""
    defended = cells_of(frame, DEFENDER)
    while True:
        seen = shared = defended
        for index in range(frame.size[ATTACKER]):
            line = frame.lines[ATTACKER, index]
            shared |= seen & line
            seen |= line
        kept = 0
        for index in range(frame.size[ATTACKER]):
            line = frame.lines[ATTACKER, index]
            private = line & frame.open & ~shared
            if rest(private):
                frame.paired |= least(private) | least(rest(private))
            else:
                frame.lines[ATTACKER, kept] = line
                kept += 1
        if kept == frame.size[ATTACKER]:
            return
        frame.size[ATTACKER] = kept
