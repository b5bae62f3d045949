"""What changed between a baseline and a new run, and whether any of it is a regression."""

import math
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from harness.results import Control, Interval, MoveCost, Results, Row
from harness.stats.intervals import critical_value
from harness.stats.matching import Pair, match
from harness.stats.proportions import is_clearly_ahead
from harness.terms import Coverage, Task, Verdict

DEFAULT_THRESHOLD = 20.0
"""Percent."""
FALSE_ALARMS = 0.025
"""The chance that noise alone makes any row of a whole run look slower."""
_PRIOR_FREEDOM = 4
"""Degrees of freedom given to the run's median variance when it is pooled with a row's, which few processes measure."""
_ASSUMED_DEVIATION = 0.1
"""The standard deviation, where no row has two processes to measure it by."""
_DOUBT_OF_DRIFT = 0.35
"""Where the reference takes 1.8 times as long on a busy machine, strategies take from 1.5 to 2.2 times."""

Timed = tuple[Row, Row]


class Kind(StrEnum):
    BROKEN = "broken"
    WEAKER = "weaker"
    LESS_ACCURATE = "less accurate"
    MORE_NODES = "more nodes"
    SLOWER = "slower"
    FIXED = "fixed"
    STRONGER = "stronger"
    MORE_ACCURATE = "more accurate"
    FEWER_NODES = "fewer nodes"
    FASTER = "faster"
    FEWER_STEPS = "fewer steps"
    MORE_STEPS = "more steps"
    OTHER_VERDICT = "other verdict"
    NEW = "new"
    GONE = "gone"

    @property
    def is_regression(self) -> bool:
        return self in (Kind.BROKEN, Kind.WEAKER, Kind.LESS_ACCURATE, Kind.MORE_NODES, Kind.SLOWER)


@dataclass(frozen=True)
class Change:
    kind: Kind
    strategy: str
    game: str | None
    before: Row | None
    after: Row | None
    ratio: Interval | None = None
    """New time over old, relative to the reference loop."""
    steps: tuple[str, float, float] | None = None
    """The workload in words, and its old and new steps."""


@dataclass(frozen=True, kw_only=True)
class Changes:
    changes: tuple[Change, ...]
    warnings: tuple[str, ...]
    threshold: float
    since: str
    """When the baseline was started."""
    verdicts_compared: int
    times_compared: int
    times_not_compared: int = 0
    """Rows that are right in both runs and were timed for the baseline. `warnings` has the reasons."""

    @property
    def regressed(self) -> bool:
        return any(change.kind.is_regression for change in self.changes)


def compare_runs(baseline: Results, results: Results, threshold: float = DEFAULT_THRESHOLD) -> Changes:
    """A row is slower if it is so beyond the noise, and by more than `threshold` percent."""
    pairs = match(baseline.results, results.results)
    matched = [(old, new) for old, new in pairs if old and new]
    right = [(old, new) for old, new in matched if old.verdict is new.verdict is Verdict.CORRECT]
    if baseline.settings.positions != results.settings.positions:
        right = [(old, new) for old, new in right if new.task is not Task.ENCODING]
    timed = [(old, new) for old, new in right if old.seconds and old.seconds.median > 0 and not old.elo]
    comparable = [(old, new) for old, new in timed if not _obstacle(old, new)]
    measured = list(zip(comparable, time_ratios(comparable), strict=True))
    same_seed = baseline.settings.seed == results.settings.seed
    changes = (*_verdicts(pairs), *_accuracies(matched), *_nodes(right, same_seed))
    changes += tuple(_speeds(measured, threshold / 100, (*baseline.controls, *results.controls)))
    if baseline.environment.python == results.environment.python:  # each Python has its own instructions
        changes += tuple(_steps(right))
    if results.command == "compare" and baseline.settings.time_told == results.settings.time_told:
        changes += tuple(_strengths(matched, results.partial))
    return Changes(
        changes=changes,
        warnings=(*_differences(baseline, results), *_not_compared(timed, measured), *_not_scored_alike(matched)),
        threshold=threshold,
        since=baseline.started,
        verdicts_compared=len(matched),
        times_compared=len(measured),
        times_not_compared=len(timed) - len(measured),
    )


def _obstacle(old: Row, new: Row) -> str | None:
    """Why the two times cannot be compared."""
    if not (new.seconds.median if new.seconds else new.slower_than or 0) > 0:
        return "this run did not time them"
    if old.reused or new.reused:
        return "they were reused from an earlier run (record a new baseline)"
    if not old.workload or old.workload != new.workload:
        return "the baseline timed other work (record a new one, with the same --seed)"
    return "the clock covered different work" if old.timed != new.timed else None


