"""What a report calls each task."""

from dataclasses import dataclass

from harness.terms import Task


@dataclass(frozen=True)
class TaskWords:
    title: str
    noun: str
    """One strategy at this task."""
    unit: str
    """The piece of work that one time is for."""


_WORDS = {
    Task.WIN_CHECK: TaskWords("Win checks", "win check", "move"),
    Task.MOVE_SELECTION: TaskWords("Move selectors", "move selector", "choice"),
    Task.ENCODING: TaskWords("Encodings", "encoding", "position"),
}


def task_words(task: Task) -> TaskWords:
    return _WORDS.get(task) or TaskWords(task.replace("-", " ").capitalize(), f"{task} contestant", "call")
