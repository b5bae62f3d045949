"""What the user asked a run to do."""

from dataclasses import dataclass, field
from typing import Literal

from harness.loading.contestant import Code
from harness.loading.parameters import Sweep
from harness.results import Student
from harness.settings import Settings
from harness.user_scripts import Convention
from strategies import Game

Command = Literal["check", "compare", "tournament"]


@dataclass(frozen=True, kw_only=True)
class Request:
    command: Command
    arguments: tuple[str, ...] = ()
    """What someone else would type after the command to repeat the run."""
    given: tuple[Code, ...] = ()
    """The code that the user named."""
    paths: tuple[str, ...] = ()
    """The files, folders and zips that it came from, as they were typed."""
    students: tuple[Student, ...] = ()
    only: tuple[str, ...] = ()
    rivals: bool = True
    """In `compare`, the other strategies that compete at the same tasks join in."""
    games: tuple[Game, ...] = ()
    sweeps: tuple[Sweep, ...] = ()
    fresh: bool = False
    """Reuse nothing from the cache."""
    settings: Settings = field(default_factory=Settings)
    convention: Convention = field(default_factory=Convention)

    def holds(self, code: Code) -> bool:
        """Does this code come from something that the user named?"""
        return any((code.path, code.pickled) == (each.path, each.pickled) for each in self.given)
