"""In place of a strategy, one contestant for each combination of the values that `--set` gives it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod

from harness.errors import UsageError
from harness.loading import dependencies
from harness.loading.contestant import Contestant
from harness.loading.parameters import Sweep
from harness.run.discovery import naming
from harness.run.discovery.in_worker import Criteria, describe_variant
from harness.settings import Settings
from harness.workers.runner import Executor, run_jobs
from harness.workers.worker import Worker, WorkerFailure

MOST_VARIANTS = 64
"""Of one strategy."""


@dataclass(frozen=True)
class VariantsJob:
    original: Contestant
    sweeps: tuple[Sweep, ...]
    criteria: Criteria
    settings: Settings

    def run(self) -> list[Contestant]:
        choices = [[(sweep.attribute, value) for value in sweep.values] for sweep in self.sweeps]
        with Worker(self.settings) as worker:
            return [self._variant(worker, parameters) for parameters in product(*choices)]

    def _variant(self, worker: Worker, parameters: tuple[tuple[str, str], ...]) -> Contestant:
        original, spelled = self.original, ",".join(map("=".join, parameters))
        worker.code = code = replace(original.code, parameters=parameters)
        try:
            found = worker.call_patiently(describe_variant, code, self.criteria)
        except WorkerFailure as failure:
            found = str(failure)
        if isinstance(found, str):
            raise UsageError(f"cannot set {original.name}.{spelled}: {found}")
        digest = original.digest and dependencies.digest([], f"{original.digest} {spelled}")
        return replace(found, name=f"{original.name}[{spelled}]", variant_of=original.name, digest=digest)


def expand(
    contestants: Sequence[Contestant],
    sweeps: Sequence[Sweep],
    criteria: Criteria,
    settings: Settings,
    executor: Executor,
) -> list[Contestant]:
    wanted: dict[str, dict[str, Sweep]] = {}
    for sweep in sweeps:
        original = naming.the_one(sweep.strategy, contestants)
        if original.refusal or original.code.recipe is not None:
            cause = original.message or "It is no Strategy class, so it has no class attributes."
            raise UsageError(f"cannot set {sweep}. {cause}")
        own = wanted.setdefault(original.name, {})
        earlier = own[sweep.attribute].values if sweep.attribute in own else ()
        own[sweep.attribute] = replace(sweep, values=tuple(dict.fromkeys(earlier + sweep.values)))
        if (count := prod(len(each.values) for each in own.values())) > MOST_VARIANTS:
            raise UsageError(f"--set makes {count:,} variants of {original.name}, and the limit is {MOST_VARIANTS}")
    jobs = [
        VariantsJob(each, (*wanted[each.name].values(),), criteria, settings)
        for each in contestants
        if each.name in wanted
    ]
    variants: dict[str, list[Contestant]] = {}
    run_jobs(executor, jobs, lambda job, found: variants.update({job.original.name: found}))
    return [variant for each in contestants for variant in variants.get(each.name, [each])]
