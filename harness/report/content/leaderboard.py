"""A run's strategies and contests, and which of them a report puts first."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from harness.report.content.contests import WORST_FIRST, Contest, ContestantResults, Entry, cost, game_order
from harness.report.content.palette import looks
from harness.report.content.ranks import ranked_among
from harness.results import Results, Row
from harness.terms import Task, Verdict


def contestants_by_task(results: tuple[Row, ...]) -> dict[Task | None, dict[str, ContestantResults]]:
    """Strategies at different tasks never share a chart, so each task has the whole palette."""
    rows: dict[Task | None, dict[str, dict[str | None, Row]]] = defaultdict(lambda: defaultdict(dict))
    for row in sorted(results, key=lambda row: game_order(row.game)):
        rows[row.task][row.strategy][row.game] = row
    found: dict[Task | None, dict[str, ContestantResults]] = defaultdict(dict)
    for task, strategies in rows.items():
        look_of = looks(row for by_game in strategies.values() for row in by_game.values())
        for name, by_game in strategies.items():
            found[task][name] = ContestantResults(name, task, tuple(by_game.values()), look_of[name])
    return found


class Leaderboard:
    def __init__(self, results: Results, whole: Results | None = None) -> None:
        """Where `results` are a part of a run, a strategy keeps the verdict and the look that it has in the `whole`."""
        self.results = ranked_among(results, whole or results)
        self.by_task = contestants_by_task((whole or results).results + self.results.results)
        shown = dict.fromkeys((row.task, row.strategy) for row in results.results)
        self.contestants = [self.by_task[task][name] for task, name in shown]
        """The user's own come first."""
        self.contestants.sort(key=lambda each: (not each.mine, each.name))
        self.tasks = [task for task in dict.fromkeys([*Task, *self.by_task]) if task and self.contestants_at(task)]
        self.timed_tasks = [task for task in self.tasks if task not in (Task.ENCODING, Task.WHOLE_GAME)]
        """Those that rank by time. Encodings rank by length, and have a section of their own."""

    def contestants_at(self, task: Task | None) -> list[ContestantResults]:
        return [contestant for contestant in self.contestants if contestant.task == task]

    def has_own(self, task: Task) -> bool:
        return any(contestant.mine for contestant in self.contestants_at(task))

    @property
    def own(self) -> list[ContestantResults]:
        """The user's, the gravest fault first. A selector that only misses the best move at times is the mildest."""
        mine = (each for each in self.contestants if each.mine)
        return sorted(mine, key=lambda c: (not c.verdict.is_fault, c.is_fallible, WORST_FIRST.index(c.verdict)))

    @property
    def judged(self) -> list[ContestantResults]:
        return [contestant for contestant in self.contestants if contestant.verdict is not Verdict.UNSUPPORTED]

    @property
    def faulty(self) -> list[ContestantResults]:
        return [contestant for contestant in self.contestants if contestant.verdict.is_fault]

    @cached_property
    def contests(self) -> list[Contest]:
        """From the smallest game up. A codec that refused some of the positions is listed with the reason."""
        by_game: dict[tuple[Task, str], list[Row]] = defaultdict(list)
        for row in sorted(self.results.results, key=lambda row: game_order(row.game)):
            took_part = row.verdict is not Verdict.UNSUPPORTED or (row.task == Task.ENCODING and row.cases)
            if row.task and row.game and took_part:
                by_game[row.task, row.game].append(row)
        return [contest for (task, game), rows in by_game.items() for contest in self._by_machine(task, game, rows)]

    def _by_machine(self, task: Task, game: str, rows: list[Row]) -> Iterator[Contest]:
        """Rows that are not ranked by a time have no machine, and are listed with the first."""
        here = self.results.environment.machine
        timed_on = {row.strategy: row.machine or here for row in rows if cost(row) and task in self.timed_tasks}
        machines = sorted(set(timed_on.values())) or [here]
        control = next((each for each in self.results.controls if (each.task, each.game) == (task, game)), None)
        for machine in machines:
            title = f"{game} on {machine}" if len(machines) > 1 else game
            there = tuple(row for row in rows if timed_on.get(row.strategy, machines[0]) == machine)
            yield Contest(task, game, machine, title, there, self.by_task[task], control)

    def contests_at(self, task: Task | None) -> list[Contest]:
        return [contest for contest in self.contests if contest.task == task]

    def timed_contests(self, task: Task) -> list[Contest]:
        """Those that are ranked by time."""
        return [contest for contest in self.contests_at(task) if not contest.is_played]

    @property
    def played_contests(self) -> list[Contest]:
        return [contest for contest in self.contests if contest.is_played]

    def entries(self, contestant: ContestantResults) -> list[Entry]:
        return [entry for each in self.contests_at(contestant.task) if (entry := each.entry_of(contestant.name))]

    def featured_contest(self, task: Task) -> Contest | None:
        """The largest game among those that timed the most of the user's strategies, and then rank the most."""

        def size(contest: Contest) -> tuple[int, ...]:
            timed = [row for row in contest.rows if row.seconds]
            return sum(bool(row.source) for row in timed), len(contest.ranked()), len(timed)

        return max(reversed(self.timed_contests(task)), key=size, default=None)

    @property
    def featured_contests(self) -> list[Contest]:
        """One for each task that is ranked by time, the user's first."""
        tasks = sorted(self.timed_tasks, key=self.has_own, reverse=True)
        return [*filter(None, map(self.featured_contest, tasks))]

    def series(self, task: Task) -> dict[str, list[Contest]]:
        """The contests of each series of games, and under an empty name those that are in none."""
        contests, found = self.timed_contests(task), {}
        for name, games in self.results.series.items() if task == Task.WIN_CHECK else ():
            if len(own := [contest for contest in contests if contest.game in games]) > 1:
                found[name] = own
        return found | {"": [contest for contest in contests if not any(contest in own for own in found.values())]}
