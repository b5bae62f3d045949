"""The parts of a row that every verifier fills in alike."""

from typing import Any

from harness.loading.entrant import Entrant
from harness.results import Row
from harness.settings import Settings
from harness.terms import Task, Verdict
from strategies import Game


def row_of(entrant: Entrant, game: Game | None, verdict: Verdict, **found: Any) -> Row:
    return Row(
        strategy=entrant.name,
        source=entrant.source,
        task=entrant.task,
        game=game.name if game else None,
        verdict=verdict,
        description=entrant.description,
        reading=entrant.reading,
        timed=entrant.timed,
        digest=entrant.digest,
        **found,
    )


def budget(settings: Settings, entrant: Entrant, game: Game) -> float:
    """Seconds for the cases that a slow strategy may be spared."""
    if settings.budget is not None:
        return settings.budget
    if settings.in_full:
        return 120.0 if game == entrant.home else 10.0
    if entrant.task is Task.WIN_CHECK:
        return 30.0 if game == entrant.home else 3.0
    if entrant.source:
        return (30.0 if game == entrant.home else 2.0) / (4 if settings.quick else 1)
    if settings.quick:
        return 1.5 if game == entrant.home else 0.15
    return 12.0 if game == entrant.home else 0.3
