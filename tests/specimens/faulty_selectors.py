"""Selectors with the faults that people report."""

import random
from functools import cache

from strategies import Game, Selector

LINES = Game.parse("3x3").lines


def placed(board, cell, player):
    return (*board[:cell], player, *board[cell + 1 :])


@cache
def has_won(board, player):
    return any(board[a] == board[b] == board[c] == player for a, b, c in LINES)


@cache
def score(board, cell, player):
    """What the move is worth to the player."""
    board = placed(board, cell, player)
    if has_won(board, player):
        return 1
    return -max((score(board, reply, -player) for reply in range(9) if not board[reply]), default=0)


class ScoreNotNegatedForO(Selector):
    def choose(self, player):
        values = {move: player * score(tuple(self.board), move, player) for move in self.moves()}
        return max(values, key=values.get)  # line: score-not-negated-for-o


class AllowsAFork(Selector):
    """Win, else block, else anything."""

    def choose(self, player):
        board, moves = tuple(self.board), self.moves()
        urgent = [move for side in (player, -player) for move in moves if has_won(placed(board, move, side), side)]
        return urgent[0] if urgent else random.choice(moves)  # line: allows-a-fork


class BoundCachedAsExact(Selector):
    def choose(self, player):
        self.table, best, alpha = {}, None, -2
        for move in self.moves():
            if (value := -self.search(placed(tuple(self.board), move, player), -player, -2, -alpha)) > alpha:
                best, alpha = move, value
        return best  # line: bound-cached-as-exact

    def search(self, board, player, alpha, beta):
        if has_won(board, -player) or all(board):
            return -has_won(board, -player)
        if board not in self.table:
            best = -2
            for move in (cell for cell in range(9) if not board[cell]):
                best = max(best, -self.search(placed(board, move, player), -player, -beta, -max(alpha, best)))
                if best >= beta:
                    break
            self.table[board] = best
        return self.table[board]


class StaleBetweenMoves(Selector):
    """Its scores are right until it is asked a second time."""

    scores = None

    def choose(self, player):
        self.scores = self.scores or {move: score(tuple(self.board), move, player) for move in self.moves()}
        return max(self.moves(), key=self.scores.get)


class CacheIgnoresWhoseMarks(Selector):
    """One table for every instance, keyed by the free cells alone."""

    table = {}  # noqa: RUF012

    def choose(self, player):
        best = max(self.moves(), key=lambda move: score(tuple(self.board), move, player))
        return self.table.setdefault(tuple(self.moves()), best)


class LeavesItsMovePlayed(Selector):
    def choose(self, player):
        best = max(self.moves(), key=lambda move: score(tuple(self.board), move, player))
        self.play(best, player)
        return best
