"""Running a notebook as its author did: cell by cell, and no further than the game."""

import ast
import json
from bisect import bisect_left
from itertools import accumulate, groupby
from pathlib import Path

from harness.system.text_input import decode

_FEWEST_MOVES = 3


def cells(path: Path, tree: ast.Module) -> list[ast.Module]:
    """The statements of each code cell. `tree` has all the cells, line for line."""
    sources = [
        "".join(cell["source"])
        for cell in json.loads(decode(path.read_bytes()))["cells"]
        if cell["cell_type"] == "code"
    ]
    last_lines = list(accumulate(source.count("\n") + 1 for source in sources))
    return [
        ast.Module(list(body), []) for _, body in groupby(tree.body, lambda node: bisect_left(last_lines, node.lineno))
    ]


def reads_of_a_game(cell: ast.Module) -> int:
    """From so many lines read, the cell has played a game, and has not just asked a few questions."""
    questions = sum(isinstance(node, ast.Assign) and "input(" in ast.unparse(node) for node in cell.body)
    return questions + _FEWEST_MOVES
