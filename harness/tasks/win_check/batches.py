"""The cases of a win check, in batches that a worker answers in one go."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from random import Random

from harness.errors import UsageError
from harness.games.lines import winning_lines
from harness.games.random_games import Moves, random_game
from harness.system.locked_cache import remembered
from harness.tasks.base import is_exhaustive
from harness.tasks.game_trees import Status, Tree, every_game, every_position, trees_of
from harness.tasks.win_check import in_worker, mnk_cases
from harness.terms import Claim
from harness.workers.worker import Worker
from strategies.game import Game, Rules

_MOVES_IN_A_BATCH = 4_000
_POSITIONS_IN_A_BATCH = 500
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
            if not is_right(status, claim)
        ]
        return len(mistakes), mistakes

    def moves(self, case: int) -> Moves:
        return self.cases[case][0]

    def before(self, case: int | None = None) -> list[Moves]:
        return [moves for moves, _ in self.cases[:case]]


Batch = Games | Positions


@remembered(8)
def games_for(game: Game, seed: int, thorough: bool) -> tuple[Games, ...]:
    rng = Random(f"{seed} {game}")

    def batches(games: Iterable[Moves], **kind: bool) -> Iterator[Games]:
        return (Games(tree, **kind) for tree in trees_of(game, games, _MOVES_IN_A_BATCH))

    if is_exhaustive(game) and game.is_mnk:
        endings = [moves for moves, status in every_position(game, each_last_move=True) if status != Status.GOES_ON]
        fresh = batches(sorted(endings), fresh=True, counted=False)
        lines = batches(mnk_cases.each_line_once(game, rng), fresh=True, essential=True, counted=False)
        return (*lines, *fresh, *map(Games, every_game(game)))
    if game.rules is Rules.TWIST:
        from harness.tasks.win_check.twist_cases import twist_games

        games = twist_games(game, seed, thorough)
        return (*batches(games, essential=True), *batches(games[::7], fresh=True, counted=False))
    if not game.is_mnk:
        raise UsageError(f"there are no cases for a win check of {game}")
    effort = 20 if thorough else 1
    lines_once = list(mnk_cases.each_line_once(game, rng))
    most_near_misses = None if thorough and len(winning_lines(game)) * game.k < 50_000 else effort * 400 // game.k
    further = chain(
        mnk_cases.near_misses(game, rng, most_near_misses),
        mnk_cases.full_boards(game, rng, max(1, min(effort * 3, effort * 500 // game.cells))),
        _random_games(game, rng, effort * 2_000),
        mnk_cases.each_cell_last(game, rng) if thorough else (),
    )
    again = rng.sample(lines_once, min(len(lines_once), effort * 12))
    return (*batches(again, fresh=True, counted=False), *batches(lines_once, essential=True), *batches(further))


@remembered(4)
def positions_for(game: Game, seed: int, thorough: bool, each_last_move: bool) -> tuple[Positions, ...]:
    def batches(cases: list[tuple[Moves, Status]], essential: bool) -> Iterator[Positions]:
        starts = range(0, len(cases), _POSITIONS_IN_A_BATCH)
        return (Positions(tuple(cases[start : start + _POSITIONS_IN_A_BATCH]), essential) for start in starts)

    if is_exhaustive(game):
        return tuple(batches(every_position(game, each_last_move), essential=True))
    found = [Positions((((), Status.GOES_ON),), essential=True)]
    for games in games_for(game, seed, thorough):
        if games.counted:
            found += batches(_last_turns(games.tree), games.essential)
    return tuple(found)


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
