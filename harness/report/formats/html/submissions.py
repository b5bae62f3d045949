"""The page of a `check`: one row for each submission."""

from collections import Counter

from harness.report.content.leaderboard import Leaderboard
from harness.report.content.submission import gather
from harness.report.formats.html.templating import fill
from harness.results import Results
from harness.terms import Verdict


def page_files(results: Results) -> dict[str, bytes]:
    submissions = gather(results)
    verdicts = Counter(each.verdict for each in submissions)
    page = fill(
        "submissions.html",
        results=results,
        submissions=submissions,
        tally={verdict: verdicts[verdict] for verdict in Verdict if verdicts[verdict]},
        tasks=[task for task in Leaderboard(results).tasks if any(row.task == task for row in results.results)],
    )
    return {"index.html": page.encode()}
