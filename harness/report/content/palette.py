"""The colour and marker of each strategy, shared by the charts and the page."""

from collections.abc import Iterable
from dataclasses import dataclass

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
USERS_COLOURS = ("#d55e00", "#000000", "#0072b2")
USERS_MARKERS = ("*", "o", "s", "D")


@dataclass(frozen=True)
class Look:
    colour: str
    marker: str
    mine: bool = False
    """It is the user's own, and is drawn to stand out."""


def looks(names: Iterable[str], mine: Iterable[str] = ()) -> dict[str, Look]:
    """A look for each name, whatever their order. The user's own strategies take nothing from the others."""
    users = sorted(set(mine))
    chosen = {
        name: Look(COLOURS[i % len(COLOURS)], MARKERS[i % len(MARKERS)])
        for i, name in enumerate(sorted(set(names).difference(users)))
    }
    for i, name in enumerate(users):
        chosen[name] = Look(USERS_COLOURS[i % len(USERS_COLOURS)], USERS_MARKERS[i % len(USERS_MARKERS)], mine=True)
    return chosen
