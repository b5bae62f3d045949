"""What a user can set about a run."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from harness.errors import UsageError
from strategies.clock import DEFAULT_MOVE_TIME

OVERRUN = 1.5
"""A move may take so many times what its player was told. Players look at the clock only now and then."""
MEAN_OVERRUN = 1.1
"""A player whose moves take more times than this on average has not kept to its time."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    seed: int = 0
    quick: bool = False
    thorough: bool = True
    """`check` plays every constructed case; `compare` plays fewer, to keep its time."""
    timeout: float = 30.0
    """Seconds for one call of a strategy."""
    memory: int = 2048
    """Resident megabytes for one worker."""
    budget: float | None = None
    """Seconds for verifying one strategy on one game, after which its coverage is `sampled`."""
    cap: float = 2.0
    """Seconds for one timed choice."""
    move_time: float | None = None
    """Seconds that a player is told it has for a choice, if the user has said."""
    positions: str | None = None
    """A file of positions for the codecs."""
    min_accuracy: float | None = None
    """The percentage of right moves from which a fallible selector passes a check."""

    @classmethod
    def of(cls, command: str, options: Mapping[str, Any]) -> "Settings":
        """From those options of a command, or keywords of a call, that name a setting."""
        given = {field.name: options[field.name] for field in fields(cls) if field.name in options}
        settings = cls(**given, thorough=command == "check")
        settings._require_valid()
        return settings._with_room_to_move()

    @property
    def time_told(self) -> float:
        """The seconds that every player is told it has for a choice."""
        return self.move_time or min(DEFAULT_MOVE_TIME, self.cap / OVERRUN, self.timeout / OVERRUN)

    def _with_room_to_move(self) -> "Settings":
        """With the limits raised, if need be, so that neither stops a player that keeps to its `move_time`."""
        least = OVERRUN * (self.move_time or 0)
        return replace(self, cap=max(self.cap, least), timeout=max(self.timeout, least))

    def _require_valid(self) -> None:
        for name in "timeout", "memory", "budget", "cap", "move_time":
            value = getattr(self, name)
            is_left_out = value is None and getattr(Settings, name) is None
            if not (is_left_out or (isinstance(value, int | float) and 0 < value < math.inf)):
                raise UsageError(f"{name} must be a number above 0, not {value!r}")
        if not isinstance(self.seed, int) or self.seed < 0:
            raise UsageError(f"seed must be a whole number of 0 or more, not {self.seed!r}")
        least = self.min_accuracy
        if least is not None and not (isinstance(least, int | float) and (least == 0 or 1 <= least <= 100)):
            raise UsageError(f"the least accuracy is a percentage from 1 to 100, such as 95, not {least!r}")
