"""The changes of verdict, node count and time between two runs."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from harness.results import Interval, Results, Row
from harness.stats.regression.matching import Pair, match
from harness.stats.regression.speed import Timed, time_ratios
from harness.terms import Coverage, Task, Verdict

DEFAULT_THRESHOLD = 20.0
"""Percent."""


class Kind(StrEnum):
    BROKEN = "broken"
    MORE_NODES = "more nodes"
    SLOWER = "slower"
    FIXED = "fixed"
    FEWER_NODES = "fewer nodes"
    FASTER = "faster"
    OTHER_VERDICT = "other verdict"
    NEW = "new"
    GONE = "gone"

    @property
    def is_regression(self) -> bool:
        return self in (Kind.BROKEN, Kind.MORE_NODES, Kind.SLOWER)


@dataclass(frozen=True)
class Change:
    kind: Kind
    strategy: str
    game: str | None
    before: Row | None
    after: Row | None
    ratio: Interval | None = None
    """New time over old, relative to the reference strategies."""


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
    timed = [(old, new) for old, new in right if old.seconds and old.seconds.median > 0]
    comparable = [(old, new) for old, new in timed if not _obstacle(old, new)]
    ratios = list(zip(comparable, time_ratios(comparable), strict=True))
    measured = [(pair, ratio) for pair, ratio in ratios if ratio]
    same_seed = baseline.settings.seed == results.settings.seed
    changes = (*_verdicts(pairs), *_nodes(right, same_seed), *_speeds(measured, 1 + threshold / 100))
    return Changes(
        changes=changes,
        warnings=(*_differences(baseline, results), *_harder_cases(matched), *_not_compared(timed, ratios)),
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
        return "they were reused from an earlier run (--fresh times everything)"
    if old.workload != new.workload:
        return "the baseline timed other work (record a new one, with the same --seed)"
    return "the clock covered different work" if old.timed != new.timed else None


def _met_harder_cases(old: Row, new: Row) -> bool:
    """Unchanged code that passed on the first release's sample, which named no workload and gave no accuracy."""
    is_older = bool((old.machine and new.workload and not old.workload) or (new.accuracy and not old.accuracy))
    is_unchanged = new.source is None or old.digest == new.digest
    return is_older and is_unchanged and old.coverage is Coverage.SAMPLED and new.verdict is Verdict.WRONG


def _verdicts(pairs: list[Pair]) -> Iterator[Change]:
    for old, new in pairs:
        if old and new and old.verdict is not new.verdict:
            if old.verdict is Verdict.CORRECT and new.verdict.is_fault:
                kind = Kind.OTHER_VERDICT if _met_harder_cases(old, new) else Kind.BROKEN
            else:
                kind = Kind.FIXED if new.verdict is Verdict.CORRECT else Kind.OTHER_VERDICT
            yield Change(kind, new.strategy if new.task else old.strategy, old.game, old, new)
        elif not (old and new) and (row := old or new) and row.verdict is not Verdict.UNSUPPORTED:
            yield Change(Kind.GONE if old else Kind.NEW, row.strategy, row.game, old, new)


def _nodes(pairs: list[Timed], same_seed: bool) -> Iterator[Change]:
    for old, new in pairs:
        # A selector that uses chance is never checked exhaustively, and its count is its seed's.
        exact = same_seed or old.coverage is new.coverage is Coverage.EXHAUSTIVE
        if exact and old.workload == new.workload and old.nodes and new.nodes and old.nodes != new.nodes:
            yield Change(
                Kind.MORE_NODES if new.nodes > old.nodes else Kind.FEWER_NODES, new.strategy, new.game, old, new
            )


def _speeds(measured: list[tuple[Timed, Interval]], limit: float) -> Iterator[Change]:
    for (old, new), ratio in measured:
        if ratio.low > 1 and ratio.median > limit:
            yield Change(Kind.SLOWER, new.strategy, new.game, old, new, ratio)
        elif ratio.high < 1 and ratio.median < 1 / limit and new.seconds:
            yield Change(Kind.FASTER, new.strategy, new.game, old, new, ratio)


def _harder_cases(matched: list[Timed]) -> Iterator[str]:
    if rows := [new for old, new in matched if old.verdict is Verdict.CORRECT and _met_harder_cases(old, new)]:
        yield f"The cases are harder than the baseline's, so this is wrong but no regression: {_first_few(rows)}."


def _differences(baseline: Results, results: Results) -> Iterator[str]:
    old, new = baseline.environment, results.environment
    if {each.machine for each in (old, *baseline.machines)} != {each.machine for each in (new, *results.machines)}:
        cpus = f" ({old.cpu}, now {new.cpu})" if old.cpu != new.cpu else ""
        yield f"The machines differ{cpus}. Ratios to the references remove most of the effect, but not all."
    software = {"Python": (old.python, new.python)} | {
        name: (version, new.versions.get(name, version)) for name, version in old.versions.items()
    }
    settings = {
        f"--{name}": (getattr(baseline.settings, name), getattr(results.settings, name))
        for name in ("seed", "quick", "timeout", "memory", "budget", "cap", "positions")
    }
    for title, values in ("software differs", software), ("settings differ", settings):
        if differing := [f"{name} was {was}, now {now}" for name, (was, now) in values.items() if was != now]:
            yield f"The {title}: {'; '.join(differing)}."
    for title, run in ("The baseline", baseline), ("This run", results):
        if run.partial:
            yield f"{title} is partial, so some rows could not be compared."
    if baseline.command == "check" and results.command != "check":
        yield "The baseline comes from check, which times nothing."


def _not_compared(timed: list[Timed], ratios: list[tuple[Timed, Interval | None]]) -> Iterator[str]:
    """The times that were not compared, or only roughly, so that a pass claims no more than was measured."""
    skipped: dict[str | None, list[Row]] = defaultdict(list)
    for old, new in timed:
        skipped[_obstacle(old, new)].append(new)
    skipped["no unchanged strategy was timed beside them"] = [new for (_, new), ratio in ratios if ratio is None]
    for reason, rows in skipped.items():
        if reason and rows:
            yield f"Some times were not compared, because {reason}: {_first_few(rows)}."
    if noisy := [new for (_, new), ratio in ratios if ratio and new.seconds and ratio.median / ratio.low > 1.5]:
        yield f"Noise could hide a slowdown of 50% in {_first_few(noisy)}."


def _first_few(rows: list[Row]) -> str:
    named = ", ".join(f"{row.strategy} on {row.game}" for row in rows[:3])
    return named + (f" and {len(rows) - 3} more" if len(rows) > 3 else "")
