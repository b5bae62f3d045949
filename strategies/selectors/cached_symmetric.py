from strategies import Game
from strategies.selectors.minimax import Minimax
from strategies.symmetry import least_image


class CachedSymmetric(Minimax):
    """Minimax with a cache keyed by the least image, so that each class of symmetric positions is searched once."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._scores: dict[tuple[int, ...], float] = {}

    def best_score(self, player: int) -> float:
        key = least_image(self.game, self.board)
        if key not in self._scores:
            self._scores[key] = super().best_score(player)
        return self._scores[key]
