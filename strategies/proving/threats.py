"""Lines that are one or two marks from complete."""

from strategies.proving.bits import compiled, count, least, rest
from strategies.proving.frames import Frame, decide


@compiled
def winning_cells(frame: Frame, side: int) -> int:
    """The cells that would complete a line for this side."""
    cells = 0
    for index in range(frame.size[side]):
        gaps = frame.lines[side, index] & frame.open
        cells |= 0 if rest(gaps) else gaps
    return cells


@compiled
def widen(frame: Frame, side: int, zone: int, gaps_kept: int) -> int:
    """Add cells to a zone until it holds `gaps_kept` gaps of each of this side's lines, or all that the line has.

    Given every cell outside the result, the side still has no line (1), no threat (2), or no new way to make one (3).
    """
    for index in range(frame.size[side]):
        gaps = frame.lines[side, index] & frame.open
        while count(gaps & zone) < gaps_kept and gaps & ~zone:
            zone |= least(gaps & ~zone)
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
                    return int(pair | other)
        seen |= pair
    return 0


@compiled
def threatening_cells(frame: Frame, side: int, through: int) -> int:
    """The cells that would make a threat for this side, in a line that meets the cells `through`."""
    cells = 0
    for index in range(frame.size[side]):
        line = frame.lines[side, index]
        gaps = line & frame.open
        cells |= gaps if (count(gaps) == 2) & (line & through != 0) else 0
    return cells


@compiled
def win_at_once(frame: Frame) -> bool:
    """Decide the frame if the mover can complete a line."""
    wins = winning_cells(frame, frame.mover)
    if wins:
        frame.move = least(wins)
        decide(frame, frame.mover, widen(frame, 1 - frame.mover, frame.move, 1))
    return wins != 0


@compiled
def allow_only(frame: Frame, moves: int, danger: int, guard: int) -> None:
    """Rule out every other move, as too slow to meet the opponent's cells `danger`.

    That holds only while the mover has nothing faster, so a failure's zone must keep `guard` gaps in each of its lines.
    """
    frame.untried, frame.zone, frame.guard = moves, danger, guard
