"""The rows of a `check` gathered by student, with a score."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean

from harness.report.content.submission import Submission, gather, natural_order
from harness.results import Results, Row, Student
from harness.terms import Task, Verdict

FULL, MOST_IF_WRONG = 100, 50
_LONGEST_FILE_NAME = 60
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)
"""Names that no file can have on Windows."""


@dataclass(frozen=True)
class Mark:
    student: Student
    submission: Submission
    """All that was judged in their files."""
    by_task: dict[Task, float]
    """The score at each task that was judged."""
    not_judged: tuple[Task, ...]
    """Tasks that are missing from `by_task`, though their code attempts them or most of the class's does."""
    notices: tuple[str, ...]
    feedback: str
    """The path of their page."""

    @property
    def verdict(self) -> Verdict:
        return self.submission.verdict

    @property
    def score(self) -> float | None:
        """None where a person must look: there is code, or an unopened archive, and nothing was judged."""
        fails_to_load = any(each.task is None and each.verdict.is_fault for each in self.submission.contestants)
        if scores := [*self.by_task.values(), *([0] if fails_to_load else [])]:
            return int(10 * fmean(scores)) / 10
        return None if self.student.sources or self.student.problems else 0

    def verdict_at(self, task: Task) -> str:
        """Or why there is none."""
        is_left_out = task is Task.WHOLE_GAME and task in self.not_judged and self.notices
        return self.submission.verdict_at(task) or ("not judged" if is_left_out else "none found")

    @property
    def note(self) -> str:
        student = self.student
        if self.submission.contestants:
            return " ".join([self.submission.note, *student.problems])
        if self.notices:
            return " ".join([*self.notices, *student.problems])
        if student.sources:
            return "The run was stopped before it came to this code."
        if student.problems:
            return " ".join(student.problems)
        others = ", ".join([*student.other_files, *(f"the supplied {name}" for name in student.supplied)])
        return f"No code was handed in{f', only {others}' if others else ''}."


def marks(results: Results) -> list[Mark]:
    """A file that was named on its own, beside a folder, counts as a student."""
    files = {each.name: each for each in gather(results) if each.is_file}
    loose = files.keys() - {source for student in results.students for source in student.sources}
    students = [*results.students, *(Student(name=name, sources=(name,)) for name in loose)]
    students.sort(key=lambda student: natural_order(student.name))
    submissions = [
        Submission(
            each.name, tuple(found for name in each.sources if name in files for found in files[name].contestants)
        )
        for each in students
    ]
    scores = [_by_task(each, results.settings.min_accuracy) for each in submissions]
    judged = Counter(task for by_task in scores for task in by_task)
    usual = {task for task, count in judged.items() if 2 * count > sum(map(bool, scores))}
    unplayed_files = {notice.source for notice in results.notices if notice.task is Task.WHOLE_GAME}
    notices: dict[str, list[str]] = {}
    for notice in results.notices:
        notices.setdefault(notice.source, []).append(notice.text)

    def unplayed(student: Student) -> set[Task]:
        return set() if unplayed_files.isdisjoint(student.sources) else {Task.WHOLE_GAME}

    return [
        Mark(
            student,
            submission,
            by_task,
            tuple(sorted((usual | submission.tasks | unplayed(student)) - by_task.keys())) if student.sources else (),
            tuple(f"{source}: {text}" for source in student.sources for text in notices.get(source, ())),
            feedback,
        )
        for student, submission, by_task, feedback in zip(students, submissions, scores, _paths(students), strict=True)
    ]


def _by_task(submission: Submission, min_accuracy: float | None) -> dict[Task, float]:
    """A task scores as its worst row."""
    scores: dict[Task, float] = {}
    for row in (row for contestant in submission.contestants for row in contestant.rows):
        if row.task and row.verdict is not Verdict.UNSUPPORTED:
            scores[row.task] = min(scores.get(row.task, FULL), _score(row, min_accuracy))
    return scores


def _score(row: Row, min_accuracy: float | None) -> float:
    if not row.fails(min_accuracy):
        return FULL
    if row.verdict is not Verdict.WRONG or not row.cases:
        return 0
    return MOST_IF_WRONG * (row.accuracy.median if row.accuracy else 1 - row.failures / row.cases)


def _paths(students: list[Student]) -> Iterator[str]:
    """Distinct on any file system."""
    taken: set[str] = set()
    for student in students:
        stem = re.sub(r"[^\w-]+", "-", student.name).strip("-")[:_LONGEST_FILE_NAME] or "student"
        name, number = stem, 1
        while name.casefold() in taken or _DEVICES.fullmatch(name):
            number += 1
            name = f"{stem}-{number}"
        taken.add(name.casefold())
        yield f"feedback/{name}.html"
