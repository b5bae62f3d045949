"""Win checks with the faults that people report. Each plays one game, chosen to show its fault."""

from strategies import Game, Strategy

STEPS = (0, 1), (1, 0), (1, 1), (1, -1)


class _Base(Strategy):
    home = "3x4"

    @classmethod
    def supports(cls, game):
        return game == Game.parse(cls.home)

    def __init__(self, game):
        super().__init__(game)
        self.board = [0] * game.cells

    def play(self, cell, player):
        self.board[cell] = player
        return self.wins(cell, player)  # line: play

    def undo(self, cell, player):
        self.board[cell] = 0

    def wins(self, cell, player):
        return any(all(self.board[other] == player for other in line) for line in self.lines(cell))

    def lines(self, cell):
        return [self.game.lines[index] for index in self.game.lines_through[cell]]

    def run(self, cell, player, down, across):
        length = 1
        for sign in 1, -1:
            row, col = divmod(cell, self.game.cols)
            while self.mark(row := row + sign * down, col := col + sign * across) == player:
                length += 1
        return length

    def mark(self, row, col):
        inside = 0 <= row < self.game.rows and 0 <= col < self.game.cols
        return self.board[row * self.game.cols + col] if inside else 0


class MissesAColumn(_Base):
    home = "3x3"

    def lines(self, cell):
        return [line for line in super().lines(cell) if line != (1, 4, 7)]


class MissesAnEdgeDiagonal(_Base):
    home = "6x7k4"

    def lines(self, cell):
        return [line for line in super().lines(cell) if line != (3, 9, 15, 21)]


class HeightForWidth(_Base):
    def wins(self, cell, player):
        return any(self.run(cell, player, *step) >= self.game.k for step in STEPS)

    def mark(self, row, col):
        return super().mark(row, col) if col < self.game.rows else 0


class RunsAcrossTheEdge(_Base):
    home = "5x5k4"

    def wins(self, cell, player):
        starts = range(self.game.cells)
        return super().wins(cell, player) or any(self.board[start : start + 4] == [player] * 4 for start in starts)


class CountsWithoutAdjacency(_Base):
    home = "5x5k4"

    def wins(self, cell, player):
        start = cell - cell % self.game.cols
        return super().wins(cell, player) or self.board[start : start + self.game.cols].count(player) >= self.game.k


class AddsCrossingRuns(_Base):
    home = "15x15k5"

    def wins(self, cell, player):
        runs = sorted(self.run(cell, player, *step) for step in STEPS)
        return runs[-1] >= 5 or runs[-2] == 4


class TurnsACorner(_Base):
    home = "15x15k5"

    def wins(self, cell, player):
        return super().wins(cell, player) or self.run(cell, player, 0, 1) == self.run(cell, player, 1, 0) == 3


class MissesTwoLinesAtOnce(_Base):
    home = "15x15k5"

    def wins(self, cell, player):
        return sum(self.run(cell, player, *step) >= 5 for step in STEPS) == 1


class MissesLateDiagonals(_Base):
    home = "9x9k5"

    def wins(self, cell, player):
        steps = STEPS[:3] if 20 <= self.board.count(0) <= 25 else STEPS
        return any(self.run(cell, player, *step) >= 5 for step in steps)


class ExactlyK(_Base):
    home = "6x7k4"

    def wins(self, cell, player):
        return any(self.run(cell, player, *step) == self.game.k for step in STEPS)


class AtMostOneMore(_Base):
    home = "6x7k4"

    def wins(self, cell, player):
        return any(self.run(cell, player, *step) - self.game.k in (0, 1) for step in STEPS)


class ChecksBeforePlacing(_Base):
    def play(self, cell, player):
        won = self.wins(cell, player)
        self.board[cell] = player
        return won  # line: checks-before-placing


class LastCellIsADraw(_Base):
    home = "4x4"

    def play(self, cell, player):
        self.board[cell] = player
        if all(self.board):
            return False  # line: last-cell-is-a-draw
        return self.wins(cell, player)


class EmptyLineWins(_Base):
    def wins(self, cell, player):
        return any(len({self.board[other] for other in line}) == 1 for line in self.game.lines)


class OnlyXWins(_Base):
    def wins(self, cell, player):
        return super().wins(cell, 1)


class UndoDoesNothing(_Base):
    def undo(self, cell, player):
        pass


class UndoForgetsO(_Base):
    def undo(self, cell, player):
        self.board[cell] = min(0, player)


class UndoClearsTheBoard(_Base):
    def undo(self, cell, player):
        self.board = [0] * self.game.cells


class UndoKeepsTheWin(_Base):
    won = False

    def play(self, cell, player):
        self.won = super().play(cell, player) or self.won
        return self.won


class SharesItsBoard(_Base):
    shared = [0] * 12

    def __init__(self, game):
        super().__init__(game)
        self.board = self.shared


class CachesByOwnMarksOnly(_Base):
    """The key leaves out which cells they are."""

    seen = {}  # noqa: RUF012

    def wins(self, cell, player):
        key = sum(other for other, mark in enumerate(self.board) if mark == player), self.board.count(player)
        return self.seen.setdefault(key, super().wins(cell, player))
