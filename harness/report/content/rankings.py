"""The rankings as tables."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal

from harness.report.content import explanation, numbers
from harness.report.content.leaderboard import (
    Contest,
    ContestantResults,
    ContestGroup,
    Leaderboard,
    Placing,
    anchor,
    cost,
    game_order,
)
from harness.report.content.table import Cell, Column, Name, Table, Value, rank_text
from harness.report.content.task_words import game_in_words, series_in_words, task_words
from harness.results import Control, MatrixPoint, Row, Stage, Timing
from harness.stats.ranking import LEAST_GAP
from harness.terms import Clock, Coverage, Task, Verdict

Figures = Literal["time", "accuracy", "both"]

_NOTABLE_SETUP = 0.5
"""Seconds. Importing numpy takes less."""
_SHADES = (1.5, 3, 10, 100)
_RANK, _STRATEGY = Column("Rank", "ranks", missing="–"), Column("Strategy", "words")
_VERDICT = Column("Verdict", "words")
_SPEED_RANK = Column("Speed rank", missing="no rank")
_COSTS = Column("Memory", minor=True, missing="not measured"), Column("Set-up", minor=True, missing="not measured")


def setup_note(timing: Timing) -> str:
    """The set-up time, where a reader who saw only the time would be misled."""
    seconds = timing.setup_seconds or 0
    return f"+ {numbers.duration(seconds, 2)} set-up" if seconds >= max(_NOTABLE_SETUP, cost(timing) or 0) else ""


def reuse_note(timings: Iterable[Timing]) -> str:
    """A sentence with a leading space, if any of these times is from an earlier run."""
    reused = [timing.reused for timing in timings if cost(timing)]
    if not any(reused):
        return ""
    return f" {'Times' if all(reused) else 'Some times'} are reused from {numbers.moment(min(filter(None, reused)))}."


def _capped_note(rows: Iterable[Row]) -> str:
    said = " A position that is not answered within the time cap (>) counts as missed."
    return said * any(map(explanation.shortfall, rows))


def noise_effect(controls: Iterable[Control]) -> str:
    gap = max(control.least_gap for control in controls)
    return f"gaps of up to {gap:.0%} may count as ties" if gap > LEAST_GAP else "the intervals are wide, and more tie"


def _joined(*notes: object) -> str:
    return ", ".join(str(note) for note in notes if note)


def _name(leaderboard: Leaderboard, row: Row, *notes: object) -> Name:
    return leaderboard.name(row.strategy, row.task, _joined(row.compiled and "compiled", *notes))


def _verdict(row: Row, brief: bool = False) -> Value:
    """A sample is never a bare `right`."""
    unbeaten = explanation.never_loses(row) and ("never loses" if brief else "never loses from the empty board")
    if row.verdict is not Verdict.CORRECT:
        return Value(row.verdict, _joined(unbeaten, explanation.shortfall(row)), row.verdict)
    if row.coverage is Coverage.EXHAUSTIVE:
        return Value("right", tone=row.verdict)
    reach = explanation.shortfall(row) if brief else _joined(row.reach, unbeaten)
    return Value("right", _joined("on a sample", reach), row.verdict)


def _standing_verdict(leaderboard: Leaderboard, row: Row, brief: bool = False) -> Value:
    """On this game, unless a fault on another is what keeps it from a rank."""
    contestant, here = leaderboard.contestant(row.strategy, row.task), _verdict(row, brief)
    assert contestant is not None
    if row.verdict is Verdict.CORRECT and (barred := leaderboard.barred_as(row.strategy, row.task)):
        note = _joined(f"on {contestant.main_row.game}", not brief and f"but right here {here.note}".strip())
        return Value(barred, note, barred, link=contestant.fault_anchor)
    return replace(here, link=contestant.fault_anchor if row.verdict.is_fault else "")


def _accuracy_rank(row: Row, rivals: Sequence[Row], prefix: str = "") -> str:
    return rank_text(row.accuracy_rank, (each.accuracy_rank for each in rivals), prefix)


def _ranks(placing: Placing, row: Row, contest: Contest) -> tuple[str, str]:
    """The rank that it is listed by, and its rank for speed if that is another."""
    return (_accuracy_rank(row, contest.rows), placing.rank()) if contest.is_scored else (placing.rank(), "")


def _accuracy(row: Row, rivals: Sequence[Row], brief: bool = False) -> Value | str:
    if row.accuracy:
        is_exact = row.accuracy.low == row.accuracy.high
        note = "" if brief or is_exact else numbers.share_range(row.accuracy)
        return Value(numbers.share(row.accuracy.median), note, bar=row.accuracy.median if brief else None)
    # A run from before the suites has only its counts of failures.
    is_old = row.task == Task.MOVE_SELECTION and not any(each.accuracy or each.workload for each in rivals)
    if not (is_old and row.cases and row.verdict in (Verdict.CORRECT, Verdict.WRONG)):
        return ""
    right = 1 - row.failures / row.cases
    return Value(numbers.share(right), bar=right if brief else None)


def _time(leaderboard: Leaderboard, row: Row, *notes: object) -> Value:
    if cost(row):
        return Value(Placing(row, ()).time(), _joined(setup_note(row), *notes))
    return Value(_why_untimed(leaderboard, row), tone="muted")


def _why_untimed(leaderboard: Leaderboard, row: Row) -> str:
    contestant = leaderboard.contestant(row.strategy, row.task)
    smaller = [each for each in contestant.rows if game_order(each.game) < game_order(row.game)] if contestant else []
    return "too slow" if row.verdict is Verdict.CORRECT and any(each.slower_than for each in smaller) else "not timed"


def _costs(row: Row) -> list[Cell]:
    memory = "" if row.peak_memory_mb is None else numbers.megabytes(row.peak_memory_mb)
    return [memory, numbers.duration(row.setup_seconds, 2) if row.setup_seconds else ""]


def _title(contest: Contest) -> str:
    return f"{task_words(contest.task).title} on {contest.title}"


def standings(leaderboard: Leaderboard, contest: Contest) -> Table:
    """One contest at a glance, followed by those at fault and the user's own that were not in it."""
    has_shares = any(_accuracy(row, contest.rows) for row in contest.rows)
    absent = [each for each in leaderboard.contestants_at(contest.task) if not contest.row_of(each.name)]
    rows: list[list[Cell]] = []
    for row in contest.rows:
        placing = leaderboard.placing(row, contest.rows)
        (rank, speed_rank), time = _ranks(placing, row, contest), _time(leaderboard, row)
        if not has_shares:
            time = replace(time, bar=1 / placing.behind if placing.behind else 0)
        judged = _standing_verdict(leaderboard, row, brief=True), _accuracy(row, contest.rows, brief=True)
        rows.append([rank, _name(leaderboard, row), *judged, time, speed_rank])
    for row in (each.main_row for each in absent if each.mine or each.verdict.is_fault):
        judged = _standing_verdict(leaderboard, row, brief=True), ""
        rows.append(["", _name(leaderboard, row), *judged, Value(f"not on {contest.game}", tone="muted"), ""])
    words, reused = task_words(contest.task), "reused" * bool(reuse_note(contest.rows))
    columns = (
        _RANK,
        _STRATEGY,
        _VERDICT,
        Column("Best moves", missing="not scored"),
        Column(f"Time/{words.unit}", note=reused),
        replace(_SPEED_RANK, minor=True),
    )
    key = "Selectors are ranked by their share of best moves." * contest.is_scored
    return Table(columns, rows, _title(contest), key).filled()


