"""`check`, `compare` and `assert_correct`: the runs of the command line, for callers in Python."""

import os
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, TypeVar

from harness import report
from harness.api.requests import Games, Thing, Values, request_for
from harness.report.formats.terminal import describe
from harness.results import Results
from harness.run.pipeline import Pipeline
from harness.run.request import Request
from harness.run.setup import RunSetup, set_up
from harness.settings import Settings
from harness.terms import Verdict
from harness.user_scripts import Convention

if TYPE_CHECKING:
    import pandas as pd

    from harness.tournament_results import TournamentResults

_MOST_FAULTS_SHOWN = 3

T = TypeVar("T", Results, "TournamentResults")


def check(
    *things: Thing,
    games: Games = (),
    convention: Convention | None = None,
    quick: bool = False,
    seed: int = Settings.seed,
    timeout: float = Settings.timeout,
    memory: int = Settings.memory,
    budget: float | None = None,
    cap: float = Settings.cap,
    move_time: float | None = None,
    set: Values | None = None,
    engines: Mapping[str, str] | None = None,
    min_accuracy: float | None = None,
    out: str | os.PathLike[str] | None = None,
) -> "pd.DataFrame":
    """Verify classes, functions, paths or named strategies, or else every strategy: a row for each on each game.

    With no `games`, each plays the game that it is written for. The other options are those of `mnk-harness check`.
    """
    return _frame(_judge(request_for("check", **locals()), out))


def compare(
    *things: Thing,
    games: Games = (),
    rivals: bool = True,
    convention: Convention | None = None,
    quick: bool = False,
    seed: int = Settings.seed,
    timeout: float = Settings.timeout,
    memory: int = Settings.memory,
    budget: float | None = None,
    cap: float = Settings.cap,
    move_time: float | None = None,
    set: Values | None = None,
    engines: Mapping[str, str] | None = None,
    fresh: bool = False,
    out: str | os.PathLike[str] | None = None,
) -> "pd.DataFrame":
    """Verify, time and rank: a row for each strategy on each game. `out` is a folder to write the report to.

    The other strategies that compete at the same tasks join in, unless you name some or `rivals` is false.
    """
    return _frame(_judge(request_for("compare", **locals()), out))


def assert_correct(
    thing: Thing,
    games: Games = (),
    *,
    convention: Convention | None = None,
    quick: bool = False,
    seed: int = Settings.seed,
    timeout: float = Settings.timeout,
    memory: int = Settings.memory,
    budget: float | None = None,
    cap: float = Settings.cap,
    move_time: float | None = None,
    set: Values | None = None,
    min_accuracy: float | None = None,
) -> None:
    """Raise AssertionError, showing the board, unless every verdict is `correct`. What cannot be judged fails too.

    With `min_accuracy`, a selector that is sometimes wrong passes from that percentage of right moves.
    """
    __tracebackhide__ = True
    rows = _judge(request_for("check", [thing], **locals())).results
    faults = sorted(
        (row for row in rows if row.fails(min_accuracy) or row.verdict is Verdict.UNSUPPORTED),
        key=lambda row: not row.verdict.is_fault,
    )
    if faults or not rows:
        texts = [describe(row, min_accuracy) for row in faults[:_MOST_FAULTS_SHOWN]]
        if rest := faults[_MOST_FAULTS_SHOWN:]:
            texts.append("Also: " + ", ".join(f"{row.strategy} on {row.game} ({row.verdict})" for row in rest))
        raise AssertionError("\n\n".join(texts) or "Nothing was checked.")


def _judge(request: Request, out: str | os.PathLike[str] | None = None) -> Results:
    with set_up(request, out) as setup:
        return delivered(setup.load(Pipeline).carry_out(setup.journal), setup, report.render)


def delivered(results: T, setup: RunSetup, render: Callable[[T], Mapping[str, bytes]]) -> T:
    """The results of a run or a tournament, which are saved and then drawn if it has a folder."""
    setup.save(results)
    if setup.folder:
        setup.folder.write(render(results))
    if results.partial:  # a caller would take a table for the whole of it
        raise KeyboardInterrupt
    return results


def _frame(results: Results) -> "pd.DataFrame":
    from harness.report.formats.csv_table import to_frame  # `assert_correct` does without pandas

    return to_frame(results)
