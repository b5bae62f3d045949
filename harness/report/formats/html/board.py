"""A game laid out for the page, which shows it at any step by hiding marks."""

from dataclasses import dataclass

from harness.games.notation import MARKS, format_history
from harness.games.referee import TURNS, Referee
from harness.report.content.explanation import Scene
from strategies.game import EMPTY


@dataclass(frozen=True)
class Mark:
    cell: int
    player: str
    first: int
    last: int
    """The steps at which it is on this cell. Step n is the position after n moves."""


@dataclass(frozen=True)
class Replay:
    marks: list[Mark]
    said: list[str]
    """Each move in words."""
    right: list[int]
    chosen: int | None
    """Cells, where the scene has moves."""


def replay(scene: Scene) -> Replay:
    game, steps = scene.game, len(scene.moves)
    per_cell = 1 if game.is_mnk else TURNS
    chosen = None if scene.chosen is None else scene.chosen // per_cell
    if game.is_mnk:
        marks = [Mark(cell, "XO"[turn % 2], turn + 1, steps) for turn, cell in enumerate(scene.moves)]
    else:
        marks = _turning_marks(scene)
    return Replay(
        marks,
        format_history(game, scene.moves),
        sorted({move // per_cell for move in scene.right}),
        chosen if chosen is not None and 0 <= chosen < game.cells else None,
    )


def _turning_marks(scene: Scene) -> list[Mark]:
    referee = Referee(scene.game)
    marks, since = [], [0] * scene.game.cells
    for step, move in enumerate([*scene.moves, None], 1):
        before = list(referee.board)
        if move is not None:
            referee.play(move)
        for cell, mark in enumerate(before):
            if move is None or mark != referee.board[cell]:
                marks += [Mark(cell, MARKS[mark], since[cell], step - 1)] if mark != EMPTY else []
                since[cell] = step
    return marks
