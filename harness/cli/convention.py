"""The options that state how a plain file expects to be called."""

import ast
import math
from argparse import ArgumentParser, Namespace

from harness.terms import Task
from harness.user_scripts.conventions.options import NUMBERED, UNSTATED, Convention, Form, Numbering, Role

_WORDS = {"space": " ", "empty": "", "none": None, "inf": math.inf, "-inf": -math.inf, "true": True, "false": False}


def add_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("how a plain file is read (each is worked out from the file if left out)")
    group.add_argument("--board", metavar="FORM", help=f"the form of the board: {', '.join(Form)}")
    group.add_argument(
        "--blank", metavar="VALUE", help=f"what a free cell holds: space, empty, None, {NUMBERED} (its own), _, 0, ..."
    )
    group.add_argument("--marks", metavar="A,B", help="the marks, that of the first player first: X,O or 1,-1")
    group.add_argument(
        "--call", metavar="ARGS", help=f"the arguments, as in board,mark: constants, or any of {', '.join(Role)}"
    )
    group.add_argument("--move", metavar="FORM", help=f"how a selector names its cell: {', '.join(Numbering)}")
    group.add_argument("--plays", choices=("first", "second", "both"), help="the side that a selector plays")
    group.add_argument(
        "--task",
        choices=(Task.WIN_CHECK.value, Task.MOVE_SELECTION.value, Task.WHOLE_GAME.value),
        help="judge a plain file at this task only",
    )


def from_args(args: Namespace) -> Convention:
    return Convention(
        board=args.board,
        blank=UNSTATED if args.blank is None else _value(args.blank),
        marks=None if args.marks is None else _values(args.marks),  # type: ignore[arg-type]  # Convention counts them
        call=None if args.call is None else _values(args.call),
        move=args.move,
        plays=args.plays,
        task=args.task,
    )


def _values(text: str) -> tuple[object, ...]:
    return tuple(_value(part.strip()) for part in text.replace("/", ",").split(",")) if text.strip() else ()


def _value(text: str) -> object:
    """A number, a quoted string, or a word for what is hard to type; anything else stands for itself."""
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    try:
        value = ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return text
    return value if isinstance(value, int | float | str) else text
