"""Saying how a file was read, and how to settle a reading that is in doubt."""

from textwrap import shorten
from typing import Any

from harness.terms import Task, Verdict
from harness.user_scripts.conventions.boards import BoardLayout
from harness.user_scripts.conventions.calls import Call, Instance, Leaf, Place
from harness.user_scripts.conventions.observe import Channel
from harness.user_scripts.conventions.options import NUMBERED, Role
from harness.user_scripts.conventions.reading import WinQuery
from harness.user_scripts.conventions.win_answers import Meaning
from harness.user_scripts.interface import FoundFunction
from strategies import Game

_WRAPPERS = {
    Task.WIN_CHECK: """\
    def winner(board):  # 3 lists of 3 cells: "X", "O" or None
        return ...      # call your code, and return "X", "O" or None""",
    Task.MOVE_SELECTION: """\
    def best_move(board, mark):  # 3 lists of 3 cells: "X", "O" or None
        return ...               # call your code, and return (row, col)""",
}


def refusal(
    function: str | None, task: Task | None, reason: str, game: Game | None = None, read: str = ""
) -> FoundFunction:
    name = "Name the function as FILE.py:FUNCTION, state" if function is None else "State"
    options = "--board, --blank, --marks" + (", --call and --move" if task is Task.MOVE_SELECTION else " and --call")
    settle = f"{name} the convention with {options}, or add a wrapper"
    message = f"{reason} {settle} and name that:\n\n{_WRAPPERS[task or Task.WIN_CHECK]}"
    return FoundFunction(
        function=function, task=task, game=game, refusal=Verdict.UNSUPPORTED, message=message, reading=read or None
    )


def board(call: Call) -> str:
    layout, marks = call.layout, f"marks {call.marks[0]!r} and {call.marks[1]!r}"
    size = f"{layout.rows}x{layout.cols}"
    length = f", {call.game.k} in a row" * (call.game.k != min(layout.rows, layout.cols))
    if not isinstance(layout, BoardLayout):
        return f"{size}, {layout}{length}"
    blank = "each blank its own number" if layout.blank == NUMBERED else f"blank {layout.blank!r}"
    return f"{size} {layout}, {blank}, {marks}{length}"


def signature(call: Call) -> str:
    """`check(board, mark) with board in the global grid`."""
    is_method = "." in call.function and bool(call.arguments) and isinstance(call.arguments[0], Instance)
    text = f"{call.function}({', '.join(map(_input, call.arguments[is_method:]))})"
    parts = [_variable(call, place) for place, value in call.state if isinstance(value, Leaf)]
    state = [f"the {'cells' if len(parts) == 9 else 'rows'} in {parts[0]} to {parts[-1]}"] if parts else []
    state += [f"{_input(it)} in {_variable(call, place)}" for place, it in call.state if not isinstance(it, Leaf)]
    return f"{text} with {' and '.join(state)}" if state else text


def query(asked: WinQuery) -> str:
    source, said = asked.answers.source, []
    for meaning in Meaning:
        words = [word.text for word, it in asked.answers.entries if it is meaning]
        if words:
            first = words[0].partition(" / ")[0] if source is Channel.PRINTED else words[0]
            shown = repr(shorten(first, 40, placeholder="...")) if source is Channel.PRINTED else first
            shown = shown if first else "nothing"
            said.append(f"{shown}{' or the like' * (len(words) > 1)} for {_SHORT[meaning]}")
    verb = "returns" if source is Channel.RESULT else "prints"
    verb = f"sets {_variable(asked.call, source)} to" if isinstance(source, tuple) else verb
    return f"{signature(asked.call)} {'makes the move and ' * asked.call.makes_move}{verb} {', '.join(said)}"


_SHORT = {
    Meaning.NOTHING: "no win",
    Meaning.X_WON: "X's win",
    Meaning.O_WON: "O's win",
    Meaning.WIN: "a win",
    Meaning.DRAW: "a draw",
    Meaning.OVER: "a win or a draw",
}


def _input(value: Any) -> str:
    if isinstance(value, Role):
        return value.value
    if isinstance(value, Instance):
        return f"a {value.kind}"
    return "an empty container" if isinstance(getattr(value, "kind", 0), type) else _constant(value)


def _constant(value: Any) -> str:
    return repr(value) if hasattr(value, "kind") else str(getattr(value, "name", None) or repr(value))


def _variable(call: Call, place: Place) -> str:
    root = place[0]
    return "`" + ".".join([call.arguments[root].kind if isinstance(root, int) else root, *map(str, place[1:])]) + "`"
