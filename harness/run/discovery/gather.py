"""The loading stage: who takes part in a run."""

import math
import pickle
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from harness import effort
from harness.errors import UsageError
from harness.loading import dependencies, sources
from harness.loading.contestant import Code, Contestant
from harness.loading.parameters import Sweep
from harness.run import schedule
from harness.run.discovery import naming
from harness.run.discovery.in_worker import Criteria, describe_variant, discover
from harness.run.journal import Journal
from harness.run.request import Request
from harness.run.stores import WithFiles
from harness.settings import Settings
from harness.system.cache import Cache
from harness.system.store import key_of
from harness.tasks.registry import TASKS
from harness.terms import Verdict
from harness.workers.runner import Executor, run_jobs
from harness.workers.worker import Worker, WorkerFailure

MOST_VARIANTS = 64
"""Of one strategy."""
_LEAST_SECONDS_TO_READ = 3.0
"""A tiny --budget is meant for the verifier."""


def gather(request: Request, executor: Executor, journal: Journal | None = None) -> list[Contestant]:
    """`check PATH` takes only those paths; anything else takes every source. `--only` then narrows them."""
    wants_all = request.command != "check" or not request.given or bool(request.only)
    everywhere = [*sources.built_in(), *sources.local(), *sources.installed()] if wants_all else []
    ours = {code.path: code for code in everywhere if code.shown is None}
    given = [ours.get(code.path, code) for code in request.given]
    codes = [*everywhere[: len(ours)], *given, *everywhere[len(ours) :]]
    criteria = _criteria(request)
    contestants = naming.tidied(_discover(codes, criteria, request.settings, executor, journal or Journal()))
    contestants = expand(contestants, request.sweeps, criteria, request.settings, executor)
    chosen = _narrowed(contestants, request) if request.only else contestants
    if left_out := {each.variant_of for each in contestants} - {each.variant_of for each in chosen} - {None}:
        raise UsageError(f"--set names {left_out.pop()}, which --only leaves out")
    return [_with_effort(contestant, request) for contestant in chosen]


def _with_effort(contestant: Contestant, request: Request) -> Contestant:
    settings, is_asked_about = request.settings, contestant.is_users or bool(request.only)
    chosen = effort.choose(
        thorough=settings.thorough,
        quick=settings.quick,
        is_asked_about=is_asked_about,
        budget=settings.budget,
        names_games=bool(request.games),
    )
    return replace(contestant, effort=chosen)


def _narrowed(contestants: list[Contestant], request: Request) -> list[Contestant]:
    """Every path that was given takes part. Within a whole file or a folder, `--only` may choose among them."""
    in_folders = {source for student in request.students for source in student.sources}
    shown_paths = [sources.shown(Path(path)) for path in request.paths]

    def path_of(code: Code) -> object:
        if code.shown not in in_folders:
            return code.path, code.pickled
        return next((path for path in shown_paths if Path(code.shown).is_relative_to(path)), None)

    picked = naming.pick(request.only, contestants)
    chosen_from = {path_of(each.code) for each in picked if each in contestants}  # a pairing chooses neither half
    chosen_from -= {path_of(code) for code in request.given if code.attribute}
    given = [each for each in contestants if request.holds(each.code) and each not in picked]
    return picked + [each for each in given if each.task is None or path_of(each.code) not in chosen_from]


def _criteria(request: Request) -> Criteria:
    settings = request.settings
    seconds = min(settings.timeout, max(settings.budget or math.inf, _LEAST_SECONDS_TO_READ))
    tasks = tuple((key, task.accepts) for key, task in TASKS.items())
    return Criteria(tasks, schedule.candidates(request), request.games, request.convention, seconds)


