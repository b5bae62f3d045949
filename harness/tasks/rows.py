"""The parts of a row that every verifier fills in alike."""

from typing import Any

from harness.loading.contestant import Contestant
from harness.results import Row
from harness.settings import Settings
from harness.terms import Task, Verdict
from strategies import Game


def row_of(contestant: Contestant, game: Game | None, verdict: Verdict, **found: Any) -> Row:
    return Row(
        strategy=contestant.name,
        source=contestant.source,
        task=contestant.task,
        game=game.name if game else None,
        verdict=verdict,
        description=contestant.description,
        reading=contestant.reading,
        timed=contestant.timed,
        digest=contestant.digest,
        **found,
    )


def budget(settings: Settings, contestant: Contestant, game: Game) -> float:
    """Seconds for the cases that a slow strategy may be spared."""
    if settings.budget is not None:
        return settings.budget
    if settings.in_full:
        return 120.0 if game == contestant.default_game else 10.0
    if contestant.task is Task.WIN_CHECK:
        return 30.0 if game == contestant.default_game else 3.0
    if contestant.source:
        return (30.0 if game == contestant.default_game else 2.0) / (4 if settings.quick else 1)
    if settings.quick:
        return 1.5 if game == contestant.default_game else 0.15
    return 12.0 if game == contestant.default_game else 0.3
