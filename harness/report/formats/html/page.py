"""The page of a comparison, and those of a `check`: a row for each submission, and feedback for each student."""

from collections import Counter
from collections.abc import Iterator, Sequence

from harness.report import outline
from harness.report.content import change_notes, growth, rankings, win_checks
from harness.report.content.conclusions import answer, conclusions
from harness.report.content.leaderboard import Leaderboard
from harness.report.content.marks import Mark
from harness.report.content.parts import Part
from harness.report.content.submission import Submission, gather
from harness.report.formats.html.templating import Section, fill, page, section_of
from harness.results import Results
from harness.stats.regression import Changes
from harness.terms import Task, Verdict

_FOOTER = "The numbers behind this page are in results.csv and results.json."


def comparison_page(leaderboard: Leaderboard, parts: Sequence[Part], changes: Changes | None) -> bytes:
    news = change_notes.conclusions(changes) if changes else []
    summary = fill("summary.html", said=answer(leaderboard, news[:1]), boards=outline.first_screen(leaderboard))
    findings = fill("findings.html", said=conclusions(leaderboard), news=news, changes=changes)
    sections = [Section("summary", "Summary", summary), *map(section_of, parts)]
    sections.insert(2, Section("findings", "Findings", findings))
    return page(
        "Which are right, and which are fast", leaderboard.results, [*sections, *_reference(leaderboard)], _FOOTER
    )


def _reference(leaderboard: Leaderboard) -> Iterator[Section]:
    contestants, results = leaderboard.contestants, leaderboard.results
    faulty = [c for c in contestants if c.verdict.is_fault or (c.mine and c.verdict is not Verdict.CORRECT)]
    if faulty:
        faulty.sort(key=lambda each: (not each.mine, each.is_fallible))
        yield Section("faults", "Faults", fill("faults.html", contestants=faulty))
    if contestants:
        body = fill("strategies.html", leaderboard=leaderboard, rankings=rankings, win_checks=win_checks, growth=growth)
        yield Section("strategies", "Strategies", body)
    samples = [len(row.samples) for row in results.results if row.samples]
    yield Section("method", "Method", fill("method.html", results=results, samples=samples))


def check_pages(results: Results, marks: Sequence[Mark]) -> dict[str, bytes]:
    entries: Sequence[tuple[Submission, Mark | None]] = [(mark.submission, mark) for mark in marks]
    entries = entries or [(each, None) for each in gather(results)]
    verdicts = Counter((mark or submission).verdict for submission, mark in entries)
    index = fill(
        "submissions.html",
        results=results,
        entries=entries,
        tally={verdict: verdicts[verdict] for verdict in Verdict if verdicts[verdict]},
        to_review=[mark for mark in marks if mark.to_review],
        tasks=[task for task in Task if any(row.task is task for row in results.results)],
    )
    feedback = {mark.feedback: fill("feedback.html", results=results, mark=mark).encode() for mark in marks}
    return {"index.html": index.encode(), **feedback}
