"""The charts and tables of a comparison, in the order of its page. To add a part, name its function in `outline`."""

from collections.abc import Iterable, Sequence

from harness.report.charts.chart import Chart
from harness.report.content import (
    encodings,
    growth,
    history,
    numbers,
    playing,
    rankings,
    retired_timings,
    solving,
    win_checks,
)
from harness.report.content.contests import Contest
from harness.report.content.leaderboard import Leaderboard
from harness.report.content.parts import Panel, Part
from harness.report.content.ranks import RANK_RULE
from harness.report.content.table import Table
from harness.report.content.time_charts import ranking_chart
from harness.report.content.words import task_words
from harness.results import Results
from harness.terms import Task


def outline(leaderboard: Leaderboard, earlier: Sequence[Results] = ()) -> list[Part]:
    parts = [
        growth.part(leaderboard),
        *(_rankings(leaderboard, featured) for featured in leaderboard.featured_contests),
        solving.search_part(leaderboard),
        playing.part(leaderboard),
        retired_timings.part(leaderboard),
        encodings.part(leaderboard),
        history.part(leaderboard, earlier) if earlier else None,
    ]
    return [part for part in parts if part]


def charts(parts: Iterable[Part], every: bool) -> list[Chart]:
    return [item for part in parts for item in part.items(featured_only=not every) if isinstance(item, Chart)]


def tables(parts: Iterable[Part]) -> list[Table]:
    return [item for part in parts for item in part.items() if isinstance(item, Table)]


def _rankings(leaderboard: Leaderboard, featured: Contest) -> Part:
    panels, task, results = [], featured.task, leaderboard.results
    for contest in leaderboard.timed_contests(task):
        drawn = ranking_chart(results, contest), solving.accuracy_chart(contest)
        listed = rankings.ranking(contest), win_checks.workloads(contest)
        panels.append(Panel(contest.anchor, contest.title, [*drawn, *listed], contest is featured))
    title, intro = task_words(task).title, f"{RANK_RULE} One that is wrong on any game has no rank for speed."
    if task is Task.MOVE_SELECTION:
        cap, is_one_cap = numbers.round_duration(results.settings.cap), not any(row.stages for row in results.results)
        limit = f" Every selector has {cap} for a choice, and one that takes longer has no rank." if is_one_cap else ""
        title, intro = "Solving", f"On a game that is solved, who finds the best move at least cost?{limit} {intro}"
    return Part(task, title, intro, panels, rankings.overviews(leaderboard, task))


def first_screen(leaderboard: Leaderboard) -> list[tuple[Contest, Table]]:
    """A contest by time for each task; and the selectors' play, if the first screen, which holds two, has room.

    Their play takes the place of their times where the user's selectors have no rank by time.
    """
    timed, played = leaderboard.featured_contests, leaderboard.played_contests[-1:]
    solved = [contest for contest in timed if contest.task is Task.MOVE_SELECTION]
    has_rank = any(entry.row.source for contest in solved for entry in contest.ranked())
    if len(timed) > 1 and not has_rank and any(row.source for contest in played for row in contest.rows):
        timed = [contest for contest in timed if contest not in solved]
    boards = [(contest, rankings.standings(leaderboard, contest)) for contest in timed]
    boards += [(contest, playing.standings(contest)) for contest in played if len(timed) < 2]
    return sorted(boards, key=lambda board: not leaderboard.has_own(board[0].task))
