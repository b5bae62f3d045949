"""Tritego and Pentago: a move places a mark, then gives one quadrant a quarter turn."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from operator import itemgetter

from harness.errors import UsageError
from harness.games.family import Family
from harness.games.lines import check_counts, longest_run, player_to_move, winning_lines
from strategies.game import EMPTY, Game, O, X

Board = tuple[int, ...]

TURNS = 8
"""The ways to end a move: `quadrant * 2`, plus 1 for anticlockwise."""
QUADRANTS = ("top-left", "top-right", "bottom-left", "bottom-right")
DIRECTIONS = ("clockwise", "anticlockwise")

_QUADRANT_SPELLINGS = {
    spelling: quadrant
    for quadrant, spellings in enumerate(
        ("0 tl nw topleft upperleft", "1 tr ne topright upperright",
         "2 bl sw bottomleft lowerleft", "3 br se bottomright lowerright")
    )
    for spelling in spellings.split()
}  # fmt: skip
_DIRECTION_SPELLINGS = {
    spelling: direction
    for direction, spellings in enumerate(
        ("0 c cw r right clockwise", "1 a acw ccw l left anticlockwise counterclockwise")
    )
    for spelling in spellings.split()
}


class Twist(Family):
    """A placement that makes a line wins at once, with no turn. Its canonical integer is the least of its eight."""

    moves_per_cell = TURNS
    shifts_marks = True
    move_separator = ", "
    choice_separator = "; "

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.block_size = game.cols // 2

    def play(self, board: list[int], move: int, player: int) -> int | None:
        cell, turn = divmod(move, TURNS)
        board[cell] = player
        if len(longest_run(self.game, board, cell)) >= self.game.k:
            return player
        board[:] = turned(self.game, board, turn)
        return self.outcome(board)

    def outcome(self, board: Sequence[int]) -> int | None:
        owners = line_owners(self.game, board)
        return sum(owners) if owners or EMPTY not in board else None  # lines for both cancel out

    def check_reachable(self, board: Sequence[int]) -> None:
        """A turn can make a line for either player or for both, so lines alone rule nothing out.

        Moves are taken back instead until the board is empty. The first try nearly always gets there.
        """
        game, marks = self.game, tuple(map(int, board))
        check_counts(marks.count(X), marks.count(O))
        if _leads_back(game, marks, dead_ends=set()):
            return
        if len(line_owners(game, marks)) == 2 and not any(_one_move_back(game, marks)):
            raise ValueError(
                "both players have a line, but no single turn can have made both, so the game ended earlier"
            )
        raise ValueError("whatever moves were made on the way to it, a line would have ended the game earlier")

    def moves(self, board: Sequence[int], player: int) -> list[int]:
        winning = winning_placements(self.game, board, player)
        open_cells = (cell for cell, mark in enumerate(board) if mark == EMPTY)
        return [cell * TURNS + turn for cell in open_cells for turn in range(1 if cell in winning else TURNS)]

    def canonical(self, board: Sequence[int], move: int) -> int:
        return move - move % TURNS if move // TURNS in self._wins_at_once(board) else move

    def aliases(self, board: Sequence[int]) -> list[int]:
        return [cell * TURNS + turn for cell in self._wins_at_once(board) for turn in range(1, TURNS)]

    def winning_cells(self, board: Sequence[int], last_move: int) -> list[int]:
        """Where a turn gave both players a line, the cells of both."""
        runs = [longest_run(self.game, board, cell) for cell, mark in enumerate(board) if mark != EMPTY]
        longest = {board[run[0]]: run for run in sorted(runs, key=len) if len(run) >= self.game.k}
        return [cell for run in longest.values() for cell in run]

    def format_move(self, move: int, board: Sequence[int] | None = None) -> str:
        """As in `4 top-left clockwise`, or `4 (wins at once)`."""
        return self.format_choices([move], board)[0]

    def format_choices(self, moves: Iterable[int], board: Sequence[int] | None = None) -> list[str]:
        """Moves that share a cell make one entry."""
        turns: dict[int, set[int]] = {}
        for move in sorted(moves):
            turns.setdefault(move // TURNS, set()).add(move % TURNS)
        winning = self._wins_at_once(board)
        return [f"{cell} {'(wins at once)' if cell in winning else _format_turns(turns[cell])}" for cell in turns]

    def format_illegal(self, move: int) -> str:
        if not 0 <= move < self.move_count:
            return super().format_illegal(move)
        cause = f"a move is cell * 8 + quadrant * 2 + direction, and cell {move // TURNS} is taken"
        return f"{move} (not a legal move: {cause})"

    def move_help(self) -> str:
        return f"{super().move_help()}, a quadrant (tl, tr, bl, br) and a direction (cw, acw), as in 5 tl cw"

    def parse_move(self, cell: int, words: list[str], board: Sequence[int] | None) -> int:
        if cell in self._wins_at_once(board):
            return cell * TURNS
        if not words:
            raise UsageError(f"the move also needs a quadrant to turn and a direction: {self.move_help()}")
        return cell * TURNS + _parse_turn(words)

    def _wins_at_once(self, board: Sequence[int] | None) -> set[int]:
        return set() if board is None else winning_placements(self.game, board, player_to_move(board))


@cache
def turn_sources(game: Game) -> tuple[tuple[int, ...], ...]:
    """For each of the eight turns, where every cell's mark comes from: after[cell] = before[sources[cell]]."""
    side = game.rows // 2
    turns: list[tuple[int, ...]] = []
    for top, left in (0, 0), (0, side), (side, 0), (side, side):
        clockwise, anticlockwise = list(range(game.cells)), list(range(game.cells))
        for row in range(side):
            for col in range(side):
                here = (top + row) * game.cols + left + col
                there = (top + col) * game.cols + left + side - 1 - row
                clockwise[there], anticlockwise[here] = here, there
        turns += tuple(clockwise), tuple(anticlockwise)
    return tuple(turns)


