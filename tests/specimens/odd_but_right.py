"""Strategies that are right, however strangely they are written. None may be accused."""

from __future__ import annotations

import random
import sys
import time
from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from strategies import Game, Selector, Strategy


def full_lines(game, board, player):
    return [line for line in game.lines if all(board[cell] == player for cell in line)]


class _Check(Strategy):
    def __init__(self, game):
        super().__init__(game)
        self.board = [0] * game.cells

    def play(self, cell, player):
        self.board[cell] = player
        return self.spell(full_lines(self.game, self.board, player))

    def spell(self, lines):
        return bool(lines)


class NoUndo(_Check):
    pass


class UndoIsNone(_Check):
    undo = None


class UndoIsNotImplemented(_Check):
    def undo(self, cell, player):
        raise NotImplementedError


class NumpyBools(_Check):
    def spell(self, lines):
        import numpy as np

        return np.bool_(lines != [])


class NoneForNoWin(_Check):
    def spell(self, lines):
        return True if lines else None


class ReturnsTheLines(_Check):
    def spell(self, lines):
        return lines


class ReturnsTheWinner(_Check):
    def spell(self, lines):
        return self.board[lines[0][0]] if lines else 0


class Prints(_Check):
    def spell(self, lines):
        print("é\x00" * 100)
        print(lines, file=sys.stderr)
        return bool(lines)


class Slots(Strategy):
    __slots__ = ("marks",)

    def __init__(self, game):
        self.game, self.marks = game, [0] * game.cells

    def play(self, cell, player):
        self.marks[cell] = player
        return bool(full_lines(self.game, self.marks, player))


@dataclass
class Dataclass(Strategy):
    game: Game
    cells: dict[int, int] = field(default_factory=dict)

    def play(self, cell, player):
        self.cells[cell] = player
        return any(all(self.cells.get(other) == player for other in line) for line in self.game.lines)

    def undo(self, cell, player):
        assert self.cells.popitem() == (cell, player)


class ResetsSharedState(_Check):
    """One game at a time is all that the interface promises."""

    board = []  # noqa: RUF012

    def __init__(self, game):
        self.game = game
        self.board[:] = [0] * game.cells


class Abstract(Strategy, ABC):
    @abstractmethod
    def play(self, cell, player): ...


class _Perfect(Selector):
    def choose(self, player):
        scores = {move: self.score(move, player) for move in self.moves()}
        return self.pick([move for move in scores if scores[move] == max(scores.values())])

    def pick(self, best):
        return best[-1]

    def score(self, move, player):
        self.play(move, player)
        outcome = self.outcome()
        score = -max(self.score(reply, -player) for reply in self.moves()) if outcome is None else outcome * player
        self.undo(move, player)
        return score


class RandomTies(_Perfect):
    def pick(self, best):
        return random.choice(best)


class UnseededTies(_Perfect):
    def pick(self, best):
        return random.SystemRandom().choice(best)


class NumpyMove(_Perfect):
    def pick(self, best):
        import numpy as np

        return np.array(best)[0]


class Slow(_Perfect):
    def pick(self, best):
        time.sleep(0.01)
        return best[0]


class OwnBoardAndNodes(_Perfect):
    """`board` is its scratch pad."""

    def __init__(self, game):
        super().__init__(game)
        self.board = []

    def pick(self, best):
        self.board.append(best)
        self.nodes = 0.5
        return best[0]


class NodesIsAList(_Perfect):
    def __init__(self, game):
        super().__init__(game)
        self.nodes = []


class SkipsSuperInit(Strategy):
    def __init__(self, game):
        self.inner = _Perfect(game)
        self.play, self.choose = self.inner.play, self.inner.choose

    def choose(self, player): ...
