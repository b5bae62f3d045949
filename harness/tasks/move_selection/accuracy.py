"""A selector's score on the suite, and the ranks that those scores bear out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from harness.results import Interval, Row, Stage
from harness.stats import proportions
from harness.tasks.move_selection.plan import ENOUGH_DECISIVE, Plan
from harness.tasks.move_selection.suite import STAGES
from harness.terms import Coverage, Verdict

RIGHT, WRONG, TOO_SLOW, OTHER_SIDE = "rw-."
_LEVEL = 0.01
"""The chance, at most, that two selectors of the same strength get different ranks."""


def scored(row: Row, plan: Plan) -> Row:
    """The row with its `accuracy`, `stages` and `suite_marks`. A position that is not answered in time is missed."""
    first = {answer.question.moves: answer for answer in reversed(plan.asked.answers) if answer.counted}

    def marks() -> Iterator[str]:
        for _, position in plan.suite:
            if position.moves in first:
                yield RIGHT if first[position.moves].is_right else WRONG
            elif position.moves in plan.too_slow:
                yield TOO_SLOW
            else:
                yield "" if position.player in plan.contestant.sides else OTHER_SIDE

    def stage(name: str) -> Stage:
        own = [(at, mark) for (each, at), mark in zip(plan.suite, given, strict=False) if each == name]
        seconds = [first[at.moves].choice.seconds for at, mark in own if mark in (RIGHT, WRONG)]
        late = sum(mark == TOO_SLOW for _, mark in own)
        return Stage(
            name=name,
            positions=len(seconds) + late,
            answered=len(seconds),
            right=sum(mark == RIGHT for _, mark in own),
            slowest=max(seconds, default=None),
            slower_than=plan.cap if late else None,
        )

    given = "".join(takewhile(bool, marks()))  # only a first part of the suite is a fair sample of it
    stages = tuple(each for each in map(stage, STAGES) if each.positions)
    right, positions = given.count(RIGHT), sum(each.positions for each in stages)
    if not positions or (len(given) < len(plan.suite) and positions < ENOUGH_DECISIVE):
        return row
    accuracy = Interval(1.0, 1.0, 1.0) if _is_perfect(row) else proportions.wilson(right, positions)
    return replace(row, accuracy=accuracy, stages=stages, suite_marks=given)


def ranked(rows: Sequence[Row]) -> Iterator[Row]:
    """A rank is 1 plus the number of selectors on that game that are clearly more accurate."""
    rivals = [row for row in rows if row.accuracy and row.verdict in (Verdict.CORRECT, Verdict.WRONG)]
    for row in rows:
        if row.accuracy and row in rivals:
            row = replace(row, accuracy_rank=1 + sum(_beats(each, row) for each in rivals if each.game == row.game))
        yield row


def _beats(one: Row, other: Row) -> bool:
    """Both had the same positions, so only those on which they differ are evidence."""
    if _is_perfect(one) and other.verdict is Verdict.WRONG:
        return True
    pairs = [pair for pair in zip(one.suite_marks, other.suite_marks, strict=False) if OTHER_SIDE not in pair]
    won = sum(own == RIGHT != theirs for own, theirs in pairs)
    lost = sum(own != RIGHT == theirs for own, theirs in pairs)
    return won > lost and proportions.sign_test(won, lost) <= _LEVEL


def _is_perfect(row: Row) -> bool:
    return row.verdict is Verdict.CORRECT and row.coverage is Coverage.EXHAUSTIVE
