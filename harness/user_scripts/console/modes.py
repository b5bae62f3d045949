"""What was found out about a program's game loop: the modes that can be played, and those that cannot."""

from collections.abc import Iterable
from dataclasses import dataclass

from harness.user_scripts.console.controls import Controls
from harness.user_scripts.console.program import Screen

Setup = tuple[str, ...]
"""The answers to the questions before a game."""


def prefixes(setups: Iterable[Setup]) -> set[Setup]:
    """From no answer to all of them."""
    return {setup[:count] for setup in setups for count in range(len(setup) + 1)}


@dataclass(frozen=True)
class Branch:
    """An answer that was on offer, after those that led to its question."""

    setup: Setup
    is_dead_end: bool = False
    """It ends the program, or leads back to an earlier question."""
    is_shunned: bool = False
    """It is never typed, since it promises another game, a network or a long training."""


@dataclass(frozen=True)
class GameLoop:
    controls: tuple[Controls, ...] = ()
    obstacle: str = ""
    """Why it cannot be played or, if there are controls, why one of its modes cannot. A clause."""
    branches: tuple[Branch, ...] = ()
    crash: Screen | None = None
    """One that came before a game was under way, and that is the program's own fault."""

    @property
    def can_be_judged(self) -> bool:
        return bool(self.controls or self.crash)
