"""`play GAME`: a game in the terminal against any selector."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from harness.cli import options
from harness.errors import UsageError
from harness.games.board_arrays import as_game
from harness.games.notation import MARKS, parse_record
from harness.settings import Settings
from harness.system.console import printable
from harness.system.text_input import decode
from harness.tools.play.match import Match, Opponent, open_opponent
from strategies.game import Game, O, X

_MOST_CELLS_FOR_PROVER = 25
_DEFAULT_MOVE_TIME = 1.0


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("game", type=options.game, metavar="GAME", help="such as 3x3, 5x5k4, tritego or pentago")
    meaning = f"a selector's name or file (default: prover up to {_MOST_CELLS_FOR_PROVER} cells, else mcts)"
    parser.add_argument("--against", metavar="SELECTOR", help=meaning)
    meaning = "play against this program, which speaks the Gomocup protocol"
    parser.add_argument("--engine", action="append", type=options.engine, metavar="NAME=COMMAND", help=meaning)
    meaning = "your side; X moves first (default X, unless the selector plays only X)"
    parser.add_argument("--as", dest="side", type=str.upper, choices=["X", "O"], help=meaning)
    options.add_move_time(parser, f"{_DEFAULT_MOVE_TIME:g}")
    parser.add_argument("--moves", nargs="+", metavar="CELL", help="start after these moves, as in h8 i9 or 4 0")
    options.add_seed(parser)
    options.add_timeout(parser, Settings.timeout, "the limit on one move of the selector")
    options.add_memory(parser, Settings.memory, "resident memory for the selector")


def run(args: Namespace) -> int:
    game = as_game(args.game)
    move_time = args.move_time or min(_DEFAULT_MOVE_TIME, args.timeout / 2)
    moves = parse_record(game, " ".join(args.moves or ())).history
    settings = Settings.of("play", vars(args) | {"move_time": move_time})
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  (importing it gives `input` arrow keys and history; Windows has its own)
    with open_opponent(
        args.against or (None if args.engine else _default_selector(game)), args.engine or (), game, settings
    ) as opponent:
        Match(game, opponent, _persons_side(args.side, opponent), _ask, moves).play()
    return 0


def _default_selector(game: Game) -> str:
    return "prover" if game.is_mnk and game.cells <= _MOST_CELLS_FOR_PROVER else "mcts"


def _persons_side(asked: str | None, opponent: Opponent) -> int:
    for side in X, O:
        if asked in (None, MARKS[side]) and -side in opponent.sides:
            return side
    raise UsageError(f"{opponent.name} plays only {asked}. Leave out --as to take the other side.")


def _ask(prompt: str) -> str:
    try:
        return input(prompt) if sys.stdin.isatty() else _read_piped(prompt)
    except (EOFError, KeyboardInterrupt):
        print()
        raise


def _read_piped(prompt: str) -> str:
    """The line is echoed, so that the output reads as the game would in a terminal."""
    print(prompt, end="", flush=True)
    if not (raw := sys.stdin.buffer.readline()):
        raise EOFError
    print(printable(line := decode(raw).strip()))
    return line
