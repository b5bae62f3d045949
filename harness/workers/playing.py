"""Requests that make a contestant play. They only collect its answers; the judge knows which are right."""

import operator
import random
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

from harness.loading.adapter import Adapter, BoardAdapter
from harness.terms import Claim
from harness.workers import blame, pulse
from harness.workers.blame import Returned
from harness.workers.session import Session, reseed
from strategies import O, Selector, X

Moves = tuple[int, ...]
_PLAYER_AT_DEPTH = (X, O)


class Trial(NamedTuple):
    """One instance of a selector is shown these moves, and asked to choose after each of these numbers of them."""

    moves: Moves
    asks: tuple[int, ...]
    seed: int


class Choice(NamedTuple):
    move: int | str
    """The `repr` of an answer that is no integer."""
    used_chance: bool
    changed_board: bool


def play_tree(session: Session, moves: Sequence[int], depths: Sequence[int], by_undo: bool) -> bytes:
    """Play a tree of games, given in preorder, and return a Claim for each move.

    It steps back by `undo`, or else by replaying on a new instance, where a false claim replaces the first answer.
    """
    answers = session.notes["answers"] = bytearray()
    slots, path = pulse.slots, list[int]()
    strategy = session.instance()
    for node, (move, depth) in enumerate(zip(moves, depths, strict=True)):
        slots[pulse.CASE] = node
        if by_undo:
            while len(path) > depth:
                strategy.undo(moves[path.pop()], _PLAYER_AT_DEPTH[len(path) & 1])
        elif len(path) > depth:
            del path[depth:]
            strategy, player = session.instance(), X
            for earlier in path:
                slots[pulse.BEATS] = earlier
                answer = strategy.play(moves[earlier], player)
                if answer and _as_claim(answer) is not Claim.UNFINISHED:  # the game went on from here
                    answers[earlier] = _as_claim(answer)
                player = -player
        answer = strategy.play(move, _PLAYER_AT_DEPTH[depth & 1])
        answers.append(0 if answer is False else _as_claim(answer))
        path.append(node)
    return bytes(answers)


def judge_positions(session: Session, positions: Sequence[Moves]) -> bytes:
    """A board function's Claim for each position."""
    answers = session.notes["answers"] = bytearray()
    adapter = session.instance()
    for case, moves in enumerate(positions):
        pulse.slots[pulse.CASE] = case
        answers.append(adapter.claim(moves))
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
        answer, returned = blame.watch_return(session.code, strategy.claim, moves)
        return _as_claim(answer), _in_own_terms(strategy, returned)
    standing: Moves = ()
    for game in earlier:
        _reach(strategy, standing, game)
        strategy, standing = (strategy, game) if taken_back else (session.instance(), ())
    _reach(strategy, standing, moves[:-1])
    player = _PLAYER_AT_DEPTH[(len(moves) - 1) & 1]
    answer, returned = blame.watch_return(session.code, strategy.play, moves[-1], player)
    return _as_claim(answer), _in_own_terms(strategy, returned)


def claim_after(session: Session, moves: Moves) -> Claim:
    """The answer to the last of `moves`, from a new instance."""
    return watch_claim(session, (), moves, taken_back=False)[0]


def choose_all(session: Session, trials: Sequence[Trial]) -> list[list[Choice]]:
    """For each trial, the selector's choice at each ask."""
    choices = []
    for case, trial in enumerate(trials):
        pulse.slots[pulse.CASE] = case
        choices.append(_run_trial(session, trial, watch=False)[0])
    return choices


def watch_choice(session: Session, earlier: Sequence[Trial], trial: Trial) -> tuple[Choice, Returned | None]:
    """The last choice of a trial, after some earlier trials, and the line that returned it."""
    choose_all(session, earlier)
    choices, returned = _run_trial(session, trial, watch=True)
    return choices[-1], returned


def asked_when_stopped(session: Session) -> int:
    """How many moves the selector had been shown when it raised."""
    return int(session.notes.get("shown", 0))


def _run_trial(session: Session, trial: Trial, watch: bool) -> tuple[list[Choice], Returned | None]:
    pulse.beat()
    session.notes["shown"] = 0
    reseed(trial.seed)
    selector = session.instance()
    choices, returned, shown = [], None, 0
    for ask in trial.asks:
        session.notes["shown"] = ask
        _reach(selector, trial.moves[:shown], trial.moves[:ask])
        shown, player = ask, _PLAYER_AT_DEPTH[ask & 1]
        reseed(trial.seed)
        chance, board = _state_of_chance(), _board(selector)
        pulse.beat()
        if session.code and session.code.check and selector.outcome() is not None:
            choices.append(Choice("no move, as its win check says that the game is over", False, False))
            continue
        if watch and ask == trial.asks[-1]:
            answer, returned = blame.watch_return(session.code, selector.choose, player)
        else:
            answer = selector.choose(player)
        choices.append(Choice(_as_move(answer), _state_of_chance() != chance, _board(selector) != board))
    return choices, _in_own_terms(selector, returned)


def _reach(strategy: Any, standing: Moves, wanted: Moves) -> None:
    """Take back and play whatever leads from one sequence of moves to another."""
    shared = next((i for i, (a, b) in enumerate(zip(standing, wanted, strict=False)) if a != b), None)
    shared = min(len(standing), len(wanted)) if shared is None else shared
    for depth in reversed(range(shared, len(standing))):
        strategy.undo(standing[depth], _PLAYER_AT_DEPTH[depth & 1])
    for depth in range(shared, len(wanted)):
        pulse.beat()
        strategy.play(wanted[depth], _PLAYER_AT_DEPTH[depth & 1])


def _as_claim(answer: object) -> Claim:
    if type(answer) is Claim:
        return answer
    return Claim.WON if answer else Claim.NO_WIN


def _as_move(answer: Any) -> int | str:
    if not isinstance(answer, bool):
        try:
            if abs(move := operator.index(answer)) < 2**31:
                return int(move)
        except TypeError:
            pass
    return blame.shorten(lambda: repr(answer))


def _in_own_terms(strategy: object, returned: Returned | None) -> Returned | None:
    """Foreign code may answer by printing or by a variable, and then its adapter knows better than `return`."""
    if not isinstance(strategy, Adapter):
        return returned
    return Returned(blame.shorten(lambda: repr(strategy.answer)), returned.place if returned else None)


def _board(selector: object) -> list[int] | None:
    """The board that `Selector` keeps. A subclass may have put something of its own under the name `board`."""
    position = getattr(selector, "_position", None) if isinstance(selector, Selector) else None
    return list(position.board) if position is not None and hasattr(position, "board") else None


def _state_of_chance() -> object:
    numpy_random = sys.modules.get("numpy.random")
    return random.getstate(), numpy_random.get_state()[2] if numpy_random else None
