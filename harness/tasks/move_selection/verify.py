"""Verifying a move selector."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from harness.games.notation import format_board, format_move
from harness.games.random_games import Moves
from harness.games.referee import Referee
from harness.loading.contestant import Contestant
from harness.loading.engine import is_engine
from harness.results import Counterexample, Row
from harness.settings import Settings
from harness.tasks.asking import FreshProcess, Stopped
from harness.tasks.base import is_exhaustive
from harness.tasks.move_selection import accuracy, in_worker
from harness.tasks.move_selection.ask import MarkedChoice, SelectorQueries, legal_move
from harness.tasks.move_selection.cases import line_of_best_play
from harness.tasks.move_selection.examination import ENOUGH_DECISIVE, Examination
from harness.tasks.move_selection.in_worker import Query
from harness.tasks.move_selection.suite import is_ending, is_solved
from harness.tasks.rows import counted, row_of
from harness.tasks.shrinking import fewest
from harness.terms import Coverage, Verdict
from strategies import Game, X

_MOST_CELLS_IN_A_SENTENCE = 49
_TRIES_FOR_CHANCE = 8
_COST_OF_WATCHING = 3


def verify(contestant: Contestant, game: Game, settings: Settings, cores: int = 1, may_copy: bool = True) -> Row:
    asked = SelectorQueries(contestant, game, settings, cores, may_copy)
    exam = Examination(asked)
    try:
        with asked:
            exam.carry_out()
    except Stopped as stopped:
        row = _after_failure(exam, stopped)
    else:
        row = _row(exam)
    example = row.counterexample
    is_in_doubt = example and (example.earlier or not example.reproduced) and row.verdict is not Verdict.TIMEOUT
    if asked.uses_copies and is_in_doubt:  # the fault may be that a copy is not as good as new
        return verify(contestant, game, settings, cores, may_copy=False)
    return row


def _after_failure(exam: Examination, stopped: Stopped) -> Row:
    failure, answers = stopped.failure, exam.asked.answers
    if failure.verdict is Verdict.UNSUPPORTED:
        return row_of(exam.contestant, exam.game, failure.verdict, message=str(failure))
    if not all(answer.is_right for answer in answers):
        row = _row(exam)
        warnings = *row.warnings, f"The check stopped early. {failure}"
        return replace(row, warnings=warnings, illegal_moves=row.illegal_moves + 1)  # so that no accuracy excuses it
    return row_of(
        exam.contestant,
        exam.game,
        failure.verdict,
        cases=len(answers) + 1,
        failures=1,
        message=str(failure),
        counterexample=_Counterexamples(exam).of_failure(stopped),
    )


def _row(exam: Examination) -> Row:
    answers = exam.asked.answers
    wrong = [answer for answer in answers if not answer.is_right]
    bound = exam.cap if exam.passed_cap else None
    if not wrong and (message := _why_no_verdict(exam)):
        return row_of(exam.contestant, exam.game, Verdict.UNSUPPORTED, message=message, slower_than=bound)
    distinct = [answer for answer in answers if answer.counted]
    unit = "choice" if exam.uses_chance else "position"
    if wrong and not any(answer.counted for answer in wrong):
        distinct, unit = answers, "choice"
    row = row_of(
        exam.contestant,
        exam.game,
        Verdict.WRONG if wrong else Verdict.CORRECT,
        uses_clock=is_engine(exam.contestant.code) or any(each.choice.read_its_clock for each in exam.asked.answers),
        coverage=Coverage.EXHAUSTIVE if exam.complete and not exam.uses_chance else Coverage.SAMPLED,
        cases=len(distinct),
        failures=sum(not answer.is_right for answer in distinct),
        illegal_moves=len({each.question.moves for each in wrong if each.move is None or each.choice.changed_board}),
        warnings=tuple(_warnings(exam, distinct, is_right=not wrong)),
        slower_than=bound,
        longest_choice=max(answer.choice.seconds for answer in answers),
    )
    row = accuracy.scored(row, exam)
    row = replace(row, reach=_reach(exam, row, distinct))
    detail = (", under several seeds" if exam.uses_chance else "") + (f", from {row.reach}." if row.reach else ".")
    if wrong:
        examples = _Counterexamples(exam)
        example = examples.with_loss(examples.of_mistake(wrong))
        row = replace(row, pattern=_pattern(exam, wrong), counterexample=example)
        detail += _cause(wrong, example)
    return counted(
        replace(row, never_loses=_never_loses(exam, row)), unit, detail + _shortfall(exam, row) + _limits(exam, row)
    )


def _why_no_verdict(exam: Examination) -> str | None:
    if exam.is_too_slow_to_judge:
        return (
            f"It is too slow to judge: a verdict needs {ENOUGH_DECISIVE} positions in which a move can be wrong, "
            f"and it had time for {exam.decisive}. Raise --budget."
        )
    if exam.too_slow and not exam.decisive and not is_exhaustive(exam.game):
        return f"It is too slow to judge: it passed {exam.cap:g} s wherever a move can be wrong. Raise --cap."
    return None if exam.asked.answers else "No unfinished position of this game was found that can be solved."


def _reach(exam: Examination, row: Row, answers: Sequence[MarkedChoice]) -> str | None:
    """As words to follow "from": `forcing attacks, quiet attacks and defences`."""
    if exam.complete:
        return None
    most = exam.game.cells - min((len(answer.question.moves) for answer in answers), default=exam.game.cells)
    *others, last = [f"{skill.name}s" for skill in row.skills if skill.answered] or ["positions"]
    if others and not is_ending(exam.game, most):
        return f"{', '.join(others)}, {last} and endings"
    kind = "endings only," if is_ending(exam.game, most) and exam.too_slow else "positions"
    return f"{kind} with up to {most} open cell{'s' * (most != 1)}"


def _shortfall(exam: Examination, row: Row) -> str:
    """Why it has no accuracy, or no time."""
    if not (unanswered := row.suite_marks.count("-")):
        return f" One of its choices took over {exam.cap:g} s (--cap)." if exam.passed_cap else ""
    if exam.passed_cap:
        reason = f"a choice took over {exam.cap:g} s (--cap)"
    else:
        reason = "it would have passed --timeout" if exam.too_slow else "its time ran out (--budget)"
    positions = len(row.suite_marks.replace(".", ""))
    return f" It has no accuracy: {unanswered} of the suite's {positions} positions are unanswered, as {reason}."


def _limits(exam: Examination, row: Row) -> str:
    if is_solved(exam.game) or row.verdict is not Verdict.CORRECT:
        return ""
    return " This board is too large to solve, so that shows no proved mistake, and not that it plays well."


def _never_loses(exam: Examination, row: Row) -> bool | None:
    example = row.counterexample
    if example and example.losing_game:
        return False
    is_shown = example.never_loses if example else row.coverage is Coverage.EXHAUSTIVE
    return True if is_shown and -line_of_best_play(exam.game)[0].value not in exam.contestant.sides else None


def _warnings(exam: Examination, distinct: Sequence[MarkedChoice], is_right: bool) -> Iterator[str]:
    right = [each for each in distinct if each.is_right]
    if passed := [each for each in right if each.question.wins and each.move not in each.question.wins]:
        first = min(passed, key=lambda answer: len(answer.question.moves))
        yield (
            f"It passes over an immediate win in {len(passed):,} of its choices, though each still wins by force: "
            f"{_as_played(exam.game, first)}, where {format_move(exam.game, first.question.wins[0])} wins at once."
        )
    resigned = {
        each.question.moves: each
        for each in exam.asked.answers
        if each.is_right and each.question.is_lost and each.question.blocks and each.move not in each.question.blocks
    }
    if resigned:
        first = min(resigned.values(), key=lambda answer: (len(answer.question.blocks), len(answer.question.moves)))
        yield (
            f"It does not block in {len(resigned):,} lost position{'s' * (len(resigned) != 1)}, where the opponent "
            f"might still have gone wrong: {_as_played(exam.game, first)}, and lets the opponent win at "
            f"{first.question.blocks[0]}."
        )
    if is_right and not exam.complete and exam.decisive < ENOUGH_DECISIVE:
        yield f"This says little: a move could be wrong in only {exam.decisive} of those positions."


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


def _pattern(exam: Examination, wrong: Sequence[MarkedChoice]) -> str | None:
    players = {answer.question.player for answer in wrong}
    if len(players) == 1 < len(exam.contestant.sides) and len(wrong) > 20:
        return f"Every wrong move is {'X' if players == {X} else 'O'}'s."
    if all(answer.question.value == answer.question.player and answer.move is not None for answer in wrong):
        return "Every wrong move gives up a forced win."
    return None


class _Counterexamples:
    """They show a selector's fault on the shortest position that brings it out."""

    def __init__(self, exam: Examination) -> None:
        self.exam, self.asked, self.game = exam, exam.asked, exam.game
        patient = replace(exam.settings, timeout=exam.settings.timeout * _COST_OF_WATCHING)
        self.fresh = FreshProcess(exam.contestant.code, exam.game, patient)

    def of_failure(self, stopped: Stopped) -> Counterexample:
        """A hang is not waited for twice."""
        (query, best), has_crashed = stopped.case, stopped.failure.verdict is Verdict.CRASHED
        reproduced = has_crashed and self.fresh.ask(in_worker.choose_all, [query]) is None
        return replace(self._example(query, best, None), reproduced=reproduced)

    def of_mistake(self, wrong: list[MarkedChoice]) -> Counterexample:
        """The shortest mistake that happens again, on its own if it will, or else after what went before it."""
        groups = wrong, [answer for answer in wrong if answer.is_alone]
        shortest = [
            min(group, key=lambda each: (len(each.question.moves), each.question.moves)) for group in groups if group
        ]
        for answer in shortest:
            alone = answer.query._replace(asks=answer.query.asks[-1:])
            tries = [alone] * (_TRIES_FOR_CHANCE if self.exam.uses_chance else 1) + [answer.query]
            if example := next(filter(None, (self._reproduce([], query, answer) for query in tries)), None):
                return example
        first = wrong[0]
        before = self.asked.answers[: self.asked.answers.index(first)]
        earlier = [answer.query for answer in before if answer.process == first.process]
        if not self.exam.uses_chance:
            needed = fewest(earlier, lambda queries: self._reproduce(queries, first.query, first))
            if needed and (example := self._reproduce(needed, first.query, first)):
                return example
        return replace(
            self._example(shortest[0].query, shortest[0].question.best, shortest[0].choice.move), reproduced=False
        )

    def _reproduce(self, earlier: Sequence[Query], query: Query, answer: MarkedChoice) -> Counterexample | None:
        """The counterexample, if the choice is wrong in a fresh process too."""
        if reply := self.fresh.ask(in_worker.watch_choice, earlier, query):
            choice, returned = reply
            if choice.changed_board or not answer.question.allows(legal_move(self.game, answer.question, choice)):
                text, place = returned or (None, None)
                example = self._example(query, answer.question.best, choice.move)
                return replace(example, returned=text, returned_at=place, earlier=tuple(t.moves for t in earlier))
        return None

    def _example(self, query: Query, best: Moves | None, got: int | str | None) -> Counterexample:
        board = Referee(self.game, query.moves).board
        return Counterexample(
            query.moves,
            format_board(self.game, board),
            best,
            got,
            asked_at=query.asks[:-1],
            seed=query.seed if self.exam.uses_chance else None,
        )

    def with_loss(self, example: Counterexample) -> Counterexample:
        """Add the shortest game that it loses, unless its answers depend on what it was asked before."""
        if example.earlier or example.asked_at or any(each.choice.changed_board for each in self.asked.answers):
            return example
        lost = min(self.exam.lost_games, key=len, default=None)
        return replace(example, losing_game=lost, never_loses=self.exam.met_every_opponent and not lost)
