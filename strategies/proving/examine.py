"""What the rules can say of a position without searching it, cheapest rule first."""

from strategies.proving.bits import compiled, count
from strategies.proving.frames import ATTACKER, DEFENDER, SEARCHING, Array, Frame, decide
from strategies.proving.lines import cells_of, drop_twins
from strategies.proving.mirrors import set_key
from strategies.proving.pairing import hold_by_pairing
from strategies.proving.potential import hold_by_potential
from strategies.proving.rules import Rule
from strategies.proving.sequences import win_by_sequence
from strategies.proving.table import recall
from strategies.proving.threats import allow_only, find_fork, threatening_cells, widen, win_at_once, winning_cells

THREATS, FORKS, SEQUENCES, SUPERSETS, TWINS, POTENTIAL, PAIRING, DOMINATION, ZONES, TABLE, SYMMETRY = map(int, Rule)


@compiled
def examine(stack: Array, ply: int, table: Array, images: Array, rules: int) -> None:
    """Decide a fresh frame if a rule can; else list its moves. The root skips the rules that would name no move."""
    frame = stack[ply]
    frame.paired = frame.move = 0
    if win_at_once(frame):
        return
    threats = winning_cells(frame, 1 - frame.mover)
    if rules & THREATS and count(threats) > 1:
        decide(frame, 1 - frame.mover, widen(frame, frame.mover, threats, 2))
        return
    if rules & TWINS:
        drop_twins(frame)
    if frame.size[ATTACKER] == 0:
        decide(frame, DEFENDER, 0)
        return
    frame.open &= cells_of(frame, ATTACKER) | cells_of(frame, DEFENDER)
    set_key(frame, images, images.shape[1] if rules & SYMMETRY else 1)
    if not (
        (rules & TABLE and ply and recall(table, frame, images))
        or (rules & POTENTIAL and ply and hold_by_potential(frame))
        or (rules & SEQUENCES and not threats and win_by_sequence(stack, ply))
        or (rules & PAIRING and frame.mover == ATTACKER and hold_by_pairing(frame))
    ):
        list_moves(frame, threats, rules)


@compiled
def list_moves(frame: Frame, threats: int, rules: int) -> None:
    frame.stage, frame.move = SEARCHING, 0
    fork = find_fork(frame, 1 - frame.mover) if rules & FORKS and not threats else 0
    if rules & THREATS and threats:
        allow_only(frame, threats, threats, 2)
    elif fork:
        allow_only(frame, fork | threatening_cells(frame, frame.mover, frame.open), fork, 3)
    else:
        allow_only(frame, frame.open, 0, 0)
