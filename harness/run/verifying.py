"""The verifying stage: a row for each contestant on each of its games."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from harness.loading.entrant import Entrant
from harness.results import Row
from harness.run.journal import Journal, key_of
from harness.run.request import Request
from harness.run.stage import run_stage
from harness.settings import Settings
from harness.terms import Task, Verdict
from harness.verify.batches import is_exhaustive
from harness.verify.job import VerifyJob
from harness.verify.rows import row_of
from harness.workers.runner import Place
from strategies import CHESS, Game

Entry = tuple[Entrant, Game | None]


def entries(request: Request, entrants: Sequence[Entrant], games: Mapping[Task, Sequence[Game]]) -> list[Entry]:
    """What gets a row. In a `check` with no games given, each contestant plays the one that it is written for."""
    wanted: list[Entry] = []
    for entrant in entrants:
        if entrant.task is None or entrant.refusal or (request.command == "check" and not request.games):
            wanted.append((entrant, entrant.home))
        elif entrant.source or request.only or not _is_bystander(entrant, games[entrant.task], request):
            wanted += [(entrant, game) for game in games[entrant.task]]
    return wanted


def _is_bystander(entrant: Entrant, games: Sequence[Game], request: Request) -> bool:
    """Nobody needs telling that a chess codec cannot play 3x3, or a win check chess."""
    is_elsewhere = all((game == CHESS) != (entrant.home == CHESS) for game in games)
    return entrant.games.isdisjoint(games) and (is_elsewhere or not request.games)


def verify(
    wanted: Sequence[Entry],
    settings: Settings,
    place: Place,
    journal: Journal,
    found: Callable[[Row], None],
    *,
    give_up_after_timeout: bool = False,
    title: str = "Verifying",
) -> None:
    """Hand each row to `found` as soon as it is known. Win checks go first, as their verdicts are the quickest."""
    hung: set[str] = set()

    def done(job: VerifyJob, row: Row) -> None:
        journal.record(_key(job), row)
        accept(row)

    def accept(row: Row) -> None:
        if row.verdict is Verdict.TIMEOUT and give_up_after_timeout:
            hung.add(row.strategy)
            row = replace(row, warnings=(*row.warnings, "It was not tried on further games."))
        found(row)

    jobs = []
    for entrant, game in wanted:
        if entrant.refusal or game not in entrant.games:
            message = entrant.message if entrant.refusal else f"It does not play {game or 'any game that was tried'}."
            found(row_of(entrant, game, entrant.refusal or Verdict.UNSUPPORTED, message=message))
        elif game is not None:
            job = VerifyJob(entrant, game, settings)
            if entrant.digest and (row := journal.recall(_key(job), Row)):
                accept(row)
            else:
                jobs.append(job)

    def still_wanted() -> Iterator[VerifyJob]:
        cores = max(1, place.slots(alone=False) // max(1, len(jobs)))
        return (replace(job, cores=cores) for job in sorted(jobs, key=_turn) if job.entrant.name not in hung)

    run_stage(title, place, still_wanted(), done, total=sum(map(_weight, jobs)), weight=_weight)


def _weight(job: VerifyJob) -> float:
    """Roughly in proportion to its time: seeing every case takes the longest."""
    return 7 if is_exhaustive(job.game) else 1


def _turn(job: VerifyJob) -> tuple[object, ...]:
    """Jobs on one game stay together, so that its cases are made once."""
    return job.game != job.entrant.home, job.entrant.task is not Task.WIN_CHECK, job.game.cells, job.game.name


def _key(job: VerifyJob) -> str:
    entrant = job.entrant
    settings = replace(job.settings, cap=0.0)
    return key_of("verify", entrant.name, entrant.task, entrant.digest, entrant.reading, job.game, settings)
