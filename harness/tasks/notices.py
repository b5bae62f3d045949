"""A notice for each win check or player that a user would expect a script to get a row for, and that has none."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from harness.loading.contestant import Code, Contestant
from harness.loading.dependencies import files_of, own_places
from harness.results import Notice, Row
from harness.system import shell
from harness.terms import Task, Verdict
from harness.user_scripts.execution.definitions import callee
from harness.user_scripts.execution.workspace import is_within
from harness.user_scripts.inference.name_hints import CHOOSER
from harness.user_scripts.interface import NOT_JUDGED
from harness.user_scripts.source_outline import SourceOutline, asks_for_input, outline_of

_MOST_NEIGHBOURS = 12
"""A folder with more scripts than this is a collection, not one program."""
_FEW_NEIGHBOURS = 3
_COMPUTER = re.compile(
    r"\b(comput(er|adora?)|cpu|bot|AI|robot?|robô|m[aá]quina|machine|ordinateur|ordenador)\b|компьютер|电脑|컴퓨터",
    re.IGNORECASE,
)
_ONE_OF_TWO = re.compile(r"\((0, 1|1, 2|2)\)$|player|mark|symbol|turn|colou?r", re.IGNORECASE)


def of_omissions(codes: Sequence[Code], contestants: Sequence[Contestant]) -> Iterator[Notice]:
    """They follow from who takes part, so they hold whatever made the reader pass a function over."""
    tasks: dict[Path, set[Task | None]] = defaultdict(set)
    for each in contestants:
        if each.code.path and (each.code.recipe is not None or each.refusal or each.is_game_loop):
            tasks[Path(each.code.path)].add(each.task)
    given, used_by = {Path(code.path) for code in codes if code.path}, cache(files_of)
    for code in codes:
        if (path := Path(code.path or "")) not in tasks or not code.shown or code.attribute or code.command:
            continue
        own = tuple(own_places(code))
        used = used_by(path, own)
        outline = outline_of(used)
        found = tasks[path].union(*(tasks.get(file, set()) - {None} for file in used))  # a module has its own rows
        yield from _of_the_file(code.shown, outline, found)
        beside = {each for each in path.parent.glob("*.py") if is_within(each, own)} - {*used}
        if outline.searching or len(beside) > _MOST_NEIGHBOURS:
            continue
        for other in sorted(beside - given):
            theirs = outline_of([other])
            is_module = len(beside) <= _FEW_NEIGHBOURS and not asks_for_input(theirs.nodes)
            if (name := _player_in(theirs)) and (is_module or not set(used).isdisjoint(used_by(other, own))):
                command = shell.join(["mnk-harness", "check", str(Path(code.shown).with_name(other.name))])
                text = f"{other.name} holds a player, {name}(), that this file does not use. To judge it: {command}"
                yield Notice(code.shown, text, Task.MOVE_SELECTION)


def _of_the_file(shown: str, outline: SourceOutline, found: set[Task | None]) -> Iterator[Notice]:
    advice = f"If there is one, name it as {shown}:FUNCTION."
    has_functions = any(isinstance(node, ast.FunctionDef | ast.Lambda) for node in outline.nodes)
    if (Task.WHOLE_GAME in found or outline.searching) and has_functions and not found & {Task.WIN_CHECK, None}:
        yield Notice(shown, f"No function that checks for a win was found to judge. {advice}", Task.WIN_CHECK)
    if Task.MOVE_SELECTION not in found and (sign := _sign_of_a_computer(outline)):
        text = f"No function that chooses a move was found to judge, though {sign}. {advice}"
        yield Notice(shown, text, Task.MOVE_SELECTION)


def _player_in(outline: SourceOutline) -> str | None:
    """A function that is shaped or named as a computer player."""
    names = [node.name for node in outline.unattended]
    named = [name for name in names if CHOOSER.search(name.lower()) and "test" not in name]
    return next(iter(sorted(outline.searching, key=names.index) or named), None)


def _sign_of_a_computer(outline: SourceOutline) -> str | None:
    """What suggests that the program makes moves of its own."""
    if outline.searching:
        return f"{_player_in(outline)}() is a search"
    for node in outline.every(ast.Constant):
        is_docstring = isinstance(outline.parents[node], ast.Expr)
        if isinstance(node.value, str) and not is_docstring and (word := _COMPUTER.search(node.value)):
            return f"it speaks of {word[0]!r}"
    return "it seems to pick a cell at random" if any(map(_picks_among_many, outline.every(ast.Call))) else None


def _picks_among_many(node: ast.Call) -> bool:
    """A draw between two decides who starts."""
    if callee(node) not in ("choice", "randint", "randrange") or not node.args:
        return False
    items = getattr(node.args[0], "elts", None) or getattr(node.args[0], "value", None)
    return not (isinstance(items, list | str) and len(items) == 2) and not _ONE_OF_TWO.search(ast.unparse(node))


def of_its_computer(game: Row) -> Iterator[Row]:
    """The row of a computer player that can only be played against, from that of the whole game."""
    if game.bad_move is not None:
        reason = "games against it can show it wrong but never right, and ours did not show it wrong"
        yield Row(
            strategy=f"{game.strategy}:(computer)",
            source=game.source,
            task=Task.MOVE_SELECTION,
            game=game.game,
            verdict=Verdict.WRONG if game.bad_move else Verdict.UNSUPPORTED,
            message=game.bad_move or f"{NOT_JUDGED}{reason}.",
        )
