"""The measuring stage: running the timing jobs that the journal does not hold."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from harness.measure.groups import GroupResult, TimingGroup
from harness.measure.rounds import TimingJob
from harness.run.journal import Journal
from harness.run.progress import run_stage
from harness.settings import Settings
from harness.system.store import key_of
from harness.workers.runner import Executor


def measure(jobs: Sequence[TimingJob], executor: Executor, journal: Journal, results: dict[str, GroupResult]) -> None:
    """Fill in `results` as they come. A group is reused only whole, so that its rounds stay paired."""

    def done(job: TimingJob, found: list[GroupResult]) -> None:
        for group, result in zip(job.groups, found, strict=True):
            results[group.label] = result
            if result.complete:
                journal.record(keys[group.label], result)

    keys = {group.label: _key(group, job.settings) for job in jobs for group in job.groups}
    remaining = []
    for job in jobs:
        groups, capped = [], defaultdict[str | None, set[str]](set)
        for group in job.groups:
            if all(each.digest for each in group.contestants) and (
                result := journal.recall(keys[group.label], GroupResult)
            ):
                results[group.label] = result
                capped[group.series] |= {
                    name for name, each in result.timings.items() if each.slower_than and group.series
                }
            else:
                groups.append(_without(group, capped[group.series]))
        if groups:
            remaining.append(replace(job, groups=tuple(groups)))
    run_stage("Timing", executor, remaining, done, total=sum(map(_weight, remaining)), weight=_weight, alone=True)


def _without(group: TimingGroup, names: set[str]) -> TimingGroup:
    control = None if group.control is None or group.control.name in names else group.control
    return replace(
        group, contestants=tuple(each for each in group.contestants if each.name not in names), control=control
    )


def _weight(job: TimingJob) -> float:
    """Roughly in proportion to its time."""
    return sum((1 if group.brief else 2) * len(group.contestants) for group in job.groups)


def _key(group: TimingGroup, settings: Settings) -> str:
    return key_of("time", group.label, [(each.name, each.digest, each.reading) for each in group.contestants], settings)
