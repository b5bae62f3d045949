"""Lines that are one or two marks from complete."""

from strategies.proving.bits import compiled, count
from strategies.proving.frames import Frame, decide


@compiled
def winning_cells(frame: Frame, side: int) -> int:
    """The cells that would complete a line for this side."""
    cells = 0
    for index in range(frame.size[side]):
        gaps = frame.lines[side, index] & frame.open
        cells |= 0 if gaps & (gaps - 1) else gaps
    return cells


@compiled
def widen(frame: Frame, side: int, zone: int, least: int) -> int:
    """Add cells to a zone until it holds `least` gaps of each of this side's lines, or all that the line has."""
    for index in range(frame.size[side]):
        gaps = frame.lines[side, index] & frame.open
        while count(gaps & zone) < least and gaps & ~zone:
            spare = gaps & ~zone
            zone |= spare & -spare
    return zone


@compiled
def find_fork(frame: Frame, side: int) -> int:
    """Three cells, of which one threatens to win on both the others; or none."""
    seen = 0
    for index in range(frame.size[side]):
        gaps = frame.lines[side, index] & frame.open
        pair = gaps if count(gaps) == 2 else 0
        if pair & seen:
            for earlier in range(index):
                other = frame.lines[side, earlier] & frame.open
                if count(other) == 2 and count(other & pair) == 1:
                    return pair | other
        seen |= pair
    return 0


@compiled
def win_at_once(frame: Frame) -> bool:
    """Decide the frame if the mover can complete a line."""
    wins = winning_cells(frame, frame.mover)
    if wins:
        decide(frame, frame.mover, widen(frame, 1 - frame.mover, wins & -wins, 1))
    return wins != 0


@compiled
def win_by_fork(frame: Frame) -> bool:
    """Decide the frame if the mover, who is under no threat, can make two threats with one mark."""
    fork = find_fork(frame, frame.mover)
    if fork:
        decide(frame, frame.mover, widen(frame, 1 - frame.mover, fork, 2))
    return fork != 0
