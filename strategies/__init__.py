"""The contestants, and the interface they share."""

from strategies.base import Selector, Strategy
from strategies.game import Game, O, X

__all__ = ["Game", "O", "Selector", "Strategy", "X"]
