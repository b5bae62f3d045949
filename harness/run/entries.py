"""The loading stage: who takes part in a run."""

from collections.abc import Sequence

from harness.loading import roster, sources
from harness.loading.entrant import Code, Entrant
from harness.loading.roster import SurveyJob
from harness.run import schedule
from harness.run.request import Request
from harness.run.stage import run_stage
from harness.workers.runner import Place


def gather(request: Request, place: Place) -> list[Entrant]:
    """`check PATH` takes only those paths; anything else takes every source. `--only` then narrows the field."""
    wants_all = request.command == "compare" or not request.given or bool(request.only)
    everywhere = [*sources.built_in(), *sources.local(), *sources.installed()] if wants_all else []
    ours = {code.path: code for code in everywhere if code.shown is None}
    given = [ours.get(code.path, code) for code in request.given]
    entrants = roster.tidied(_survey([*everywhere[: len(ours)], *given, *everywhere[len(ours) :]], request, place))
    if not request.only:
        return entrants
    picked = roster.pick(request.only, entrants)
    named = [entrant for entrant in entrants if _is_from(entrant.code, request.given)]
    if any(_is_from(code, request.given) for each in picked for code in (each.code, each.code.check) if code):
        named = [entrant for entrant in named if entrant.task is None]
    return picked + [entrant for entrant in named if entrant not in picked]


def _is_from(code: Code, given: Sequence[Code]) -> bool:
    return any((code.path, code.pickled) == (each.path, each.pickled) for each in given)


def _survey(codes: list[Code], request: Request, place: Place) -> list[Entrant]:
    candidates = schedule.candidates(request)
    jobs = roster.survey_jobs(
        codes, lambda some: SurveyJob(some, candidates, request.games, request.convention, request.settings)
    )
    found: dict[int, list[Entrant]] = {}
    run_stage("Loading", place, jobs, lambda job, entrants: found.update({id(job): entrants}), total=len(jobs))
    return [entrant for job in jobs for entrant in found[id(job)]]
