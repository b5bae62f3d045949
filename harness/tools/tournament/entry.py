"""Who plays in a tournament, and why the others do not."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from harness.errors import UsageError
from harness.loading import sources
from harness.loading.contestant import Code, Contestant
from harness.run.discovery import naming
from harness.run.discovery.gather import gather
from harness.run.journal import Journal
from harness.run.request import Request
from harness.system.store import key_of
from harness.tasks.move_selection.playing.matches import identity
from harness.tasks.move_selection.playing.openings import Openings
from harness.tasks.move_selection.playing.player import Conditions
from harness.tasks.move_selection.playing.tryouts import OPENINGS_TRIED, Tryout, TryoutJob, with_other_side
from harness.terms import Task
from harness.tournament_results import LeftOut
from harness.workers.runner import Executor, run_jobs

_MOST_REASONS_SHOWN = 5


@dataclass(frozen=True)
class Field:
    """Those that are to be tried out."""

    contestants: list[Contestant]
    invited: set[str]
    """Those that the user asked for. They play however slow they are."""
    against: str | None


def named(name_or_path: str) -> Code | str:
    """What `--against` stands for: a file's code, or a name that is looked up once the players are loaded."""
    if not sources.is_path(name_or_path):
        return name_or_path
    codes = sources.named([name_or_path])
    if len(codes) != 1:
        raise UsageError(f"--against needs one player, and {name_or_path} holds {len(codes):,} files")
    return codes[0]


def field(
    request: Request, against: Code | str | None, rivals: bool, executor: Executor, journal: Journal | None
) -> Field:
    if isinstance(against, Code) and not request.holds(against):
        request = replace(request, given=(*request.given, against))
    elif isinstance(against, str) and request.only:
        request = replace(request, only=(*request.only, against))
    contestants = gather(request, executor, journal)
    invited = {each.name for each in contestants if request.holds(each.code) or request.only or each.variant_of}
    opponent = None if against is None else _the_player(against, contestants)
    if opponent:
        invited.add(opponent.name)
        contestants = [*{each.name: each for each in (*contestants, opponent)}.values()]  # it may be a pairing
    return Field(
        [each for each in contestants if rivals or each.name in invited], invited, opponent.name if opponent else None
    )


def _the_player(against: Code | str, contestants: Sequence[Contestant]) -> Contestant:
    if isinstance(against, str):
        found = naming.pick([against], contestants)
    else:
        found = [each for each in contestants if (each.code.path, each.code.pickled) == (against.path, against.pickled)]
        if against.attribute:
            found = [each for each in found if each.code.attribute == against.attribute]
    players = [each for each in found if each.task is Task.MOVE_SELECTION]
    if len(players) > 1:
        raise UsageError(
            f"--against needs one player, and could mean any of {', '.join(each.name for each in players)}"
        )
    if not players:
        why = "".join(f" {each.name}: {each.message}" for each in found[:1] if each.refusal)
        raise UsageError(f"--against needs a player, and names nothing that chooses moves.{why}")
    return players[0]


def admit(
    entered: Field, conditions: Conditions, openings: Openings, executor: Executor, journal: Journal
) -> tuple[list[tuple[Contestant, Tryout]], list[LeftOut]]:
    """The players, and those that are left out. Raises UsageError unless two can play."""
    contestants = [*map(with_other_side, entered.contestants)]
    with_selectors = {each.source for each in contestants if each.task is Task.MOVE_SELECTION and each.source}
    tryouts: dict[str, Tryout] = {}
    jobs = []

    def done(job: TryoutJob, tryout: Tryout) -> None:
        tryouts[job.contestant.name] = tryout
        if job.contestant.code.is_built_in:  # a user's is tried again, as any file that it uses may have changed
            journal.record(_key(job), tryout)

    for each in contestants:
        invited = each.name in entered.invited
        if each.task is not Task.MOVE_SELECTION and (not invited or each.source in with_selectors):
            continue
        count = 1 if invited and len(each.sides) == 2 else OPENINGS_TRIED
        job = TryoutJob(each, conditions, openings.distinct[:count], invited)
        if known := journal.recall(_key(job), Tryout):
            tryouts[each.name] = known
        else:
            jobs.append(job)
    run_jobs(executor, jobs, done, title="Trying the players", total=len(jobs))
    tried = [(each, tryouts[each.name]) for each in contestants if each.name in tryouts]
    players = [(each, tryout) for each, tryout in tried if not tryout.left_out]
    left_out = [tryout.left_out for _, tryout in tried if tryout.left_out]
    if absent := next((each for each in left_out if each.strategy == entered.against), None):
        raise UsageError(f"nobody can play against {absent.strategy} ({absent.verdict}). {absent.message}")
    if len(players) < 2:
        who = f"only {players[0][0].name} can" if players else "nobody can"
        shown = sorted(left_out, key=lambda each: not each.source)[:_MOST_REASONS_SHOWN]
        reasons = "".join(f"\n  {each.strategy} ({each.verdict}): {each.message}" for each in shown)
        raise UsageError(f"a tournament needs two players, and {who} play {conditions.game}.{reasons}")
    return players, left_out


def _key(job: TryoutJob) -> str:
    return key_of("tryout", identity(job.contestant), job.conditions, job.is_invited)
