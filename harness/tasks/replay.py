"""Bringing a strategy to a position. This runs in a worker."""

from collections.abc import Callable, Sequence
from typing import Any

from harness.system import heartbeat
from harness.user_scripts.interface import Adapter
from harness.workers import tracebacks
from harness.workers.session import Session
from harness.workers.tracebacks import Returned
from strategies import O, X

Moves = tuple[int, ...]
PLAYER_AT_DEPTH = (X, O)


def move_to(strategy: Any, standing: Moves, wanted: Moves) -> None:
    """Take back and play whatever leads from one sequence of moves to another."""
    shared = next((i for i, (a, b) in enumerate(zip(standing, wanted, strict=False)) if a != b), None)
    shared = min(len(standing), len(wanted)) if shared is None else shared
    for depth in reversed(range(shared, len(standing))):
        strategy.undo(standing[depth], PLAYER_AT_DEPTH[depth & 1])
    for depth in range(shared, len(wanted)):
        heartbeat.beat()
        strategy.play(wanted[depth], PLAYER_AT_DEPTH[depth & 1])


def in_own_terms(strategy: object, returned: Returned | None) -> Returned | None:
    """Foreign code may answer by printing or by a variable, and then its adapter knows better than `return`."""
    if not isinstance(strategy, Adapter):
        return returned
    return Returned(tracebacks.shorten(lambda: repr(strategy.answer)), returned.place if returned else None)


Turns = list[tuple[int, int]]


def play_all(games: Sequence[tuple[Callable[[int, int], object], Turns]]) -> None:
    for play, turns in games:
        for cell, player in turns:
            play(cell, player)


def instance_after(session: Session, turns: Turns) -> Any:
    """A new instance that has played these moves. They fall under the timing cap, lest they take minutes."""
    heartbeat.beat()
    strategy = session.instance()
    heartbeat.beat()
    heartbeat.slots[heartbeat.CAPPED] = not hasattr(strategy, "choose")
    play_all([(strategy.play, turns)])
    heartbeat.slots[heartbeat.CAPPED] = False
    return strategy


def turns_of(moves: Moves) -> Turns:
    return [(move, O if index % 2 else X) for index, move in enumerate(moves)]


def to_move(moves: Moves) -> int:
    return O if len(moves) % 2 else X
