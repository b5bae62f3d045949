"""Verifying a move selector."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from harness.games.notation import format_board, format_move
from harness.games.referee import Referee
from harness.loading.contestant import Contestant
from harness.results import Counterexample, Row
from harness.settings import Settings
from harness.tasks.base import is_exhaustive
from harness.tasks.move_selection import accuracy
from harness.tasks.move_selection.ask import MarkedChoice, SelectorQueries, Stopped
from harness.tasks.move_selection.counterexamples import Counterexamples, value_at_start
from harness.tasks.move_selection.plan import ENOUGH_DECISIVE, Plan
from harness.tasks.rows import counted, row_of
from harness.terms import Coverage, Verdict
from strategies import Game, X

_MOST_CELLS_IN_A_SENTENCE = 49


def verify(contestant: Contestant, game: Game, settings: Settings, cores: int = 1, may_copy: bool = True) -> Row:
    stopped = None
    asked = SelectorQueries(contestant, game, settings, cores, may_copy)
    plan = Plan(asked)
    try:
        with asked:
            plan.carry_out()
    except Stopped as error:
        stopped = error
    row = _after_failure(plan, stopped) if stopped else _row(plan)
    example = row.counterexample
    is_in_doubt = example and (example.earlier or not example.reproduced) and row.verdict is not Verdict.TIMEOUT
    if asked.uses_copies and is_in_doubt:  # the fault may be that a copy is not as good as new
        return verify(contestant, game, settings, cores, may_copy=False)
    return row


def _after_failure(plan: Plan, stopped: Stopped) -> Row:
    failure, answers = stopped.failure, plan.asked.answers
    if failure.verdict is Verdict.UNSUPPORTED:
        return row_of(plan.contestant, plan.game, failure.verdict, message=str(failure))
    if not all(answer.is_right for answer in answers):
        row = _row(plan)
        warnings = *row.warnings, f"The check stopped early. {failure}"
        return replace(row, warnings=warnings, illegal_moves=row.illegal_moves + 1)  # so that no accuracy excuses it
    return row_of(
        plan.contestant,
        plan.game,
        failure.verdict,
        cases=len(answers) + 1,
        failures=1,
        message=str(failure),
        counterexample=Counterexamples(plan).of_failure(stopped),
    )


def _row(plan: Plan) -> Row:
    answers = plan.asked.answers
    wrong = [answer for answer in answers if not answer.is_right]
    if not wrong and (message := _why_no_verdict(plan)):
        return row_of(plan.contestant, plan.game, Verdict.UNSUPPORTED, message=message)
    distinct = [answer for answer in answers if answer.counted]
    unit = "choice" if plan.uses_chance else "position"
    if wrong and not any(answer.counted for answer in wrong):
        distinct, unit = answers, "choice"
    row = row_of(
        plan.contestant,
        plan.game,
        Verdict.WRONG if wrong else Verdict.CORRECT,
        coverage=Coverage.EXHAUSTIVE if plan.complete and not plan.uses_chance else Coverage.SAMPLED,
        cases=len(distinct),
        failures=sum(not answer.is_right for answer in distinct),
        illegal_moves=len({each.question.moves for each in wrong if each.move is None or each.choice.changed_board}),
        warnings=tuple(_warnings(plan, distinct, is_right=not wrong)),
    )
    row = accuracy.scored(row, plan)
    row = replace(row, reach=_reach(plan, row, distinct))
    detail = (", under several seeds" if plan.uses_chance else "") + (f", from {row.reach}." if row.reach else ".")
    if wrong:
        examples = Counterexamples(plan)
        example = examples.with_loss(examples.of_mistake(wrong))
        row = replace(row, pattern=_pattern(plan, wrong), counterexample=example)
        detail += _cause(wrong, example)
    return counted(replace(row, never_loses=_never_loses(plan, row)), unit, detail + _shortfall(plan, row))


def _why_no_verdict(plan: Plan) -> str | None:
    if plan.is_too_slow_to_judge:
        return (
            f"It is too slow to judge: a verdict needs {ENOUGH_DECISIVE} positions in which a move can be wrong, "
            f"and it had time for {plan.decisive}. Raise --budget."
        )
    if plan.too_slow and not plan.decisive and not is_exhaustive(plan.game):
        return f"It is too slow to judge: it passed {plan.cap:g} s wherever a move can be wrong. Raise --cap."
    return None if plan.asked.answers else "No unfinished position of this game was found that can be solved."


def _reach(plan: Plan, row: Row, answers: Sequence[MarkedChoice]) -> str | None:
    """As words to follow "from": `middle games and endings, with up to 8 open cells`."""
    if plan.complete:
        return None
    names = [f"{stage.name}s" for stage in row.stages if stage.answered == stage.positions]
    if len(names) < len(row.stages) or len(names) == 1:
        stages = f"{' and '.join(names)} only" if names else "part of each stage"
    else:
        stages = f"{names[0]} to {names[-1]}" if names else "part of the suite"
    most = plan.game.cells - min(len(answer.question.moves) for answer in answers)
    return f"{stages}, with up to {most} open cell{'s' * (most != 1)}"


def _shortfall(plan: Plan, row: Row) -> str:
    late = " or ".join(
        f"{each.positions - each.answered} of the {each.positions} {each.name}s"
        for each in row.stages
        if each.answered < each.positions
    )
    text = ""
    if late and is_exhaustive(plan.game):
        text = f" It was not asked {late}, as it would have passed --timeout."
    elif late:
        text = f" It did not answer {late} within {plan.cap:g} s each ({'--budget' if plan.is_hurried else '--cap'})."
    if row.accuracy and len(row.suite_marks) < len(plan.suite):
        text += f" There was time for {len(row.suite_marks)} of the suite's {len(plan.suite)} positions (--budget)."
    return text


def _never_loses(plan: Plan, row: Row) -> bool | None:
    example = row.counterexample
    if example and example.losing_game:
        return False
    is_shown = example.never_loses if example else row.coverage is Coverage.EXHAUSTIVE
    return True if is_shown and -value_at_start(plan) not in plan.contestant.sides else None


def _warnings(plan: Plan, distinct: Sequence[MarkedChoice], is_right: bool) -> Iterator[str]:
    right = [each for each in distinct if each.is_right]
    if passed := [each for each in right if each.question.wins and each.move not in each.question.wins]:
        first = min(passed, key=lambda answer: len(answer.question.moves))
        yield (
            f"It passes over an immediate win in {len(passed):,} of its choices, though each still wins by force: "
            f"{_as_played(plan.game, first)}, where {format_move(plan.game, first.question.wins[0])} wins at once."
        )
    resigned = {
        each.question.moves: each
        for each in plan.asked.answers
        if each.is_right and each.question.is_lost and each.question.blocks and each.move not in each.question.blocks
    }
    if resigned:
        first = min(resigned.values(), key=lambda answer: (len(answer.question.blocks), len(answer.question.moves)))
        yield (
            f"It does not block in {len(resigned):,} lost position{'s' * (len(resigned) != 1)}, where the opponent "
            f"might still have gone wrong: {_as_played(plan.game, first)}, and lets the opponent win at "
            f"{first.question.blocks[0]}."
        )
    if is_right and not plan.complete and plan.decisive < ENOUGH_DECISIVE:
        yield f"This says little: a move could be wrong in only {plan.decisive} of those positions."


def _as_played(game: Game, answer: MarkedChoice) -> str:
    moves = answer.question.moves
    board = format_board(game, Referee(game, moves).board)
    where = f"on {board}" if game.cells <= _MOST_CELLS_IN_A_SENTENCE else f"in one with {len(moves)} marks"
    return f"{where} it plays {format_move(game, answer.move or 0)}"


def _cause(wrong: Sequence[MarkedChoice], example: Counterexample) -> str:
    if any(answer.choice.changed_board for answer in wrong):
        return " choose must leave the position as it was, and it changed the board."
    if example.asked_at or example.earlier:
        return " The same position on its own is answered rightly, so an earlier search leaves something behind."
    illegal = sum(answer.move is None for answer in wrong)
    return f" {'All' if illegal == len(wrong) else 'Some'} of those answers are illegal moves." if illegal else ""


def _pattern(plan: Plan, wrong: Sequence[MarkedChoice]) -> str | None:
    players = {answer.question.player for answer in wrong}
    if len(players) == 1 < len(plan.contestant.sides) and len(wrong) > 20:
        return f"Every wrong move is {'X' if players == {X} else 'O'}'s."
    if all(answer.question.value == answer.question.player and answer.move is not None for answer in wrong):
        return "Every wrong move gives up a forced win."
    return None
