"""`dataset export`, `dataset audit` and `dataset train`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable
from pathlib import Path

from harness.cli import options
from harness.errors import UsageError, require_extra
from harness.system.console import err, out, print_json, printable, progress
from harness.tools.datasets.problems import DataFormat
from strategies import Game

HAS_SUBCOMMANDS = True

_LIMIT_IN_TEXT, _LIMIT_IN_JSON = 10, 1000
_MAX_LAYERS, _MAX_UNITS = 8, 4096
_FORMAT_OF_OPTION = {"all": DataFormat.ORDERS} | dict.fromkeys(
    ("games", "one_per_class", "sample", "test_fraction"), DataFormat.POSITIONS
)


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="{export,audit,train}", required=True)
    for name, text, add, action in (
        ("export", "write labelled data from ground truth", _add_export, _export),
        ("audit", "find the wrong, repeated and missing rows of a file", _add_audit, _audit),
        ("train", "teach a network whether a game has a winner, who, and on which move", _add_train, _train),
    ):
        subparser = actions.add_parser(name, help=text, description=text)
        add(subparser)
        subparser.set_defaults(action=action)


def run(args: Namespace) -> int:
    status: int = args.action(args)
    return status


def _add_export(parser: ArgumentParser) -> None:
    parser.add_argument("--format", required=True, type=str.lower, choices=[each.value for each in DataFormat])
    text = "- is standard output; a .gz name compresses; an .npz name saves positions as arrays"
    parser.add_argument("--out", required=True, metavar="FILE", help=text)
    options.add_seed(parser)
    options.add_json(parser)
    add = parser.add_argument_group("for orders").add_argument
    add("--all", action="store_true", help="also the lists that repeat a cell: 387,420,489 lines, 5.8 GB")
    add = parser.add_argument_group("for positions").add_argument
    add("--games", nargs="+", type=options.game, metavar="G", help="boards of up to 16 cells, or tritego (default 3x3)")
    add("--one-per-class", action="store_true", help="only the least position of each symmetry class")
    add("--sample", type=options.positive_integer, metavar="N", help="N rows of each game, chosen by --seed")
    add("--test-fraction", type=_fraction, metavar="F", help="mark this fraction of the classes test, the rest train")


def _export(args: Namespace) -> int:
    from harness.tools.datasets import export
    from harness.tools.datasets.positions.table import PositionOptions

    for option, owner in _FORMAT_OF_OPTION.items():
        if getattr(args, option) and args.format != owner:
            raise UsageError(f"--{option.replace('_', '-')} goes with --format {owner}, not {args.format}")
    if args.json and args.out == "-":
        raise UsageError("--json and --out - would both write to standard output")
    if args.format == DataFormat.ORDERS:
        rows = export.export_orders(args.out, args.all)
    elif args.format == DataFormat.ENDGAME:
        rows = export.export_endgame(args.out)
    else:
        choice = PositionOptions(args.one_per_class, args.sample, args.test_fraction, args.seed)
        rows = export.export_positions(args.out, args.games or [Game(3, 3, 3)], choice)
    if args.json:
        print_json({"format": 1, "file": args.out, "dataset": args.format, "rows": rows})
    elif args.out != "-":
        err.print(printable(f"Wrote {rows:,} row{'s' * (rows != 1)} of {args.format} data to {args.out}"))
    return 0


def _add_audit(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="orders, endgame or positions data, gzipped or not; - is standard input")
    text = f"list up to N findings of each kind (default {_LIMIT_IN_TEXT}, or {_LIMIT_IN_JSON} with --json)"
    add("--limit", type=options.whole_number, metavar="N", help=text)
    options.add_json(parser)
    add = parser.add_argument_group("for a file that does not say").add_argument
    add("--labels", nargs=2, metavar=("WON", "NOT_WON"), help="endgame: the labels for whether X has won")
    add("--marks", nargs=3, metavar=("X", "O", "BLANK"), help="endgame: how the cells are written")
    add("--games", type=options.game, metavar="G", help="positions: the game, if no column names it")


def _audit(args: Namespace) -> int:
    from harness.tools.datasets.audit import Hints, as_json, as_text, audit

    for option, words in ("--labels", args.labels), ("--marks", args.marks):
        if words and len({word.strip().lower() for word in words}) < len(words):
            raise UsageError(f"{option} needs {len(words)} different words")
    limit = (_LIMIT_IN_JSON if args.json else _LIMIT_IN_TEXT) if args.limit is None else args.limit
    with progress("Auditing", None) as advance:
        result = audit(args.file, limit, Hints(args.games, args.labels, args.marks), advance)
    if args.json:
        print_json(as_json(result))
    else:
        _print(as_text(result))
    return 1 if result.log.wrong else 0


def _add_train(parser: ArgumentParser) -> None:
    from harness.tools.datasets.training.train import Recipe

    usual, add, number = Recipe(), parser.add_argument, options.positive_integer
    text = "the folder for the weights and charts (default %(default)s)"
    add("--out", type=Path, default=Path("reports/network"), metavar="DIR", help=text)
    text = f"the size of each hidden layer (default {' '.join(map(str, usual.hidden))})"
    add("--hidden", nargs="+", type=number, default=usual.hidden, metavar="UNITS", help=text)
    add("--epochs", type=number, default=usual.epochs, metavar="N", help="passes over the data (default %(default)s)")
    add("--sample", type=number, metavar="N", help="learn from at most N of the training lists")
    options.add_seed(parser)
    options.add_json(parser)


def _train(args: Namespace) -> int:
    require_extra("sklearn", "learn", "dataset train")
    from harness.run.folder import RunFolder
    from harness.tools.datasets.training import report
    from harness.tools.datasets.training.train import Recipe, train

    if len(args.hidden) > _MAX_LAYERS or max(args.hidden) > _MAX_UNITS:
        raise UsageError(f"--hidden takes up to {_MAX_LAYERS} layers of up to {_MAX_UNITS} units")
    if args.out.suffix.lower() == ".npz":
        raise UsageError(f"--out names a folder for the weights and charts, not a file like {args.out}")
    with RunFolder(args.out) as folder, progress("Training", args.epochs) as advance:
        folder.require_room_for(["weights.npz", "training.json"])
        training = train(Recipe(tuple(args.hidden), args.epochs, args.sample, args.seed), advance)
        folder.write(report.files(training))
    if args.json:
        print_json(report.document(training))
    else:
        _print(report.text(training, args.out))
    return 0


def _fraction(text: str) -> float:
    if (number := options.positive_number(text)) >= 1:
        raise ArgumentTypeError(f"{text!r} is not a fraction between 0 and 1, such as 0.2")
    return number


def _print(lines: Iterable[str]) -> None:
    out.print(printable("\n".join(lines)))
