"""Playing the games that are wanted and not yet known, and what they amount to as evidence."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, cast

import numpy as np

from harness.games.random_games import Moves
from harness.games.referee import Referee
from harness.loading.contestant import Contestant
from harness.stats.ratings import Floats
from harness.system.store import Store, key_of
from harness.tasks.move_selection.playing.openings import Openings
from harness.tasks.move_selection.playing.player import Conditions, Forfeit, Player, TimeSpent
from harness.terms import Verdict
from harness.tournament_results import PlayedGame
from harness.workers import job_context
from harness.workers.runner import Executor, run_jobs
from strategies import O, X

Two = tuple[Contestant, Contestant]
Files = Mapping[str, Mapping[str, str]]
"""For each player, the files that it was seen to use, with their stamps."""

_SHORTEST_JOB_SECONDS, _LONGEST_JOB_SECONDS = 0.5, 8.0
"""A shorter job would be mostly the start of its workers. A longer one would be much to lose in a crash."""


@dataclass(frozen=True)
class GamePair:
    """One opening from both sides. The first player is X in the first game."""

    games: tuple[PlayedGame, PlayedGame]
    spent: tuple[TimeSpent, TimeSpent]
    """By each player."""
    faults: tuple[Verdict | None, Verdict | None] = None, None
    """For each game, the kind of fault that forfeited it."""

    @property
    def opening(self) -> Moves:
        return self.games[0].moves[: self.games[0].opening]

    @property
    def points(self) -> float:
        """The first player's, from 0 to 2."""
        return 1 + (self.games[0].result - self.games[1].result) / 2


@dataclass(frozen=True)
class MatchJob:
    contestants: Two
    conditions: Conditions
    openings: tuple[tuple[int, Moves], ...]
    """Each with its number in the run."""
    seconds: float
    """Roughly what it will take."""

    def run(self) -> list[GamePair]:
        """After Ctrl-C, the pairs that were finished."""
        pairs: list[GamePair] = []
        first, second = (Player(each, self.conditions) for each in self.contestants)
        with suppress(job_context.Cancelled), first, second:
            for number, opening in self.openings:
                pairs.append(self._play_pair(first, second, number, opening))
                job_context.report_progress(len(pairs) / len(self.openings))
        return pairs

    def _play_pair(self, first: Player, second: Player, number: int, opening: Moves) -> GamePair:
        first.spent = second.spent = TimeSpent()
        there, there_fault = self._play(first, second, number, opening)
        back, back_fault = self._play(second, first, number, opening)
        return GamePair((there, back), (first.spent, second.spent), (there_fault, back_fault))

    def _play(self, x: Player, o: Player, number: int, opening: Moves) -> tuple[PlayedGame, Verdict | None]:
        """A player begins at its first turn, so whoever forfeits is the one to move."""
        referee, names = Referee(self.conditions.game, opening), (x.contestant.name, o.contestant.name)
        players, reason, fault = {X: x, O: o}, None, None
        try:
            while referee.outcome is None:
                player = players[referee.player]
                if len(referee.history) < len(opening) + 2:
                    player.begin(opening, number, *names)
                referee.play(player.choose(referee))
            result = referee.outcome
        except Forfeit as forfeit:
            result, reason, fault = -referee.player, str(forfeit), forfeit.verdict
        return PlayedGame(*names, tuple(referee.history), len(opening), cast(Literal[-1, 0, 1], result), reason), fault


@dataclass(frozen=True)
class Fixture:
    """Two players are to play the openings that have these numbers, each from both sides."""

    two: Two
    numbers: Sequence[int]
    seconds: float
    """Roughly what one opening takes."""


