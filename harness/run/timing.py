"""The measuring stage: running the timing jobs that neither the journal nor the cache holds."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from harness.measure.groups import GroupResult, TimingGroup, workload_name
from harness.measure.rounds import TimingJob
from harness.run.progress import run_stage
from harness.run.stores import Stores, identity
from harness.settings import Settings
from harness.system.store import key_of
from harness.workers.runner import Executor


@dataclass(frozen=True)
class _LastTiming:
    when: str
    result: GroupResult


def measure(
    jobs: Sequence[tuple[TimingJob, bool]], executor: Executor, stores: Stores, results: dict[str, GroupResult]
) -> None:
    """Fill in `results` as they come. Each job comes with whether this machine's last timings may stand for it.

    A group is recalled only whole, so that its rounds stay paired.
    """

    def done(job: TimingJob, found: list[GroupResult]) -> None:
        for group, result in zip(job.groups, found, strict=True):
            results[group.label] = result
            if result.complete:
                stores.journal.record(keys[group.label], result)
                if _is_built_in(group) and not result.crashes:
                    now = datetime.now(UTC).isoformat(timespec="seconds")
                    stores.cache.record(keys[group.label], _LastTiming(now, result))

    def recall(group: TimingGroup, may_reuse: bool) -> GroupResult | None:
        if not all(each.digest for each in group.contestants):
            return None
        result = stores.journal.recall(keys[group.label], GroupResult)
        if not result and may_reuse and _is_built_in(group):
            last = stores.cache.recall(keys[group.label], _LastTiming)
            return _marked_as_reused(last) if last else None
        return result

    keys = {group.label: _key(group, job.settings, stores.files) for job, _ in jobs for group in job.groups}
    remaining = []
    for job, may_reuse in jobs:
        groups, capped = [], defaultdict[str | None, set[str]](set)
        for group in job.groups:
            if result := recall(group, may_reuse):
                results[group.label] = result
                capped[group.series] |= {
                    name for name, each in result.timings.items() if each.slower_than and group.series
                }
            else:
                groups.append(_without(group, capped[group.series]))
        if groups:
            remaining.append(replace(job, groups=tuple(groups)))
    run_stage("Timing", executor, remaining, done, total=sum(map(_weight, remaining)), weight=_weight, alone=True)


def _is_built_in(group: TimingGroup) -> bool:
    return all(each.code.is_built_in for each in group.contestants)


def _marked_as_reused(last: _LastTiming) -> GroupResult:
    timings = {name: replace(timing, reused=last.when) for name, timing in last.result.timings.items()}
    return replace(last.result, timings=timings)


def _without(group: TimingGroup, names: set[str]) -> TimingGroup:
    control = None if group.control is None or group.control.name in names else group.control
    return replace(
        group, contestants=tuple(each for each in group.contestants if each.name not in names), control=control
    )


def _weight(job: TimingJob) -> float:
    """Roughly in proportion to its time."""
    return sum((1 if group.brief else 2) * len(group.contestants) for group in job.groups)


def _key(group: TimingGroup, settings: Settings, files: Mapping[str, Mapping[str, str]]) -> str:
    contestants = [(identity(each), sorted(files.get(each.name, {}).items())) for each in group.contestants]
    return key_of("time", workload_name(group.label, group.work), group.cap, group.brief, contestants, settings)
