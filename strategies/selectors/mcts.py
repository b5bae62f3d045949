import math
import random
from dataclasses import dataclass, field

from strategies import Game
from strategies.game import Rules
from strategies.search import LineWatcher, wins_at_once

MAX_CELLS = 400
EXPLORATION = math.sqrt(2)


@dataclass
class Node:
    """A position in the tree. `score` sums its playouts, 1, 0 or -1 each, for the player who moved into it."""

    untried: list[int]
    """The most promising move is last. They are listed only when the search first goes on from here."""
    children: dict[int, "Node"] = field(default_factory=dict)
    visits: int = 0
    score: int = 0
    proved: int | None = None
    """Its exact worth to that player, once the tree below settles it (Winands's MCTS-Solver)."""

    def most_urgent(self) -> int:
        """The move with the highest upper confidence bound (UCB1)."""
        doubt = EXPLORATION * math.sqrt(math.log(self.visits))

        def bound(move: int) -> float:
            child = self.children[move]
            if child.proved == -1:
                return -math.inf
            return child.score / child.visits + doubt / math.sqrt(child.visits)

        return max(self.children, key=bound)

    def wants_a_child(self) -> bool:
        """Progressive widening: a large board has more moves than there are playouts to try them with."""
        alive = sum(child.proved != -1 for child in self.children.values())
        return bool(self.untried) and alive**2 <= self.visits

    def try_to_prove(self) -> None:
        """One winning reply settles it. Otherwise every reply must be settled."""
        replies = [child.proved for child in self.children.values() if child.proved is not None]
        if 1 in replies or (not self.untried and len(replies) == len(self.children)):
            self.proved = -max(replies)


class Mcts(LineWatcher):
    """Monte Carlo tree search: play random games, more of them after the moves that do well. It can be wrong."""

    playouts = 200
    horizon = 10
    """A playout of an m,n,k game counts as a draw after this many moves. Later ones say little about the first."""

    @classmethod
    def supports(cls, game: Game) -> bool:
        return game.rules is not Rules.CHESS and game.cells <= MAX_CELLS

    def choose(self, player: int) -> int:
        root = Node([])
        while root.visits < max(self.playouts, 1) and root.proved is None:
            self._explore(root, player)
            if len(root.children) == 1 and not root.untried:  # the move is forced
                break
        return max(root.children, key=lambda move: _merit(root.children[move]))

    def _explore(self, node: Node, player: int) -> int:
        """Walk down the tree, add one node and play a game out from it. Return that game's value for X."""
        if not node.children:
            node.untried = self._candidates(player)
        move = node.untried.pop() if node.wants_a_child() else node.most_urgent()
        child = node.children.setdefault(move, Node([]))
        self.play(move, player)
        if (outcome := self.outcome()) is not None:
            child.proved = outcome * player
        if child.proved is None and child.visits:
            value = self._explore(child, -player)
        else:
            value = self._play_out(-player) if child.proved is None else child.proved * player
            child.visits += 1
        self.undo(move, player)
        child.score += value * player
        node.visits += 1
        if child.proved is not None:
            node.try_to_prove()
        return value

    def _candidates(self, player: int) -> list[int]:
        """The moves worth a node, the most promising last."""
        if decisive := self.open_lines.decisive_moves(player):
            return decisive[:1]
        moves = self.moves()
        random.shuffle(moves)
        if self.game.is_mnk:
            return sorted(moves, key=self.open_lines.weights().__getitem__)
        return next(([move] for move in moves if wins_at_once(self, move, player)), moves)

    def _play_out(self, player: int) -> int:
        played: list[tuple[int, int]] = []
        longest = self.horizon if self.game.is_mnk else self.game.cells
        while (value := self.outcome()) is None and len(played) < longest:
            move = random.choice(self._plausible_moves(player))
            self.play(move, player)
            played.append((move, player))
            player = -player
        for move, mover in reversed(played):
            self.undo(move, mover)
        return value or 0

    def _plausible_moves(self, player: int) -> list[int]:
        """Win, or else block, or else play on a line that either player has nearly made, or else anywhere."""
        lines = self.open_lines
        return (
            lines.decisive_moves(player)
            or lines.gaps(player, 2)
            or lines.gaps(-player, 2)
            or lines.gaps(player, 3)
            or self.moves()
        )


def _merit(node: Node) -> tuple[int, int, int]:
    """A proved win is best and a proved loss worst. Between them, trust the move that was explored most."""
    return node.proved or 0, node.visits, node.score
