"""A student's score, and when there is none."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.report.content.marks import marks
from harness.report.content.submission import gather
from harness.report.formats.csv_table import students_csv
from harness.results import Notice, Student
from harness.terms import Task, Verdict
from tests.report.records import checked, row, unloadable, wrong

GAME, SELECT = Task.WHOLE_GAME, Task.MOVE_SELECTION
RIGHT_CHECK = row("t.py:won", source="t.py")
WRONG_CHECK = wrong("t.py:won", source="t.py", cases=1000, failures=100)
RIGHT_GAME = row("t.py", source="t.py", task=GAME)
WRONG_GAME = wrong("t.py", source="t.py", task=GAME, cases=100, failures=50)
UNSCORED = row("t.py:best", source="t.py", task=SELECT, verdict=Verdict.WRONG, cases=0, message="It plays on.")
UNPLAYED = Notice("t.py", "Its game loop was not judged.")


def mark_of(*rows, notices=(), finished=None, **facts):
    student = Student(name="Ann", sources=tuple({"t.py", *(each.source for each in rows)}), **facts)
    results = replace(checked(*rows), students=(student,), notices=notices)
    (mark,) = marks(results if finished is None else replace(results, partial=True, finished=finished))
    return mark


@pytest.mark.parametrize(
    ("mark", "score"),
    [
        (mark_of(RIGHT_CHECK, WRONG_GAME), (100 + 25) / 2),
        (mark_of(WRONG_CHECK), 45),
        (mark_of(WRONG_CHECK, WRONG_GAME), 45),
        (mark_of(WRONG_CHECK, UNSCORED), 45),
        (mark_of(WRONG_CHECK, wrong("t.py", moves=(0,), source="t.py", task=GAME, cases=100, failures=50)), 35),
        (mark_of(WRONG_CHECK, replace(RIGHT_GAME, source="main.py"), shared=("main.py",)), 45),
        (mark_of(RIGHT_GAME, notices=(Notice("t.py", "No function was found.", Task.WIN_CHECK),)), 100),
        (mark_of(RIGHT_GAME, unloadable("notes.py"), stray=("notes.py",)), 100),
        (mark_of(RIGHT_GAME, finished=("t.py",)), 100),
        (mark_of(unloadable("t.py")), 0),
    ],
)
def test_the_score_is_the_mean_of_the_parts_and_charges_a_fault_once(mark, score):
    assert (mark.score, mark.doubts) == (score, [])


@pytest.mark.parametrize(
    ("mark", "reason"),
    [
        (mark_of(RIGHT_CHECK, finished=()), "stopped"),
        (mark_of(RIGHT_CHECK, notices=(UNPLAYED,)), "game loop"),
        (mark_of(RIGHT_CHECK, UNSCORED), "It plays on"),
        (mark_of(RIGHT_CHECK, unloadable("main.py")), "main.py"),
        (mark_of(RIGHT_CHECK, problems=("more.rar was not unpacked.",)), "more.rar"),
        (mark_of(RIGHT_CHECK, wrong("old.py:won", source="old.py")), "old.py and t.py"),
        (mark_of(RIGHT_CHECK, replace(WRONG_GAME, source="main.py"), shared=("main.py",)), "assignment"),
        (mark_of(replace(unloadable("t.py"), message="It raised ModuleNotFoundError: 'scipy'.")), "scipy"),
        (mark_of(), "Nothing"),
    ],
)
def test_any_doubt_empties_the_score_and_is_given_to_the_teacher(mark, reason):
    assert mark.score is None
    assert mark.verdict is not Verdict.CORRECT
    assert reason in mark.to_review[0]


def test_a_part_that_is_let_off_with_nothing_earned_is_shown_to_the_teacher():
    assert mark_of(WRONG_CHECK, WRONG_GAME).to_review == []
    assert "Move selection: Not counted" in mark_of(WRONG_CHECK, UNSCORED).to_review[0]


@pytest.mark.parametrize(("is_supplied", "score"), [(False, None), (True, 100)])
def test_the_teacher_decides_what_a_part_costs_that_most_of_the_class_wrote(is_supplied, score):
    rows = [row(f"{name}.py:won", source=f"{name}.py") for name in "abc"]
    rows += [row(f"{name}2.py", source=f"{name}2.py", task=GAME) for name in "ab"]
    files = {name: (f"{name}.py", f"{name}2.py") for name in "ab"} | {"c": ("c.py",)}
    students = [Student(name=name, sources=each, shared=each[1:] * is_supplied) for name, each in files.items()]
    a, _, c = marks(replace(checked(*rows), students=tuple(students)))
    assert (a.score, c.score, c.verdict, bool(c.to_review)) == (100, score, Verdict.CORRECT, not is_supplied)


@given(
    st.sampled_from([RIGHT_CHECK, WRONG_CHECK]),
    st.lists(st.sampled_from([RIGHT_GAME, WRONG_GAME, UNSCORED]), unique_by=lambda each: each.task),
)
def test_a_score_can_be_worked_out_and_full_marks_need_every_part_right(check, others):
    mark = mark_of(check, *others)
    assert all(part.reason for part in mark.parts)
    assert mark.to_review if mark.score is None else 0 <= sum(mark.points) / len(mark.points) - mark.score < 0.1
    assert (mark.score == 100) == all(each.verdict is Verdict.CORRECT for each in (check, *others))


def test_a_file_that_a_stopped_run_did_not_finish_is_nowhere_called_correct():
    rows = RIGHT_CHECK, row("done.py:won", source="done.py"), wrong("bad.py:won", source="bad.py")
    files = gather(replace(checked(*rows), partial=True, finished=("done.py",)))
    assert [each.verdict for each in files] == ["wrong", "correct", "unsupported"]
    assert "stopped" in files[-1].note
    assert GAME in mark_of(RIGHT_CHECK, finished=()).not_judged


def test_a_broken_file_beside_a_whole_program_is_a_doubt_and_no_verdict():
    mark = mark_of(RIGHT_CHECK, RIGHT_GAME, unloadable("old.py"))
    assert (mark.verdict, mark.score) == (Verdict.UNSUPPORTED, None)
    assert mark.note == "Correct: won on 3x3, whole game on 3x3."


def test_code_that_does_not_load_is_not_said_to_lack_a_part():
    assert mark_of(unloadable("t.py")).verdict_at(GAME) == "not judged"


def test_the_message_gives_an_error_once():
    broken = replace(unloadable("main.py"), message="SyntaxError.")
    mark = replace(mark_of(RIGHT_CHECK, broken), usual=frozenset({GAME}))
    assert mark.verdict is Verdict.CRASHED
    assert students_csv([mark]).count(b"SyntaxError") == 2  # in `message` and in `review`
