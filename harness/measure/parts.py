"""One time for work that was timed in parts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from harness.measure.groups import GroupResult, TimingGroup, workload_name
from harness.results import Timing
from harness.stats import intervals


def wholes(groups: Sequence[TimingGroup], timed: Mapping[str, GroupResult]) -> Iterator[GroupResult]:
    """A result for each label that is named by `part_of`, once all its parts have theirs."""
    for label in dict.fromkeys(group.part_of for group in groups if group.part_of):
        parts = [group for group in groups if group.part_of == label]
        if all(part.label in timed for part in parts):
            yield _whole(label, parts, [timed[part.label] for part in parts])


def total(parts: Sequence[Timing | None], weights: Sequence[float], workload: str) -> Timing | None:
    """The weighted sum. Unless every part has a time, it is a lower bound."""
    known = [(part, weight) for part, weight in zip(parts, weights, strict=True) if part]
    if not known:
        return None
    timings = [part for part, _ in known]
    if len(known) == len(parts) and all(part.seconds for part in timings):
        whole = intervals.weighted_sum(timings, weights)
    else:
        least = sum(weight * (part.seconds.median if part.seconds else part.slower_than or 0) for part, weight in known)
        whole = Timing(slower_than=least, machine=timings[0].machine, reference_seconds=timings[0].reference_seconds)
    nodes = [part.nodes for part in timings if part.nodes is not None]
    has_nodes = whole.seconds and len(nodes) == len(parts)
    return replace(
        whole,
        nodes=round(sum(each * weight for each, weight in zip(nodes, weights, strict=True))) if has_nodes else None,
        setup_seconds=max((part.setup_seconds for part in timings if part.setup_seconds is not None), default=None),
        peak_memory_mb=max((part.peak_memory_mb for part in timings if part.peak_memory_mb is not None), default=None),
        workload=workload,
        reused=min((part.reused for part in timings if part.reused), default=None),
        rank=None,
        ratio=None,
    )


def _whole(label: str, parts: Sequence[TimingGroup], results: Sequence[GroupResult]) -> GroupResult:
    units = sum(part.work.units for part in parts)
    weights = [part.work.units / units for part in parts]
    workload = workload_name(label, [part.work for part in parts])
    crashes = {name: words for result in reversed(results) for name, words in result.crashes.items()}
    names = dict.fromkeys(name for result in results for name in result.timings if name not in crashes)
    own = {name: [result.timings.get(name) for result in results] for name in names}
    control = results[0].control
    return GroupResult(
        label=label,
        environment=results[0].environment,
        timings={name: timing for name in names if (timing := total(own[name], weights, workload))},
        crashes=crashes,
        control=control,
        twin=total([result.twin if result.control == control else None for result in results], weights, workload),
        complete=all(result.complete for result in results),
        reach={name: sum(bool(part and part.seconds) for part in own[name]) for name in names},
    )
