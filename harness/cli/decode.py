"""`decode`: one hex string a line to one position a line."""

from argparse import ArgumentParser, Namespace

from harness.cli import encode
from harness.tools.hex.convert import decode_file


def add_arguments(parser: ArgumentParser) -> None:
    encode.add_arguments(parser, "hex strings")


def run(args: Namespace) -> int:
    return encode.run(args, decode_file)
