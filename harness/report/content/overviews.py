"""Tables that set several rankings side by side."""

from collections.abc import Sequence
from typing import Literal

from harness.report.content import explanation, numbers
from harness.report.content.leaderboard import (
    Contest,
    ContestGroup,
    Leaderboard,
    Placing,
    anchor,
    cost,
    game_order,
)
from harness.report.content.notes import capped_note, joined, reuse_note, why_untimed
from harness.report.content.rankings import accuracy_rank
from harness.report.content.table import Cell, Column, Table, Value
from harness.report.content.task_words import series_in_words, task_words
from harness.results import MatrixPoint
from harness.terms import Task, Verdict

Figures = Literal["time", "accuracy", "both"]
_SHADES = (1.5, 3, 10, 100)


def _heat(placing: Placing) -> Value:
    if not placing.timing.rank or not placing.timing.seconds:
        return Value(placing.time(), placing.status or placing.rank("#"), placing.fault or "muted")
    behind = placing.behind or 1
    note = placing.rank("#") + (f" · {numbers.times(behind)}" if placing.timing.rank > 1 < behind else "")
    shade = sum(limit < behind for limit in _SHADES)
    return Value(placing.time(), note, "best" if placing.timing.rank == 1 else "", shade=shade)


def _in_contest(leaderboard: Leaderboard, name: str, contest: Contest, shows: Figures) -> Value:
    row = contest.row_of(name)
    if row is None:
        contestant = leaderboard.contestant(name, contest.task)
        other = contestant and contestant.row_on(contest.game)
        reason = "not run" if not other else "cannot play" if other.verdict is Verdict.UNSUPPORTED else "other machine"
        return Value(reason, tone="muted")
    placing = leaderboard.placing(row, contest.rows)
    if row.accuracy and shows == "both":
        standing = "x" if placing.fault else placing.rank("#")
        note = f"{placing.time(digits=2) or why_untimed(leaderboard, row)} {standing}".strip()
        tone = "best" if row in contest.winners else ""
        return Value(numbers.share(row.accuracy.median), explanation.shortfall(row) or note, tone)
    if row.accuracy and shows == "accuracy":
        rank = accuracy_rank(row, contest.rows, "#")
        shade = sum(row.accuracy.median < limit for limit in (0.99, 0.9, 0.75, 0.5))
        return Value(numbers.share(row.accuracy.median), rank, "best" if row.accuracy_rank == 1 else "", shade=shade)
    if cost(row) and shows != "accuracy":
        return _heat(placing)
    if row.verdict.is_fault and not row.accuracy:
        return Value(row.verdict, tone=row.verdict)
    return Value("not scored" if shows == "accuracy" else why_untimed(leaderboard, row), tone="muted")


def overview(leaderboard: Leaderboard, group: ContestGroup, shows: Figures = "time") -> Table:
    """A row for each strategy, and a column for each contest."""
    words, contests = task_words(group.task), group.contests
    notes = [
        joined(each.noisy and "noisy", reuse_note(each.rows) and "reused") * (shows != "accuracy") for each in contests
    ]
    rows: list[list[Cell]] = [
        [leaderboard.name(name, group.task), *(_in_contest(leaderboard, name, each, shows) for each in contests)]
        for name in (group.names if shows == "time" else group.names_by_accuracy)
    ]
    figures = {"time": f"time per {words.unit}, and rank", "accuracy": "best moves, and rank"}
    figures["both"] = f"best moves, time per {words.unit}, speed rank"
    title = f"{words.title}{f' with {group.series}' if group.series else ''}: {figures[shows]}"
    columns = [
        Column("Strategy", "words"),
        *(Column(each.title, note=note) for each, note in zip(contests, notes, strict=True)),
    ]
    place = anchor(shows, group.task, *(group.series or "").replace("=", " ").split())
    caption = series_in_words(group.series or "") + capped_note(row for each in contests for row in each.rows)
    return Table(columns, rows, title, caption.strip(), place)


def overviews(leaderboard: Leaderboard, task: Task) -> list[Table]:
    groups = [group for group in leaderboard.groups(task) if len(group.contests) > 1]
    scored = [group for group in groups if any(contest.is_scored for contest in group.contests)]
    return [overview(leaderboard, each, "accuracy") for each in scored] + [
        overview(leaderboard, each) for each in groups
    ]


def matrices(leaderboard: Leaderboard) -> dict[str, Table]:
    """Each search on each win check, by game. A search is timed on one machine, and only compared with itself."""
    points = leaderboard.results.matrix
    games = sorted(dict.fromkeys(point.game for point in points), key=game_order)
    return {game: _matrix(leaderboard, game, [point for point in points if point.game == game]) for game in games}


def matrix_placings(points: Sequence[MatrixPoint]) -> dict[tuple[str, str], Placing]:
    """By win check and search."""
    return {
        (point.check, point.search): Placing(point, [each for each in points if each.search == point.search])
        for point in points
    }


def _matrix(leaderboard: Leaderboard, game: str, points: Sequence[MatrixPoint]) -> Table:
    """The win checks are fastest first under the first search, followed by any that were not ranked."""
    searches = list(dict.fromkeys(point.search for point in points))
    ordered = sorted(points, key=lambda each: (each.rank is None, each.search != searches[0], cost(each) or 0))
    cells = {key: _heat(placing) for key, placing in matrix_placings(points).items()}
    rows: list[list[Cell]] = [
        [leaderboard.name(check, Task.WIN_CHECK), *(cells.get((check, search), "") for search in searches)]
        for check in dict.fromkeys(point.check for point in ordered)
    ]
    columns = [Column("Win check", "words"), *(Column(search, missing="not run") for search in searches)]
    caption = f"Ranks and ratios are within a column.{reuse_note(points)}"
    return Table(columns, rows, f"Each search on each win check, on {game}: time per choice", caption).filled()
