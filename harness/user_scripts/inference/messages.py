"""Saying how a file was read, and how to settle a reading that is in doubt."""

from textwrap import shorten
from typing import Any

from harness.terms import Task, Verdict
from harness.user_scripts.conventions.boards import BoardForm, CellSet
from harness.user_scripts.conventions.calls import Absent, BySide, Call, Default, Global, Instance, Leaf, Literal, Place
from harness.user_scripts.conventions.driven import Driven
from harness.user_scripts.conventions.move_answers import Decoder
from harness.user_scripts.conventions.observe import Channel, places_of
from harness.user_scripts.conventions.options import NUMBERED, Role
from harness.user_scripts.conventions.played import Played
from harness.user_scripts.conventions.reading import WinQuery
from harness.user_scripts.conventions.win_answers import NO_CALL, Meaning
from harness.user_scripts.interface import FoundFunction
from harness.user_scripts.outline import Routine
from strategies import Game, X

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


def finding(routine: Routine, task: Task, call: Call, recipe: object, reading: str, name: str = "") -> FoundFunction:
    when = " after each move" if task is Task.WIN_CHECK else ""
    given = "with the setting up of its board" if call.makes_move else "on a board that is already in its own form"
    return FoundFunction(
        function=name or routine.name,
        task=task,
        game=call.game,
        recipe=recipe,
        reading=reading,
        timed=f"one call of {name or routine.name}(){when}, {given}",
        description=routine.doc.partition("\n")[0],
        cell_names=tuple(str(call.form.key(cell)) for cell in range(call.game.cells)),
        defined_in=routine.code.co_filename,
    )


def board(call: Call) -> str:
    form, marks = call.form, f"marks {call.marks[0]!r} and {call.marks[1]!r}"
    length = f", {call.game.k} in a row" * (call.game.k != min(form.rows, form.cols))
    if isinstance(form, CellSet | Played):
        return f"{form.rows}x{form.cols}, {form}{length}"
    blank = "each blank its own number" if form.blank == NUMBERED else f"blank {form.blank!r}"
    return f"{form.rows}x{form.cols} {form}, {blank}, {marks}{length}"


def signature(call: Call) -> str:
    """`check(board, mark) with board in `grid``."""
    first = call.arguments[0] if "." in call.function and call.arguments else None
    is_method = isinstance(first, Instance) or (first is Role.BOARD and isinstance(call.form, Driven))
    given = "..." if isinstance(call.form, Played) else ", ".join(map(_input, call.arguments[is_method:]))
    text = f"{call.function}({given})"
    parts = [_variable(call, place) for place, value in call.state if isinstance(value, Leaf)]
    state = [f"the {'cells' if len(parts) == 9 else 'rows'} in {parts[0]} to {parts[-1]}"] if parts else []
    shown = [(place, value) for place, value in call.state if not isinstance(value, Leaf | Instance | Literal)]
    state += [f"{_input(value)} in {_variable(call, place)}" for place, value in shown]
    return f"{text} with {' and '.join(state)}" if state else text


def query(asked: WinQuery) -> str:
    source, said = asked.answers.source, []
    for meaning in Meaning:
        if words := [answer.text for answer, meant in asked.answers.entries if meant is meaning and answer != NO_CALL]:
            first = words[0].partition(" / ")[0] if source is Channel.PRINTED else words[0]
            shown = repr(shorten(first, 40, placeholder="...")) if source is Channel.PRINTED else first
            said.append(f"{shown if first else 'nothing'}{' or the like' * (len(words) > 1)} for {meaning.value}")
    said += [f"and means to announce a draw on line {asked.draw_line}"] if asked.draw_line else []
    said += ["and a position that its replies do not reach is left out"] * asked.call.replies
    verb = "returns" if source is Channel.RESULT else "prints"
    variables = [_variable(asked.call, place) for place in places_of([source]) if isinstance(place, tuple)]
    verb = f"sets {' and '.join(variables)} to" if variables else verb
    moves = "makes the move, and a reply of its own choice, and " if asked.call.replies else "makes the move and "
    return f"{signature(asked.call)} {moves * asked.call.makes_move}{verb} {', '.join(said)}"


def selector(sides: list[tuple[int, Call, Decoder]]) -> str:
    side, call, decoder = sides[0]
    only = f", playing {'first' if side == X else 'second'} only" if len(sides) == 1 else ""
    other = f"; as the second player, {signature(sides[-1][1])}" if signature(sides[-1][1]) != signature(call) else ""
    return f"{board(call)}; {signature(call)} {decoder}{only}{other}"


def _input(value: Any) -> str:
    if isinstance(value, Role | BoardForm):
        return value.value if isinstance(value, Role) else "board"
    if isinstance(value, BySide):
        return " or ".join(dict.fromkeys(map(_input, (value.first, value.second))))
    return value.name if isinstance(value, Absent | Default | Global | Literal) else repr(value)


def _variable(call: Call, place: Place) -> str:
    given = dict(call.inputs).get(place[:1]) if isinstance(place[0], int) else place[0]
    root = getattr(given, "first", given)  # each player may have an object of their own
    return "`" + ".".join([getattr(root, "kind", str(root or "self")), *map(str, place[1:])]) + "`"
