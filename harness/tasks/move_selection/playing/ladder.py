"""How `compare` rates selectors on a board that nobody can solve: by games against a fixed ladder of built-in players.

Every player meets every rung in each round, from an opening that it sees in no other game of the run. The first round
shows how long a round takes, and so how many more fit into the time that each player is given.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, combinations

from harness.effort import of_table
from harness.games.random_games import Moves
from harness.loading.contestant import Code, Contestant
from harness.results import Interval, Row, Score
from harness.settings import MEAN_OVERRUN, Settings
from harness.stats import ratings
from harness.system.paths import STRATEGIES
from harness.system.store import Store
from harness.tasks.base import Comparison
from harness.tasks.move_selection.playing.matches import Files, Fixture, GamePair, Matches, Record, Two, evidence
from harness.tasks.move_selection.playing.openings import choose_openings
from harness.tasks.move_selection.playing.player import Conditions
from harness.tasks.move_selection.playing.tryouts import OPENINGS_TRIED, Tryout, TryoutJob, with_other_side
from harness.terms import SOLVED_WHOLE, Task, Verdict
from harness.workers.runner import Executor, run_jobs
from strategies import Game

ANCHOR_ELO = 1000.0
MOST_CELLS = 1024
"""The rungs look at every cell in every position, so on a larger board one round would take minutes."""

_NEIGHBOURS = 2
"""A rung plays so many of those above it. Games between rungs that are further apart have a foregone result."""
_USUAL_PAIR_SECONDS = 0.5
"""For the progress bar, until the first round has been timed."""
_MNK_MOVE_SECONDS, _GOMOKU_CELLS, _TWIST_MOVE_SECONDS = 0.004, 225, 0.015
"""Roughly the mean time of the rungs for a move. It grows with the board beyond that of gomoku."""
_MOST_OVERRUNS = 0.05
"""This share of a player's moves may run over its time by accident, as on a busy machine."""
_OF_THE_LADDER = " of the ladder"
"""It ends the name of each rung, which can then not be that of a user's class."""


def _rung(name: str, module: str, attribute: str, **parameters: float) -> Contestant:
    values = tuple((key, str(value)) for key, value in parameters.items())
    path = STRATEGIES / "selectors" / f"{module}.py"
    code = Code(path=str(path), module=f"strategies.selectors.{module}", attribute=attribute, parameters=values)
    spelled = f"[{','.join(map('='.join, values))}]" if values else ""
    return Contestant(name=f"{name}{spelled}{_OF_THE_LADDER}", code=code, task=Task.MOVE_SELECTION)


_RANDOM, _RULES = _rung("random", "random_move", "Random"), _rung("rules", "rules", "Rules")
_FEW_PLAYOUTS = _rung("mcts", "mcts", "Mcts", playouts=4)
_MNK_LADDER = (
    _RANDOM,
    _rung("rules", "rules", "Rules", slips=0.35),
    _RULES,
    _rung("depth-limited", "depth_limited", "DepthLimited", depth=2),
    _rung("depth-limited", "depth_limited", "DepthLimited"),
    _rung("depth-limited", "depth_limited", "DepthLimited", depth=5, breadth=5),
)
_TWIST_LADDER = _RANDOM, _FEW_PLAYOUTS, _rung("mcts", "mcts", "Mcts", playouts=64)
"""Both have the weakest first. No rung looks at the clock, so a rating means the same on any machine."""


