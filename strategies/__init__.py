"""The contestants, and the interface they share."""

from strategies.base import Strategy
from strategies.codec import Codec, Padding
from strategies.game import CHESS, Game, O, X
from strategies.selector import Selector
from strategies.support import numba_cache as _numba_cache

_numba_cache.ensure_folder()

__all__ = ["CHESS", "Codec", "Game", "O", "Padding", "Selector", "Strategy", "X"]
