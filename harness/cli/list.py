"""`list`: show the strategies."""

from argparse import ArgumentParser, Namespace
from contextlib import closing

from rich.table import Table
from rich.text import Text

from harness.cli import options
from harness.loading import sources
from harness.run.discovery import gather
from harness.run.request import Request
from harness.system.console import out, print_json, printable
from harness.tasks.registry import TASKS
from harness.workers.runner import LocalExecutor


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="your files, or folders of them, to list as well")
    options.add_json(parser)


def run(args: Namespace) -> int:
    with closing(LocalExecutor()) as executor:
        contestants = gather.gather(Request(command="compare", given=tuple(sources.named(args.paths))), executor)
    contestants = [each for each in contestants if not (each.is_game_loop and each.refusal)]
    if args.json:
        listed = [
            {
                "name": each.name,
                "task": each.task,
                "source": each.source,
                "description": each.message or each.description,
            }
            for each in contestants
        ]
        print_json({"format": 1, "strategies": listed})
        return 0
    for task in *TASKS, None:
        table = Table(box=None, show_header=False, padding=(0, 0, 0, 2))
        table.add_column(min_width=20, overflow="fold")
        table.add_column(overflow="fold")
        for each in (contestant for contestant in contestants if contestant.task is task):
            origin = f" ({each.source})" if each.source and each.source not in each.name else ""
            name = Text(printable(each.name), "bold" if each.source else "")
            table.add_row(name, Text(printable((each.message or each.description) + origin)))
        if table.rows:
            out.print(Text(task or "not loaded", "bold"))
            out.print(table, soft_wrap=False)
    out.print(
        "\nA search runs on any win check that has undo, as in minimax+scan. Start your own with: mnk-harness new NAME"
    )
    return 0
