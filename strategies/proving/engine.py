"""Run the compiled search in short slices, between which Python sees Ctrl-C and the deadline."""

import time

import numpy as np

from strategies.game import Game
from strategies.proving.bits import word_of
from strategies.proving.frames import ATTACKER, DECIDED, DEFENDER, FRAME, FRESH
from strategies.proving.mirrors import images_of
from strategies.proving.rules import Rule
from strategies.proving.search import advance, rehash
from strategies.proving.table import ENTRY


class Engine:
    def __init__(self, game: Game, memory_mb: int, threads: int, rules: Rule) -> None:
        self._lines = np.array([word_of(line) for line in game.lines])
        self._images = images_of(game)
        self._rules = int(rules)
        self._stack = np.empty(game.cells + 2, FRAME)
        self._progress = np.zeros(2, np.int64)
        self._table = np.zeros(1 << 10, ENTRY)
        self._most = memory_mb * 2**20 // ENTRY.itemsize * 4 // 5

    @property
    def nodes(self) -> int:
        return int(self._progress[1])

    def forces_line(self, board: list[int], attacker: int, mover: int, deadline: float | None) -> bool:
        root = self._stack[0]
        for side, player in ((ATTACKER, attacker), (DEFENDER, -attacker)):
            lines = self._lines[self._lines & word_of(c for c, mark in enumerate(board) if mark == -player) == 0]
            root["lines"][side, : len(lines)] = lines
            root["size"][side] = len(lines)
        root["open"] = word_of(c for c, mark in enumerate(board) if not mark)
        root["mover"] = ATTACKER if mover == attacker else DEFENDER
        root["stage"] = FRESH
        self._progress[0] = 0
        while root["stage"] != DECIDED:
            if deadline is not None and time.monotonic() > deadline:
                raise TimeoutError("the deadline passed before the position was solved")
            size = len(self._table)
            if self.nodes > size and size * 4 <= self._most:
                larger = np.zeros(size * 4, ENTRY)
                rehash(self._table, larger)
                self._table = larger
            advance(self._stack, self._progress, self._table, self._images, self._rules, min(size, 1 << 14))
        return bool(root["winner"] == ATTACKER)
