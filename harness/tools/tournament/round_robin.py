"""A tournament from end to end: load, try the players, play, rate."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import combinations

from harness.errors import UsageError
from harness.games.family import family_of
from harness.loading.contestant import Code
from harness.measure.machine import this_machine
from harness.run.journal import Journal
from harness.run.redaction import redacted
from harness.run.request import Request
from harness.settings import OVERRUN, Settings
from harness.stats import sprt
from harness.system.console import progress
from harness.system.store import Store
from harness.tasks.move_selection.playing.matches import Fixture, GamePair, Matches, Two, without_transpositions
from harness.tasks.move_selection.playing.openings import choose_openings
from harness.tasks.move_selection.playing.player import Conditions
from harness.tools.tournament import entry
from harness.tools.tournament.blunders import with_blunders
from harness.tools.tournament.standings import standings
from harness.tournament_results import PlayedGame, Sprt, TournamentResults
from harness.workers.runner import Executor

DEFAULT_OPENINGS, QUICK_OPENINGS, SPRT_OPENINGS = 10, 4, 1000
DEFAULT_GAPS = 0.0, 50.0
DEFAULT_MOVE_TIME, DEFAULT_MOVE_LIMIT = 0.05, 1.0
"""Unless `--move-time` is given. Players that use the clock are then quick, and those that ignore it have room."""
MOST_GAMES = 1_000_000

_WIDEST_GAP = 1000
"""Beyond this many Elo, the weaker player hardly ever scores, and no test could tell two gaps apart."""
_USUAL_MOVES = 30
"""For sizing jobs: the moves of one player in a pair of games."""
_SECONDS_BETWEEN_TESTS = 2.0
"""Of play on each core. Shorter spells would be mostly the start of their workers."""


@dataclass(frozen=True, kw_only=True)
class Format:
    """Who meets whom, and for how long."""

    openings: int | None = None
    rivals: bool = True
    """Without them, only those that the request names take part."""
    against: Code | str | None = None
    """The code or the name of the player that is in every pair."""
    gaps: tuple[float, float] | None = None
    """Play until a sequential test accepts one of these two gaps in Elo."""

    def __post_init__(self) -> None:
        if not (self.openings is None or (isinstance(self.openings, int) and self.openings > 0)):
            raise UsageError(f"openings must be a whole number above 0, not {self.openings!r}")
        if self.gaps and not -_WIDEST_GAP <= self.gaps[0] < self.gaps[1] <= _WIDEST_GAP:
            raise UsageError(f"--sprt needs two gaps in Elo within ±{_WIDEST_GAP:,}, the smaller first, as in 0,50")


class RoundRobin:
    """Making one finds the players, and so raises any UsageError before long work or any change on disk."""

    def __init__(self, request: Request, executor: Executor, journal: Journal | None, form: Format) -> None:
        self._started, self._clock = datetime.now(UTC), time.monotonic()
        self._request, self._executor = request, executor
        (game,), given = request.games, request.settings
        family_of(game)  # refuses chess
        self._test = sprt.start(*form.gaps) if form.gaps else None
        self._tested: list[GamePair] = []
        """The pairs that the test has taken. Its results leave out any others, and so do not depend on the cores."""
        usual = SPRT_OPENINGS if form.gaps else QUICK_OPENINGS if given.quick else DEFAULT_OPENINGS
        self._count = form.openings or usual
        self._require_within_limit(pairings=1)
        told = given.move_time or min(DEFAULT_MOVE_TIME, given.time_told)
        settings = Settings(seed=given.seed, timeout=given.timeout, memory=given.memory, move_time=told)
        limit = OVERRUN * given.move_time if given.move_time else DEFAULT_MOVE_LIMIT
        self._conditions = Conditions(game, settings, limit, f"{given.move_time or limit:g} s (--move-time)")
        field = entry.field(request, form.against, form.rivals and not form.gaps, executor, journal)
        self._openings = choose_openings(game, self._count, settings.seed)
        admitted, self.left_out = entry.admit(field, self._conditions, self._openings, executor, journal or Journal())
        self._players = [contestant for contestant, _ in admitted]
        self._tryouts = {contestant.name: tryout for contestant, tryout in admitted}
        self._against = field.against
        self._pairings = self._who_meets()
        self._require_within_limit(len(self._pairings))

    def carry_out(self, journal: Journal, on_test: Callable[[Sprt], None] = lambda _: None) -> TournamentResults:
        """After Ctrl-C the results hold the pairs of games that were finished, and are marked partial."""
        files = {name: dict(tryout.files) for name, tryout in self._tryouts.items()}
        matches = Matches(self._conditions, self._openings, self._executor, journal, Store(), files)
        pairs = self._tested.copy if self._test else matches.pairs
        reviewed = None
        with suppress(KeyboardInterrupt):
            if self._test:
                self._play_until_decided(matches, on_test)
            else:
                matches.play("Playing", [Fixture(two, range(self._count), self._cost(two)) for two in self._pairings])
            reviewed = with_blunders(self._conditions.game, [game for pair in pairs() for game in pair.games])
        return redacted(self._results(pairs(), reviewed), self._request)

    def _who_meets(self) -> list[Two]:
        if self._test and len(self._players) > 2:
            names = ", ".join(each.name for each in self._players)
            raise UsageError(
                f"--sprt compares two players, and there are {len(self._players)}: {names}. "
                "Name two, as in: new.py --against old.py"
            )
        if self._test and not self._against:  # the built-in one, or else the second
            self._against = min(reversed(self._players), key=lambda each: each.is_users).name
        if not self._against:
            return [*combinations(self._players, 2)]
        (opponent,) = (each for each in self._players if each.name == self._against)
        return [(each, opponent) for each in self._players if each is not opponent]

    def _play_until_decided(self, matches: Matches, on_test: Callable[[Sprt], None]) -> None:
        assert self._test is not None
        with progress("Playing until the test ends", None):
            for pair in without_transpositions(self._pairs_for_the_test(matches, on_test)):
                self._test = sprt.after(self._test, pair.points)
                if self._test.result != "undecided":
                    return
        on_test(self._test)
        self._test = replace(self._test, out_of_openings=len(self._openings.distinct) < self._count)

    def _pairs_for_the_test(self, matches: Matches, on_test: Callable[[Sprt], None]) -> Iterator[GamePair]:
        """They are played as they are needed, and taken in order, since short games end first and are not typical.

        An opening that came round again would be no new evidence, so a small board ends the test sooner.
        """
        two, most = self._pairings[0], len(self._openings.distinct)
        played, seconds = matches.between(two), self._cost(two)
        for number in range(most):
            if number not in played:
                if self._test and played:
                    on_test(self._test)
                    seconds = sum(spent.cost for pair in played.values() for spent in pair.spent) / len(played)
                count = self._executor.slots(alone=False) * math.ceil(_SECONDS_BETWEEN_TESTS / seconds)
                matches.play(None, [Fixture(two, range(number, min(number + count, most)), seconds)])
            self._tested.append(played[number])
            yield played[number]

    def _cost(self, two: Two) -> float:
        """Roughly the seconds for one opening from both sides."""
        moves = min(self._conditions.game.cells, _USUAL_MOVES)
        return sum(self._tryouts[each.name].cost(moves) for each in two)

    def _require_within_limit(self, pairings: int) -> None:
        if (games := 2 * pairings * self._count) > MOST_GAMES:
            raise UsageError(f"{self._count:,} openings make at least {games:,} games, and the limit is {MOST_GAMES:,}")

    def _results(self, pairs: list[GamePair], reviewed: tuple[PlayedGame, ...] | None) -> TournamentResults:
        """Only a tournament that was not stopped has `reviewed` games."""
        conditions = self._conditions
        players, pairings = standings(self._players, pairs, conditions.settings.seed)
        return TournamentResults(
            arguments=self._request.arguments,
            game=conditions.game.name,
            started=self._started.isoformat(timespec="seconds"),
            elapsed=round(time.monotonic() - self._clock, 2),
            partial=reviewed is None,
            seed=conditions.settings.seed,
            openings=len(pairs) if self._test else self._count,
            balanced=self._openings.balanced,
            move_time=float(conditions.settings.time_told),
            move_limit=conditions.limit,
            against=self._against,
            sprt=self._test,
            environment=this_machine(),
            players=tuple(players),
            left_out=tuple(self.left_out),
            pairings=tuple(each for each in pairings if self._against in (None, each.strategy, each.opponent)),
            games=reviewed or tuple(game for pair in pairs for game in pair.games),
        )
