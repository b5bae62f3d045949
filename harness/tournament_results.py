"""The records of a tournament. Times are in seconds."""

from dataclasses import dataclass
from typing import Literal

from harness.results import Environment, Interval
from harness.terms import Verdict

FORMAT = 1


@dataclass(frozen=True, slots=True)
class PlayedGame:
    x: str
    o: str
    moves: tuple[int, ...]
    """All were legal."""
    opening: int
    """How many of the moves were given."""
    result: Literal[-1, 0, 1]
    """For X."""
    forfeit: str | None = None
    """Why the loser lost, if not on the board."""
    blunder: int | None = None
    """The index in `moves` of the loser's first move that is proved to lose, where another move is not."""
    better: int | None = None
    """A move in its place that the search does not prove to lose."""
    punishment: tuple[int, ...] = ()
    """The moves after the blunder with which the winner could have forced the win."""

    @property
    def loser(self) -> str | None:
        return {1: self.o, -1: self.x}.get(self.result)


@dataclass(frozen=True, kw_only=True)
class Standing:
    strategy: str
    rank: int
    """Shared by players that the games do not separate."""
    elo: Interval
    wins: int
    draws: int
    losses: int
    forfeits: int
    """How many of the losses."""
    seconds: float
    """The mean time of a move, or 0 if it made none."""
    source: str | None = None
    description: str = ""
    variant_of: str | None = None
    is_engine: bool = False


@dataclass(frozen=True, kw_only=True)
class Pairing:
    """The games between two players, from the side of the one that stands higher."""

    strategy: str
    opponent: str
    wins: int
    draws: int
    losses: int
    openings: int
    """How many pieces of evidence the games amount to: repeats count once."""
    elo: Interval
    """The difference of the two ratings."""
    separated: bool


@dataclass(frozen=True)
class LeftOut:
    strategy: str
    verdict: Verdict
    message: str
    source: str | None = None


@dataclass(frozen=True, kw_only=True)
class Sprt:
    """A sequential test of one player against another, as it stands."""

    result: Literal["stronger", "not-stronger", "undecided"]
    """Whether it has accepted the gap `elo1`, or `elo0`."""
    elo0: float
    elo1: float
    llr: float
    """The log-likelihood ratio of `elo1` to `elo0`."""
    bound: float
    """The test ends when `llr` is this far from 0."""
    pairs: tuple[int, ...]
    """In how many pairs of games the tested player scored 0, 0.5, 1, 1.5 and 2 points."""
    out_of_openings: bool = False
    """The board has no more of them."""


@dataclass(frozen=True, kw_only=True)
class TournamentResults:
    format: int = FORMAT
    command: Literal["tournament"] = "tournament"
    arguments: tuple[str, ...] = ()
    """Those of the command, without the ones that only say where to run and to write."""
    game: str
    started: str
    elapsed: float
    partial: bool = False
    """It was stopped before its end."""
    seed: int
    openings: int
    """For each pair of players, repeats included."""
    balanced: bool
    """Every opening is a solved draw."""
    move_time: float
    """What the players were told that they had."""
    move_limit: float | None = None
    """A slower move forfeited. None where that was `move_time` itself."""
    against: str | None = None
    """The player that is in every pair, if not all met all."""
    sprt: Sprt | None = None
    """It is said of the player that is not `against`."""
    environment: Environment
    players: tuple[Standing, ...]
    """The strongest first."""
    left_out: tuple[LeftOut, ...] = ()
    pairings: tuple[Pairing, ...]
    games: tuple[PlayedGame, ...]
