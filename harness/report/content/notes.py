"""What a reader must know beside a time."""

from collections.abc import Iterable

from harness.report.content import explanation, numbers
from harness.report.content.leaderboard import (
    Leaderboard,
    cost,
    game_order,
)
from harness.results import Control, Row, Timing
from harness.stats.ranking import LEAST_GAP
from harness.terms import Verdict

_NOTABLE_SETUP = 0.5
"""Seconds. Importing numpy takes less."""


def setup_note(timing: Timing) -> str:
    """The set-up time, where a reader who saw only the time would be misled."""
    seconds = timing.setup_seconds or 0
    return f"+ {numbers.duration(seconds, 2)} set-up" if seconds >= max(_NOTABLE_SETUP, cost(timing) or 0) else ""


def reuse_note(timings: Iterable[Timing]) -> str:
    """A sentence with a leading space, if any of these times is from an earlier run."""
    reused = [timing.reused for timing in timings if cost(timing)]
    if not any(reused):
        return ""
    return f" {'Times' if all(reused) else 'Some times'} are reused from {numbers.moment(min(filter(None, reused)))}."


def capped_note(rows: Iterable[Row]) -> str:
    said = " A position that is not answered within the time cap (>) counts as missed."
    return said * any(map(explanation.shortfall, rows))


def noise_effect(controls: Iterable[Control]) -> str:
    gap = max(control.least_gap for control in controls)
    return f"gaps of up to {gap:.0%} may count as ties" if gap > LEAST_GAP else "the intervals are wide, and more tie"


def why_untimed(leaderboard: Leaderboard, row: Row) -> str:
    contestant = leaderboard.contestant(row.strategy, row.task)
    smaller = [each for each in contestant.rows if game_order(each.game) < game_order(row.game)] if contestant else []
    return "too slow" if row.verdict is Verdict.CORRECT and any(each.slower_than for each in smaller) else "not timed"


def joined(*notes: object) -> str:
    return ", ".join(str(note) for note in notes if note)
