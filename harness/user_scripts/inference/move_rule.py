"""The rule for a selector: a verdict stands only if it survives the assumptions of its reading.

`correct` needs the side to be the one that the program plays. `wrong` needs a bad move that no other value of an
input would mend. Where the program can be played, it must play there as it does under our reading.
"""

from collections.abc import Iterator

from harness.user_scripts.conventions.boards import is_plain
from harness.user_scripts.conventions.calls import COUNTERS
from harness.user_scripts.conventions.move_answers import IN_PLACE
from harness.user_scripts.conventions.options import Role
from harness.user_scripts.conventions.probes import CLASSIC
from harness.user_scripts.conventions.reading import Assumption, Doubt
from harness.user_scripts.inference.move_trials import MoveTrial
from harness.user_scripts.inference.name_hints import CHANCE, hinted_roles
from harness.user_scripts.inference.plans import Origin
from harness.user_scripts.inference.search import depends_on
from strategies import O, X

SKILL = 0.75
"""The share of the puzzles that shows a function is trying to play well. Chance gets about 0.4."""
_BAD_MOVES_BY_CHANCE = 3
"""A player that uses chance may be luckier in one set of games than in another by so many."""
_OPENING = 3
"""The number of moves up to which a selector may play from a book."""


def doubt(trials: list[MoveTrial]) -> Doubt | None:
    """The assumption that withholds the verdict on a function, given its trial for each side that it plays."""
    examiner, faulty = trials[0].examiner, [trial for trial in trials if not trial.is_conclusive]
    if faulty or examiner.evidence.stated.plays:
        return next(filter(None, map(_excuse, faulty)), None)
    if len(trials) == 2 and examiner.confuses_sides(trials):
        return Doubt(Assumption.SIDE, "it plays either side, but not both in one run, which its game may never need")
    played = {mode.computer for mode in examiner.evidence.games_played.controls} - {None}
    if len(trials) == 1 and examiner.errs_for_the_other_side and played != {trials[0].plan.side}:
        return Doubt(Assumption.SIDE, "it is right for one side only, and we cannot tell which the computer plays")
    return None


def _excuse(trial: MoveTrial) -> Doubt | None:
    is_seen, is_named = trial.plan.origin <= Origin.OBSERVED, trial.examiner.is_named
    if excuse := trial.examiner.excuse(trial, trial.unknown if is_seen else ()):
        return excuse
    if not is_seen and (guessed := _guessed(trial)):
        return depends_on(guessed[0])
    given = {value for _, value in trial.call.inputs if is_plain(value) and not isinstance(value, Role)}
    if (search := trial.unused_search) and given - set(trial.call.marks) and not is_named:
        return Doubt(Assumption.INPUTS, f"it never started its search, {search}(), so it may have a higher level")
    if not trial.is_legal and trial.decoder == IN_PLACE:
        return Doubt(Assumption.ANSWERS, "it does not always leave one new mark, so it may do more than make a move")
    if not (trial.is_legal or is_seen or is_named) and trial.score < SKILL:
        return Doubt(Assumption.INPUTS, "it often gives no legal move under our best reading")
    return None


def _guessed(trial: MoveTrial) -> list[str]:
    """The names of the inputs that nothing bears out, but for counts of moves."""
    values = dict(trial.call.inputs)
    places = [place for place in trial.unknown if not any(values.get(place) is role for role in COUNTERS)]
    return list(map(trial.routine.name_of, places))


def belied(trials: list[MoveTrial]) -> Doubt | None:
    """As it is read, it must play as well as the computer does in the program's own games, and no better."""
    examiner, outline = trials[0].examiner, trials[0].examiner.outline
    is_right = all(trial.is_conclusive for trial in trials)
    is_seen = all(trial.plan.is_seen and not trial.unknown for trial in trials)
    may_toss_a_coin = len(trials) == 1 and not CHANCE.isdisjoint(outline.names)
    if trials[0].call.game != CLASSIC or (is_right and is_seen and not may_toss_a_coin):
        return None
    opponents = examiner.evidence.games_played.opponents
    if is_right:
        last = [each.positions[-1] for each in opponents if each.shows_it_wrong(bool(outline.searching))]
        if last and len(last) == len(opponents) and not examiner.bad_moves(trials, last):
            return Doubt(Assumption.SIDE, "it plays well as we read it, but not in its own games")
        return None
    well_played = [moves for each in opponents if not each.bad_move for moves in each.positions]
    luck = _BAD_MOVES_BY_CHANCE if outline.reads(examiner.routine) & CHANCE else 0
    if examiner.bad_moves(trials, [moves for moves in well_played if len(moves) > _OPENING]) > luck:
        return Doubt(Assumption.INPUTS, "as we read it, it makes bad moves where it makes good ones in its own games")
    return None


def later_doubts(trial: MoveTrial, is_only_side: bool) -> Iterator[Doubt]:
    """Those that count if it later makes a bad move. The puzzles are late positions, which hide some wrong guesses."""
    plan, examiner = trial.plan, trial.examiner
    if not trial.is_conclusive or trial.call.game != CLASSIC or plan.origin is Origin.PRESCRIBED:
        return
    yield from map(depends_on, _guessed(trial))
    if plan.is_seen:
        if plan.first_ply > 1:
            yield Doubt(Assumption.FUNCTION, "the game makes its first moves another way", plan.first_ply - 1)
        return
    for place, value in trial.call.inputs:
        name, is_a_mark = trial.routine.name_of(place), value is Role.MARK or value is Role.OTHER
        if value is Role.PLAYED or value is Role.TURN:  # it may count one player's moves only
            yield depends_on(name, _OPENING if name in examiner.outline.counters else CLASSIC.cells)
        elif is_a_mark and is_only_side and not {Role.MARK, Role.OTHER} & {*hinted_roles(name)}:
            yield depends_on(name)
    if examiner.evidence.stated.plays:
        return
    if plan.side == X and is_only_side:
        yield Doubt(Assumption.SIDE, "it gives no move on the empty board, but it may be meant to reply", 0)
    if plan.side == O and examiner.outline.searches(trial.routine) and examiner.opens_unsearched(trial):
        yield Doubt(Assumption.SIDE, "its opening is a bad reply, but it may be meant to move first", 1)
