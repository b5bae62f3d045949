"""Exact answers early in an m,n,k game, where threats alone decide it. Sets of cells are masks.

A threat is a move that leaves a line one mark short, so that the reply is forced. A run of threats that ends in two at
once is a proof of a win. The lack of one proves nothing, and then there is no answer.
"""

from collections.abc import Iterator, Sequence
from functools import cache

from harness.games.lines import winning_lines
from strategies.game import EMPTY, Game, O, X

_MOST_THREATS = 4


def winning_moves(game: Game, board: Sequence[int]) -> tuple[int, ...] | None:
    """Every move that wins, if the mover has one and every other move is shown to lose; else None.

    Only for a quiet board: None too if either player is one mark short of a line.
    """
    lines, mover = _masks(game), O if sum(board) else X
    own, other = (sum(1 << cell for cell, mark in enumerate(board) if mark == player) for player in (mover, -mover))
    if _gaps(lines, own, other, 1) or _gaps(lines, other, own, 1) or not _forces(lines, own, other, _MOST_THREATS):
        return None
    threats, best = _gaps(lines, own, other, 2), []
    for cell in (cell for cell, mark in enumerate(board) if mark == EMPTY):
        after = own | 1 << cell
        if threats >> cell & 1 and _threat_wins(lines, after, other, _MOST_THREATS):
            best.append(cell)
        elif not _forces(lines, other, after, _MOST_THREATS):
            return None
    return tuple(best)


def _forces(lines: Sequence[int], own: int, other: int, threats_left: int) -> bool:
    """Can the mover, who holds `own`, win by threats?"""
    if _gaps(lines, own, other, 1):
        return True
    blocks = _gaps(lines, other, own, 1)
    if not threats_left or blocks.bit_count() > 1:
        return False
    threats = _gaps(lines, own, other, 2) & (blocks or -1)
    return any(_threat_wins(lines, own | move, other, threats_left) for move in _each(threats))


def _threat_wins(lines: Sequence[int], own: int, other: int, threats_left: int) -> bool:
    """`own` has just made a threat, and the other, who is to move, cannot win at once."""
    blocks = _gaps(lines, own, other, 1)
    return blocks.bit_count() > 1 or _forces(lines, own, other | blocks, threats_left - 1)


def _gaps(lines: Sequence[int], own: int, other: int, short: int) -> int:
    """The open cells of the unblocked lines that `own` is so many marks short of."""
    cells = 0
    for line in lines:
        if not line & other and (gaps := line & ~own).bit_count() == short:
            cells |= gaps
    return cells


def _each(cells: int) -> Iterator[int]:
    while cells:
        yield cells & -cells
        cells &= cells - 1


@cache
def _masks(game: Game) -> tuple[int, ...]:
    return tuple(sum(1 << cell for cell in line) for line in winning_lines(game))
