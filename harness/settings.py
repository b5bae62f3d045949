"""What a user can set about a run."""

from dataclasses import dataclass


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
    positions: str | None = None
    """A file of positions for the codecs."""
    min_accuracy: float | None = None
    """The percentage of right moves from which a fallible selector passes a check."""

    @property
    def in_full(self) -> bool:
        """Is this a `check` without `--quick`?"""
        return self.thorough and not self.quick
