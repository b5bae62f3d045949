"""How much work a run spends on a contestant. That depends only on what the user asked about."""

from collections.abc import Iterable
from dataclasses import dataclass, replace


@dataclass(frozen=True, kw_only=True)
class Effort:
    """It is chosen once for each contestant, when the run has found them all, and travels as `Contestant.effort`.

    It says how long to look for a fault, and how many samples to take. It never changes the work or the cap behind a
    figure, so that all who stand in one table are measured alike.
    """

    is_asked_about: bool = True
    """The user brought or named it, so it sees the essential cases even when its time is up."""
    is_quick: bool = False
    sees_every_case: bool = False
    """It gets every constructed case, rather than a selection of each kind."""
    own_game_seconds: float = 30.0
    """The time for verifying it on the game that it is written for, after which its verdict rests on a sample."""
    other_game_seconds: float = 3.0
    every_workload: bool = True
    """A win check is measured on its worst case and in a search too, and not only on typical games."""
    processes: int = 5
    """It is timed in so many fresh processes. For the same time, more processes say more than more rounds do."""
    rounds: int = 3
    """The most samples from one process."""
    most_processes: int = 24
    """While its rank is in doubt, it and those that it ties with get further processes, up to so many in all."""
    seconds_for_ties: float = 3.0
    """It gets no further process once it has taken this long on one piece of work."""
    rounds_of_games: int = 24
    """On a board that nobody can solve, a selector plays so many pairs of games against each rung of the ladder."""
    seconds_of_games: float = 24.0
    """It plays fewer, but at least one, if they would take much longer than this."""


USUAL = Effort()
QUICK = Effort(is_quick=True, processes=3, most_processes=9, seconds_for_ties=1.0, rounds_of_games=3)
THOROUGH = Effort(sees_every_case=True, own_game_seconds=120.0, other_game_seconds=10.0)
BRIEF = Effort(processes=3, rounds=2, most_processes=3)
"""For timed work that is drawn in a chart and decides no rank."""


def choose(
    *, thorough: bool, quick: bool, is_asked_about: bool, budget: float | None = None, names_games: bool = False
) -> Effort:
    """A full `check`, or a `--budget`, asks about every contestant. The others only fill in the tables.

    A game that the user names is measured on every workload, even in a quick run.
    """
    effort = THOROUGH if thorough else USUAL
    if quick:
        effort = replace(QUICK, every_workload=names_games)
    if budget is not None:
        return replace(effort, own_game_seconds=budget, other_game_seconds=budget, seconds_of_games=budget)
    if is_asked_about or effort is THOROUGH:
        return effort
    return replace(
        effort, is_asked_about=False, other_game_seconds=0.75, rounds=2, most_processes=0, seconds_of_games=11.0
    )


def of_table(efforts: Iterable[Effort]) -> Effort:
    """All who stand in one table are timed with the effort of the one that the user cares most about."""
    return max(efforts, key=lambda effort: effort.is_asked_about, default=USUAL)
