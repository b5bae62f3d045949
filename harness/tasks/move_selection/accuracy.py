"""A selector's score on the suite, and the ranks that those scores bear out."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from harness.results import Interval, Miss, Row, Skill
from harness.stats import proportions, tiers
from harness.tasks.base import has_answered, is_exhaustive
from harness.tasks.move_selection.ask import MarkedChoice
from harness.tasks.move_selection.examination import Examination
from harness.terms import Verdict

_EXACTLY_ALL = Interval(1, 1, 1)


def scored(row: Row, exam: Examination) -> Row:
    """The row with its `suite_marks` and `skills`, and with its `accuracy` if it answered the whole suite."""
    first = {answer.question.moves: answer for answer in reversed(exam.asked.answers) if answer.counted}
    suite, sides = exam.suite, exam.contestant.sides
    marks = ""
    for position in suite.scored:
        if answer := first.get(position.moves):
            marks += proportions.HIT if answer.is_hit else proportions.MISS
        else:
            marks += "-" if position.player in sides else "."
    own = {name: [each for each in part if each.player in sides] for name, part in suite.skills.items()}
    skills = tuple(_skill(name, [first.get(each.moves) for each in part]) for name, part in own.items() if part)
    row = replace(row, suite=suite.name, suite_marks=marks, skills=skills)
    hits, misses = marks.count(proportions.HIT), marks.count(proportions.MISS)
    if "-" in marks or not hits + misses:
        return row
    # On a small board the suite is no sample, so a faultless score is exact unless it owes something to chance.
    is_exact = row.verdict is Verdict.CORRECT and is_exhaustive(exam.game) and not exam.uses_chance
    return replace(row, accuracy=_EXACTLY_ALL if is_exact else proportions.wilson(hits, hits + misses))


def _skill(name: str, answers: Sequence[MarkedChoice | None]) -> Skill:
    """Of the misses, the one with the fewest marks is the easiest to take in."""
    given = [answer for answer in answers if answer]
    missed = min((each for each in given if not each.is_hit), key=lambda each: len(each.question.moves), default=None)
    return Skill(
        name=name,
        positions=len(answers),
        answered=len(given),
        right=sum(answer.is_hit for answer in given),
        missed=Miss(missed.question.moves, missed.question.best, missed.move) if missed else None,
    )


def ranked(rows: Sequence[Row]) -> list[Row]:
    tables = defaultdict[str | None, dict[str, Row]](dict)
    for row in rows:
        if row.accuracy and has_answered(row):
            tables[row.game][row.strategy] = row
    ranks = {(game, name): rank for game, table in tables.items() for name, rank in _ranks(table).items()}
    return [replace(row, accuracy_rank=ranks.get((row.game, row.strategy))) if row.accuracy else row for row in rows]


def _ranks(rows: dict[str, Row]) -> dict[str, int]:
    def surely_beats(better: str, worse: str) -> bool:
        is_proved = rows[better].accuracy == _EXACTLY_ALL and rows[worse].verdict is Verdict.WRONG
        return is_proved or proportions.is_clearly_ahead(rows[better].suite_marks, rows[worse].suite_marks)

    return tiers.ranks({name: -row.accuracy.median for name, row in rows.items() if row.accuracy}, surely_beats)
