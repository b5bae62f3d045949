"""What we had to assume in order to call a selector. A bad move that it may explain is not held against the file."""

from collections.abc import Iterator

from harness.loading.foreign import guesses, usage
from harness.loading.foreign.convention import Role
from harness.loading.foreign.layouts import is_plain, portable
from harness.loading.foreign.move_trials import Examiner, Trial
from harness.loading.foreign.probes import CLASSIC
from harness.loading.foreign.recipes import Excuse
from harness.loading.foreign.seats import Seating
from harness.loading.foreign.vocabulary import CHANCE, LEVEL, hinted_roles
from strategies import O

_OPENING = 3
"""The number of moves up to which a selector may play from a book."""


def unknown_inputs(seating: Seating, trial: Trial) -> list[str]:
    """The parameters and variables whose values nothing in the file bears out."""
    options = guesses.state_options(seating, trial.seat, trial.call, choosing=True)
    levels = [str(place[-1]) for place, _ in options if LEVEL.search(str(place[-1]))]
    return [*trial.guessed, *levels, *guesses.unsettled(seating, options, trial.call), *_odds(seating, trial)]


def depends_on(name: str) -> str:
    return f"its move may depend on `{name}`, and we cannot tell what that should hold"


def for_perfect(examiner: Examiner, trial: Trial, sides: tuple[int, ...], side_stated: bool) -> Iterator[Excuse]:
    """For a reading that solves the puzzles. They are late positions, which a wrong guess may leave untouched."""
    seating, outline = examiner.seating, examiner.seating.evidence.outline
    for name in (*unknown_inputs(seating, trial), *_unconfirmed_marks(examiner, trial)):
        yield Excuse(depends_on(name), CLASSIC.cells)
    for place, value in trial.call.state:
        if value is Role.PLAYED or value is Role.TURN:  # a true counter may still count one player's moves only
            yield Excuse(depends_on(str(place[-1])), _OPENING if place[-1] in outline.counters else CLASSIC.cells)
    may_start = O in sides and not side_stated and not usage.only_replies(outline, trial.routine)
    if may_start and outline.searches(trial.routine) and examiner.opens_unsearched(trial):
        yield Excuse("its opening is a bad reply, but it may be meant to move first (say so with --plays first)", 1)


def chosen_marks(seating: Seating, trial: Trial) -> list[str]:
    """The variables in which a game notes who has which mark, and which this reading leaves as they are."""
    return [name for name, value in _settings(seating, trial) if is_plain(value) and value in trial.call.marks]


def _odds(seating: Seating, trial: Trial) -> list[str]:
    """The numbers that are set for each game, and that may say how often it plays at random."""
    if not seating.evidence.outline.reads(trial.routine) & CHANCE:
        return []
    numbers = [(name, value) for name, value in _settings(seating, trial) if type(value) in (int, float)]
    return [name for name, value in numbers if value not in trial.call.marks and Role.SIZE not in hinted_roles(name)]


def _settings(seating: Seating, trial: Trial) -> list[tuple[str, object]]:
    outline = seating.evidence.outline
    settings = (outline.changing | outline.program.asked) - outline.counters - outline.writes(trial.routine)
    given = {place for place, _ in trial.call.state}
    return [
        (str(place[-1]), portable(value))
        for place, value in seating.variables(trial.seat.arguments)
        if place[-1] in settings and place not in given
    ]


def _unconfirmed_marks(examiner: Examiner, trial: Trial) -> list[str]:
    """The parameters that are given a mark although their names do not ask for one, nor does it change sides."""
    given = zip(trial.routine.parameters, trial.call.arguments[bool(trial.routine.owner) :], strict=False)
    names = [parameter.name for parameter, value in given if value is Role.MARK or value is Role.OTHER]
    names = [name for name in names if not {Role.MARK, Role.OTHER} & set(hinted_roles(name))]
    other = examiner.other_side(trial) if names else None
    return [] if other and other.good == 1 else names
