"""A picture of a twist game, move by move: each mark as it is placed, and the board after its turn."""

from collections.abc import Collection, Sequence

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from harness.games.notation import MARKS, format_move
from harness.games.referee import Referee
from harness.games.twist import TURNS
from harness.report.charts.style import COLOURS, GRID, INK, MUTED, new_figure, styled, to_png
from strategies.game import Game, O, X

_LOOKS = {X: ("x", COLOURS[0]), O: ("o", COLOURS[2])}
_HIGHLIGHT = "#ffe9a8"
_ARROWS = "↻↺"


@styled()
def win_picture(game: Game, moves: Sequence[int]) -> bytes:
    """A PNG image of a forced win."""
    winner = Referee(game, moves).outcome or X
    title = f"{game.name.capitalize()}: {MARKS[winner]} forces a win in {len(moves)} plies"
    subtitle = "One line of best play. Yellow marks the cell just played, and at the end the winning line."
    figure = new_figure(title, subtitle, size=(1.75 * len(moves), 4.7))
    panels = figure.subplots(2, len(moves), squeeze=False)
    panels[0, 0].set_ylabel("Placed")
    panels[1, 0].set_ylabel("After the move")
    referee = Referee(game)
    for (above, below), move in zip(panels.T, moves, strict=True):
        cell, turn = divmod(move, TURNS)
        placed = [referee.player if each == cell else mark for each, mark in enumerate(referee.board)]
        said = format_move(game, move, referee.board)
        above.set_title(f"{MARKS[referee.player]} on {said.replace(' ', chr(10), 1)}", size=9.5, loc="center")
        _draw_board(above, game, placed, {cell})
        referee.play(move)
        if referee.outcome is None or referee.board != placed:
            _draw_turn(above, game, turn)
        _draw_board(below, game, referee.board, referee.winning_cells())
    return to_png(figure)


def _draw_board(axes: Axes, game: Game, board: Sequence[int], highlighted: Collection[int]) -> None:
    axes.set(xlim=(-0.05, game.cols + 0.05), ylim=(game.rows + 0.05, -0.05), xticks=[], yticks=[], aspect="equal")
    axes.spines[:].set_visible(False)
    for cell, mark in enumerate(board):
        row, col = divmod(cell, game.cols)
        axes.add_patch(Rectangle((col, row), 1, 1, fc=_HIGHLIGHT if cell in highlighted else "white", ec=GRID))
        if mark:
            marker, colour = _LOOKS[mark]
            axes.plot(col + 0.5, row + 0.5, marker, color=colour, markersize=11, markeredgewidth=2.3, fillstyle="none")
    side = game.cols // 2
    for corner in (0, 0), (0, side), (side, 0), (side, side):
        axes.add_patch(Rectangle(corner, side, side, fill=False, ec=MUTED))


def _draw_turn(axes: Axes, game: Game, turn: int) -> None:
    side = game.cols // 2
    down, across = divmod(turn // 2, 2)
    axes.add_patch(Rectangle((across * side, down * side), side, side, fill=False, ec=INK, lw=2))
    axes.text((across + 0.5) * side, (down + 0.5) * side, _ARROWS[turn % 2], size=15, ha="center", va="center")