class Ladder:
    """The ratings on one board. `play` may be interrupted; `rated` makes the most of whatever it got."""

    def __init__(self, game: Game, contestants: Sequence[Contestant], settings: Settings) -> None:
        self._game, self._effort = game, of_table(each.effort for each in contestants)
        self._rungs: Sequence[Contestant] = _MNK_LADDER if game.is_mnk else _TWIST_LADDER
        self._anchor = _RULES if game.is_mnk else _FEW_PLAYOUTS
        same = {_what_it_runs(rung): rung for rung in self._rungs}
        self._players = {each.name: same.get(_what_it_runs(each), with_other_side(each)) for each in contestants}
        """Who plays for each contestant: itself, or the rung that it is."""
        told = Settings(
            seed=settings.seed, timeout=settings.timeout, memory=settings.memory, move_time=settings.time_told
        )
        rungs = tuple(rung.name for rung in self._rungs)
        self._conditions = Conditions(game, told, settings.cap, f"{settings.cap:g} s (--cap)", exempt=rungs)
        self._not_rated: dict[str, str] = {}
        self._matches: Matches | None = None

    def play(self, executor: Executor, journal: Store, cache: Store, files: Files) -> None:
        if self._game.cells > MOST_CELLS:
            self._not_rated = dict.fromkeys(self._players, f"The ladder plays on up to {MOST_CELLS:,} cells.")
            return
        stride, most_rounds = len(self._rungs), self._effort.rounds_of_games
        openings = choose_openings(self._game, stride * most_rounds, self._conditions.settings.seed)
        self._try_other_sides(executor, openings.distinct[:OPENINGS_TRIED])
        matches, groups = Matches(self._conditions, openings, executor, journal, cache, files), [*self._first_round()]
        matches.play(f"Playing the first round on {self._game}", chain(*groups))
        self._matches, further = matches, []
        for group in groups:
            costs = [self._cost(each.two, matches.between(each.two)[each.numbers[0]]) for each in group]
            rounds = min(round(self._effort.seconds_of_games / sum(costs)), most_rounds)
            for each, cost in zip(group, costs, strict=True):
                further.append(Fixture(each.two, range(stride + each.numbers[0], stride * rounds, stride), cost))
        matches.play(f"Playing on {self._game}", further)

    def _cost(self, two: Two, pair: GamePair) -> float:
        """A rung's time is reckoned, not measured, so the seed alone decides the games of a player that is quick."""
        per_move = (
            _MNK_MOVE_SECONDS * max(1, self._game.cells / _GOMOKU_CELLS) if self._game.is_mnk else _TWIST_MOVE_SECONDS
        )
        return sum(
            (1 + spent.moves) * per_move if player in self._rungs else spent.cost
            for player, spent in zip(two, pair.spent, strict=True)
        )

    def _try_other_sides(self, executor: Executor, openings: tuple[Moves, ...]) -> None:
        """A script that is written for one side must show that it can play the other."""
        one_sided = [player for player in self._players.values() if len(player.sides) == 1]

        def done(job: TryoutJob, tryout: Tryout) -> None:
            if tryout.left_out:
                self._not_rated[job.contestant.name] = tryout.left_out.message

        run_jobs(executor, [TryoutJob(each, self._conditions, openings, is_invited=True) for each in one_sided], done)

    def _first_round(self) -> Iterator[list[Fixture]]:
        """In groups that share one allowance of time: each player's games with the rungs, and the rungs' own."""
        for name, player in self._players.items():
            if player not in self._rungs and name not in self._not_rated:
                yield [Fixture((player, rung), [i], _USUAL_PAIR_SECONDS) for i, rung in enumerate(self._rungs)]
        yield [
            Fixture((lower, higher), [(i + j) % len(self._rungs)], _USUAL_PAIR_SECONDS)
            for (i, lower), (j, higher) in combinations(enumerate(self._rungs), 2)
            if j - i <= _NEIGHBOURS
        ]

    def rated(self, rows: Sequence[Row]) -> list[Row]:
        """All the rows of the run, with the ratings in those of this board."""
        pairs, rungs = self._matches.pairs() if self._matches else [], [rung.name for rung in self._rungs]
        records = {player.name: Record(player.name, pairs) for player in self._players.values()}
        elo, ranks = self._ratings({name: each for name, each in records.items() if _can_move_in_time(each)}, pairs)

        def completed(row: Row) -> Row:
            if row.strategy in self._not_rated:
                return replace(row, warnings=(*row.warnings, f"It has no rating. {self._not_rated[row.strategy]}"))
            player = self._players[row.strategy]
            record = records[player.name]
            row = _with_forfeits(row, record, is_as_written=len(player.sides) == 2)
            if not _can_move_in_time(record):
                return row
            met = [rung for rung in rungs if any(record.score(rung))]
            return replace(
                row,
                elo=elo[player.name],
                strength_rank=ranks.get(player.name),
                seconds=_seconds_per_move(record),
                overran=self._overran(record),
                scores=tuple(Score(rung.removesuffix(_OF_THE_LADDER), *record.score(rung), elo[rung]) for rung in met),
            )

        own = {(Task.MOVE_SELECTION, self._game.name, name) for name in self._players}
        return [completed(row) if (row.task, row.game, row.strategy) in own else row for row in rows]

    def _ratings(self, able: dict[str, Record], pairs: list[GamePair]) -> tuple[dict[str, Interval], dict[str, int]]:
        """The ratings of these players and of the rungs, and the ranks of these players."""
        if not able:
            return {}, {}
        names = [*dict.fromkeys([*(rung.name for rung in self._rungs), *able])]
        points = evidence(names, [pair for pair in pairs if pair.games[0].x in names])
        rated = ratings.rate(points, self._conditions.settings.seed, (names.index(self._anchor.name), ANCHOR_ELO))
        overran = {names.index(name) for name, record in able.items() if self._overran(record)}
        ranks = _ranks(rated, {*map(names.index, able)}, overran)
        return dict(zip(names, rated.elo, strict=True)), {names[number]: rank for number, rank in ranks.items()}

    def _overran(self, record: Record) -> bool:
        total, told = record.total, self._conditions.settings.time_told
        return total.overruns > _MOST_OVERRUNS * total.moves or total.per_move > MEAN_OVERRUN * told


