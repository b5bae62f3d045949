"""What we had to assume in order to call a selector. A bad move that it may explain is not held against the file."""

from collections.abc import Iterator
from typing import Any

from harness.user_scripts.conventions.boards import is_plain, portable
from harness.user_scripts.conventions.options import Role
from harness.user_scripts.conventions.probes import CLASSIC
from harness.user_scripts.conventions.reading import Assumption
from harness.user_scripts.inference import argument_guesses, call_sites
from harness.user_scripts.inference.board_locations import BoardLocator
from harness.user_scripts.inference.move_candidates import MoveExaminer, MoveTrial
from harness.user_scripts.inference.name_hints import CHANCE, LEVEL, hinted_roles
from strategies import O, X

_OPENING = 3
"""The number of moves up to which a selector may play from a book."""


def unknown_inputs(locator: BoardLocator, trial: MoveTrial) -> list[str]:
    """The parameters and variables whose values nothing in the file bears out."""
    options = argument_guesses.state_options(locator, trial.location, trial.call, choosing=True)
    levels = [str(place[-1]) for place, _ in options if LEVEL.search(str(place[-1]))]
    return [*trial.guessed, *levels, *argument_guesses.unsettled(locator, options, trial.call), *_odds(locator, trial)]


def depends_on(name: str) -> str:
    return f"its move may depend on `{name}`, and we cannot tell what that should hold"


def for_perfect(
    examiner: MoveExaminer, trial: MoveTrial, sides: tuple[int, ...], side_stated: bool
) -> Iterator[Assumption]:
    """For a reading that solves the puzzles. They are late positions, which a wrong guess may leave untouched."""
    locator, outline = examiner.locator, examiner.locator.evidence.outline
    for name in (*unknown_inputs(locator, trial), *_unconfirmed_marks(examiner, trial)):
        yield Assumption(depends_on(name), CLASSIC.cells)
    for place, value in trial.call.state:
        if value is Role.PLAYED or value is Role.TURN:  # a true counter may still count one player's moves only
            yield Assumption(depends_on(str(place[-1])), _OPENING if place[-1] in outline.counters else CLASSIC.cells)
    assumed = set() if side_stated else set(sides) - call_sites.sides_shown(outline, trial.routine)
    if X in assumed and len(sides) == 1:
        yield Assumption(
            "it gives no move on the empty board, but it may be meant to reply (say so with --plays second)", 0
        )
    if O in assumed and outline.searches(trial.routine) and examiner.opens_unsearched(trial):
        yield Assumption("its opening is a bad reply, but it may be meant to move first (say so with --plays first)", 1)


def chosen_marks(locator: BoardLocator, trial: MoveTrial) -> list[str]:
    """The variables in which a game notes who has which mark, and which this reading leaves as they are."""
    marks, edited = trial.call.marks, locator.evidence.outline.edited
    names = [name for name, value in _settings(locator, trial) if is_plain(value) and value in marks]
    tables = [(place, it) for place, it in locator.variables(trial.location.arguments) if isinstance(it, list | dict)]
    return names + [str(place[-1]) for place, it in tables if place[-1] in edited and _is_by_player(it, marks)]


def _is_by_player(table: list[Any] | dict[Any, Any], marks: tuple[Any, Any]) -> bool:
    entries = [*table, *table.values()] if isinstance(table, dict) else table
    return len(table) < 4 and any(is_plain(it) and it in marks for it in entries)


def _odds(locator: BoardLocator, trial: MoveTrial) -> list[str]:
    """The numbers and flags that are set for each game, and that may say how often it plays at random."""
    if not locator.evidence.outline.reads(trial.routine) & CHANCE:
        return []
    numbers = [(name, value) for name, value in _settings(locator, trial) if type(value) in (int, float, bool)]
    return [name for name, value in numbers if value not in trial.call.marks and Role.SIZE not in hinted_roles(name)]


def _settings(locator: BoardLocator, trial: MoveTrial) -> list[tuple[str, object]]:
    outline = locator.evidence.outline
    settings = outline.changing | outline.rebound | outline.program.asked
    settings -= outline.counters | outline.writes(trial.routine)
    given = {place for place, _ in trial.call.state}
    return [
        (str(place[-1]), portable(value))
        for place, value in locator.variables(trial.location.arguments)
        if place[-1] in settings and place not in given
    ]


def _unconfirmed_marks(examiner: MoveExaminer, trial: MoveTrial) -> list[str]:
    """The parameters that are given a mark although their names do not ask for one, nor does it change sides."""
    given = zip(trial.routine.parameters, trial.call.arguments[bool(trial.routine.owner) :], strict=False)
    names = [parameter.name for parameter, value in given if value is Role.MARK or value is Role.OTHER]
    names = [name for name in names if not {Role.MARK, Role.OTHER} & set(hinted_roles(name))]
    other = examiner.other_side(trial) if names else None
    return [] if other and other.good == 1 else names
