import os

from strategies import Game, Selector
from strategies.proving import MAX_CELLS, SOLO_NODES
from strategies.proving import Prover as Solver

SHARE_OF_MEMORY = 6
"""The table may take one part in this many of the limit: numba needs room, and so do other workers."""


class Prover(Selector):
    """A compiled solver that proves each move, with threats, pairings, relevance zones and a transposition table."""

    compiled = True

    @classmethod
    def supports(cls, game: Game) -> bool:
        return game.is_mnk and game.cells <= MAX_CELLS

    @classmethod
    def prepare(cls, game: Game) -> None:
        Solver.prepare(game)

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._solver = Solver(game, int(os.environ.get("MNK_HARNESS_MEMORY_MB", 2048)) // SHARE_OF_MEMORY)

    def choose(self, player: int) -> int:
        before = self._solver.nodes
        move = self._solver.best_move(self.board)
        if self._solver.nodes <= SOLO_NODES:  # past it, threads make the count differ from run to run
            self.nodes += self._solver.nodes - before
        return move
