"""`solve GAME [BOARD]` and `solve GAME --positions FILE`: the exact value and every best move."""

import os
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import dataclass

from harness.cli import options
from harness.errors import UsageError
from harness.games.board_arrays import as_game
from harness.games.board_parser import Board, located, parse_board, read_positions
from harness.games.family import family_of
from harness.system.console import out, print_json, printable, progress
from harness.system.text_input import display_name
from harness.tools.solving import text
from harness.tools.solving.solver import Method, Solution, Solver
from strategies.game import EMPTY, Game

FORMAT = 1


@dataclass(frozen=True, slots=True)
class InputPosition:
    board: Board
    place: str | None = None
    """Its file and line."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("game", type=options.game, metavar="GAME", help="such as 3x3, 5x5k4, tritego or pentago")
    parser.add_argument("board", nargs="*", metavar="BOARD", help="such as X.O/.X./... (default: the empty board)")
    parser.add_argument("--positions", metavar="FILE", help="solve the board on each line; - is standard input")
    parser.add_argument("--value-only", action="store_true", help="skip the best moves, which take longer")
    parser.add_argument("--brief", action="store_true", help="one line a position: board, value, best moves")
    options.add_timeout(parser, None, "give up on a position after this long")
    options.add_memory(parser, None, "resident memory to stay within")
    options.add_json(parser)
    # A board may begin with `-` for a blank, and argparse has no public way to say that such a word is no option.
    parser._negative_number_matcher = re.compile(r"-[-_.xob/|,; ]*$|-[-_.\w]*/", re.IGNORECASE)


def run(args: Namespace) -> int:
    game = as_game(args.game)
    solver = Solver(game, value_only=args.value_only, timeout=args.timeout, memory=args.memory)
    positions = _input_positions(game, args)
    _refuse_early(solver, positions)
    answers = _solve_all(solver, positions)
    if args.json:
        _print_document(answers, len(positions))
        return 0
    for index, (position, solution) in enumerate(answers):
        if args.brief:
            print(text.one_line(solution), flush=True)
        else:
            _print_drawn(game, position, solution, "\n" if index else "")
    return 0


def _input_positions(game: Game, args: Namespace) -> list[InputPosition]:
    if args.positions is None:
        return [InputPosition(_typed_board(game, " ".join(args.board)) if args.board else (EMPTY,) * game.cells)]
    if args.board:
        raise UsageError("give a BOARD or --positions FILE, not both")
    name = display_name(args.positions)
    positions = [InputPosition(board, f"{name}, line {line}") for line, board in read_positions(game, args.positions)]
    if not positions:
        raise UsageError(f"{name} holds no positions. Write one board a line, as in X.O/.X./...")
    return positions


def _typed_board(game: Game, typed: str) -> Board:
    try:
        return parse_board(game, typed)
    except UsageError:
        if typed == "-" or os.path.isfile(typed):
            raise UsageError(f"{typed} is not a board. To solve the boards in it, write --positions {typed}") from None
        raise


def _refuse_early(solver: Solver, positions: list[InputPosition]) -> None:
    """Find a position that is out of reach now, rather than after hours of work on the lines before it."""
    with progress("Sizing up the work", len(positions)) as advance:
        for position in positions:
            with located(position.place):
                solver.method(position.board)
            advance(1)


def _solve_all(solver: Solver, positions: list[InputPosition]) -> Iterator[tuple[InputPosition, Solution]]:
    if len(positions) == 1:
        with located(positions[0].place):
            solution = _solve_one(solver, positions[0].board)
        yield positions[0], solution
        return
    total = sum(solver.effort(position.board) for position in positions)
    with progress(f"Solving {len(positions):,} positions", total) as advance:
        solutions = solver.solve_each((position.board for position in positions), advance)
        for position in positions:
            with located(position.place):
                solution = next(solutions)
            yield position, solution


def _solve_one(solver: Solver, board: Board) -> Solution:
    """A table knows how much work is left. A proof does not."""
    total = None if solver.method(board) is Method.PROVER else 1.0
    with progress(f"Solving {solver.game}", total) as advance:
        return solver.solve(board, advance)


def _print_document(answers: Iterator[tuple[InputPosition, Solution]], asked: int) -> None:
    """What was solved is printed even if Ctrl-C or the timeout ends the run."""
    solved = []
    try:
        for _, solution in answers:
            entry = {"board": solution.board, "value": solution.value, "best": solution.best}
            in_part = {"proved": solution.proved, "unsettled": solution.unsettled}
            solved.append(entry | in_part if solution.proved else entry)
    finally:
        if solved:
            print_json({"format": FORMAT, "positions": solved} | ({"partial": True} if len(solved) < asked else {}))


def _print_drawn(game: Game, position: InputPosition, solution: Solution, gap: str) -> None:
    drawn = text.describe(game, position.board, solution, finished=family_of(game).outcome(position.board) is not None)
    if position.place:
        out.print(f"{gap}{printable(position.place)}", style="bold")
    out.print(drawn)
