"""Saying how a file was read, and how to settle a reading that is in doubt."""

from textwrap import shorten
from typing import Any

from harness.terms import Task, Verdict
from harness.user_scripts.conventions.boards import BoardForm, CellSet
from harness.user_scripts.conventions.calls import Absent, BySide, Call, Default, Global, Instance, Leaf, Literal, Place
from harness.user_scripts.conventions.move_answers import Decoder
from harness.user_scripts.conventions.observe import Channel, places_of
from harness.user_scripts.conventions.options import NUMBERED, Role
from harness.user_scripts.conventions.played import Driven, Played
from harness.user_scripts.conventions.reading import Assumption, Doubt, WinQuery
from harness.user_scripts.conventions.win_answers import NO_CALL, Meaning
from harness.user_scripts.interface import FoundFunction
from harness.user_scripts.outline import Routine
from strategies import Game, X

_ADD = "You can also add a wrapper and name that:\n\n"
_WHEN = {
    Meaning.NOTHING: "while nobody has won",
    Meaning.X_WON: "when the first player has won",
    Meaning.O_WON: "when the second player has won",
    Meaning.WIN: "after a win",
    Meaning.DRAW: "for a draw",
    Meaning.OVER: "when the game is over",
}
_ROLES_IN_WORDS = {
    Role.MARK: "the player's mark",
    Role.OTHER: "the opponent's mark",
    Role.PLAYED: "the number of moves",
    Role.TURN: "the number of moves plus one",
    Role.EARLIER: "the number of moves less one",
    Role.LEFT: "the number of free cells",
    Role.FREE: "the free cells",
    Role.IS_FIRST: "True for the first player",
    Role.IS_SECOND: "True for the second player",
}
_WRAPPERS = {
    Task.WIN_CHECK: """\
    def winner(board):  # 3 lists of 3 cells: "X", "O" or None
        return ...      # call your code, and return "X", "O" or None""",
    Task.MOVE_SELECTION: """\
    def best_move(board, mark):  # 3 lists of 3 cells: "X", "O" or None
        return ...               # call your code, and return (row, col)""",
}


def withheld(function: str | None, task: Task, doubt: Doubt, game: Game | None = None, read: str = "") -> FoundFunction:
    message = str(doubt) if doubt.about in (Assumption.SIZE, Assumption.SIDE) else f"{doubt} {_ADD}{_WRAPPERS[task]}"
    return FoundFunction(
        function=function, task=task, game=game, refusal=Verdict.UNSUPPORTED, message=message, reading=read or None
    )


def nothing_found(sentence: str) -> FoundFunction:
    advice = "Name a function as FILE.py:FUNCTION, or add a wrapper and name that:"
    message = f"{sentence} {advice}\n\n{_WRAPPERS[Task.WIN_CHECK]}"
    return FoundFunction(function=None, task=None, game=None, refusal=Verdict.UNSUPPORTED, message=message)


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
    """Words to follow "Read as:", and then a sentence about the cells."""
    form, (first, second) = call.form, call.marks
    run = f" with {call.game.k} in a row to win" * (call.game.k != min(form.rows, form.cols))
    words = f"a {form.rows}x{form.cols} board{run}, {form}."
    if isinstance(form, CellSet | Played):
        return words
    blank = "its own number" if form.blank == NUMBERED else repr(form.blank)
    return f"{words} A free cell holds {blank}, the first player's mark is {first!r}, and the second's is {second!r}."


def signature(call: Call) -> str:
    """As the subject of a sentence: `check(mark), with the board in `grid`,`."""
    first = call.arguments[0] if call.arguments else None
    holder = call.form.holder if first is Role.BOARD and isinstance(call.form, Driven) else first
    is_method = isinstance(holder, Instance) and call.function.startswith(f"{holder.kind}.")
    given = "..." if isinstance(call.form, Played) else ", ".join(map(_input, call.arguments[is_method:]))
    parts = [_variable(call, place) for place, value in call.state if isinstance(value, Leaf)]
    state = [f"the {'cells' if len(parts) == 9 else 'rows'} in {parts[0]} to {parts[-1]}"] if parts else []
    shown = [(place, value) for place, value in call.state if not isinstance(value, Leaf | Instance | Literal)]
    state += [f"{_held(value)} in {_variable(call, place)}" for place, value in shown]
    return f"{call.function}({given})" + (f", with {' and '.join(state)}," if state else "")


def query(asked: WinQuery) -> str:
    call, source, said = asked.call, asked.answers.source, []
    for meaning, when in _WHEN.items():
        if words := [answer.text for answer, meant in asked.answers.entries if meant is meaning and answer != NO_CALL]:
            first = words[0].partition(" / ")[0] if source is Channel.PRINTED else words[0]
            shown = repr(shorten(first, 40, placeholder="...")) if source is Channel.PRINTED else first
            said.append(f"{shown if first else 'nothing'}{' or the like' if len(words) > 1 else ''} {when}")
    variables = [_variable(call, place) for place in places_of([source]) if isinstance(place, tuple)]
    verb = f"sets {' and '.join(variables)} to" if variables else "returns" if source is Channel.RESULT else "prints"
    move = "makes the move and a reply, and " if call.replies else "makes the move and " if call.makes_move else ""
    words = [f"{signature(call)} {move}{verb} {', and '.join(filter(None, [', '.join(said[:-1]), *said[-1:]]))}."]
    if asked.draw_line:
        words.append(f"Line {asked.draw_line} is meant to announce a draw.")
    if call.replies:
        words.append("A position that its replies do not reach is left out.")
    return " ".join(words)


def selector(sides: list[tuple[int, Call, Decoder]]) -> str:
    side, call, decoder = sides[0]
    plays = "both sides" if len(sides) == 2 else f"only the side that moves {'first' if side == X else 'second'}"
    other = signature(sides[-1][1]).removesuffix(",")
    second = f" As the second player, it is called as {other}." if other != signature(call).removesuffix(",") else ""
    return f"{board(call)} {signature(call)} {decoder}. It plays {plays}.{second}"


def _held(value: Any) -> str:
    return _ROLES_IN_WORDS.get(value, f"the {value.value}") if isinstance(value, Role) else _input(value)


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
