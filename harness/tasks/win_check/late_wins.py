"""Wins at every stage of a game, for faults that show only once the board has filled.

Each player starts a long game by leaving a line one short. Completing it at any later turn is a case.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from random import Random

from harness.games.lines import winning_lines
from harness.games.random_games import Moves, drawn_game
from harness.games.referee import Referee
from strategies.game import Game, O, X

_LINES_TO_CHOOSE_FROM = 40
_LAST_TURNS = 4


def late_wins(game: Game, rng: Random, variant: int, most_wins: int) -> Iterator[Moves]:
    """The wins that branch off one long game, evenly spread, and then that game.

    Successive variants take each direction in turn, the turns that the last one left out, and the other player first.
    """
    drawn = drawn_game(game, rng) or ()
    cells_of = {X: drawn[::2], O: drawn[1::2]}
    lines: dict[int, Moves] = {}
    for player in (X, O) if (variant + variant // 4) % 2 else (O, X):
        lines[player] = _line_for(game, rng, variant, cells_of[player], taken=set(chain(*lines.values())))
    stride = -(-game.cells // most_wins) | 1  # odd, so that the players take turns
    referee = Referee(game)
    for _ in _long_game(referee, rng, lines, cells_of):
        turn, line = len(referee.history), lines[referee.player]
        is_due = (turn + variant) % stride == 0 or turn >= game.cells - _LAST_TURNS
        if is_due and line and turn >= 2 * game.k - 2 and referee.is_legal(line[-1]):
            yield (*referee.history, line[-1])
    yield tuple(referee.history)


def _line_for(game: Game, rng: Random, direction: int, own: Sequence[int], taken: set[int]) -> Moves:
    """A line, with the cell to leave open last. It agrees with the drawn game as far as can be, to keep that drawn."""
    free = [line for line in winning_lines(game) if taken.isdisjoint(line)]
    if not free or game.k == 1:
        return ()
    steps = sorted({line[1] - line[0] for line in free})
    aligned = [line for line in free if line[1] - line[0] == steps[direction % len(steps)]]
    owned = set(own)
    line = max(rng.choices(aligned, k=_LINES_TO_CHOOSE_FROM), key=lambda line: len(owned.intersection(line)))
    return tuple(sorted(rng.sample(line, game.k), key=lambda cell: cell not in owned))


def _long_game(referee: Referee, rng: Random, lines: dict[int, Moves], cells_of: dict[int, Moves]) -> Iterator[None]:
    """Play on for as long as some move does not win, pausing before each. The lines' open cells are filled last."""
    reserved = set(chain(*lines.values()))
    others = [cell for cell in rng.sample(range(referee.game.cells), referee.game.cells) if cell not in reserved]
    wishes = {
        player: chain(
            line[:-1], (cell for cell in cells_of[player] if cell not in reserved), others, lines[-player][-1:]
        )
        for player, line in lines.items()
    }
    while referee.outcome is None:
        yield
        for cell in filter(referee.is_legal, wishes[referee.player]):
            if not referee.play(cell):
                break
            referee.undo()
        else:
            return
