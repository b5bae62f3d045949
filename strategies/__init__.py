"""The contestants, and the interface they share."""

from strategies.base import Strategy
from strategies.codec import Codec, Padding
from strategies.game import CHESS, Game, O, X
from strategies.selector import Selector

__all__ = ["CHESS", "Codec", "Game", "O", "Padding", "Selector", "Strategy", "X"]