def ranking(leaderboard: Leaderboard, contest: Contest) -> Table:
    """One contest in detail."""
    rows: list[list[Cell]] = []
    for row in contest.rows:
        placing = leaderboard.placing(row, contest.rows)
        ranks = _ranks(placing, row, contest)
        name = _name(leaderboard, row, row.clock is Clock.WALL and "wall clock", cost(row) and row.timed)
        time = _time(leaderboard, row, row.seconds and numbers.duration_range(row.seconds))
        behind, nodes = numbers.times(placing.behind) if placing.behind else "", f"{row.nodes:,}" if row.nodes else ""
        figures = _accuracy(row, contest.rows), time, ranks[1], behind
        rows.append([ranks[0], name, *figures, _standing_verdict(leaderboard, row), nodes, *_costs(row)])
    columns = [
        *(_RANK, _STRATEGY, Column("Best moves", note="95% interval", missing="not scored")),
        Column(f"Time per {task_words(contest.task).unit}", note="95% interval"),
        _SPEED_RANK,
        Column("To fastest", minor=True, missing="no rank"),
        *(_VERDICT, Column("Nodes", minor=True, missing="not counted"), *_COSTS),
    ]
    caption = game_in_words(contest.game) + " Ranked by best moves." * contest.is_scored + reuse_note(contest.rows)
    caption += _capped_note(contest.rows)
    if contest.control and contest.noisy:
        caption += f" The machine was noisy here, so {noise_effect([contest.control])}."
    return Table(columns, rows, _title(contest), caption).filled()