@dataclass(frozen=True)
class DiscoveryJob:
    """Look into all the built-in files, or into one of the user's."""

    codes: tuple[Code, ...]
    criteria: Criteria
    settings: Settings

    def run(self) -> list[Contestant]:
        found, worker = [], Worker(self.settings)
        try:
            for code in self.codes:
                worker = worker if worker.is_alive else Worker(self.settings)
                found += self._look_into(code, worker)
        finally:
            worker.close()
        return found

    def _look_into(self, code: Code, worker: Worker) -> list[Contestant]:
        worker.code = code
        try:
            found = worker.call_patiently(discover, code, self.criteria)
        except WorkerFailure as failure:
            verdict = Verdict.CRASHED if failure.verdict.is_fault else failure.verdict
            name, message = code.shown or Path(code.path or "").stem, f"It could not be loaded. {failure}"
            return [Contestant(name=name, code=code, task=None, refusal=verdict, message=message)]
        return [replace(contestant, digest=dependencies.digest_of(contestant.code)) for contestant in found]

    def record(self, contestants: list[Contestant], files: dict[str, str], journal: Journal) -> None:
        """A file that failed to load is tried again, as the cause may be a package that has since been installed."""
        if any(each.refusal is Verdict.CRASHED for each in contestants):
            return
        if self.codes[0].is_built_in:
            Cache().record(self._key(), contestants)
        elif self.codes[0].path:
            journal.record_with_files(self._key(), pickle.dumps(contestants), files)

    def recall(self, journal: Journal) -> list[Contestant]:
        """The built-in strategies, or what the run found in a file before it was stopped, if the file is as it was."""
        if self.codes[0].is_built_in:
            return Cache().recall(self._key(), list[Contestant]) or []
        if self.codes[0].path and (recalled := journal.recall_with_files(self._key(), bytes)):
            with suppress(pickle.PickleError, AttributeError, ImportError):
                contestants: list[Contestant] = pickle.loads(recalled[0])
                if {each.digest for each in contestants} == {dependencies.digest_of(self.codes[0])}:
                    return contestants
        return []

    def _key(self) -> str:
        tasks, games, asked, convention, _ = self.criteria
        return key_of("load", self.codes, [task for task, _ in tasks], games, asked, convention, self.settings)


def _discover(
    codes: list[Code], criteria: Criteria, settings: Settings, executor: Executor, journal: Journal
) -> list[Contestant]:
    unique: dict[object, Code] = {}
    for code in codes:  # a file that is reached twice is looked into once
        unique.setdefault((code.path or code.module or code.pickled, code.attribute), code)
    ours = tuple(code for code in unique.values() if code.shown is None)
    shares = [ours, *((code,) for code in unique.values() if code.shown is not None)]
    jobs = [DiscoveryJob(share, criteria, settings) for share in shares if share]
    found = {id(job): job.recall(journal) for job in jobs}

    def done(wrapped: WithFiles[DiscoveryJob], outcome: tuple[list[Contestant], dict[str, str]]) -> None:
        found[id(wrapped.job)] = outcome[0]
        wrapped.job.record(*outcome, journal)

    remaining = [WithFiles(job, bool(journal.path)) for job in jobs if not found[id(job)]]
    run_jobs(executor, remaining, done, title="Loading", total=len(remaining))
    return [contestant for job in jobs for contestant in found[id(job)]]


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
    """In place of a strategy, one contestant for each combination of the values that `--set` gives it."""
    wanted: dict[str, dict[str, Sweep]] = {}
    for sweep in sweeps:
        original = naming.the_one(sweep.strategy, contestants)
        if original.refusal or original.code.recipe is not None:
            cause = original.message or "It is no Strategy class, so it has no class attributes."
            raise UsageError(f"cannot set {sweep}. {cause}")
        own = wanted.setdefault(original.name, {})
        earlier = own[sweep.attribute].values if sweep.attribute in own else ()
        own[sweep.attribute] = replace(sweep, values=tuple(dict.fromkeys(earlier + sweep.values)))
        if (count := math.prod(len(each.values) for each in own.values())) > MOST_VARIANTS:
            raise UsageError(f"--set makes {count:,} variants of {original.name}, and the limit is {MOST_VARIANTS}")
    jobs = [
        VariantsJob(each, (*wanted[each.name].values(),), criteria, settings)
        for each in contestants
        if each.name in wanted
    ]
    variants: dict[str, list[Contestant]] = {}
    run_jobs(executor, jobs, lambda job, found: variants.update({job.original.name: found}))
    return [variant for each in contestants for variant in variants.get(each.name, [each])]
