"""The cases of a win check, in batches that a worker answers in one go."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from random import Random

from harness.errors import UsageError
from harness.games.lines import winning_lines
from harness.games.random_games import Moves, random_game
from harness.system.cache import Cache
from harness.system.locked_cache import Lazy, remembered
from harness.system.store import key_of
from harness.tasks.base import is_exhaustive
from harness.tasks.game_trees import Status, Tree, every_game, every_position, trees_of
from harness.tasks.win_check import in_worker, mnk_cases
from harness.terms import Claim
from harness.workers.worker import Worker
from strategies.game import Game, Rules

_MOVES_IN_A_BATCH = 4_000
_POSITIONS_IN_A_BATCH = 500
_FEWEST_LATE_WINS = 12
_MOST_CELLS_TO_ALWAYS_FILL = 32 * 32
MOST_LINE_CELLS_TO_ALWAYS_END_ON = 6_000
"""Lines times k. Up to this, every check sees every line with each of its cells last. 19x19k5 and 48x48 are within."""
_RIGHT_CLAIMS = {
    Status.GOES_ON: (Claim.NO_WIN, Claim.UNFINISHED),
    Status.WON: (Claim.WON,),
    Status.DRAWN: (Claim.NO_WIN, Claim.DRAW),
    Status.LOST: (Claim.NO_WIN, Claim.OTHER_WON),
}
_PLAIN_ANSWERS = bytes(status == Status.WON for status in range(256))


def is_right(status: int, claim: int) -> bool:
    return claim in _RIGHT_CLAIMS[Status(status)]


@dataclass(frozen=True)
class Mistake:
    moves: Moves
    status: Status
    claim: Claim
    case: int
    """Where it stands in its batch."""


@dataclass(frozen=True)
class Games:
    """For a win check that is told each move. A case is a game, and fails if any answer in it is wrong."""

    tree: Tree
    essential: bool = False
    """It is played whatever the time budget."""
    fresh: bool = False
    """Each game gets a new instance even if there is `undo`, which could hide a fault by the state it leaves."""
    counted: bool = True
    """Its cases are not all repeated in another batch."""

    @cached_property
    def size(self) -> int:
        return self.tree.count_games()

    def ask(self, worker: Worker, has_undo: bool) -> bytes:
        return worker.call(in_worker.play_tree, self.tree.moves, self.tree.depths, has_undo and not self.fresh)

    def mark(self, answers: bytes) -> tuple[int, list[Mistake]]:
        """How many cases fail, and the first mistake of each. The answers may stop short."""
        statuses = self.tree.statuses[: len(answers)]
        if answers == statuses.translate(_PLAIN_ANSWERS):
            return 0, []
        failures, mistakes, spoilt_from = 0, [], None
        for (node, path, is_leaf), status, claim in zip(self.tree.walk(), statuses, answers, strict=False):
            if spoilt_from is None or len(path) <= spoilt_from:
                spoilt_from = None if claim in _RIGHT_CLAIMS[status] else len(path)  # type: ignore[index]
                if spoilt_from is not None:
                    mistakes.append(Mistake(tuple(path), Status(status), Claim(claim), node))
            failures += is_leaf and spoilt_from is not None
        return max(failures, len(mistakes)), mistakes

    def moves(self, case: int) -> Moves:
        return next(tuple(path) for node, path, _ in self.tree.walk() if node == case)

    def before(self, case: int | None = None) -> list[Moves]:
        """The games that are over by then."""
        return [tuple(path) for node, path, is_leaf in self.tree.walk() if is_leaf and (case is None or node < case)]


@dataclass(frozen=True)
class Positions:
    """For a function of the board. A case is a position."""

    cases: tuple[tuple[Moves, Status], ...]
    essential: bool = False
    fresh: bool = True
    counted: bool = True

    @property
    def size(self) -> int:
        return len(self.cases)

    def ask(self, worker: Worker, has_undo: bool) -> bytes:
        return worker.call(in_worker.judge_positions, self.before())

    def mark(self, answers: bytes) -> tuple[int, list[Mistake]]:
        mistakes = [
            Mistake(moves, status, Claim(claim), case)
            for case, ((moves, status), claim) in enumerate(zip(self.cases, answers, strict=False))
            if claim != in_worker.NOT_REACHED and not is_right(status, claim)
        ]
        return len(mistakes), mistakes

    def moves(self, case: int) -> Moves:
        return self.cases[case][0]

    def before(self, case: int | None = None) -> list[Moves]:
        return [moves for moves, _ in self.cases[:case]]


Batch = Games | Positions


@dataclass(frozen=True)
class CasePlan:
    batches: Iterable[Batch]
    """The essential ones come first. On a large board, each is built only when it is reached."""
    expected: int
    """About how many there are."""


@remembered(8)
def games_for(game: Game, seed: int, thorough: bool) -> CasePlan:
    rng, key = Random(f"{seed} {game}"), key_of("win-check cases", game, seed, thorough)
    if is_exhaustive(game) and game.is_mnk:
        return _whole(*_cached(key, _exhaustive(game, rng)))
    if game.rules is Rules.TWIST:
        from harness.tasks.win_check.twist_cases import twist_games

        games = twist_games(game, seed, thorough)
        return _whole(*_batches(game, games, essential=True), *_batches(game, games[::7], fresh=True, counted=False))
    if not game.is_mnk:
        raise UsageError(f"there are no cases for a win check of {game}")
    return CasePlan(Lazy(_cached(key, _constructed(game, rng, thorough))), _moves(game, thorough) // _MOVES_IN_A_BATCH)


def _moves(game: Game, thorough: bool) -> int:
    """About how many the constructed games hold."""
    moves = (2 * game.k + 1) * len(winning_lines(game))
    if thorough or _always_ends_on_each_cell(game):
        moves *= 2 * game.k.bit_length()
    return moves + (min(game.cells * game.k**2, 400_000) + 135_000 if thorough else 35_000)


def _always_ends_on_each_cell(game: Game) -> bool:
    return len(winning_lines(game)) * game.k <= MOST_LINE_CELLS_TO_ALWAYS_END_ON


def _cached(key: str, built: Iterator[Games]) -> Iterator[Games]:
    """Making the cases takes longer than answering them. They are kept once all have been made."""
    cache, packed = Cache(), []
    if kept := cache.recall(key, list[tuple[bytes, bool, bool, bool]]):
        yield from (Games(Tree.unpack(tree), *kind) for tree, *kind in kept)
        return
    for games in built:
        packed.append((games.tree.pack(), games.essential, games.fresh, games.counted))
        yield games
    cache.record(key, packed)


def _exhaustive(game: Game, rng: Random) -> Iterator[Games]:
    endings = [moves for moves, status in every_position(game, each_last_move=True) if status != Status.GOES_ON]
    yield from _batches(game, mnk_cases.each_cell_last(game, rng), fresh=True, essential=True, counted=False)
    yield from _batches(game, sorted(endings), fresh=True, counted=False)
    yield from map(Games, every_game(game))


def _constructed(game: Game, rng: Random, thorough: bool) -> Iterator[Games]:
    effort, lines = 20 if thorough else 1, winning_lines(game)

    def some_lines(count: int, essential: bool) -> Iterator[Games]:
        games = mnk_cases.each_line_once(game, rng, rng.sample(lines, min(len(lines), count)))
        return _batches(game, games, fresh=True, essential=essential, counted=False)

    yield from some_lines(6, essential=True)
    every_line = mnk_cases.each_cell_last if _always_ends_on_each_cell(game) else mnk_cases.each_line_once
    yield from _batches(game, every_line(game, rng), essential=True)
    for variant in range(2):
        games = mnk_cases.late_wins(game, rng, variant, _FEWEST_LATE_WINS)
        yield from _batches(game, games, essential=game.cells <= _MOST_CELLS_TO_ALWAYS_FILL, whole=True)
    # Without undo each win is replayed from the start, so a larger board gets fewer.
    most_wins = max(_FEWEST_LATE_WINS, (100_000 if thorough else 20_000) // game.cells)
    for variant in range(min(16, 40_000 // game.cells) if thorough else min(4, 1_200 // game.cells)):
        yield from _batches(game, mnk_cases.late_wins(game, rng, variant, most_wins), whole=True)
    yield from some_lines(120, essential=False) if thorough else ()
    most = max(2, effort * 400 // game.k)
    takes_every_near_miss = thorough and len(lines) * game.k < 50_000 and game.cells * game.k**2 < 400_000
    further = chain(
        mnk_cases.crossing_runs(game, rng, most // 2),
        mnk_cases.crooked_runs(game, rng, most // 2),
        mnk_cases.near_misses(game, rng, None if takes_every_near_miss else most),
        mnk_cases.full_boards(game, rng, max(1, min(effort * 3, effort * 500 // game.cells))),
        _random_games(game, rng, effort * 1_000),
        mnk_cases.each_cell_last(game, rng) if thorough and not _always_ends_on_each_cell(game) else (),
    )
    yield from _batches(game, further)


def _batches(game: Game, games: Iterable[Moves], whole: bool = False, **kind: bool) -> Iterator[Games]:
    """`whole` keeps the games in one batch."""
    return (Games(tree, **kind) for tree in trees_of(game, games, sys.maxsize if whole else _MOVES_IN_A_BATCH))


def _whole(*batches: Batch) -> CasePlan:
    return CasePlan(batches, len(batches))


@remembered(4)
def positions_for(game: Game, seed: int, thorough: bool, each_last_move: bool) -> CasePlan:
    def batches(cases: list[tuple[Moves, Status]], essential: bool) -> Iterator[Positions]:
        starts = range(0, len(cases), _POSITIONS_IN_A_BATCH)
        return (Positions(tuple(cases[start : start + _POSITIONS_IN_A_BATCH]), essential) for start in starts)

    def endings(plan: CasePlan) -> Iterator[Positions]:
        yield Positions((((), Status.GOES_ON),), essential=True)
        for games in plan.batches:
            if isinstance(games, Games) and games.counted:
                yield from batches(_last_turns(games.tree), games.essential)

    if is_exhaustive(game):
        return _whole(*batches(every_position(game, each_last_move), essential=True))
    plan = games_for(game, seed, thorough)
    return CasePlan(Lazy(endings(plan)), 2 * plan.expected)


def _last_turns(tree: Tree) -> list[tuple[Moves, Status]]:
    """The end of each game, and the position before the same player's last move: one short of the line."""
    cases = {}
    for node, path, is_leaf in tree.walk():
        if is_leaf:
            cases[tuple(path[:-2])] = Status.GOES_ON
            cases[tuple(path)] = Status(tree.statuses[node])
    return list(cases.items())


def _random_games(game: Game, rng: Random, moves: int) -> Iterator[Moves]:
    """About so many moves. Every other game goes on from the middle of the last, which tries `undo`."""
    while moves > 0:
        played = random_game(game, rng, lasting=rng.choice((0, game.cells // 2)))
        yield played
        kept = played[: rng.randrange(len(played))]
        rest = sorted(set(range(game.cells)).difference(kept))
        yield (*kept, *rng.sample(rest, min(len(rest), len(played))))
        moves -= 2 * len(played)
