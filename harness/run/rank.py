"""From the samples of the heats to ranked rows, controls and fitted growth."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from harness.measure.rounds import GroupResult
from harness.results import Control, Growth, Row, Timing
from harness.run.schedule import FEWEST_SIZES_TO_FIT
from harness.run.timing import label, unranked
from harness.stats import intervals, ranking
from harness.tasks.move_selection.timing import TWIST_OPEN_CELLS
from harness.terms import Task, Verdict
from strategies import Game


def with_crashes(rows: Sequence[Row], heats: Mapping[str, GroupResult]) -> Iterator[Row]:
    """Timing tries positions that verifying may not have, such as the empty board of a large game."""
    for row in rows:
        heat = heats.get(label(row.task, row.game))
        if heat and row.strategy in heat.crashes and row.verdict is Verdict.CORRECT:
            row = replace(
                row, verdict=Verdict.CRASHED, message=f"{heat.crashes[row.strategy]} That was while it was timed."
            )
        yield row


def controls(rows: Sequence[Row], heats: Mapping[str, GroupResult], seed: int) -> dict[str, Control]:
    found = {}
    for row in rows:
        heat = heats.get(label(row.task, row.game))
        if heat and row.task and row.game and heat.control == row.strategy and heat.twin and heat.twin.seconds:
            timing = heat.timings.get(row.strategy)
            if timing and timing.seconds:
                found[heat.label] = Control(
                    row.strategy, row.task, row.game, *ranking.judge_control(timing, heat.twin, seed)
                )
    return found


def ranked(
    rows: Sequence[Row], heats: Mapping[str, GroupResult], checks: Mapping[str, Control], seed: int
) -> dict[str, dict[str, Timing]]:
    barred = unranked(rows)
    return {
        name: ranking.ranked(
            heat.timings,
            heat.timings.keys() - barred,
            checks[name].least_gap if name in checks else ranking.LEAST_GAP,
            seed,
        )
        for name, heat in heats.items()
    }


def with_timings(rows: Sequence[Row], timings: Mapping[str, Mapping[str, Timing]]) -> Iterator[Row]:
    for row in rows:
        timing = timings.get(label(row.task, row.game), {}).get(row.strategy)
        if timing and row.task is Task.MOVE_SELECTION and not Game.parse(row.game or "").is_mnk:
            row = replace(row, timed=f"a choice with {TWIST_OPEN_CELLS} open cells, not from the empty board")
        yield replace(row, **vars(timing)) if timing else row


def growth(rows: Sequence[Row], series: Mapping[str, Sequence[Game]], seed: int) -> Iterator[Growth]:
    """A fit for each win check on each series, over the games that one machine timed."""
    for name, games in series.items():
        cells = {game.name: game.cells for game in games}
        groups: dict[object, list[Row]] = {}
        for row in rows:
            if row.task is Task.WIN_CHECK and row.game in cells and row.seconds:
                groups.setdefault((row.strategy, row.machine), []).append(row)
        for group in groups.values():
            group.sort(key=lambda row: cells[row.game or ""])
            sizes = [cells[row.game or ""] for row in group]
            if len(set(sizes)) >= FEWEST_SIZES_TO_FIT:
                exponent, scale = intervals.growth(sizes, [intervals.grouped(row) for row in group], seed)
                yield Growth(
                    group[0].strategy, Task.WIN_CHECK, name, tuple(row.game or "" for row in group), exponent, scale
                )
