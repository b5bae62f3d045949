"""The contestants, and the interface they share."""

from strategies.base import Selector, Strategy
from strategies.codec import Codec, Padding
from strategies.game import CHESS, Game, O, X

__all__ = ["CHESS", "Codec", "Game", "O", "Padding", "Selector", "Strategy", "X"]
