"""Requests that make a selector play a game. They only collect its moves; the judge's referee has the board."""

import os
import sys
from collections.abc import Sequence

from harness.loading.engine import Engine
from harness.system import heartbeat
from harness.tasks.move_selection.in_worker import as_move
from harness.tasks.replay import PLAYER_AT_DEPTH
from harness.workers.session import Session, reseed
from strategies import clock


def begin(session: Session, moves: Sequence[int], seed: int) -> float:
    """Start a game from these moves. Returns the seconds that took.

    The selector's source is executed again, so that nothing that it learnt in one game can sway the next.
    """
    stopwatch = clock.Stopwatch(clock.own_usage)
    reseed(seed)
    session.reload()
    session.cls.prepare(session.game)
    if issubclass(session.cls, Engine):
        session.cls.play_games()
    reseed(seed)
    heartbeat.beat()
    selector = session.instance()
    for depth, move in enumerate(moves):
        selector.play(move, PLAYER_AT_DEPTH[depth & 1])
    session.notes["playing"] = selector, _running_programs()
    return stopwatch.seconds(look_after=0)


def choose(session: Session, shown: int, moves: Sequence[int]) -> tuple[int | str, float, bool]:
    """Its move after these further ones, its time, and whether it read its clock. It may think in `play` too."""
    selector, programs = session.notes["playing"]

    def think() -> object:
        for depth, move in enumerate(moves, shown):
            selector.play(move, PLAYER_AT_DEPTH[depth & 1])
        return selector.choose(PLAYER_AT_DEPTH[(shown + len(moves)) & 1])

    if isinstance(selector, Engine):
        selector.wait_until_listening()
    looks = clock.looks
    answer, seconds = clock.timed_turn(think, programs)
    heartbeat.beat()
    return as_move(answer), seconds, clock.looks > looks


def _running_programs() -> list[int]:
    """Those that the player has started, such as an engine. Only Linux lets the clock follow them."""
    if sys.platform != "linux":
        return []
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)  # far cheaper than looking at every process
    except ChildProcessError:
        return []
    import psutil

    return [child.pid for child in psutil.Process().children(recursive=True)]
