"""The colour and marker of each strategy, shared by the charts and the page."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import cycle

from harness.results import Row
from harness.tournament_results import Standing

PAPER = "#ffffff"
INK = "#1b1f24"
MUTED = "#59636e"
GRID = "#e3e6ea"

COLOURS = (
    *("#332288", "#44aa99", "#cc6677", "#117733", "#5aa9dd", "#882255", "#999933", "#aa4499", "#d4b53c"),
    *("#777777", "#7a4a12", "#9d8fe0"),
)
"""Paul Tol's muted scheme for colour-blind readers, its palest tones darkened to show as thin lines; and 3 more."""
MARKERS = ("o", "s", "^", "D", "v", "P", "<", "h", ">", "p", "d")
"""Their number shares no factor with that of the colours, so a colour used again comes with another marker."""
_USERS_COLOURS = ("#0b5cf0", "#d55e00", "#000000")
_USERS_MARKERS = ("*", "o", "s", "D")

_ON_DARK = (
    *("#8b7cf6", "#4fd1bb", "#f08a9b", "#4caf62", "#8fd0f8", "#d6558f", "#b9bb4a", "#de84d2", "#f0d264"),
    *("#a3a3a3", "#c98c48", "#cbc2fa"),
    *("#4d9fff", "#ff8f40", "#ffffff"),
    *("#15171a", "#e6e8eb", "#9da6b0", "#30343a"),
)
DARK = dict(zip((*COLOURS, *_USERS_COLOURS, PAPER, INK, MUTED, GRID), _ON_DARK, strict=True))
"""What stands for each colour on a dark page."""

ALWAYS_IN_VIEW = ("cached-symmetric", "counters", "scan", "minimax", "alpha-beta", "equidistant-tree")
"""The strategies that the project is about. No table folds them away, and each looks the same in every report."""


@dataclass(frozen=True)
class Look:
    colour: str
    marker: str
    mine: bool = False
    """It is the user's own, and is drawn to stand out."""


def looks(strategies: Iterable[Row | Standing]) -> dict[str, Look]:
    """A look for each name. A variant shares that of the strategy which it varies."""
    bases = {each.strategy: (each.variant_of or each.strategy, bool(each.source)) for each in strategies}
    users = sorted({base for base, is_mine in bases.values() if is_mine})
    others = sorted({base for base, _ in bases.values()}.difference(users))
    places = {name: place for place, name in enumerate(ALWAYS_IN_VIEW) if name in others}
    free = (place for place in range(len(others)) if place not in places.values())
    places |= {name: next(free) for name in others if name not in places}
    found = {name: look(place) for name, place in places.items()}
    for name, colour, marker in zip(users, cycle(_USERS_COLOURS), cycle(_USERS_MARKERS)):
        found[name] = Look(colour, marker, mine=True)
    return {name: found[base] for name, (base, _) in bases.items()}


def look(place: int) -> Look:
    return Look(COLOURS[place % len(COLOURS)], MARKERS[place % len(MARKERS)])
