"""Times by stage, and ranks for selectors that did not all get equally far."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from harness.measure.groups import GroupResult
from harness.results import Row, Stage, Timing
from harness.tasks.move_selection.timing import EMPTY_BOARD, part_label
from harness.terms import Verdict

Timed = Mapping[str, GroupResult]


def with_stage_times(row: Row, timed: Timed) -> Row:
    """A row has a time only if every stage has. Otherwise `slower_than` is the cap that some choice passed."""
    first_move = timed.get(part_label(row.game, EMPTY_BOARD))
    if first_move and row.strategy in first_move.crashes and row.verdict is Verdict.CORRECT:
        message = f"{first_move.crashes[row.strategy]} That was on the empty board."
        row = replace(row, verdict=Verdict.CRASHED, message=message, summary=None, detail="")
    row = replace(row, stages=tuple(_with_time(row, stage, timed) for stage in row.stages))
    if timing := _timing(row, EMPTY_BOARD, timed):
        row = replace(row, empty_board=replace(timing, rank=None, ratio=None))
    if bounds := [stage.slower_than for stage in row.stages if stage.slower_than]:
        return replace(row, seconds=None, ratio=None, samples=(), rounds=None, nodes=None, slower_than=max(bounds))
    return row


def ranked(rows: Sequence[Row], timed: Timed) -> Iterator[Row]:
    """Those with a time for the whole suite are already ranked among themselves."""
    for row in rows:
        if row.stages and row.rank and not row.seconds:
            rivals = (each for each in rows if each.rank and (each.game, each.task) == (row.game, row.task))
            row = replace(row, rank=1 + sum(_beats(each, row, timed) for each in rivals))
        yield row


def _beats(one: Row, other: Row, timed: Timed) -> bool:
    """By getting further. Failing that, by being quicker in the earliest stage that the other finished."""
    own, theirs = ([stage.name for stage in row.stages if stage.seconds] for row in (one, other))
    if len(own) != len(theirs) or not theirs:
        return len(own) > len(theirs)
    mine, its = _timing(one, theirs[0], timed), _timing(other, theirs[0], timed)
    return bool(mine and its and mine.rank and its.rank and mine.rank < its.rank)


def _with_time(row: Row, stage: Stage, timed: Timed) -> Stage:
    timing = _timing(row, stage.name, timed)
    return (
        replace(stage, seconds=timing.seconds, slower_than=timing.slower_than, nodes=timing.nodes) if timing else stage
    )


def _timing(row: Row, part: str, timed: Timed) -> Timing | None:
    group = timed.get(part_label(row.game, part))
    return group.timings.get(row.strategy) if group else None
