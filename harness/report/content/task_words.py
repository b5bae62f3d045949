"""What a report calls each task, game and series."""

from dataclasses import dataclass

from harness.games.notation import parse_game
from harness.terms import Task
from strategies.game import RuleSet


@dataclass(frozen=True)
class TaskWords:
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
    if game.rules not in (RuleSet.MNK, RuleSet.TWIST):
        return ""
    turns = ", and each move turns a quadrant" if game.rules is RuleSet.TWIST else ""
    return f"{name} is the {game.rows} by {game.cols} board where {game.k} in a row wins{turns}."


def series_in_words(name: str) -> str:
    k = name.removeprefix("k = ")
    if k == "n":
        return "k = n means that it takes a full line, n in a row, to win on an n by n board."
    return f"{name} means that {k} in a row wins, however large the board." if k.isdigit() else ""