def turned(game: Game, board: Sequence[int], turn: int) -> list[int]:
    """The board after one of the eight turns. `turn ^ 1` takes it back."""
    return [board[source] for source in turn_sources(game)[turn]]


@cache
def _line_readers(game: Game) -> tuple[Callable[[Sequence[int]], tuple[int, ...]], ...]:
    return tuple(itemgetter(*line) for line in winning_lines(game))


def line_owners(game: Game, board: Sequence[int]) -> list[int]:
    """The players who have a line."""
    sums = {sum(read(board)) for read in _line_readers(game)}
    return [player for player in (X, O) if player * game.k in sums]


def winning_placements(game: Game, board: Sequence[int], player: int) -> set[int]:
    """The open cells where a mark makes a line, before any turn."""
    one_short = player * (game.k - 1)
    return {
        line[marks.index(EMPTY)]
        for line, read in zip(winning_lines(game), _line_readers(game), strict=True)
        if sum(marks := read(board)) == one_short
    }


def _leads_back(game: Game, board: Board, dead_ends: set[Board]) -> bool:
    if board.count(X) < game.k:
        return True
    if board not in dead_ends and any(_leads_back(game, each, dead_ends) for each in _one_move_back(game, board)):
        return True
    dead_ends.add(board)
    return False


def _one_move_back(game: Game, board: Board) -> Iterator[Board]:
    """The unfinished boards from which a move leads here."""
    mover = -player_to_move(board)
    just_placed = [tuple(turned(game, board, turn)) for turn in range(TURNS)]
    just_placed = [each for each in just_placed if not line_owners(game, each)]
    if mover in line_owners(game, board):  # a placement that wins at once is not followed by a turn
        just_placed.append(board)
    for placed in just_placed:
        for cell, mark in enumerate(placed):
            if mark == mover and not line_owners(game, earlier := (*placed[:cell], EMPTY, *placed[cell + 1 :])):
                yield earlier


def _format_turns(turns: set[int]) -> str:
    if len(turns) == TURNS:
        return "with any turn"
    ways = ([way for i, way in enumerate(DIRECTIONS) if quadrant * 2 + i in turns] for quadrant in range(4))
    return " or ".join(
        f"{name} {way[0] if len(way) == 1 else 'either way'}" for name, way in zip(QUADRANTS, ways, strict=True) if way
    )


def _parse_turn(words: list[str]) -> int:
    for length in 1, 2:
        quadrant = _QUADRANT_SPELLINGS.get("".join(words[:length]))
        if quadrant is None:
            continue
        direction = _DIRECTION_SPELLINGS.get("".join(words[length:]))
        if direction is None:
            given = " ".join(words[length:])
            cause = f"{given!r} is not a direction" if given else "the move also needs a direction"
            raise UsageError(f"{cause}: write clockwise (cw) or anticlockwise (acw)")
        return quadrant * 2 + direction
    raise UsageError(f"{words[0]!r} is not a quadrant: write one of {', '.join(QUADRANTS)}, or tl, tr, bl, br")
