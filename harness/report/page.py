"""The page of a comparison.

To add a section, write a function from `Standings` to a `Section` (or None when the run has nothing for it), give it
a template in templates/, and name it in `_SECTIONS`.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from harness.regression import Changes
from harness.report import change_notes, charts, growth
from harness.report.encoding_section import encoding_section
from harness.report.findings import findings
from harness.report.history import history_charts
from harness.report.matrix import matrices
from harness.report.section import Section
from harness.report.standings import RANKED_TASKS, Contest, Standings, cost
from harness.report.templating import fill
from harness.results import Results
from harness.terms import Task


def page_files(results: Results, changes: Changes | None, history: Sequence[Results]) -> dict[str, bytes]:
    standings = Standings(results)
    found = [_changes(changes), _history(standings, history), *(build(standings) for build in _SECTIONS)]
    sections = [section for section in found if section]
    page = fill(
        "comparison.html",
        results=results,
        standings=standings,
        findings=findings(standings),
        changes=changes,
        change_notes=change_notes,
        sections=sections,
    )
    return {"index.html": page.encode()} | {chart.name: chart.png for each in sections for chart in each.charts}


def _changes(changes: Changes | None) -> Section | None:
    if changes is None:
        return None
    return Section("changes", "Changes", fill("changes.html", changes=changes, notes=change_notes.notes(changes)))


def _history(standings: Standings, history: Sequence[Results]) -> Section | None:
    if not history:
        return None
    runs = [*history, standings.results]
    drawn = list(history_charts(standings, runs))
    return Section(
        "history", "History", fill("history.html", runs=[Standings(run) for run in runs], charts=drawn), drawn
    )


@dataclass(frozen=True)
class _Scale:
    """Places times along a log axis, in percent."""

    low: float
    high: float

    @classmethod
    def of(cls, contest: Contest) -> "_Scale":
        ends = [
            end
            for row in contest.rows
            for end in ((row.seconds.low, row.seconds.high) if row.seconds else (cost(row),))
        ]
        logs = [math.log10(end) for end in ends if end] or [0.0]
        low = math.floor(min(logs))
        return cls(low, max(low + 1, math.ceil(max(logs))))

    def at(self, seconds: float) -> str:
        return f"{100 * (math.log10(seconds) - self.low) / (self.high - self.low):.1f}%" if seconds > 0 else "0%"


def _rankings(standings: Standings) -> Section | None:
    showcases = {task: contest for task in RANKED_TASKS if (contest := standings.showcase(task))}
    if not showcases:
        return None
    drawn = [charts.ranking_chart(standings, contest) for contest in showcases.values()]
    body = fill("rankings.html", standings=standings, showcases=showcases, scale_of=_Scale.of, cost=cost)
    return Section("rankings", "Rankings", body, drawn)


def _growth(standings: Standings) -> Section | None:
    series = [
        (name, drawn, growth.fits(standings, name))
        for name in standings.results.series
        if (drawn := list(charts.growth_charts(standings, name)))
    ]
    body = fill("growth.html", standings=standings, series=series)
    return Section("growth", "Growth", body, [chart for _, drawn, _ in series for chart in drawn]) if series else None


def _search(standings: Standings) -> Section | None:
    drawn = [*charts.game_charts(standings), *charts.open_cells_charts(standings)]
    return Section("search", "Search", fill("search.html", charts=drawn), drawn) if drawn else None


def _matrix(standings: Standings) -> Section | None:
    found = matrices(standings)
    body = fill("matrix.html", standings=standings, matrices=found)
    return Section("matrix", "Search by win check", body) if found else None


def _faults(standings: Standings) -> Section | None:
    entrants = [
        each for each in standings.entrants if each.verdict.is_fault or (each.mine and each.verdict != "correct")
    ]
    return Section("faults", "Faults", fill("faults.html", entrants=entrants)) if entrants else None


def _strategies(standings: Standings) -> Section | None:
    tasks = [(task, found) for task in [*Task, None] if (found := [e for e in standings.entrants if e.task is task])]
    return (
        Section("strategies", "Strategies", fill("strategies.html", standings=standings, tasks=tasks))
        if tasks
        else None
    )


def _method(standings: Standings) -> Section:
    results = standings.results
    samples = [len(row.samples) for row in results.results if row.samples]
    return Section("method", "Method", fill("method.html", results=results, samples=samples))


_SECTIONS: tuple[Callable[[Standings], Section | None], ...] = (
    _rankings,
    _growth,
    _search,
    _matrix,
    encoding_section,
    _faults,
    _strategies,
    _method,
)