def _verdicts(pairs: list[Pair]) -> Iterator[Change]:
    for old, new in pairs:
        if old and new and old.verdict is not new.verdict:
            if old.verdict is Verdict.CORRECT and new.verdict.is_fault and not _may_be_chance(old, new):
                kind = Kind.BROKEN
            else:
                kind = Kind.FIXED if new.verdict is Verdict.CORRECT else Kind.OTHER_VERDICT
            yield Change(kind, new.strategy if new.task else old.strategy, old.game, old, new)
        elif not (old and new) and (row := old or new) and row.verdict is not Verdict.UNSUPPORTED:
            yield Change(Kind.GONE if old else Kind.NEW, row.strategy, row.game, old, new)


def _may_be_chance(old: Row, new: Row) -> bool:
    """Unchanged code that stops by the clock may miss a move that it found last time. Its accuracy then decides."""
    is_scored = _are_scored_alike(old, new) and new.verdict is Verdict.WRONG and not new.illegal_moves
    return new.uses_clock and is_scored and old.digest == new.digest


def _strengths(pairs: list[Timed], is_partial: bool) -> Iterator[Change]:
    """A change is clear if it passes the two intervals' errors together, widened so that they hold for all rows."""
    rated = [(old, new) for old, new in pairs if old.elo]
    normal = statistics.NormalDist()
    widening = normal.inv_cdf(FALSE_ALARMS / max(1, len(rated))) / normal.inv_cdf(FALSE_ALARMS)
    for old, new in rated:
        if old.elo and new.elo:
            lower, higher = sorted((old.elo, new.elo), key=lambda elo: elo.median)
            noise = math.hypot(lower.high - lower.median, higher.median - higher.low)
            if higher.median - lower.median > widening * noise:
                yield Change(Kind.WEAKER if higher is old.elo else Kind.STRONGER, new.strategy, new.game, old, new)
        elif not is_partial:
            yield Change(Kind.WEAKER, new.strategy, new.game, old, new)


def _accuracies(pairs: list[Timed]) -> Iterator[Change]:
    for old, new in pairs:
        if _are_scored_alike(old, new) and is_clearly_ahead(old.suite_marks, new.suite_marks):
            yield Change(Kind.LESS_ACCURATE, new.strategy, new.game, old, new)
        elif _are_scored_alike(old, new) and is_clearly_ahead(new.suite_marks, old.suite_marks):
            yield Change(Kind.MORE_ACCURATE, new.strategy, new.game, old, new)


def _are_scored_alike(old: Row, new: Row) -> bool:
    return bool(old.accuracy and new.accuracy and old.suite and old.suite == new.suite)


def _not_scored_alike(pairs: list[Timed]) -> Iterator[str]:
    left_out = [new for old, new in pairs if old.accuracy and not _are_scored_alike(old, new)]
    if rows := [row for row in left_out if row.accuracy]:
        reason = "the baseline had another suite (record a new one, with the same --seed)"
        yield f"Some accuracies were not compared, because {reason}: {_first_few(rows)}."
    if rows := [row for row in left_out if not row.accuracy]:
        yield f"Some accuracies were not compared, because the suite was not answered in full: {_first_few(rows)}."


def _nodes(pairs: list[Timed], same_seed: bool) -> Iterator[Change]:
    for old, new in pairs:
        # A selector that uses chance is never checked exhaustively, and its count is its seed's.
        exact = same_seed or old.coverage is new.coverage is Coverage.EXHAUSTIVE
        exact = exact and not (old.uses_clock or new.uses_clock)
        if exact and old.workload == new.workload and old.nodes and new.nodes and old.nodes != new.nodes:
            yield Change(
                Kind.MORE_NODES if new.nodes > old.nodes else Kind.FEWER_NODES, new.strategy, new.game, old, new
            )


def _steps(pairs: list[Timed]) -> Iterator[Change]:
    for old, new in pairs:
        costs: dict[str, tuple[Row | MoveCost | None, Row | MoveCost | None]] = {
            "": (old, new),
            "at worst": (old.worst_case, new.worst_case),
            "in a search": (old.in_search, new.in_search),
        }
        for words, (was, now) in costs.items():
            if old.workload == new.workload and was and now and was.steps and now.steps and was.steps != now.steps:
                kind = Kind.MORE_STEPS if now.steps > was.steps else Kind.FEWER_STEPS
                yield Change(kind, new.strategy, new.game, old, new, steps=(words, was.steps, now.steps))


def _speeds(measured: list[tuple[Timed, Interval]], threshold: float, controls: Sequence[Control]) -> Iterator[Change]:
    """A change must also exceed the gap that either run found between two copies of one strategy on that game."""
    for (old, new), ratio in measured:
        noise = [each.least_gap for each in controls if each.noisy and (each.task, each.game) == (new.task, new.game)]
        limit = 1 + max([threshold, *noise])
        if ratio.low > 1 and ratio.median > limit:
            yield Change(Kind.SLOWER, new.strategy, new.game, old, new, ratio)
        elif ratio.high < 1 and ratio.median < 1 / limit and new.seconds:
            yield Change(Kind.FASTER, new.strategy, new.game, old, new, ratio)


