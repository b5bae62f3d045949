"""Sets of games stored as trees, so that games share the moves that they start with."""

import zlib
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import compress, count
from operator import ne

from harness.games.random_games import Moves
from harness.games.referee import Referee
from strategies.game import Game


class Status(IntEnum):
    """The truth after a move, as the player who made it sees it."""

    GOES_ON = 0
    WON = 1
    DRAWN = 2
    LOST = 3
    """Only a twist can do this."""


def status_of(referee: Referee) -> Status:
    if referee.outcome is None:
        return Status.GOES_ON
    return {0: Status.DRAWN, -referee.player: Status.WON, referee.player: Status.LOST}[referee.outcome]


@dataclass(frozen=True)
class Tree:
    """Moves in preorder. A node's parent is the nearest earlier node that is less deep; each leaf ends a game."""

    moves: "array[int]" = field(default_factory=lambda: array("h"))
    depths: "array[int]" = field(default_factory=lambda: array("h"))
    statuses: bytearray = field(default_factory=bytearray)

    def __len__(self) -> int:
        return len(self.moves)

    def add(self, move: int, depth: int, status: Status) -> None:
        self.moves.append(move)
        self.depths.append(depth)
        self.statuses.append(status)

    def extend(self, other: "Tree") -> None:
        self.moves.extend(other.moves)
        self.depths.extend(other.depths)
        self.statuses.extend(other.statuses)

    def pack(self) -> bytes:
        """For this machine's cache."""
        return zlib.compress(self.moves.tobytes() + self.depths.tobytes() + self.statuses, level=1)

    @classmethod
    def unpack(cls, packed: bytes) -> "Tree":
        data, tree = zlib.decompress(packed), cls()
        size = len(data) // (2 * tree.moves.itemsize + 1) * tree.moves.itemsize
        tree.moves.frombytes(data[:size])
        tree.depths.frombytes(data[size : 2 * size])
        tree.statuses.extend(data[2 * size :])
        return tree

    def count_games(self) -> int:
        return sum(map(int.__ge__, self.depths, self.depths[1:])) + bool(self.depths)

    def walk(self) -> Iterator[tuple[int, list[int], bool]]:
        """Each node, the moves that reach it (in one list, reused), and whether it ends a game."""
        path: list[int] = []
        for node, (move, depth) in enumerate(zip(self.moves, self.depths, strict=True)):
            path[depth:] = (move,)
            yield node, path, node + 1 == len(self.moves) or self.depths[node + 1] <= depth


def trees_of(game: Game, games: Iterable[Moves], size: int) -> Iterator[Tree]:
    """The games as trees of about `size` moves. A game is cut where it ends, so all are legal."""
    tree, referee = Tree(), Referee(game)
    for moves in games:
        if len(tree) >= size:
            yield tree
            tree, referee = Tree(), Referee(game)
        shared = next(compress(count(), map(ne, referee.history, moves)), min(len(referee.history), len(moves)))
        for _ in range(len(referee.history) - shared):
            referee.undo()
        for depth in range(shared, len(moves)):
            if referee.outcome is not None:
                break
            tree.add(moves[depth], depth, Status.GOES_ON if referee.play(moves[depth]) is None else status_of(referee))
    if tree:
        yield tree


def every_game(game: Game) -> list[Tree]:
    """All games, in one tree for each opening of two moves. What follows a position is worked out only once."""
    referee = Referee(game)
    below: dict[Moves, Tree] = {}

    def subtree(move: int) -> Tree:
        referee.play(move)
        tree = Tree()
        tree.add(move, len(referee.history) - 1, status_of(referee))
        key = tuple(referee.board)
        if key not in below:
            below[key] = Tree()
            for reply in referee.moves():
                below[key].extend(subtree(reply))
        tree.extend(below[key])
        referee.undo()
        return tree

    trees = []
    for first in referee.moves():
        referee.play(first)
        for rest in [subtree(second) for second in referee.moves()] or [Tree()]:
            trees.append(Tree())
            trees[-1].add(first, 0, status_of(referee))
            trees[-1].extend(rest)
        referee.undo()
    return trees


def every_position(game: Game, each_last_move: bool = False) -> list[tuple[Moves, Status]]:
    """One way to reach each position, or one for each move that can lead to it. The shorter come first."""
    referee = Referee(game)
    found: list[tuple[Moves, Status]] = [((), Status.GOES_ON)]
    seen: set[Moves] = set()

    def visit() -> None:
        for move in referee.moves():
            referee.play(move)
            is_new = (key := tuple(referee.board)) not in seen
            if is_new or each_last_move:
                found.append((tuple(referee.history), status_of(referee)))
            if is_new:
                seen.add(key)
                visit()
            referee.undo()

    visit()
    return sorted(found, key=lambda entry: len(entry[0]))
