"""The charts of time that any task has. Times from different machines never share one."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import pairwise

from harness.report.charts.chart import INTERVALS, Axis, Chart, Point, Series, join, middle
from harness.report.content import numbers
from harness.report.content.contests import Contest, Entry, cost
from harness.report.content.words import game_in_words, slug, task_words
from harness.results import Results, Row, Timing
from harness.terms import Task


def time_axis(title: str) -> Axis:
    return Axis(title=f"{title} (log scale)", format=numbers.round_duration, log=True)


def time_tip(timing: Timing) -> str:
    if not timing.seconds:
        return f"past the time cap of {numbers.round_duration(timing.slower_than or 0)}"
    return f"{numbers.duration(timing.seconds.median)} ({numbers.duration_range(timing.seconds)})"


def time_point(entry: Entry, facts: str) -> Point:
    """With its time as x, and further facts in its tip."""
    row = entry.row
    tip = f"{entry.name} on {row.game}\n{numbers.joined(time_tip(row), facts)} {entry.setup_note}".strip()
    hollow = bool(entry.contestant.barred_as)
    return Point(x=row.seconds or cost(row), tip=tip, bound=None if row.seconds else "x", hollow=hollow)


def per_machine(contests: Iterable[Contest]) -> Iterator[tuple[str, list[Contest]]]:
    """The timed contests of each machine that has several, with words that tell it from any others in a title."""
    machines = defaultdict(list)
    for contest in contests:
        if any(map(cost, contest.rows)):
            machines[contest.machine].append(contest)
    for machine, own in machines.items():
        if len(own) > 1:
            yield f", on machine {machine}" if len(machines) > 1 else "", own


def time_lines(places: Mapping[Contest, float], timing_of: Callable[[Row], Timing]) -> list[Series]:
    """A line for each strategy, through its time in each contest, which is placed at an x."""
    points = []
    for contest, x in places.items():
        for entry in contest.entries:
            if cost(timing := timing_of(entry.row)):
                tip, hollow = f"{entry.name} on {contest.game}\n{time_tip(timing)}", bool(entry.contestant.barred_as)
                y = timing.seconds or cost(timing)
                point = Point(x=x, y=y, tip=tip, bound=None if timing.seconds else "y", hollow=hollow)
                points.append((entry.name, entry.contestant.label(), point))
    return [replace(line, points=_without_needless_bounds(line)) for line in join(points)]


def _without_needless_bounds(line: Series) -> list[Point]:
    """A second bound says nothing more, and one below the point before it would read as a fall."""
    kept = [line.points[0]]
    for before, point in pairwise(line.points):
        if not point.bound or not (before.bound or middle(point.y) < middle(before.y)):
            kept.append(point)
    return kept


def floor(results: Results, contest: Contest) -> dict[str, float]:
    """The time that no win check in Python can pass, if the contest was timed where that was."""
    seconds = results.empty_play_seconds
    applies = contest.task == Task.WIN_CHECK and contest.machine == results.environment.machine
    return {f"empty play, {numbers.duration(seconds, 2)}": seconds} if seconds and applies else {}


def ranking_chart(results: Results, contest: Contest) -> Chart:
    entries = [entry for entry in contest.entries if cost(entry.row)]
    entries.sort(key=lambda entry: (not entry.row.seconds, cost(entry.row)))
    series = []
    for entry in entries:
        label = numbers.joined(numbers.time_or_cap(entry.row), entry.rank(prefix="#"))
        series.append(Series(entry.contestant.label(), [replace(time_point(entry, entry.standing), label=label)]))
    caption = f"{game_in_words(contest.game)} Left is faster. {INTERVALS}"
    if any("=" in entry.rank() for entry in entries):
        caption += " Those too close to tell apart share a rank (=)."
    if setups := [f"{entry.name} {entry.setup_note}" for entry in entries if entry.setup_note]:
        caption += f" Not in the times: {numbers.listing(setups)}."
    unit = task_words(contest.task).unit
    return Chart(
        name=slug("ranking", contest.task, contest.title),
        title=f"{contest.heading}: time per {unit}",
        caption=caption,
        x=time_axis(f"Time per {unit}"),
        series=series,
        labels="rows",
        references=floor(results, contest),
    )
