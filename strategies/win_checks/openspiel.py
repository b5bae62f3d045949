from typing import ClassVar

from strategies import Game, Strategy, X
from strategies.support.openspiel_games import load


class Openspiel(Strategy):
    """OpenSpiel's C++ rules, through its fastest game for the board. It has no undo, since its gomoku has none."""

    requires: ClassVar[tuple[str, ...]] = ("pyspiel",)
    compiled = True

    @classmethod
    def prepare(cls, game: Game) -> None:
        load(game)

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._state = load(game).new_initial_state()
        self._apply, self._is_over = self._state.apply_action, self._state.is_terminal

    def play(self, cell: int, player: int) -> bool:
        self._apply(cell)
        return self._is_over() and self._state.player_return(0 if player == X else 1) > 0  # type: ignore[no-any-return]
