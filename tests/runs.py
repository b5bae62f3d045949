"""Running the judge on the specimens, and reading the marks in them."""

from contextlib import chdir, closing
from pathlib import Path

from harness.loading import sources
from harness.run.journal import Journal
from harness.run.pipeline import Pipeline
from harness.run.request import Request
from harness.settings import Settings
from harness.workers.runner import LocalExecutor
from strategies import Game

SPECIMENS = Path(__file__).with_name("specimens")


def judged(*paths, folder=SPECIMENS, games=(), only=(), **settings):
    """The rows of a `check` in that folder, by strategy."""
    with chdir(folder), closing(LocalExecutor()) as executor:
        request = Request(
            command="check",
            given=tuple(sources.named(paths)),
            only=only,
            games=tuple(map(Game.parse, games)),
            settings=Settings(**settings),
        )
        return {row.strategy: row for row in Pipeline(request, executor).carry_out(Journal()).results}


def may_write_to(path):
    """Source text with which a test's strategy lifts the worker's guard from one path, to leave word for the test."""
    return f"from harness.user_scripts.execution import guard\nguard._workers_caches += ({str(path.resolve())!r},)\n"


def marked(file, mark):
    """`file:line` of the specimen's line that has the comment `# line: MARK`."""
    lines = (SPECIMENS / file).read_text(encoding="utf-8").splitlines()
    (number,) = [number for number, line in enumerate(lines, 1) if f"# line: {mark} " in f"{line} "]
    return f"{file}:{number}"


def lines_of(game):
    """Every run of k cells, worked out without the code under test."""
    runs = (
        [(row + i * down, col + i * across) for i in range(game.k)]
        for row in range(game.rows)
        for col in range(game.cols)
        for down, across in ((0, 1), (1, 0), (1, 1), (1, -1))
    )
    inside = (run for run in runs if run[-1][0] < game.rows and 0 <= run[-1][1] < game.cols)
    return {frozenset(row * game.cols + col for row, col in run) for run in inside}


def wins(lines, moves):
    """Has the player of the last move a line?"""
    own = set(moves[::-2])
    return any(line <= own for line in lines)


def is_legal(game, lines, moves):
    distinct = len(set(moves)) == len(moves) and all(0 <= move < game.cells for move in moves)
    return distinct and not wins(lines, moves[:-1]) and not wins(lines, moves[:-2])
