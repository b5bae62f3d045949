"""The depth-first search. It keeps its own stack, so that it can stop after any node and go on later."""

import hashlib
from pathlib import Path
from typing import Any

import numpy as np
from numba import from_dtype, int64, njit

from strategies.proving.bits import OPTIONS, compiled, least
from strategies.proving.examine import DOMINATION, SUPERSETS, TABLE, ZONES, examine
from strategies.proving.frames import DECIDED, FRAME, FRESH, SEARCHING, Array, Frame, decide, zone_needed
from strategies.proving.lines import drop_supersets, play
from strategies.proving.ordering import dominators, heaviest, taken_by_others, weigh_cells
from strategies.proving.table import ENTRY, copy_entries, recall, remember
from strategies.proving.threats import widen

PROGRESS = np.dtype([("ply", np.int64), ("nodes", np.int64), ("limit", np.int64), ("padding", np.int64, 13)])
"""Where one thread stands. It stops once `nodes` reaches `limit`. The padding keeps threads off one cache line."""

CATCH_UP_NODES = 256


@compiled
def next_move(frame: Frame, busy: int, rules: int) -> int:
    """The most promising move that may yet succeed, or none. The `busy` moves come last."""
    while frame.untried:
        move = heaviest(frame, frame.untried & ~busy or frame.untried)
        failed = dominators(frame, move) & ~frame.untried if rules & DOMINATION else 0
        frame.untried ^= move
        if not failed:
            return move
        if not failed & frame.zone:
            frame.zone |= least(failed)  # the argument needs one of them to stay open
    return 0


@compiled
def absorb(frame: Frame, child: Frame, rules: int) -> None:
    """Learn from a decided child. Any move outside the zone of a refutation fails to the same refutation."""
    zone = zone_needed(child)
    if child.winner == frame.mover:
        decide(frame, frame.mover, zone | frame.move)
    else:
        frame.zone |= zone
        if rules & ZONES:
            frame.untried &= zone


@compiled
def catch_up(stack: Array, ply: int, table: Array, images: Array) -> int:
    """The ply to go on from: this one, unless another thread has decided a position on the way to it."""
    for earlier in range(1, ply):
        if recall(table, stack[earlier], images):
            return earlier
    return ply


def _entry_points() -> tuple[Any, Any]:
    # numba renews a cached function when its own file or its closure changes, but not when a callee's file does.
    sources = hashlib.sha256(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py"))))).hexdigest()

    def advance(
        stacks: Array, progress: Array, worker: int, table: Array, images: Array, centrality: Array, rules: int
    ) -> None:
        """Search on one thread's stack until its root is decided or its limit is reached."""
        _ = sources
        stack, own = stacks[worker], progress[worker]
        while own.nodes < own.limit and stack[0].stage != DECIDED:
            frame = stack[own.ply]
            if frame.stage == FRESH:
                frame.started = own.nodes
                own.nodes += 1
                examine(stack, own.ply, table, images, rules)
                if frame.stage == SEARCHING:
                    weigh_cells(frame, centrality)
                if len(stacks) > 1 and rules & TABLE and own.nodes % CATCH_UP_NODES == 0:
                    own.ply = catch_up(stack, own.ply, table, images)
                continue
            if frame.stage == SEARCHING:
                # The first move usually succeeds, so threads share it, and part only once it has failed.
                frame.move = next_move(frame, taken_by_others(stacks, worker, own.ply) if frame.move else 0, rules)
                if frame.move:
                    own.ply += 1
                    play(frame, stack[own.ply], frame.move)
                    if rules & SUPERSETS:
                        drop_supersets(stack[own.ply], frame.mover, frame.move)
                    continue
                decide(frame, 1 - frame.mover, widen(frame, frame.mover, frame.zone, frame.guard))
            else:
                own.ply -= 1
                child, frame = frame, stack[own.ply]
                absorb(frame, child, rules)
            if frame.stage == DECIDED:
                remember(table, frame, images, own.nodes - frame.started)

    def rehash(old: Array, new: Array) -> None:
        _ = sources
        copy_entries(old, new)

    # Given their types, they compile on import, before any caller's clock has started.
    stacks, progress, table = from_dtype(FRAME)[:, ::1], from_dtype(PROGRESS)[::1], from_dtype(ENTRY)[::1]
    advance_types = (stacks, progress, int64, table, int64[:, :, :, ::1], int64[::1], int64)
    options = {"cache": True, "nogil": True, **OPTIONS}
    return njit(advance_types, **options)(advance), njit((table, table), **options)(rehash)


advance, rehash = _entry_points()
