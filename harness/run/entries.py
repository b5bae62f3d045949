"""The loading stage: who takes part in a run."""

import pickle
from collections.abc import Sequence
from contextlib import suppress

from harness.loading import roster, sources
from harness.loading.entrant import Code, Entrant
from harness.loading.roster import SurveyJob
from harness.run import schedule
from harness.run.journal import Journal, key_of
from harness.run.request import Request
from harness.run.stage import run_stage
from harness.terms import Verdict
from harness.workers.runner import Place


def gather(request: Request, place: Place, journal: Journal | None = None) -> list[Entrant]:
    """`check PATH` takes only those paths; anything else takes every source. `--only` then narrows the field."""
    wants_all = request.command == "compare" or not request.given or bool(request.only)
    everywhere = [*sources.built_in(), *sources.local(), *sources.installed()] if wants_all else []
    ours = {code.path: code for code in everywhere if code.shown is None}
    given = [ours.get(code.path, code) for code in request.given]
    codes = [*everywhere[: len(ours)], *given, *everywhere[len(ours) :]]
    entrants = roster.tidied(_survey(codes, request, place, journal or Journal()))
    if not request.only:
        return entrants
    picked = roster.pick(request.only, entrants)
    named = [entrant for entrant in entrants if _is_from(entrant.code, request.given)]
    parts = [code for each in picked for code in (each.code, each.code.check) if code]
    if not request.keeps_given and any(_is_from(code, request.given) for code in parts):
        named = [entrant for entrant in named if entrant.task is None]
    return picked + [entrant for entrant in named if entrant not in picked]


def _is_from(code: Code, given: Sequence[Code]) -> bool:
    return any((code.path, code.pickled) == (each.path, each.pickled) for each in given)


def _survey(codes: list[Code], request: Request, place: Place, journal: Journal) -> list[Entrant]:
    candidates = schedule.candidates(request)
    jobs = roster.survey_jobs(
        codes, lambda some: SurveyJob(some, candidates, request.games, request.convention, request.settings)
    )
    found = {id(job): _recalled(job, journal) for job in jobs}

    def done(job: SurveyJob, entrants: list[Entrant]) -> None:
        found[id(job)] = entrants
        # A file that failed to load is tried again, as the cause may be a package that has since been installed.
        if _is_of_a_users_file(job) and all(each.refusal is not Verdict.CRASHED for each in entrants):
            journal.record(key_of("load", job), pickle.dumps(entrants))

    remaining = [job for job in jobs if not found[id(job)]]
    run_stage("Loading", place, remaining, done, total=len(remaining))
    return [entrant for job in jobs for entrant in found[id(job)]]


def _recalled(job: SurveyJob, journal: Journal) -> list[Entrant]:
    """What the run found in this file before it was stopped, if the file is as it was."""
    if _is_of_a_users_file(job) and (pickled := journal.recall(key_of("load", job), bytes)):
        with suppress(pickle.PickleError, AttributeError, ImportError):
            entrants: list[Entrant] = pickle.loads(pickled)
            if {each.digest for each in entrants} == {roster.digest(job.codes[0])}:
                return entrants
    return []


def _is_of_a_users_file(job: SurveyJob) -> bool:
    return job.codes[0].shown is not None and job.codes[0].path is not None
