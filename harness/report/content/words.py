"""What a report calls each task, game and series, each part of its page, and the run that made it."""

import re
import shlex
import zlib
from typing import NamedTuple

from harness.games.notation import parse_game
from harness.report.content.numbers import shorten
from harness.results import Results
from harness.terms import Task
from harness.tournament_results import TournamentResults
from strategies.game import Rules

_LONGEST_COMMAND = 400


class TaskWords(NamedTuple):
    title: str
    noun: str
    """One strategy at this task."""
    unit: str
    """The piece of work that one time is for."""
    question: str = ""
    """What a strategy at this task answers."""


_WORDS = {
    Task.WIN_CHECK: TaskWords("Win checks", "win check", "move", "Has that move won?"),
    Task.MOVE_SELECTION: TaskWords("Move selectors", "move selector", "choice", "Which move is best?"),
    Task.ENCODING: TaskWords("Encodings", "encoding", "position"),
    Task.WHOLE_GAME: TaskWords("Whole games", "program", "game"),
}


def task_words(task: Task) -> TaskWords:
    return _WORDS.get(task) or TaskWords(task.replace("-", " ").capitalize(), f"{task} contestant", "call")


def game_in_words(name: str) -> str:
    """As in `4x4k3 is the 4 by 4 board where 3 in a row wins.`"""
    game = parse_game(name)
    if game.rules not in (Rules.MNK, Rules.TWIST):
        return ""
    turns = ", and each move turns a quadrant" if game.rules is Rules.TWIST else ""
    return f"{name} is the {game.rows} by {game.cols} board where {game.k} in a row wins{turns}."


def series_in_words(name: str) -> str:
    k = name.removeprefix("k = ")
    if k == "n":
        return "k = n means that it takes a full line, n in a row, to win on an n by n board."
    return f"{name} means that {k} in a row wins, however large the board." if k.isdigit() else ""


def slug(*parts: str | None) -> str:
    """For the name of a file, or of a part of the page that the harness named."""
    return re.sub(r"[^a-z0-9]+", "-", "-".join(filter(None, parts)).lower()).strip("-")


def anchor(*parts: str | None) -> str:
    """The id of a part of the page. Names that differ only in their punctuation get different ones."""
    text = "-".join(filter(None, parts))
    return text if slug(text) == text else f"{slug(text)[:60]}-{zlib.crc32(ascii(text).encode()):x}"


def made_by(run: Results | TournamentResults) -> str:
    """What a reader needs to make a report or a figure again."""
    command = shorten(shlex.join(["mnk-harness", run.command, *run.arguments]), _LONGEST_COMMAND)
    seed = run.settings.seed if isinstance(run, Results) else run.seed
    version = run.environment.versions.get("mnk-harness")
    facts = f"seed {seed}", run.environment.python, version and f"mnk-harness {version}"
    return f"Measured by {command} ({', '.join(filter(None, facts))})."
