"""What the user asked a run to do."""

from dataclasses import dataclass, field
from typing import Literal

from harness.loading.contestant import Code
from harness.settings import Settings
from harness.user_scripts import Convention
from strategies import Game


@dataclass(frozen=True, kw_only=True)
class Request:
    command: Literal["check", "compare"]
    given: tuple[Code, ...] = ()
    """The code that the user named."""
    only: tuple[str, ...] = ()
    keeps_given: bool = False
    """All of `given` takes part, even where `only` names some of it."""
    games: tuple[Game, ...] = ()
    settings: Settings = field(default_factory=Settings)
    convention: Convention = field(default_factory=Convention)
