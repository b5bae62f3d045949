"""Requests that make a selector play a game. They only collect its moves; the judge's referee has the board."""

import time
from collections.abc import Sequence

from harness.loading.engine import Engine
from harness.system import heartbeat
from harness.tasks.move_selection.in_worker import as_move
from harness.tasks.replay import PLAYER_AT_DEPTH
from harness.tools.tournament.move_clock import MoveClock
from harness.workers.session import Session, reseed


def begin(session: Session, moves: Sequence[int], seed: int, engine_time: float) -> float:
    """Start a game from these moves. Returns the CPU seconds that took.

    The selector's source is executed again, so that nothing that it learnt in one game can sway the next.
    """
    started = time.process_time()
    reseed(seed)
    session.reload()
    session.cls.prepare(session.game)
    if issubclass(session.cls, Engine):
        session.cls.play_games(engine_time)
    reseed(seed)
    heartbeat.beat()
    selector = session.instance()
    for depth, move in enumerate(moves):
        selector.play(move, PLAYER_AT_DEPTH[depth & 1])
    session.notes["playing"] = selector, MoveClock()
    return time.process_time() - started


def choose(session: Session, shown: int, moves: Sequence[int]) -> tuple[int | str, float]:
    """Its move, after these that follow the ones it has been shown, and its time. It may think in `play` too."""
    selector, clock = session.notes["playing"]

    def think() -> object:
        for depth, move in enumerate(moves, shown):
            selector.play(move, PLAYER_AT_DEPTH[depth & 1])
        return selector.choose(PLAYER_AT_DEPTH[(shown + len(moves)) & 1])

    answer, seconds = clock.time(think)
    heartbeat.beat()
    return as_move(answer), seconds
