"""A way to call a function that is worth a trial, with where it came from and what is still open in it."""

from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any

from harness.user_scripts.conventions.calls import Call, Place
from harness.user_scripts.outline import Routine
from strategies import Game


class Origin(IntEnum):
    """From the best evidence to the weakest."""

    PRESCRIBED = 0
    """The wrapper that our own message asks for."""
    OBSERVED = 1
    """The program was seen to call it so."""
    PLAYED = 2
    """The program's own game is played up to the call."""
    DRIVEN = 3
    """The program's own moves set up the position."""
    DECLARED = 4
    """A guess, on a board that the program makes."""
    USUAL = 5
    """A guess, on a board such as other programs use."""


@dataclass(frozen=True, eq=False)
class Plan:
    routine: Routine
    call: Call
    origin: Origin
    options: dict[Place, list[Any]] = field(default_factory=dict)
    """Other values that an input may have. One is adopted if the code does clearly better with it."""
    unknown: dict[Place, list[Any]] = field(default_factory=dict)
    """The inputs that nothing bears out, with values that would show whether they matter."""
    side: int = 0
    """The side that a selector is asked to play."""
    first_ply: int = 0
    """The program was not seen to call it before this many moves."""

    @property
    def is_seen(self) -> bool:
        """Was the program seen to call the function in this way?"""
        return self.origin is Origin.OBSERVED

    @property
    def guesses_the_board(self) -> bool:
        return self.origin is Origin.USUAL

    def with_input(self, place: Place, value: Any) -> "Plan":
        return replace(self, call=self.call.with_input(place, value))


def games_on(rows: int, cols: int, asked: tuple[Game, ...]) -> list[Game]:
    """The games that a board may be for, the likeliest first."""
    side = min(rows, cols)
    stated = [game for game in asked if game.is_mnk and (game.rows, game.cols) == (rows, cols)]
    return stated or [Game(rows, cols, k) for k in dict.fromkeys((min(side, 5), side, 4, 3, 6)) if k <= min(side, 6)]
