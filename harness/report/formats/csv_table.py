"""Results as a table, for pandas and for spreadsheets."""

import csv
import io

import pandas as pd

from harness.report.content import explanation
from harness.report.content.submission import Submission, gather
from harness.results import Interval, Results, Row
from harness.system.console import printable
from harness.terms import Task

_TEXT, _WHOLE, _REAL = "string", "Int64", "float64"
_COLUMNS = {
    **dict.fromkeys(("strategy", "source", "task", "game", "verdict", "coverage"), _TEXT),
    **dict.fromkeys(("cases", "failures", "rank"), _WHOLE),
    **dict.fromkeys(("seconds", "seconds_low", "seconds_high", "ratio", "ratio_low", "ratio_high"), _REAL),
    **dict.fromkeys(("slower_than", "setup_seconds", "bits"), _REAL),
    "nodes": _WHOLE,
    **dict.fromkeys(("clock", "machine", "message", "pattern", "counterexample_moves", "counterexample_board"), _TEXT),
    **dict.fromkeys(("warnings", "reading", "timed"), _TEXT),
}
_SUBMISSION_COLUMNS = (
    *("submission", "verdict", "win_check", "move_selection", "strategy", "game", "coverage", "cases", "failures"),
    *("message", "pattern", "moves", "board", "expected", "got", "warnings", "reading"),
)


def to_frame(results: Results) -> pd.DataFrame:
    """One row for each strategy, task and game. `seconds` and `ratio` are medians, beside their 95% intervals."""
    records = [_record(row) for row in results.results]
    return pd.DataFrame(
        {name: pd.Series([record[name] for record in records], dtype=kind) for name, kind in _COLUMNS.items()}
    )


def to_csv(results: Results) -> str:
    frame = to_frame(results)
    for name in (name for name, kind in _COLUMNS.items() if kind == _TEXT):
        frame[name] = frame[name].map(_escaped, na_action="ignore")
    return frame.to_csv(index=False, lineterminator="\n")


def _record(row: Row) -> dict[str, object]:
    example = row.counterexample
    record = {name: getattr(row, name, None) for name in _COLUMNS} | {
        **_interval("seconds", row.seconds),
        **_interval("ratio", row.ratio),
        "message": explanation.outcome(row),
        "counterexample_moves": example and " ".join(map(str, example.moves)),
        "counterexample_board": example and example.board,
        "warnings": " ".join(row.warnings) or None,
    }
    # A file name that is not UTF-8 holds surrogates, which Arrow strings refuse.
    return {
        name: value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value
        for name, value in record.items()
    }


def _interval(name: str, value: Interval | None) -> dict[str, float | None]:
    keys = name, f"{name}_low", f"{name}_high"
    return dict(zip(keys, (value.median, value.low, value.high), strict=True)) if value else dict.fromkeys(keys)


def submissions_csv(results: Results) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, _SUBMISSION_COLUMNS)
    writer.writeheader()
    for submission in gather(results):
        record = _submission_record(submission)
        writer.writerow({key: _escaped(str(value)) for key, value in record.items() if value is not None})
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles students' names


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


def _escaped(text: str) -> str:
    """Text that a spreadsheet shows as it is, and does not run as a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
