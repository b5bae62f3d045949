"""Running a notebook as its author did: cell by cell, and no further than the game."""

import ast
from bisect import bisect_left
from itertools import accumulate, groupby
from pathlib import Path

from harness.user_scripts.execution import source

_FEWEST_MOVES = 3


def cells(path: Path, tree: ast.Module) -> list[ast.Module]:
    """The statements of each code cell. `tree` has all the cells, line for line."""
    last_lines = list(accumulate(source.cell_lengths(path)))
    return [
        ast.Module(list(body), []) for _, body in groupby(tree.body, lambda node: bisect_left(last_lines, node.lineno))
    ]


def reads_of_a_game(cell: ast.Module) -> int:
    """From so many lines read, the cell has played a game, and has not just asked a few questions."""
    questions = sum(isinstance(node, ast.Assign) and "input(" in ast.unparse(node) for node in cell.body)
    return questions + _FEWEST_MOVES
