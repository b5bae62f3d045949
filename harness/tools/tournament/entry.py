"""Who plays in a tournament, and why the others do not."""

from collections.abc import Sequence

from harness.errors import UsageError
from harness.loading.contestant import Contestant
from harness.loading.engine import is_engine
from harness.run import stores
from harness.run.journal import Journal
from harness.run.progress import run_stage
from harness.run.request import Request
from harness.system.store import key_of
from harness.terms import Task, Verdict
from harness.tools.tournament.jobs import Conditions, Tryout, TryoutJob, one_side_only
from harness.tools.tournament.openings import Openings
from harness.tools.tournament.other_side import has_both_sides, with_other_side
from harness.tournament_results import LeftOut
from harness.workers.runner import Executor
from strategies import Game

_OPENINGS_TRIED = 10
_MOST_REASONS_SHOWN = 5


def admit(
    contestants: Sequence[Contestant],
    request: Request,
    conditions: Conditions,
    openings: Openings,
    executor: Executor,
    journal: Journal,
) -> tuple[list[tuple[Contestant, Tryout]], list[LeftOut]]:
    """The players, and those that are left out. Raises UsageError unless two can play."""
    contestants = [*map(with_other_side, contestants)]
    with_selectors = {each.source for each in contestants if each.task is Task.MOVE_SELECTION and each.source}
    tryouts: dict[str, Tryout] = {}
    jobs = []

    def done(job: TryoutJob, tryout: Tryout) -> None:
        tryouts[job.contestant.name] = tryout
        if job.contestant.code.is_built_in:  # a user's is tried again, as any file that it uses may have changed
            journal.record(_key(job), tryout)

    for each in contestants:
        invited = is_invited(each, request)
        if each.task is not Task.MOVE_SELECTION and (not invited or each.source in with_selectors):
            continue
        count = 1 if invited and len(each.sides) == 2 else _OPENINGS_TRIED
        job = TryoutJob(each, conditions, openings.distinct[:count], invited)
        if reason := _why_not(each, conditions.game):
            tryouts[each.name] = Tryout(
                left_out=LeftOut(each.name, each.refusal or Verdict.UNSUPPORTED, reason, each.source)
            )
        elif known := journal.recall(_key(job), Tryout):
            tryouts[each.name] = known
        else:
            jobs.append(job)
    run_stage("Trying the players", executor, jobs, done, total=len(jobs))
    tried = [(each, tryouts[each.name]) for each in contestants if each.name in tryouts]
    players = [(each, tryout) for each, tryout in tried if not tryout.left_out]
    left_out = [tryout.left_out for _, tryout in tried if tryout.left_out]
    if len(players) < 2:
        who = f"only {players[0][0].name} can" if players else "nobody can"
        shown = sorted(left_out, key=lambda each: not each.source)[:_MOST_REASONS_SHOWN]
        reasons = "".join(f"\n  {each.strategy} ({each.verdict}): {each.message}" for each in shown)
        raise UsageError(f"a tournament needs two players, and {who} play {conditions.game}.{reasons}")
    return players, left_out


def identity(contestant: Contestant, files: object = ()) -> str:
    """A key that changes when the player does. An engine's command is in its pickle."""
    return key_of(stores.identity(contestant), contestant.code.pickled, files)


def _key(job: TryoutJob) -> str:
    return key_of("tryout", identity(job.contestant), job.conditions, job.is_invited)


def is_invited(contestant: Contestant, request: Request) -> bool:
    code = contestant.code
    is_given = any((code.path, code.pickled) == (each.path, each.pickled) for each in request.given)
    return bool(is_given or request.only or contestant.variant_of)


def _why_not(contestant: Contestant, game: Game) -> str | None:
    if contestant.refusal:
        return contestant.message
    if contestant.task is not Task.MOVE_SELECTION:
        return f"It chooses no moves: its task is {contestant.task}."
    if game not in contestant.games:
        if is_engine(contestant.code):
            return f"It does not play {game}: an engine plays only k = 5."
        is_users_class = not contestant.code.is_built_in and contestant.code.recipe is None
        return f"It does not play {game}{', by its `supports` method' * is_users_class}."
    return None if has_both_sides(contestant) else one_side_only(contestant)
