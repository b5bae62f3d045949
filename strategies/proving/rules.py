"""The ways the search is cut short. None changes an answer, and each can be switched off to test that."""

from enum import IntFlag, auto


class Rule(IntFlag):
    THREATS = auto()
    """A threat must be blocked, and two cannot be."""
    FORKS = auto()
    """Facing a fork, only its cells and counter-threats are worth trying."""
    SEQUENCES = auto()
    """A chain of threats that ends in two at once wins."""
    SUPERSETS = auto()
    """A line that needs all the gaps of another is dropped."""
    TWINS = auto()
    """An attacking line with two gaps of its own is dropped."""
    POTENTIAL = auto()
    """The defender holds under the Erdős-Selfridge bound."""
    PAIRING = auto()
    """The defender holds with a pair of cells in every line."""
    DOMINATION = auto()
    """A cell fails if one that shares all its lines has failed."""
    ZONES = auto()
    """A move fails if it is outside the zone of another's refutation."""
    TABLE = auto()
    """A position is solved once."""
    SYMMETRY = auto()
    """Mirror images share a table entry."""


ALL_RULES = ~Rule(0)
