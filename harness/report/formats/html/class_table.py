"""The table of a `check`: one row for each submission, as a page and as CSV."""

import csv
import io
from collections import Counter

from harness.report.content import explanation
from harness.report.content.submission import Submission, gather
from harness.report.formats.html.templating import fill
from harness.report.spreadsheet import inert
from harness.results import Results
from harness.terms import Task, Verdict

_COLUMNS = (
    *("submission", "verdict", "win_check", "move_selection", "strategy", "game", "coverage", "cases", "failures"),
    *("message", "pattern", "moves", "board", "expected", "got", "warnings", "reading"),
)


def submission_files(results: Results) -> dict[str, bytes]:
    submissions = gather(results)
    verdicts = Counter(each.verdict for each in submissions)
    page = fill(
        "submissions.html",
        results=results,
        submissions=submissions,
        tally={verdict: verdicts[verdict] for verdict in Verdict if verdicts[verdict]},
        tasks=[task for task in Task if any(row.task is task for row in results.results)],
    )
    return {"index.html": page.encode(), "submissions.csv": _csv(submissions)}


def _csv(submissions: list[Submission]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, _COLUMNS)
    writer.writeheader()
    for submission in submissions:
        writer.writerow({key: inert(str(value)) for key, value in _record(submission).items() if value is not None})
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles students' names


def _record(submission: Submission) -> dict[str, object]:
    """The details are those of the row that decides the verdict."""
    row = submission.main_row
    scenes = explanation.scenes(row)
    facts = dict(scenes[0].facts) if scenes else {}
    return {
        "submission": submission.name,
        "verdict": submission.verdict,
        "win_check": submission.verdict_at(Task.WIN_CHECK),
        "move_selection": submission.verdict_at(Task.MOVE_SELECTION),
        **{
            key: getattr(row, key)
            for key in ("strategy", "game", "coverage", "cases", "failures", "pattern", "reading")
        },
        "message": explanation.outcome(row),
        "board": row.counterexample and row.counterexample.board,
        **{key: facts.get(key) for key in ("moves", "expected", "got")},
        "warnings": " ".join(warning for contestant in submission.contestants for warning in contestant.warnings),
    }
