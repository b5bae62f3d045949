"""The chart of a census: how games, positions and classes grow, ply by ply."""

from collections.abc import Sequence
from itertools import accumulate
from math import log10, nan
from typing import Any

from matplotlib.ticker import FuncFormatter, MaxNLocator

from harness.games.family import family_of
from harness.games.notation import parse_game
from harness.report.charts.style import COLOURS, MUTED, new_chart, styled, to_png
from harness.tools.census.polya import boards_with_legal_counts
from harness.tools.census.record import Census
from harness.tools.census.text import number

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_MOST_MARKERS = 40


@styled()
def growth_chart(census: Census) -> bytes:
    """A PNG image. The axis holds logarithms, since the counts of a large board overflow a float."""
    figure, axes = new_chart(f"How {census.game} grows, ply by ply", _subtitle(census))
    for label, logarithms, look in _curves(census):
        axes.plot(logarithms, label=label, markersize=4.5 if len(logarithms) <= _MOST_MARKERS else 0, **look)
    axes.set_xlabel("Ply (marks on the board)")
    axes.set_ylabel("Count (log scale)")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda power, _: "10" + f"{power:.0f}".translate(_SUPERSCRIPTS)))
    top = max(axes.get_ylim()[1], 1)
    axes.set_ylim(-0.03 * top, top)
    axes.legend(loc="upper left", frameon=True, edgecolor="none", framealpha=0.9)
    return to_png(figure)


def _subtitle(census: Census) -> str:
    if census.positions is None or census.classes is None:
        return f"Too large to count in full. The Pólya inventory holds {number(census.inventory)} boards."
    games = "" if census.games is None else f"{number(census.games)} games, "
    return f"{games}{number(census.positions)} positions and {number(census.classes)} classes in all."


def _curves(census: Census) -> list[tuple[str, list[float], dict[str, Any]]]:
    game = parse_game(census.game)
    turns = family_of(game).moves_per_cell
    sequences = list(accumulate((log10(choices * turns) for choices in range(game.cells, 0, -1)), initial=0.0))
    boards = [] if census.positions else boards_with_legal_counts(game.cells)
    curves: list[tuple[str, list[float], dict[str, Any]]] = [
        ("Move sequences, wins ignored", sequences, {"color": MUTED, "linestyle": ":"}),
        ("Games that end at this ply", _logarithms(census.games_by_ply), {"color": COLOURS[1], "marker": "^"}),
        ("Positions", _logarithms(census.positions_by_ply), {"color": COLOURS[0], "marker": "o"}),
        ("Boards with legal counts, wins ignored", _logarithms(boards), {"color": COLOURS[0]}),
        ("Classes, up to symmetry", _logarithms(census.classes_by_ply), {"color": COLOURS[2], "marker": "s"}),
        ("Pólya inventory", _logarithms(census.inventory_by_ply), {"color": COLOURS[2], "linestyle": "--"}),
    ]
    return [curve for curve in curves if curve[1]]


def _logarithms(counts: Sequence[int] | None) -> list[float]:
    return [log10(count) if count else nan for count in counts or ()]
