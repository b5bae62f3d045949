"""Results as a table, for pandas and for spreadsheets."""

import pandas as pd

from harness.report.content.explanation import outcome
from harness.report.spreadsheet import inert
from harness.results import Interval, Results, Row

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


def to_frame(results: Results) -> pd.DataFrame:
    """One row for each strategy, task and game. `seconds` and `ratio` are medians, beside their 95% intervals."""
    records = [_record(row) for row in results.results]
    return pd.DataFrame(
        {name: pd.Series([record[name] for record in records], dtype=kind) for name, kind in _COLUMNS.items()}
    )


def to_csv(results: Results) -> str:
    frame = to_frame(results)
    for name in (name for name, kind in _COLUMNS.items() if kind == _TEXT):
        frame[name] = frame[name].map(inert, na_action="ignore")
    return frame.to_csv(index=False, lineterminator="\n")


def _record(row: Row) -> dict[str, object]:
    example = row.counterexample
    record = {name: getattr(row, name, None) for name in _COLUMNS} | {
        **_interval("seconds", row.seconds),
        **_interval("ratio", row.ratio),
        "message": outcome(row),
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
