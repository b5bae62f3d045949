"""Results as a table, for pandas and for spreadsheets."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from harness.report.content import explanation
from harness.report.content.marks import PARTS, Mark
from harness.report.content.submission import Submission, gather
from harness.results import Interval, Results, Row, Timing
from harness.system.console import printable
from harness.terms import Task

if TYPE_CHECKING:
    import pandas as pd

_FOR_EXCEL = "utf-8-sig"  # without the byte-order mark, Excel garbles students' names
_TEXT, _WHOLE, _REAL = "string", "Int64", "float64"
_WORKLOADS, _WORKLOAD_COLUMNS = ("worst_case", "in_search"), {"seconds": _REAL, "steps": _REAL, "rank": _WHOLE}
_COLUMNS = {
    **dict.fromkeys(("strategy", "source", "task", "game", "verdict", "coverage"), _TEXT),
    **dict.fromkeys(("cases", "failures", "rank"), _WHOLE),
    **dict.fromkeys(("seconds", "seconds_low", "seconds_high", "ratio", "ratio_low", "ratio_high"), _REAL),
    **dict.fromkeys(("slower_than", "setup_seconds", "bits"), _REAL),
    "nodes": _WHOLE,
    **dict.fromkeys(("clock", "machine", "message", "pattern", "counterexample_moves", "counterexample_board"), _TEXT),
    **dict.fromkeys(("warnings", "reading", "timed"), _TEXT),
    **dict.fromkeys(("accuracy", "accuracy_low", "accuracy_high"), _REAL),
    **dict.fromkeys(("accuracy_rank", "empty_board_nodes"), _WHOLE),
    **dict.fromkeys(("empty_board_seconds", "peak_memory_mb"), _REAL),
    **dict.fromkeys(("never_loses", "compiled"), "boolean"),
    **dict.fromkeys(("reach", "workload", "reused", "variant_of", "parameters", "counterexample_keys"), _TEXT),
    **dict.fromkeys(("forcing_attack", "quiet_attack", "defence"), _REAL),
    "game_nodes": _WHOLE,
    **dict.fromkeys(("elo", "elo_low", "elo_high"), _REAL),
    "strength_rank": _WHOLE,
    "overran": "boolean",
    "steps": _REAL,
    **{f"{workload}_{figure}": kind for workload in _WORKLOADS for figure, kind in _WORKLOAD_COLUMNS.items()},
}
_SUBMISSION_COLUMNS = (
    *("submission", "verdict", "win_check", "move_selection", "strategy", "game", "coverage", "cases", "failures"),
    *("message", "pattern", "moves", "board", "expected", "got", "warnings", "reading"),
)


def to_frame(results: Results) -> "pd.DataFrame":
    """One row for each strategy, task and game. `seconds`, `ratio` and `accuracy` stand beside their intervals."""
    import pandas as pd  # slow to import, and the files do without it

    records = [_record(row) for row in results.results]
    return pd.DataFrame(
        {name: pd.Series([record[name] for record in records], dtype=kind) for name, kind in _COLUMNS.items()}
    )


def to_csv(results: Results) -> str:
    return csv_text(_COLUMNS, map(_record, results.results), line_end="\n")


def csv_text(columns: Iterable[str], records: Iterable[Mapping[str, object]], line_end: str = "\r\n") -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(columns), lineterminator=line_end)
    writer.writeheader()
    for record in records:
        writer.writerow({key: escaped(value) if isinstance(value, str) else value for key, value in record.items()})
    return text.getvalue()


def _record(row: Row) -> dict[str, object]:
    example, first_move = row.counterexample, row.empty_board or Timing()
    record = {name: getattr(row, name, None) for name in _COLUMNS} | {
        **_interval("seconds", row.seconds),
        **_interval("ratio", row.ratio),
        **_interval("accuracy", row.accuracy),
        **_interval("elo", row.elo),
        "empty_board_seconds": first_move.seconds.median if first_move.seconds else None,
        "empty_board_nodes": first_move.nodes,
        "game_nodes": row.timed_game and row.timed_game.nodes,
        **{each.name.replace(" ", "_"): each.right / each.answered for each in row.skills if each.answered},
        "parameters": ", ".join(map("=".join, row.parameters.items())) or None,
        "message": explanation.outcome(row),
        "counterexample_keys": example and ("\n".join(example.keys) or None),
        "counterexample_moves": example and " ".join(map(str, example.moves)),
        "counterexample_board": example and example.board,
        "warnings": " ".join(row.warnings) or None,
    }
    for workload in _WORKLOADS:
        if cost := getattr(row, workload):
            figures = {"seconds": cost.seconds and cost.seconds.median, "steps": cost.steps, "rank": cost.rank}
            record |= {f"{workload}_{figure}": value for figure, value in figures.items()}
    # A file name that is not UTF-8 holds surrogates, which Arrow strings refuse.
    return {
        name: value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value
        for name, value in record.items()
    }


def _interval(name: str, value: Interval | None) -> dict[str, float | None]:
    keys = name, f"{name}_low", f"{name}_high"
    return dict(zip(keys, (value.median, value.low, value.high), strict=True)) if value else dict.fromkeys(keys)


def submissions_csv(results: Results) -> bytes:
    return csv_text(_SUBMISSION_COLUMNS, map(_submission_record, gather(results))).encode(_FOR_EXCEL)


def _submission_record(submission: Submission) -> dict[str, object]:
    """The details are those of the row that decides the verdict."""
    row = submission.main_row
    scenes = explanation.scenes(row)
    facts = dict(scenes[0].facts) if scenes else {}
    return {key: getattr(row, key, None) for key in _SUBMISSION_COLUMNS} | {
        "submission": submission.name,
        "verdict": submission.verdict,
        "win_check": submission.verdict_at(Task.WIN_CHECK),
        "move_selection": submission.verdict_at(Task.MOVE_SELECTION),
        "message": explanation.outcome(row),
        "board": row.counterexample and row.counterexample.board,
        **{key: facts.get(key) for key in ("moves", "expected", "got")},
        "warnings": " ".join(warning for contestant in submission.contestants for warning in contestant.warnings),
    }


def students_csv(marks: Sequence[Mark]) -> bytes:
    """One row for each student, for a grade book."""
    records = [_student_record(mark) for mark in marks]
    return csv_text(records[0], records).encode(_FOR_EXCEL)


def _student_record(mark: Mark) -> dict[str, str | None]:
    points = {part.task: f"{part.points:g}" for part in mark.parts if part.points is not None}
    review = " ".join(mark.to_review)
    return {
        "student": mark.student.name,
        "verdict": mark.verdict,
        "score": "" if mark.score is None else f"{mark.score:g}",
        **{task.name.lower(): mark.submission.verdict_at(task) for task in PARTS},
        "not_judged": " ".join(mark.not_judged),
        "late": "late" if mark.student.late else "",
        "message": review if mark.note in review else f"{mark.note} {review}".strip(),
        "files": "; ".join(mark.student.sources),
        "feedback": mark.feedback,
        "review": review,
        **{f"{task.name.lower()}_points": points.get(task) for task in PARTS},
    }


def escaped(text: str) -> str:
    """Text that a spreadsheet shows as it is, and does not run as a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
