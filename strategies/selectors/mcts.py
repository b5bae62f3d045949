import math
import random
from dataclasses import dataclass, field

from strategies import Game, Selector
from strategies.game import Rules

MAX_CELLS = 400
EXPLORATION = math.sqrt(2)


@dataclass
class Node:
    """A position in the tree. `score` sums its playouts, 1, 0 or -1 each, for the player who moved into it."""

    untried: list[int]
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


class Mcts(Selector):
    """Monte Carlo tree search: play random games, more of them after the moves that do well. It can be wrong."""

    playouts = 200

    @classmethod
    def supports(cls, game: Game) -> bool:
        return game.rules is not Rules.CHESS and game.cells <= MAX_CELLS

    def choose(self, player: int) -> int:
        root = self._new_node()
        for _ in range(self.playouts):
            self._explore(root, player)
        return max(root.children, key=lambda move: (root.children[move].visits, root.children[move].score))

    def _new_node(self) -> Node:
        moves = self.moves()
        random.shuffle(moves)
        return Node(moves)

    def _explore(self, node: Node, player: int) -> int:
        """Walk down the tree, add one node and play a game out from it. Return that game's value for X."""
        value = self.outcome()
        if value is None:
            move = node.untried.pop() if node.untried else node.most_urgent()
            self.play(move, player)
            if move in node.children:
                value = self._explore(node.children[move], -player)
            else:
                node.children[move] = self._new_node()
                node.children[move].visits = 1
                value = self._play_out(-player)
            self.undo(move, player)
            node.children[move].score += value * player
        node.visits += 1
        return value

    def _play_out(self, player: int) -> int:
        played = []
        while (value := self.outcome()) is None:
            move = random.choice(self.moves())
            self.play(move, player)
            played.append((move, player))
            player = -player
        for move, mover in reversed(played):
            self.undo(move, mover)
        return value
