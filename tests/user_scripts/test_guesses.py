"""Programs whose games cannot be watched, so that the call must be guessed."""

import pytest

from tests.user_scripts.judging import LINES, discover, verdict_of, verdicts, write

FIVE = """
def five(holds, x, y):
    return any(
        all(holds(x + (i - back) * dx, y + (i - back) * dy) for i in range(5))
        for dx, dy in {steps} for back in range(5)
    )
"""
PROGRAMS = {
    "the last move is a point": """
        from collections import namedtuple
        Point = namedtuple("Point", "X Y")
        class Board:
            def __init__(self):
                self.cells = [[0] * 9 for _ in range(9)]
            def wins(self, point):
                mark = self.cells[point.Y][point.X]
                return five(lambda x, y: 0 <= x < 9 and 0 <= y < 9 and self.cells[y][x] == mark, point.X, point.Y)
    """,
    "the size is the one that the file asks for": """
        def new_board(size):
            return [[" "] * size for _ in range(size)]
        def wins(board, x, y, mark):
            return five(lambda x, y: 0 <= x < 9 and 0 <= y < 9 and board[x][y] == mark, x, y)
        def demonstrate():
            board = new_board(9)
    """,
    "the board is built from an object of settings": """
        class Settings:
            side = 9
        class Board:
            def __init__(self, settings):
                self.cells = [[0] * settings.side for _ in range(settings.side)]
            def wins(self, x, y, mark):
                return five(lambda x, y: 0 <= x < 9 and 0 <= y < 9 and self.cells[x][y] == mark, x, y)
    """,
    "a class keeps the stones of both its objects": """
        class Player:
            black, white = [], []
            def __init__(self, color):
                self.color = color
            def wins(self, pos):
                x, y = pos
                return five(lambda *cell: cell in (Player.black if self.color else Player.white), x, y)
        def main():
            players = Player(0), Player(1)
    """,
}
STEPS = (0, 1), (1, 0), (1, 1), (1, -1)


@pytest.mark.parametrize("name", PROGRAMS)
@pytest.mark.parametrize(("steps", "verdict"), [(STEPS, "correct"), (STEPS[:3], "wrong")])
def test_five_in_a_row_gets_its_true_verdict(tmp_path, name, steps, verdict):
    path = write(tmp_path, FIVE.format(steps=steps), PROGRAMS[name], name="gomoku.py")
    [finding] = discover(path, task="win-check")
    assert (finding.function.rpartition(".")[2], verdict_of(path, finding)) == ("wins", verdict)


def test_a_size_that_the_player_chooses_is_not_read_as_the_least_that_is_allowed(tmp_path):
    program = """
        class Board:
            def __init__(self, size):
                self.size, self.rows = size, [[" "] * size for _ in range(size)]
            def wins(self, x, y, mark):
                return five(lambda x, y: 0 <= x < self.size and 0 <= y < self.size and self.rows[x][y] == mark, x, y)
        def start(size):
            return Board(size) if size >= 5 else Board(5)
    """
    [finding] = discover(write(tmp_path, FIVE.format(steps=STEPS), program, name="gomoku.py"), task="win-check")
    assert (str(finding.game), finding.refusal) == ("15x15k5", None)


def test_an_object_that_is_indexed_like_a_board_is_played_to_the_position(tmp_path):
    program = f"""
        class Board:
            def __init__(self):
                self.pieces = [0] * 9
            def __getitem__(self, cell):
                return self.pieces[cell]
            def put(self, cell, color):
                self.pieces[cell] = color
            def is_win(self, color):
                return any(all(self[cell] == color for cell in line) for line in {LINES})
    """
    assert verdicts(write(tmp_path, program), step=11, task="win-check") == {"Board.is_win": "correct"}


def test_a_gomoku_class_that_is_only_built_for_3x3_is_judged_on_3x3(tmp_path):
    program = f"""
        class Board:
            def __init__(self, width, height):
                self.cells = [[0] * width for _ in range(height)]
            def wins(self, mark):
                return any(all(self.cells[at // 3][at % 3] == mark for at in line) for line in {LINES})
        def main():
            return Board(3, 3)
    """
    assert verdicts(write(tmp_path, program, name="gomoku.py"), step=9) == {"Board.wins": "correct"}
