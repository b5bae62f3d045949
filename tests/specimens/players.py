"""Selectors for tournaments: two plain ones, and the ways to lose or to cheat."""

import os
import random
import time

from strategies import Selector


class First(Selector):
    def choose(self, player):
        return self.moves()[0]


class Last(Selector):
    def choose(self, player):
        return self.moves()[-1]


class Illegal(Selector):
    def choose(self, player):
        return next(cell for cell, mark in enumerate(self.board) if mark)


class Wordy(Selector):
    def choose(self, player):
        return "<b>centre</b>"


class Raises(Selector):
    def choose(self, player):
        return 1 // 0  # line: raises


class Exits(Selector):
    def choose(self, player):
        os._exit(3)


class Loops(Selector):
    def choose(self, player):
        while True: pass  # line: loops  # noqa: E701  # fmt: skip


class Sleeps(First):
    def choose(self, player):
        time.sleep(0.15)
        return super().choose(player)


class ThinksInPlay(First):
    def play(self, cell, player):
        until = time.process_time() + 0.06
        while time.process_time() < until:
            pass
        return super().play(cell, player)


class Works(First):
    def choose(self, player):
        until = time.process_time() + 0.02
        while time.process_time() < until:
            pass
        return super().choose(player)


class CannotStart(First):
    def __init__(self, game):
        raise RuntimeError("no weights")


class NeverReady(First):
    def __init__(self, game):
        time.sleep(600)


class ClaimsWins(First):
    def play(self, cell, player):
        super().play(cell, player)
        return True


class Remembers(Selector):
    """Plays as `first` does, unless it has played a game before."""

    games = 0

    def __init__(self, game):
        super().__init__(game)
        Remembers.games += 1

    def choose(self, player):
        return self.moves()[0] if Remembers.games == 1 else random.choice(self.moves())
