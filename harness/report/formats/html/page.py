"""The page of a comparison. To add a section, write a function that returns one, and name it in `page_files`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from harness.report.charts import comparison
from harness.report.charts.encodings import size_charts
from harness.report.charts.history import history_charts
from harness.report.charts.line_chart import Chart
from harness.report.content import change_notes, encodings, growth
from harness.report.content.conclusions import conclusions
from harness.report.content.leaderboard import Contest, Leaderboard, extent
from harness.report.content.table import matrices, overview
from harness.report.formats.html.templating import fill
from harness.results import Results
from harness.stats.regression import Changes


@dataclass(frozen=True)
class Section:
    anchor: str
    title: str
    body: Markup
    charts: Sequence[Chart] = ()
    """Written as files beside the page. The template shows one with the `figure` macro of parts.html."""


def page_files(results: Results, changes: Changes | None, history: Sequence[Results]) -> dict[str, bytes]:
    leaderboard = Leaderboard(results)
    builders = _rankings, _growth, _search, _matrix, _encodings, _faults, _strategies, _method
    found = [_changes(changes), _history(leaderboard, history), *(build(leaderboard) for build in builders)]
    sections = [section for section in found if section]
    said = conclusions(leaderboard)
    page = fill("comparison.html", results=results, changes=changes, conclusions=said, sections=sections)
    return {"index.html": page.encode()} | {chart.name: chart.png for each in sections for chart in each.charts}


def _changes(changes: Changes | None) -> Section | None:
    if changes is None:
        return None
    return Section("changes", "Changes", fill("changes.html", changes=changes, notes=change_notes.notes(changes)))


def _history(leaderboard: Leaderboard, history: Sequence[Results]) -> Section | None:
    if not history:
        return None
    runs = [*history, leaderboard.results]
    drawn = list(history_charts(leaderboard, runs))
    body = fill("history.html", runs=[Leaderboard(run) for run in runs], charts=drawn)
    return Section("history", "History", body, drawn)


@dataclass(frozen=True)
class _Scale:
    """Places times along a log axis, in percent."""

    low: float
    high: float

    @classmethod
    def of(cls, contest: Contest) -> "_Scale":
        logs = [math.log10(end) for row in contest.rows for end in extent(row) if end] or [0.0]
        low = math.floor(min(logs))
        return cls(low, max(low + 1, math.ceil(max(logs))))

    def at(self, seconds: float) -> str:
        return f"{100 * (math.log10(seconds) - self.low) / (self.high - self.low):.1f}%" if seconds > 0 else "0%"


def _rankings(leaderboard: Leaderboard) -> Section | None:
    featured = {task: contest for task in leaderboard.timed_tasks if (contest := leaderboard.featured_contest(task))}
    if not featured:
        return None
    drawn = [comparison.ranking_chart(leaderboard, contest) for contest in featured.values()]
    body = fill("rankings.html", leaderboard=leaderboard, featured=featured, scale_of=_Scale.of, overview=overview)
    return Section("rankings", "Rankings", body, drawn)


def _growth(leaderboard: Leaderboard) -> Section | None:
    series = [
        (name, drawn, growth.fits(leaderboard, name))
        for name in leaderboard.results.series
        if (drawn := list(comparison.growth_charts(leaderboard, name)))
    ]
    body = fill("growth.html", leaderboard=leaderboard, series=series)
    return Section("growth", "Growth", body, [chart for _, drawn, _ in series for chart in drawn]) if series else None


def _search(leaderboard: Leaderboard) -> Section | None:
    drawn = [*comparison.game_charts(leaderboard), *comparison.open_cells_charts(leaderboard)]
    return Section("search", "Search", fill("search.html", charts=drawn), drawn) if drawn else None


def _matrix(leaderboard: Leaderboard) -> Section | None:
    found = matrices(leaderboard)
    body = fill("matrix.html", leaderboard=leaderboard, matrices=found)
    return Section("matrix", "Search by win check", body) if found else None


def _encodings(leaderboard: Leaderboard) -> Section | None:
    contests = encodings.size_contests(leaderboard)
    drawn = size_charts(leaderboard, contests)
    body = fill("encodings.html", leaderboard=leaderboard, contests=contests, charts=drawn, encodings=encodings)
    return Section("encodings", "Encodings", body, drawn) if contests else None


def _faults(leaderboard: Leaderboard) -> Section | None:
    contestants = [
        each for each in leaderboard.contestants if each.verdict.is_fault or (each.mine and each.verdict != "correct")
    ]
    return Section("faults", "Faults", fill("faults.html", contestants=contestants)) if contestants else None


def _strategies(leaderboard: Leaderboard) -> Section | None:
    body = fill("strategies.html", leaderboard=leaderboard)
    return Section("strategies", "Strategies", body) if leaderboard.contestants else None


def _method(leaderboard: Leaderboard) -> Section:
    results = leaderboard.results
    samples = [len(row.samples) for row in results.results if row.samples]
    return Section("method", "Method", fill("method.html", results=results, samples=samples))
