from strategies import Game
from strategies.selectors.minimax import Minimax
from strategies.symmetry import canonical_id


class CachedSymmetric(Minimax):
    """Minimax with a cache keyed by canonical id, so that each class of symmetric positions is searched once."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._scores: dict[int, float] = {}

    def best_score(self, player: int) -> float:
        key = canonical_id(self.game, self.board)
        if key not in self._scores:
            self._scores[key] = super().best_score(player)
        return self._scores[key]
