from collections import Counter

from strategies import Game
from strategies.search import wins_at_once
from strategies.selectors.alpha_beta import LOSS, WIN, AlphaBeta


class AlphaBetaTable(AlphaBeta):
    """Alpha-beta with move ordering, and a transposition table that keeps bounds apart from exact values."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._bounds: dict[tuple[int, ...], tuple[int, int]] = {}
        """The least and the most that a position can be worth to its mover. If they meet, the value is exact."""
        self._history = Counter[int]()
        """The history heuristic: a move that has cut off large searches is tried early elsewhere."""

    def _best_score(self, player: int, alpha: int, beta: int) -> int:
        key = tuple(self.board)
        least, most = self._bounds.get(key, (LOSS, WIN))
        if least >= beta or least == most:
            return least
        if most <= alpha:
            return most
        alpha, beta = max(alpha, least), min(beta, most)
        score = self._search(player, alpha, beta)
        self._bounds[key] = score if score > alpha else least, score if score < beta else most
        return score

    def _search(self, player: int, alpha: int, beta: int) -> int:
        moves = self.moves()
        if any(wins_at_once(self, move, player) for move in moves):
            return WIN
        for move in sorted(moves, key=self._history.__getitem__, reverse=True):
            alpha = max(alpha, self._score(move, player, alpha, beta))
            if alpha >= beta:
                self._history[move] += 2 ** len(moves)
                break
        return alpha
