"""The depth-first search. It keeps its own stack, so that it can stop after any node and go on later."""

import hashlib
from pathlib import Path
from typing import Any

from numba import njit

from strategies.proving.bits import OPTIONS, compiled, count
from strategies.proving.frames import ATTACKER, DECIDED, DEFENDER, FRESH, SEARCHING, Array, Frame, decide
from strategies.proving.lines import cells_of, drop_supersets, drop_twins, play
from strategies.proving.mirrors import set_key
from strategies.proving.ordering import dominators, heaviest, weigh_cells
from strategies.proving.pairing import hold_by_pairing
from strategies.proving.potential import hold_by_potential
from strategies.proving.rules import Rule
from strategies.proving.table import copy_entries, recall, remember
from strategies.proving.threats import widen, win_at_once, win_by_fork, winning_cells

THREATS, FORKS, SUPERSETS, TWINS, POTENTIAL, PAIRING, DOMINATION, ZONES, TABLE, SYMMETRY, BLOCKING = map(int, Rule)


@compiled
def examine(frame: Frame, table: Array, images: Array, rules: int) -> None:
    """Decide a fresh frame without search if a rule can; else list the moves to try."""
    frame.paired = frame.zone = 0
    if win_at_once(frame):
        return
    threats = winning_cells(frame, 1 - frame.mover) if rules & THREATS else 0
    if count(threats) > 1:
        decide(frame, 1 - frame.mover, widen(frame, frame.mover, threats, 2))
        return
    if rules & FORKS and rules & THREATS and not threats and win_by_fork(frame):
        return
    if rules & TWINS:
        drop_twins(frame)
    if frame.size[ATTACKER] == 0:
        decide(frame, DEFENDER, 0)
        return
    frame.open &= cells_of(frame, ATTACKER) | cells_of(frame, DEFENDER)
    set_key(frame, images, images.shape[1] if rules & SYMMETRY else 1)
    if rules & TABLE and recall(table, frame, images):
        return
    if rules & POTENTIAL and hold_by_potential(frame):
        return
    if rules & PAIRING and frame.mover == ATTACKER and hold_by_pairing(frame):
        return
    frame.stage = SEARCHING
    frame.untried = threats if threats else frame.open
    if threats:
        frame.zone = threats
    frame.may_block = threats
    weigh_cells(frame)


@compiled
def next_move(frame: Frame, rules: int) -> int:
    """The most promising move that may yet succeed, or none."""
    while frame.untried:
        move = heaviest(frame, frame.untried)
        failed = dominators(frame, move) & ~frame.untried if rules & DOMINATION and not frame.may_block else 0
        frame.untried ^= move
        if not failed:
            return move
        if not failed & frame.zone:
            frame.zone |= failed & -failed
    return 0


@compiled
def absorb(frame: Frame, child: Frame, rules: int) -> None:
    """Learn from a decided child. Any move outside the zone of a refutation fails to the same refutation."""
    zone = child.zone | (child.paired if child.winner == DEFENDER else 0)
    if child.winner == frame.mover:
        decide(frame, frame.mover, zone | frame.move)
    else:
        frame.zone |= zone
        if rules & ZONES:
            frame.untried &= zone


@compiled
def run(stack: Array, progress: Array, table: Array, images: Array, rules: int, budget: int) -> None:
    ply, nodes = progress[0], progress[1]
    stop = nodes + budget
    while nodes < stop:
        frame = stack[ply]
        if frame.stage == FRESH:
            frame.started = nodes
            nodes += 1
            examine(frame, table, images, rules)
        elif frame.stage == SEARCHING:
            frame.move = next_move(frame, rules)
            if frame.move:
                ply += 1
                play(frame, stack[ply], frame.move)
                if rules & SUPERSETS:
                    drop_supersets(stack[ply], frame.mover, frame.move)
            else:
                decide(
                    frame, 1 - frame.mover, widen(frame, frame.mover, frame.zone, 2) if frame.may_block else frame.zone
                )
                remember(table, frame, images, nodes - frame.started)
        elif ply:
            ply -= 1
            absorb(stack[ply], frame, rules)
            if stack[ply].stage == DECIDED:
                remember(table, stack[ply], images, nodes - stack[ply].started)
        else:
            break
    progress[0], progress[1] = ply, nodes


def _entry_points() -> tuple[Any, Any]:
    # numba renews a cached function when its own file or its closure changes, but not when a callee's file does.
    sources = hashlib.sha256(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py"))))).hexdigest()

    def advance(stack: Array, progress: Array, table: Array, images: Array, rules: int, budget: int) -> None:
        _ = sources
        run(stack, progress, table, images, rules, budget)

    def rehash(old: Array, new: Array) -> None:
        _ = sources
        copy_entries(old, new)

    entry_point = njit(cache=True, nogil=True, **OPTIONS)
    return entry_point(advance), entry_point(rehash)


advance, rehash = _entry_points()
