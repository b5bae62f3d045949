from strategies import Game, O, Strategy, X

Tree = tuple["Tree", int, "Tree"] | None
"""Left subtree, cell, right subtree. Trees are never changed, so `undo` only has to forget the newest."""


class EquidistantTree(Strategy):
    """Keep each player's cells in a search tree; a node midway between its children wins. Claimed: O(log n) a move."""

    @classmethod
    def supports(cls, game: Game) -> bool:
        return game.is_mnk and game.k == 3

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._trees: dict[int, list[Tree]] = {X: [None], O: [None]}

    def play(self, cell: int, player: int) -> bool:
        trees = self._trees[player]
        trees.append(_rebalance(_insert(trees[-1], cell)))
        return _has_equidistant_children(trees[-1])

    def undo(self, cell: int, player: int) -> None:
        self._trees[player].pop()


def _insert(tree: Tree, cell: int) -> Tree:
    if tree is None:
        return None, cell, None
    left, value, right = tree
    return (_insert(left, cell), value, right) if cell < value else (left, value, _insert(right, cell))


def _rebalance(tree: Tree) -> Tree:
    """One pass, bottom up: an only child is rotated into its parent's place."""
    if tree is None:
        return None
    left, value, right = _rebalance(tree[0]), tree[1], _rebalance(tree[2])
    if left and not right:
        return left[0], left[1], (left[2], value, None)
    if right and not left:
        return (None, value, right[0]), right[1], right[2]
    return left, value, right


def _has_equidistant_children(tree: Tree) -> bool:
    if tree is None:
        return False
    left, value, right = tree
    if left and right and value - left[1] == right[1] - value:
        return True
    return _has_equidistant_children(left) or _has_equidistant_children(right)