def _differences(baseline: Results, results: Results) -> Iterator[str]:
    old, new = baseline.environment, results.environment
    if {each.machine for each in (old, *baseline.machines)} != {each.machine for each in (new, *results.machines)}:
        cpus = f" ({old.cpu}, now {new.cpu})" if old.cpu != new.cpu else ""
        yield f"The machines differ{cpus}. The reference loop removes most of the effect, but not all."
    software = {"Python": (old.python, new.python)} | {
        name: (version, new.versions.get(name, version)) for name, version in old.versions.items()
    }
    settings = {
        f"--{name}": (getattr(baseline.settings, name), getattr(results.settings, name))
        for name in ("seed", "quick", "timeout", "memory", "budget", "cap", "positions")
    }
    told = baseline.settings.time_told, results.settings.time_told
    if told[0] != told[1] and any(row.elo for row in baseline.results):
        yield f"Ratings were not compared, because --move-time was {told[0]:g}, and is now {told[1]:g}."
    for title, values in ("software differs", software), ("settings differ", settings):
        if differing := [f"{name} was {was}, now {now}" for name, (was, now) in values.items() if was != now]:
            yield f"The {title}: {'; '.join(differing)}."
    for title, run in ("The baseline", baseline), ("This run", results):
        if run.partial:
            yield f"{title} is partial, so some rows could not be compared."
    if baseline.command == "check" and results.command != "check":
        yield "The baseline comes from check, which times nothing."


def _not_compared(timed: list[Timed], ratios: list[tuple[Timed, Interval]]) -> Iterator[str]:
    """The times that were not compared, or only roughly, so that a pass claims no more than was measured."""
    skipped: dict[str | None, list[Row]] = defaultdict(list)
    for old, new in timed:
        skipped[_obstacle(old, new)].append(new)
    for reason, rows in skipped.items():
        if reason:
            yield f"Some times were not compared, because {reason}: {_first_few(rows)}."
    if noisy := [new for (_, new), ratio in ratios if new.seconds and ratio.median / ratio.low > 1.5]:
        yield f"Noise could hide a slowdown of 50% in {_first_few(noisy)}."


def _first_few(rows: list[Row]) -> str:
    named = ", ".join(f"{row.strategy} on {row.game}" for row in rows[:3])
    return named + (f" and {len(rows) - 3} more" if len(rows) > 3 else "")


@dataclass(frozen=True)
class _Shift:
    mean: float
    squares: float
    freedom: int
    weight: float
    """The variance of `mean`, in units of the variance of one process."""
    doubt: float
    """How far off it may be, however many processes there are."""


def time_ratios(pairs: Sequence[Timed]) -> list[Interval]:
    """New time over old for each pair, both relative to the fixed reference loop.

    The work is in logarithms, where a ratio is a difference. The unit of evidence is a process, as the samples from one
    share its memory layout. The intervals hold all at once, so many rows raise no more false alarms than one.
    """
    shifts = [_shift(old, new) for old, new in pairs]
    variances = [shift.squares / shift.freedom for shift in shifts if shift.freedom]
    typical = statistics.median(variances) if variances else _ASSUMED_DEVIATION**2
    return [_interval(shift, typical, len(shifts)) for shift in shifts]


def _interval(shift: _Shift, typical_variance: float, tests: int) -> Interval:
    prior = _PRIOR_FREEDOM if tests > 2 or not shift.freedom else 0  # one or two rows have no typical variance
    freedom = shift.freedom + prior
    variance = (shift.squares + prior * typical_variance) / freedom
    margin = critical_value(FALSE_ALARMS / tests, freedom) * math.sqrt(variance * shift.weight) + shift.doubt
    return Interval(math.exp(shift.mean), math.exp(shift.mean - margin), math.exp(min(shift.mean + margin, 50)))


def _shift(old: Row, new: Row) -> _Shift:
    drift = _drift(old, new)
    sides = _processes(old), [value - drift for value in _processes(new)]
    means = [statistics.fmean(side) for side in sides]
    squares = sum((value - mean) ** 2 for side, mean in zip(sides, means, strict=True) for value in side)
    freedom, weight = sum(len(side) - 1 for side in sides), sum(1 / len(side) for side in sides)
    return _Shift(means[1] - means[0], squares, freedom, weight, _DOUBT_OF_DRIFT * abs(drift))


def _drift(old: Row, new: Row) -> float:
    """How much slower the fixed reference was. A strategy that waits has none, as the machine is no matter to it."""
    return (
        math.log(new.reference_seconds / old.reference_seconds)
        if old.reference_seconds and new.reference_seconds
        else 0
    )


def _processes(row: Row) -> list[float]:
    """The median of each process. A bound, or a time without its samples, counts as one process."""
    logs = [math.log(sample) for sample in row.samples if sample > 0]
    if not row.seconds or not logs:
        choices = row.timed_game.choices if row.timed_game else 1  # a selector's bound is for just one of them
        return [math.log(row.seconds.median if row.seconds else (row.slower_than or 1) / choices)]
    size = row.rounds if row.rounds and 0 < row.rounds < len(logs) else 1
    return [statistics.median(logs[start : start + size]) for start in range(0, len(logs), size)]
