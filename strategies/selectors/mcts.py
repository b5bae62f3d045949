import math
import random
from dataclasses import dataclass, field

from strategies import Game
from strategies.game import Rules
from strategies.search import wins_at_once
from strategies.support.open_lines import LineWatcher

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

    def most_urgent(self) -> int:
        """The move with the highest upper confidence bound (UCB1)."""
        doubt = EXPLORATION * math.sqrt(math.log(self.visits))

        def bound(move: int) -> float:
            child = self.children[move]
            return child.score / child.visits + doubt / math.sqrt(child.visits)

        return max(self.children, key=bound)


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
        for _ in range(max(self.playouts, 1)):
            self._explore(root, player)
        return max(root.children, key=lambda move: (root.children[move].visits, root.children[move].score))

    def _explore(self, node: Node, player: int) -> int:
        """Walk down the tree, add one node and play a game out from it. Return that game's value for X."""
        value = self.outcome()
        if value is None:
            if not node.children:
                node.untried = self._candidates(player)
            # Progressive widening: a large board has more moves than there are playouts to try them with.
            widen = node.untried and len(node.children) ** 2 <= node.visits
            move = node.untried.pop() if widen else node.most_urgent()
            self.play(move, player)
            if move in node.children:
                value = self._explore(node.children[move], -player)
            else:
                node.children[move] = Node([], visits=1)
                value = self._play_out(-player)
            self.undo(move, player)
            node.children[move].score += value * player
        node.visits += 1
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
