"""The tasks, in the order in which a run takes them."""

from harness.tasks.base import TaskDefinition
from harness.tasks.encoding.task import EncodingTask
from harness.tasks.move_selection.task import MoveSelectionTask
from harness.tasks.whole_game.task import WholeGameTask
from harness.tasks.win_check.task import WinCheckTask
from harness.terms import Task

TASKS: dict[Task, TaskDefinition] = {
    task.key: task for task in (WinCheckTask(), MoveSelectionTask(), EncodingTask(), WholeGameTask())
}
"""A class that several tasks accept competes at the last of them."""