class Matches:
    """The games of one run on one board. After Ctrl-C, it holds the pairs of games that were finished."""

    def __init__(
        self, conditions: Conditions, openings: Openings, executor: Executor, journal: Store, cache: Store, files: Files
    ) -> None:
        """The `cache` keeps only games between built-in players."""
        self._conditions, self._openings, self._executor = conditions, openings, executor
        self._journal, self._cache, self._files = journal, cache, files
        self._played: defaultdict[tuple[str, str], dict[int, GamePair]] = defaultdict(dict)

    def between(self, two: Two) -> dict[int, GamePair]:
        """By the number of the opening."""
        return self._played[two[0].name, two[1].name]

    def pairs(self) -> list[GamePair]:
        """In an order that does not depend on which job ended first."""
        return [played[number] for played in self._played.values() for number in sorted(played)]

    def play(self, title: str | None, fixtures: Iterable[Fixture]) -> None:
        left = [replace(each, numbers=[*self._not_recalled(each)]) for each in fixtures]
        total = sum(each.seconds * len(each.numbers) for each in left)
        share = total / (2 * self._executor.slots(alone=False))
        seconds = min(max(share, _SHORTEST_JOB_SECONDS), _LONGEST_JOB_SECONDS)
        # In order of opening, so that a run that is stopped has games from every pairing.
        jobs = heapq.merge(*(self._jobs(each, seconds) for each in left), key=lambda job: job.openings[0][0])
        run_jobs(self._executor, jobs, self._keep, title=title, total=total, weight=lambda job: job.seconds)

    def _not_recalled(self, fixture: Fixture) -> Iterator[int]:
        played = self.between(fixture.two)
        for number in fixture.numbers:
            key = self._key(fixture.two, number)
            pair = played.get(number) or self._journal.recall(key, GamePair)
            if pair is None and _are_built_in(fixture.two):
                pair = self._cache.recall(key, GamePair)
            if pair is None:
                yield number
            else:
                played[number] = pair

    def _jobs(self, fixture: Fixture, seconds: float) -> Iterator[MatchJob]:
        left = fixture.numbers
        count = min(len(left), math.ceil(len(left) * fixture.seconds / seconds))
        for index in range(count):
            numbers = left[index * len(left) // count : (index + 1) * len(left) // count]
            openings = tuple((number, self._openings.at(number)) for number in numbers)
            yield MatchJob(fixture.two, self._conditions, openings, len(numbers) * fixture.seconds)

    def _keep(self, job: MatchJob, pairs: list[GamePair]) -> None:
        two = job.contestants
        for (number, _), pair in zip(job.openings, pairs, strict=False):
            self.between(two)[number] = pair
            self._journal.record(self._key(two, number), pair)
            if _are_built_in(two) and Verdict.CRASHED not in pair.faults:  # that would be the machine's doing
                self._cache.record(self._key(two, number), pair)

    def _key(self, two: Two, number: int) -> str:
        players = [(identity(each), sorted(self._files.get(each.name, {}).items())) for each in two]
        return key_of("games", players, self._conditions, number, self._openings.at(number))


def identity(contestant: Contestant) -> tuple[object, ...]:
    """What stands for a player in a key. An engine's command is in its pickle."""
    return contestant.name, contestant.digest, contestant.reading, contestant.code.parameters, contestant.code.pickled


def _are_built_in(two: Two) -> bool:
    return all(each.code.is_built_in for each in two)


class Record:
    """One player's games."""

    def __init__(self, name: str, pairs: Iterable[GamePair]) -> None:
        self.spent: list[TimeSpent] = []
        """In each of its pairs."""
        self.forfeits: list[tuple[Verdict | None, PlayedGame]] = []
        self._outcomes = Counter[tuple[str, int]]()
        for pair in pairs:
            for game, spent, fault in zip(pair.games, pair.spent, pair.faults, strict=True):
                if game.x == name:
                    self.spent.append(spent)
                    self._outcomes[game.o, game.result] += 1
                elif game.o == name:
                    self._outcomes[game.x, -game.result] += 1
                if game.forfeit and game.loser == name:
                    self.forfeits.append((fault, game))
        self.total, self.games = sum(self.spent, TimeSpent()), self._outcomes.total()

    def score(self, *opponents: str) -> tuple[int, int, int]:
        """Its wins, draws and losses against these."""
        wins, draws, losses = (sum(self._outcomes[each, result] for each in opponents) for result in (1, 0, -1))
        return wins, draws, losses


def without_transpositions(pairs: Iterable[GamePair]) -> Iterator[GamePair]:
    """A pair is dropped if one of its games has been played from another opening, as when one leads into another."""
    first_played_from: dict[int, Moves] = {}
    for pair in pairs:
        origins = [
            first_played_from.setdefault(hash((each.x, each.o, each.moves)), pair.opening) for each in pair.games
        ]
        if origins == [pair.opening, pair.opening]:
            yield pair


def evidence(names: Sequence[str], pairs: Iterable[GamePair]) -> Floats:
    """The points from each opening, for `ratings.rate`. Repeating a game adds nothing.

    However often two players play an opening, it weighs as one pair of games, with their mean score.
    """
    scores: dict[Moves, dict[tuple[int, int], list[float]]] = {}
    numbers = {name: index for index, name in enumerate(names)}
    for pair in without_transpositions(pairs):
        two = numbers[pair.games[0].x], numbers[pair.games[0].o]
        scores.setdefault(pair.opening, {}).setdefault(two, []).append(pair.points)
    points = np.zeros((max(1, len(scores)), len(names), len(names)))
    for row, by_pairing in zip(points, scores.values(), strict=False):
        for (first, second), own in by_pairing.items():
            row[first, second] = sum(own) / len(own)
            row[second, first] = 2 - row[first, second]
    return points
