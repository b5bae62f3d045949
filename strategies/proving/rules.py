"""The ways the search is cut short. None changes an answer, and each can be switched off to test that."""

from enum import IntFlag, auto


class Rule(IntFlag):
    THREATS = auto()
    FORKS = auto()
    SUPERSETS = auto()
    TWINS = auto()
    POTENTIAL = auto()
    PAIRING = auto()
    DOMINATION = auto()
    ZONES = auto()
    TABLE = auto()
    SYMMETRY = auto()
    BLOCKING = auto()


ALL_RULES = ~Rule(0)
