"""What a run needs to know of a task."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

from harness.effort import Effort, of_table
from harness.errors import UsageError
from harness.loading.contestant import Contestant
from harness.measure.groups import GroupResult, TimingGroup
from harness.measure.sampling import Workload
from harness.results import Results, Row
from harness.settings import Settings
from harness.system.store import Store
from harness.terms import Task, Verdict
from harness.workers.runner import Executor
from strategies import Game

EXHAUSTIVE_CELLS = 9


def is_exhaustive(game: Game) -> bool:
    """Is it small enough for every game or position to be tried?"""
    return game.cells <= EXHAUSTIVE_CELLS


def parse_games(names: str) -> tuple[Game, ...]:
    return tuple(map(Game.parse, names.split()))


def by_size(games: Iterable[Game]) -> tuple[Game, ...]:
    return tuple(sorted(games, key=lambda game: (not game.is_mnk, game.cells, game.k, game.rows)))


def label(task: Task | None, game: Game | str | None) -> str:
    """The name of the timing group whose times go into this task's rows for this game."""
    return f"{task} {game}"


def has_answered(row: Row) -> bool:
    return row.verdict in (Verdict.CORRECT, Verdict.WRONG)


@dataclass(frozen=True)
class Comparison:
    """What a task has to go on once its contestants are verified."""

    contestants: Sequence[Contestant]
    rows: Sequence[Row]
    """Those of every task, as with `contestants`."""
    games: Sequence[Game]
    """Those of this task."""
    settings: Settings
    uses_default_games: bool

    def effort(self, task: Task) -> Effort:
        """The one effort for the tables of this task."""
        return of_table(each.effort for each in self.contestants if each.task == task)

    def rows_on(self, task: Task, game: Game) -> dict[str, Row]:
        return {row.strategy: row for row in self.rows if (row.task, row.game) == (task, game.name)}

    def answered(self, task: Task, game: Game) -> tuple[Contestant, ...]:
        """All who gave answers on this game within the cap, right or wrong."""
        names = {name for name, row in self.rows_on(task, game).items() if has_answered(row) and not row.slower_than}
        return tuple(each for each in self.contestants if each.task == task and each.name in names)


class Competition(Protocol):
    """Work that sets contestants against each other, where a time would not tell them apart."""

    def play(self, executor: Executor, journal: Store, cache: Store, files: Mapping[str, Mapping[str, str]]) -> None:
        """It may be interrupted. `files` has, for each contestant, those that it was seen to use, with their stamps."""

    def rated(self, rows: Sequence[Row]) -> list[Row]:
        """The rows of every task, with whatever the contest has shown so far."""


class TaskDefinition:
    """One thing that strategies compete at. To add one, subclass this and list it in `registry`."""

    key: ClassVar[Task]
    default_games: ClassVar[tuple[Game, ...]]
    quick_games: ClassVar[tuple[Game, ...]]
    users_games: ClassVar[tuple[Game, ...]] = ()
    """Added to either where a user's contestant plays them."""
    control: ClassVar[str | None] = None
    """Preferred as the strategy that is timed against itself, being neither very quick nor very slow."""
    refusal_is_notice: ClassVar[bool] = False
    """What it cannot judge gets a notice, in place of an `unsupported` row."""

    @staticmethod
    def accepts(cls: type[Any], /) -> bool:
        """Does this class compete here? It runs in a worker, so define it in a light module."""
        raise NotImplementedError

    def is_asked_for_by(self, settings: Settings) -> bool:
        """Has the user set something that only this task uses? It then runs although they brought it no strategy."""
        return False

    def validate(self, games: Sequence[Game], settings: Settings) -> None:
        """Raise UsageError, before any work, at games or settings that cannot be used."""

    def verify(self, contestant: Contestant, game: Game, settings: Settings, cores: int) -> Row:
        """Compare its answers with the truth, on up to so many cores."""
        raise NotImplementedError

    def workload(self, game: Game, seed: int) -> Workload:
        """What every contestant is timed on."""
        raise NotImplementedError

    def memory_workload(self, game: Game, seed: int) -> Workload | None:
        """What memory and set-up are measured on, if `workload` keeps many instances at once."""
        return None

    def workload_alone(self, name: str, game: Game, seed: int, open_cells: int | None) -> Workload:
        """What `benchmark_strategy` times."""
        if open_cells is not None:
            raise UsageError(f"open_cells is for a selector, and {name} competes at {self.key}")
        return self.workload(game, seed)

    def timing_plan(self, comparison: Comparison) -> list[list[TimingGroup]]:
        """The groups to time. Those in one list share their workers, and so their machine."""
        return [list(self.groups(comparison, by_size(comparison.games)))]

    def contests(self, comparison: Comparison) -> Iterable[Competition]:
        """They are played after the timing."""
        return ()

    def finish(self, comparison: Comparison, results: Results, timed: Mapping[str, GroupResult]) -> Results:
        """Add what is particular to the task. `timed` is ranked, and is by label; the rows have their times."""
        return results

    def rank_verdicts(self, rows: Sequence[Row]) -> Sequence[Row]:
        """Add ranks that need no timing, in `check` too. It takes and returns the rows of every task."""
        return rows

    def groups(self, comparison: Comparison, games: Iterable[Game], series: str = "") -> Iterator[TimingGroup]:
        """For each game, all who gave answers on it. A wrong strategy is timed too."""
        for game in games:
            if contestants := comparison.answered(self.key, game):
                yield TimingGroup(
                    label(self.key, game),
                    game,
                    self.workload(game, comparison.settings.seed),
                    contestants,
                    control=min(contestants, key=lambda each: (each.name != self.control, each.source is not None)),
                    series=series if series and game.is_mnk else None,
                    memory_work=self.memory_workload(game, comparison.settings.seed),
                )