def stages(leaderboard: Leaderboard, contest: Contest) -> Table | None:
    """What a selector's choices cost in each part of the suite, and on the empty board."""
    sizes = {stage.name: stage.positions for row in contest.rows[::-1] for stage in row.stages}
    names = dict.fromkeys(stage.name for row in contest.rows for stage in row.stages)
    rows: list[list[Cell]] = []
    for row in contest.rows:
        found = {stage.name: _stage(stage) for stage in row.stages}
        first = _effort(row.empty_board) if row.empty_board else ""
        rows.append([_name(leaderboard, row), *(found.get(name, "") for name in names), first])
    columns = [
        Column(name.capitalize(), note=numbers.count(sizes[name], "position"), missing="not asked") for name in names
    ]
    columns.append(Column("Empty board", note="no part of the rank", missing="not timed"))
    caption = "Each choice starts with empty caches. A node is one move made during the search."
    table = Table([_STRATEGY, *columns], rows, f"Time per choice on {contest.title}, by stage", caption).filled()
    return table if table.columns[1:] else None


def _effort(timing: Timing | Stage, *notes: object) -> Value:
    note = _joined(*notes, timing.nodes and numbers.count(timing.nodes, "node"))
    if timing.seconds:
        return Value(numbers.duration(timing.seconds.median), note)
    return Value(
        f"> {numbers.round_duration(timing.slower_than)}" if timing.slower_than else "not timed", note, "muted"
    )


def _stage(stage: Stage) -> Value:
    answered = stage.answered < stage.positions and f"{stage.answered:,} answered"
    return _effort(stage, answered, stage.right < stage.answered and f"{stage.right:,} right")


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
        note = f"{placing.time(digits=2) or _why_untimed(leaderboard, row)} {placing.rank('#')}".strip()
        tone = "best" if row in contest.winners else ""
        return Value(numbers.share(row.accuracy.median), explanation.shortfall(row) or note, tone)
    if row.accuracy and shows == "accuracy":
        rank = _accuracy_rank(row, contest.rows, "#")
        shade = sum(row.accuracy.median < limit for limit in (0.99, 0.9, 0.75, 0.5))
        return Value(numbers.share(row.accuracy.median), rank, "best" if row.accuracy_rank == 1 else "", shade=shade)
    if cost(row) and shows != "accuracy":
        return _heat(placing)
    if row.verdict.is_fault and not row.accuracy:
        return Value(row.verdict, tone=row.verdict)
    return Value("not scored" if shows == "accuracy" else _why_untimed(leaderboard, row), tone="muted")


def overview(leaderboard: Leaderboard, group: ContestGroup, shows: Figures = "time") -> Table:
    """A row for each strategy, and a column for each contest."""
    words, contests = task_words(group.task), group.contests
    notes = [
        _joined(each.noisy and "noisy", reuse_note(each.rows) and "reused") * (shows != "accuracy") for each in contests
    ]
    rows: list[list[Cell]] = [
        [leaderboard.name(name, group.task), *(_in_contest(leaderboard, name, each, shows) for each in contests)]
        for name in (group.names if shows == "time" else group.names_by_accuracy)
    ]
    figures = {"time": f"time per {words.unit}, and rank", "accuracy": "best moves, and rank"}
    figures["both"] = f"best moves, time per {words.unit}, rank for speed"
    title = f"{words.title}{f' with {group.series}' if group.series else ''}: {figures[shows]}"
    columns = [_STRATEGY, *(Column(each.title, note=note) for each, note in zip(contests, notes, strict=True))]
    place = anchor(shows, group.task, *(group.series or "").replace("=", " ").split())
    caption = series_in_words(group.series or "") + _capped_note(row for each in contests for row in each.rows)
    return Table(columns, rows, title, caption.strip(), place)


def overviews(leaderboard: Leaderboard, task: Task) -> list[Table]:
    groups = [group for group in leaderboard.groups(task) if len(group.contests) > 1]
    scored = [group for group in groups if any(contest.is_scored for contest in group.contests)]
    return [overview(leaderboard, each, "accuracy") for each in scored] + [
        overview(leaderboard, each) for each in groups
    ]


def evidence(leaderboard: Leaderboard, contestant: ContestantResults) -> Table:
    """One strategy on every game that it played."""
    contests = {row.game: contest.rows for contest, row in leaderboard.entries(contestant)}
    rows: list[list[Cell]] = []
    for row in [row for row in contestant.rows if row.verdict is not Verdict.UNSUPPORTED] or contestant.rows:
        rivals = contests.get(row.game, (row,))
        rank = leaderboard.placing(row, rivals).rank()
        figures = (
            f"{row.cases:,}",
            f"{row.failures:,}",
            _accuracy(row, rivals),
            _time(leaderboard, row) if cost(row) else "",
        )
        rows.append([row.game or "", _verdict(row), *figures, rank, *_costs(row)])
    columns = [
        *(
            Column("Game", "words"),
            _VERDICT,
            Column("Cases", minor=True),
            Column("Failures", minor=True),
        ),
        *(Column("Best moves", missing="not scored"), Column("Time", missing="not timed"), _RANK, *_COSTS),
    ]
    return Table(columns, rows).filled()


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
