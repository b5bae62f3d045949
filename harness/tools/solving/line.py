"""Playing a solved position out: the winner hurries, and the loser holds out."""

from collections.abc import Callable, Sequence
from typing import Protocol

from harness.games.family import family_of
from harness.games.lines import player_to_move
from harness.truth.mnk import proofs
from harness.truth.mnk.tactics import MnkTactics
from harness.truth.twist import forcing
from strategies.game import EMPTY, PENTAGO, TRITEGO, Game


class Tactics(Protocol):
    def quickest_win(self, board: Sequence[int], among: Sequence[int] = ()) -> int | None: ...

    def longest_defence(self, board: Sequence[int]) -> int: ...


def tactics_of(game: Game, effort: float = 1.0) -> Tactics | None:
    if game == TRITEGO:
        from harness.truth.twist.tritego import TritegoTactics  # a refusal should not wait for numpy to load

        return TritegoTactics()
    if game == PENTAGO:
        return forcing.PentagoTactics(effort)
    return MnkTactics(game, effort) if game.is_mnk else None


def play_out(
    game: Game,
    board: Sequence[int],
    value: int,
    best_moves: Callable[[Sequence[int]], Sequence[int]],
    first: Sequence[int] = (),
    effort: float = 1.0,
) -> tuple[int, ...] | None:
    """Moves that each keep the value, to the end of the game. The first is one of `first`, if that is given.

    `best_moves` gives one or more moves that keep the value of a later board. It is asked only where tactics do not
    decide. If it knows none, there is no line.
    """
    family, tactics, board, line = family_of(game), tactics_of(game, effort), list(board), []
    outcome = family.outcome(board)
    while outcome is None and EMPTY in board:
        player, move = player_to_move(board), None
        if tactics and value == -player:
            move = tactics.longest_defence(board)
        elif tactics and value == player:
            move = tactics.quickest_win(board, first)
        if move is None:
            if not (known := first or best_moves(board)):
                return None
            move = known[0]
        outcome = family.play(board, move, player)
        line.append(move)
        first = ()
    return tuple(line)


def proved_wins(game: Game, board: Sequence[int], deadline: float | None = None) -> Sequence[int]:
    """Some winning moves, if a search with its whole budget finds any. The player to move must not be lost."""
    if game.is_mnk:
        return proofs.prove(game, board, value_only=True, deadline=deadline).winning
    return proof.best if (proof := forcing.prove(board)) else ()