def _ranks(rated: ratings.Ratings, players: set[int], overran: set[int]) -> dict[int, int]:
    """Extra time may be all that puts a player ahead, so it cannot be first among players that kept to theirs."""
    ranks = rated.ranks_among(sorted(players))
    unfair = {player for player in players & overran if ranks[player] == 1}
    return _ranks(rated, players - unfair, overran) if unfair and players - overran else ranks


def _what_it_runs(contestant: Contestant) -> object:
    code = contestant.code
    return code.is_built_in, code.module, code.check, frozenset(code.parameters)


def _can_move_in_time(record: Record) -> bool:
    """Otherwise a rating would measure the cap, rather than its play."""
    late = sum(fault is Verdict.TIMEOUT for fault, _ in record.forfeits)
    return record.total.moves > 0 and 2 * late < record.games


def _seconds_per_move(record: Record) -> Interval:
    """The interval is from the standard error of a ratio, with each pair of games as a unit."""
    mean = record.total.per_move
    error = math.hypot(*(each.seconds - mean * each.moves for each in record.spent)) / record.total.seconds
    return Interval(mean, mean * math.exp(-2 * error), mean * math.exp(2 * error))


def _with_forfeits(row: Row, record: Record, is_as_written: bool) -> Row:
    """Games reach positions that verifying did not. A script that was made to change sides is not to blame."""
    if not record.forfeits:
        return row
    faults = [each for each in record.forfeits if each[0] in (Verdict.WRONG, Verdict.CRASHED)]
    fault, game = (faults or record.forfeits)[0]
    lost = f"It forfeited {len(record.forfeits):,} of its {record.games:,} games."
    what = f"{game.forfeit} That was in a game against the ladder, after the moves {' '.join(map(str, game.moves))}."
    if fault and faults and is_as_written and row.verdict is Verdict.CORRECT:
        return replace(row, verdict=fault, message=what, summary=None, detail="", warnings=(*row.warnings, lost))
    return replace(row, warnings=(*row.warnings, f"{lost} {what}"))


def ladders(comparison: Comparison) -> Iterator[Ladder]:
    """One for each board of more than 16 cells, with the selectors that gave moves there within the cap."""
    for game in comparison.games:
        if game.cells > SOLVED_WHOLE and (field := comparison.answered(Task.MOVE_SELECTION, game)):
            yield Ladder(game, field, comparison.settings)
