"""The pictures of a census: how the counts grow with each ply, and a game that the first player wins."""

import textwrap
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate
from math import log10

from harness.games.family import family_of
from harness.games.lines import boards_with_legal_counts
from harness.games.notation import MARKS, format_move, parse_game
from harness.games.referee import Referee
from harness.games.twist import TURNS
from harness.report.charts import layout
from harness.report.charts.chart import Axis, Chart, Point, Series
from harness.report.charts.files import picture
from harness.report.charts.shapes import XY, Drawing, Path, Shape, Text, rectangle
from harness.report.content.palette import COLOURS, GRID, INK, MUTED, PAPER, look
from harness.report.content.table import Name
from harness.tools.census.census import Census
from harness.tools.census.text import number
from strategies.game import Game, X

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_HIGHLIGHT = "#ffe9a8"
_ARROWS = "↻↺"
_GAP = 14


def growth_chart(census: Census) -> bytes:
    """A PNG image. The axis holds logarithms, since the counts of a large board overflow a float."""
    game = parse_game(census.game)
    turns = family_of(game).moves_per_cell
    sequences = accumulate((log10(choices * turns) for choices in range(game.cells, 0, -1)), initial=0.0)
    bounds = {"Move sequences": [*enumerate(sequences)], "Pólya inventory": _logarithms(census.inventory_by_ply)}
    if census.positions is None or census.classes is None:
        bounds["Legal counts"] = _logarithms(boards_with_legal_counts(game.cells))
        totals = f"Too large to count in full. The Pólya inventory holds {number(census.inventory)} boards."
    else:
        games = "" if census.games is None else f"{number(census.games)} games, "
        totals = f"{games}{number(census.positions)} positions and {number(census.classes)} classes in all."
    counted = {
        "Positions": census.positions_by_ply,
        "Games that end": census.games_by_ply,
        "Symmetry classes": census.classes_by_ply,
    }
    chart = Chart(
        title=f"How {census.game} grows, ply by ply",
        caption=f"{totals} The dashed lines ignore wins.",
        x=Axis(title="Ply (marks on the board)", whole=True),
        y=Axis(
            title="Count (log scale)", whole=True, format=lambda power: "10" + f"{power:.0f}".translate(_SUPERSCRIPTS)
        ),
        series=[
            Series(Name(name, look(index)), [Point(x=ply, y=power) for ply, power in _logarithms(counts)])
            for index, (name, counts) in enumerate(counted.items())
            if counts
        ],
        references=bounds,
    )
    return picture(layout.for_file(chart))


def _logarithms(counts: Sequence[int]) -> list[tuple[int, float]]:
    return [(ply, log10(count)) for ply, count in enumerate(counts) if count]


def win_picture(game: Game, moves: Sequence[int]) -> bytes:
    """A PNG image of a forced win."""
    winner = Referee(game, moves).outcome or X
    heading, top = layout.heading(
        f"{game.name.capitalize()}: {MARKS[winner]} forces a win in {len(moves)} plies",
        "One line of best play: above as each mark is placed, and below after its turn. Yellow marks the cell just "
        "played, and at the end the winning line.",
    )
    shapes: list[Shape] = [*heading]
    referee, side = Referee(game), (layout.WIDE - _GAP) / len(moves) - _GAP
    above, below = top + 3 * _GAP, top + 4 * _GAP + side
    for index, move in enumerate(moves):
        (cell, turn), left = divmod(move, TURNS), _GAP + index * (side + _GAP)
        placed = [referee.player if each == cell else mark for each, mark in enumerate(referee.board)]
        said = textwrap.wrap(
            f"{MARKS[referee.player]} on {format_move(game, move, referee.board)}", 14, break_on_hyphens=False
        )
        shapes += [Text(left + side / 2, top + 12 * row + 6, line, 9, INK, "middle") for row, line in enumerate(said)]
        shapes += _board(game, placed, {cell}, (left, above), side)
        referee.play(move)
        if referee.outcome is None or referee.board != placed:
            x, y = left + turn // 2 % 2 * side / 2, above + turn // 4 * side / 2
            shapes.append(Path(rectangle(x, y, side / 2, side / 2), INK, 1.6))
            shapes.append(Text(x + side / 4, y + side / 4, _ARROWS[turn % 2], side / 6, INK, "middle"))
        shapes += _board(game, referee.board, referee.winning_cells(), (left, below), side)
    return picture(Drawing(layout.WIDE, below + side + _GAP, shapes))


def _board(game: Game, board: Sequence[int], highlighted: Collection[int], corner: XY, side: float) -> Iterator[Shape]:
    (left, top), size = corner, side / game.cols
    for cell, mark in enumerate(board):
        x, y = left + cell % game.cols * size, top + cell // game.cols * size
        yield Path(rectangle(x, y, size, size), GRID, fill=_HIGHLIGHT if cell in highlighted else PAPER)
        if mark:
            yield Text(x + size / 2, y + size / 2, MARKS[mark], 0.7 * size, COLOURS[0 if mark == X else 2], "middle")
    for x, y in (0, 0), (0, side / 2), (side / 2, 0), (side / 2, side / 2):
        yield Path(rectangle(left + x, top + y, side / 2, side / 2), MUTED, 0.7)
