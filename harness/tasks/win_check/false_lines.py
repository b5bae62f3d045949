"""Which marks a false win rests on, found by moving them."""

from collections.abc import Callable, Collection
from contextlib import suppress
from random import Random

from harness.games.random_games import Moves
from harness.games.referee import Referee
from strategies.game import Game

_MOST_MOVES = 60
_TRIALS = 8


def false_line(game: Game, moves: Moves, claims_a_win: Callable[[Moves], bool]) -> Moves:
    """The marks that each end the claim when moved, if it outlasts moving all the others. Else nothing is known."""
    free = [cell for cell in range(game.cells) if cell not in moves]
    rng = Random(0)

    def claims_after_moving(marks: Collection[int]) -> list[bool]:
        """Only of games that nobody has won."""
        claims = []
        for _ in range(_TRIALS):
            places = dict(zip(marks, rng.sample([*free, *marks], len(marks)), strict=True))
            changed = tuple(places.get(cell, cell) for cell in moves)
            with suppress(ValueError):
                if changed != moves and not Referee(game, changed).outcome:
                    claims.append(claims_a_win(changed))
        return claims

    def is_needed(cell: int) -> bool:
        claims = claims_after_moving([cell])
        return 2 * sum(claims) < len(claims)

    if len(moves) > _MOST_MOVES:
        return ()
    needed = set(filter(is_needed, moves))
    claims = claims_after_moving([cell for cell in moves if cell not in needed]) if len(needed) > 1 else []
    return tuple(sorted(needed)) if claims and all(claims) else ()
