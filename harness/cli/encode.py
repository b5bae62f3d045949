"""`encode`: one position a line to one hex string a line."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator

from harness.cli import options
from harness.encoding.coders import open_coder
from harness.encoding.hexlines import Coder, encode_file
from harness.settings import Settings


def add_arguments(parser: ArgumentParser, content: str = "boards, or FEN or EPD for chess") -> None:
    parser.add_argument("game", type=options.game, metavar="GAME", help="chess, or a game such as 3x3 or 15x15k5")
    parser.add_argument("file", metavar="FILE", help=f"{content}, one a line; - is standard input")
    parser.add_argument(
        "--codec", metavar="NAME", help="a codec's name, or a file with yours (default prefix for chess, else base3)"
    )
    options.add_timeout(parser, Settings.timeout, "for one call of a codec of yours")
    options.add_memory(parser, Settings.memory, "resident memory for a codec of yours")


def run(args: Namespace, convert: Callable[[Coder, str], Iterator[str]] = encode_file) -> int:
    with open_coder(args.codec, args.game, Settings(timeout=args.timeout, memory=args.memory)) as coder:
        try:
            sys.stdout.writelines(f"{line}\n" for line in convert(coder, args.file))
        finally:
            sys.stdout.flush()  # the lines before a bad one come before its message
    return 0
