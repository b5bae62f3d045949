"""The lines that each player can still complete: what the selectors that judge an m,n,k position by eye share."""

from strategies.game import Game, O, X

GROWTH = 5
"""Each further mark makes an open line worth this many times as much."""


class OpenLines:
    """A line is open to a player while it holds none of the other's marks. A move costs O(k)."""

    def __init__(self, game: Game, board: list[int]) -> None:
        """`board` is empty. Its owner changes it, and reports each change to `add` or `remove`."""
        self._game, self._board = game, board
        self._marks = {player: [0] * len(game.lines) for player in (X, O)}
        self._holding: dict[int, list[set[int]]] = {player: [set() for _ in range(game.k + 1)] for player in (X, O)}
        """For each player and number of marks from 1, the open lines that hold so many."""

    def add(self, cell: int, player: int) -> None:
        own, other = self._marks[player], self._marks[-player]
        ours, theirs = self._holding[player], self._holding[-player]
        for line in self._game.lines_through[cell]:
            own[line] = marks = own[line] + 1
            if not other[line]:
                ours[marks - 1].discard(line)
                ours[marks].add(line)
            elif marks == 1:
                theirs[other[line]].remove(line)

    def remove(self, cell: int, player: int) -> None:
        own, other = self._marks[player], self._marks[-player]
        ours, theirs = self._holding[player], self._holding[-player]
        for line in self._game.lines_through[cell]:
            own[line] = marks = own[line] - 1
            if not other[line]:
                ours[marks + 1].remove(line)
                if marks:
                    ours[marks].add(line)
            elif not marks:
                theirs[other[line]].add(line)

    def gaps(self, player: int, short: int) -> list[int]:
        """The empty cells of the open lines that the player has begun and is so many marks short of, line by line."""
        board, lines = self._board, self._game.lines
        begun = self._holding[player][max(self._game.k - short, 0)]
        return [cell for line in sorted(begun) for cell in lines[line] if not board[cell]]

    def decisive_moves(self, player: int) -> list[int]:
        """The cells that complete a line; failing that, those where the opponent would."""
        return self.gaps(player, 1) or self.gaps(-player, 1)

    def value(self, player: int) -> int:
        """The worth of the player's open lines, less that of the opponent's."""
        ours, theirs = self._holding[player], self._holding[-player]
        return sum((len(ours[marks]) - len(theirs[marks])) * GROWTH**marks for marks in range(1, self._game.k))

    def weights(self) -> list[int]:
        """For each cell, the worth of the open lines through it, whoever's they are. Central cells win ties."""
        lines, weights = self._game.lines, list(map(len, self._game.lines_through))
        for holding in self._holding.values():
            for marks, begun in enumerate(holding):
                worth = GROWTH**marks
                for line in begun:
                    for cell in lines[line]:
                        weights[cell] += worth
        return weights
