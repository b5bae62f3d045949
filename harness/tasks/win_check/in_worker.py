"""Requests that make a contestant play. They only collect its answers; the judge knows which are right."""

from collections.abc import Sequence
from typing import Any

from harness.system import heartbeat
from harness.tasks.replay import PLAYER_AT_DEPTH, Moves, in_own_terms, move_to
from harness.terms import Claim
from harness.user_scripts.interface import BoardAdapter
from harness.workers import tracebacks
from harness.workers.session import Session
from harness.workers.tracebacks import Returned
from strategies import Strategy, X

NOT_REACHED = 255
"""In place of a Claim."""


def accepts(cls: type[Any]) -> bool:
    return issubclass(cls, Strategy)


def play_tree(session: Session, moves: Sequence[int], depths: Sequence[int], by_undo: bool) -> bytes:
    """Play a tree of games, given in preorder, and return a Claim for each move.

    It steps back by `undo`, or else by replaying on a new instance, where a false claim replaces the first answer.
    """
    answers = session.notes["answers"] = bytearray()
    slots, path = heartbeat.slots, list[int]()
    strategy = session.instance()
    for node, (move, depth) in enumerate(zip(moves, depths, strict=True)):
        slots[heartbeat.CASE] = node
        if by_undo:
            while len(path) > depth:
                strategy.undo(moves[path.pop()], PLAYER_AT_DEPTH[len(path) & 1])
        elif len(path) > depth:
            del path[depth:]
            strategy, player = session.instance(), X
            for earlier in path:
                slots[heartbeat.BEATS] = earlier
                answer = strategy.play(moves[earlier], player)
                if answer and _as_claim(answer) is not Claim.UNFINISHED:  # the game went on from here
                    answers[earlier] = _as_claim(answer)
                player = -player
        answer = strategy.play(move, PLAYER_AT_DEPTH[depth & 1])
        answers.append(0 if answer is False else _as_claim(answer))
        path.append(node)
    return bytes(answers)


def judge_positions(session: Session, positions: Sequence[Moves]) -> bytes:
    """A board function's Claim for each position."""
    answers = session.notes["answers"] = bytearray()
    adapter = session.instance()
    for case, moves in enumerate(positions):
        heartbeat.slots[heartbeat.CASE] = case
        claim = adapter.claim(moves)
        answers.append(claim if adapter.was_reached else NOT_REACHED)
    return bytes(answers)


def answers_so_far(session: Session) -> bytes:
    """What the last request had collected when it raised."""
    return bytes(session.notes.get("answers", b""))


def watch_claim(
    session: Session, earlier: Sequence[Moves], moves: Moves, taken_back: bool
) -> tuple[Claim, Returned | None]:
    """The answer to the last of `moves`, after some earlier games, and the line that returned it."""
    strategy = session.instance()
    if isinstance(strategy, BoardAdapter):
        for position in earlier:
            strategy.claim(position)
        answer, returned = tracebacks.watch_return(session.code, strategy.claim, moves)
        return _as_claim(answer), in_own_terms(strategy, returned)
    standing: Moves = ()
    for game in earlier:
        move_to(strategy, standing, game)
        strategy, standing = (strategy, game) if taken_back else (session.instance(), ())
    move_to(strategy, standing, moves[:-1])
    player = PLAYER_AT_DEPTH[(len(moves) - 1) & 1]
    answer, returned = tracebacks.watch_return(session.code, strategy.play, moves[-1], player)
    return _as_claim(answer), in_own_terms(strategy, returned)


def claim_after(session: Session, moves: Moves) -> Claim:
    """The answer to the last of `moves`, from a new instance."""
    return watch_claim(session, (), moves, taken_back=False)[0]


def _as_claim(answer: object) -> Claim:
    if type(answer) is Claim:
        return answer
    return Claim.WON if answer else Claim.NO_WIN
