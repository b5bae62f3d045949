"""The selectors' timings that only releases up to 1.1 made, so that their results are still shown whole."""

from collections.abc import Iterator

from harness.report.content import numbers
from harness.report.content.leaderboard import Leaderboard
from harness.report.content.parts import Part
from harness.report.content.table import Cell, Column, Value, tabulate
from harness.results import Results, Stage, Timing
from harness.terms import Task, Verdict

_Timed = tuple[str, str | None, Cell, Timing | Stage]
"""A selector, its game, the work in words, and what that took."""


def part(leaderboard: Leaderboard) -> Part:
    names = {each.name: each.label() for each in leaderboard.contestants_at(Task.MOVE_SELECTION)}
    columns: list[Column[_Timed]] = [
        Column("Strategy", lambda timed: names.get(timed[0], timed[0]), "words"),
        Column("Game", lambda timed: timed[1], "words"),
        Column("Timed on", lambda timed: timed[2], "words"),
        Column("Time per choice", lambda timed: _time(timed[3]), note="95% interval", missing="not timed"),
        Column("Nodes", lambda timed: numbers.whole(timed[3].nodes), missing="not counted"),
    ]
    caption = "Only releases up to 1.1 made these. Each choice starts with empty caches."
    table = tabulate([*_timings(leaderboard.results)], columns, "Move selectors on single positions", caption)
    return Part("positions", "Single positions", "", [], [table])


def _timings(results: Results) -> Iterator[_Timed]:
    for row in results.results:
        for stage in row.stages:
            score = f"{stage.answered:,} of {stage.positions:,} answered, {stage.right:,} right"
            yield row.strategy, row.game, Value(f"the {stage.name}", score), stage
        if row.empty_board:
            yield row.strategy, row.game, "the empty board", row.empty_board
    for point in results.open_cells:
        yield point.strategy, point.game, numbers.count(point.open_cells, "open cell"), point
    for pairing in results.matrix:
        fault = "" if pairing.verdict is Verdict.CORRECT else f" ({pairing.verdict})"
        yield pairing.search, pairing.game, f"the win check {pairing.check}{fault}", pairing


def _time(timing: Timing | Stage) -> Cell:
    time = numbers.time_or_cap(timing)
    return Value(time, numbers.duration_range(timing.seconds)) if timing.seconds else time
