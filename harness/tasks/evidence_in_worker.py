"""The worker's side of `evidence`: it puts the question again under a trace, and writes it down as a test."""

import ast
import builtins
import codecs
import random
import textwrap
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from harness.games.referee import Referee
from harness.loading import dependencies
from harness.loading.contestant import Code
from harness.system import heartbeat, standalone
from harness.system.standalone.definitions import imported_by
from harness.system.text_input import encoding_of
from harness.tasks.deciding_lines import A_CELL, Line, Trace, TracedAnswer, quoted
from harness.tasks.replay import Moves, move_to, to_move
from harness.terms import Task
from harness.user_scripts import console
from harness.user_scripts.console import GameLoop, Script
from harness.user_scripts.console.program import Screen
from harness.user_scripts.conventions import observe, written_tests
from harness.user_scripts.conventions.calls import Place
from harness.user_scripts.conventions.move_answers import IN_PLACE
from harness.user_scripts.conventions.probes import CLASSIC
from harness.user_scripts.conventions.written_calls import Unwritable
from harness.user_scripts.execution import definitions, safe_builtins, source
from harness.user_scripts.interface import BoardAdapter
from harness.workers.session import Session, reseed
from strategies import X

_SEEDS = 20
"""A selector that uses chance is asked so often, since a mend may change what it draws."""
_STOOD_IN_FOR = (safe_builtins.NEVER_IMPORTED | {*safe_builtins.STAND_INS}) - {"getpass", "tabulate", "graphics"}
"""The test needs what the first two do, and the last is often a student's own module."""


class Question(NamedTuple):
    moves: Moves
    earlier: tuple[Moves, ...]
    """The positions that it must be asked about first."""
    right: Moves
    seed: int | None
    task: Task
    is_answered: bool
    """False for a crash or a hang, which is not made to happen here."""


def keys(session: Session, loop: Code, moves: Moves, reply: Sequence[object]) -> tuple[tuple[str, ...], ...]:
    """What to type for these moves, and for each cell, if the program plays them and makes the computer's `reply`."""
    assert isinstance(loop.recipe, GameLoop)
    dependencies.admit(loop)
    program = Script(Path(loop.path or ""))
    for controls in loop.recipe.controls if session.game == CLASSIC else ():
        if controls.computer == (to_move(moves) if reply else None):
            typed = moves[controls.computer == X :: 2] if reply else moves
            for turn in console.play(program, controls, typed).turns:
                if turn.moves == (*moves, *reply):
                    return turn.screen.keys, controls.cell_names
    return (), ()


def test(session: Session, question: Question) -> str:
    """The body of a test that needs only Python, or nothing if none can be written."""
    assert session.code is not None
    with suppress(Unwritable):
        return "\n".join([f"program = Definitions({Path(session.code.path or '').name!r})", *_test(session, question)])
    return ""


def passes(session: Session, test: str) -> bool:
    """Does a test's body miss the fault? It may say that all is well, or break down so that no mend would help."""
    assert session.code is not None
    path, test = Path(session.code.path or ""), prepared(test, session.code)
    names: dict[str, Any] = {"__file__": str(path)}
    exec(standalone.helpers_for(test), names)
    names["find"] = lambda name: path
    try:
        exec(f"def test():\n{textwrap.indent(test, '    ')}\ntest()", names)
    except (AssertionError, ImportError):  # the student may have a package that is not installed here
        return False
    except SystemExit:  # it cannot tell
        return True
    except Exception:
        return "assert " in test  # the test of a crash asserts nothing
    return True


def prepared(test: str, code: Code) -> str:
    """A test's body, after any lines that give the code's encoding and stand in for its windows or colours."""
    encodings, modules, names = set[str](), set[str](), set[str]()
    for file in dependencies.files_used_by(code):
        with suppress(OSError, SyntaxError):
            if str(file) == code.path or file.suffix == ".py":
                encodings.add(codecs.lookup(encoding_of(file.read_bytes())).name)
                parsed = definitions.plan(source.read(file), str(file))
                nodes = list(ast.walk(parsed.tree))
                modules.update(module for node in nodes for module in imported_by(node))
                if any(isinstance(node, ast.alias) and node.name == "*" for node in nodes):
                    names |= parsed.undefined - {*dir(builtins), *dir(random)}
    lines = [f"ENCODINGS.append({each!r})" for each in sorted(encodings - {"utf-8", "utf-8-sig"})]
    if chosen := sorted(module for module in modules if module.partition(".")[0] in _STOOD_IN_FOR):
        lines.append(f"stand_in({chosen}, {sorted(names)})")
    return "\n".join([*lines, test])


def deciding_lines(session: Session, question: Question) -> tuple[list[Line], bool]:
    """Those lines, and whether it was a `return` that gave the answer."""
    reseed(question.seed or 0)
    strategy, moves, trace = session.instance(), question.moves, Trace(session.code)
    is_choice = question.task is Task.MOVE_SELECTION
    if is_choice or not isinstance(strategy, BoardAdapter):
        move_to(strategy, (), moves if is_choice else moves[:-1])
    reseed(question.seed or 0)
    trace.start()
    try:
        if is_choice:
            strategy.choose(to_move(moves))
        elif isinstance(strategy, BoardAdapter):
            strategy.claim(moves)
        else:
            strategy.play(moves[-1], -to_move(moves))
    finally:
        trace.stop()
    places = _places_of_the_answer(getattr(strategy, "recipe", None))
    words = (strategy.answer,) if observe.Channel.PRINTED in places else ()
    variables = tuple(
        A_CELL if each == IN_PLACE.source and is_choice else str(each[-1]) for each in places if isinstance(each, tuple)
    )
    answer = TracedAnswer(words, variables, is_returned=not (words or variables), is_a_move=is_choice)
    return trace.lines(answer), answer.is_returned and trace.ends_with_a_return


def lines_behind(session: Session, screen: Screen, seed: int, words: Sequence[str], patience: float) -> list[Line]:
    """Type the screen's keys again, and trace what follows the last. `words` are the false ones that it prints."""
    assert session.code is not None
    if screen.place:
        return quoted(session.code, [screen.place])
    left, trace = list(screen.keys), Trace(session.code)

    def typist(output: str) -> str | None:
        heartbeat.beat()
        if not left:
            trace.stop()
            return None
        if len(left) == 1:
            trace.start()
        return left.pop(0)

    try:
        Script(Path(session.code.path or "")).run(typist, seed, patience)
    finally:
        trace.stop()
    return trace.lines(TracedAnswer(words=tuple(words)))


def _places_of_the_answer(recipe: Any) -> list[observe.Channel | Place]:
    queries = getattr(recipe, "queries", ())
    sources = [each[1].decoder.source if isinstance(each, tuple) else each.answers.source for each in queries]
    return observe.places_of(sources)


def _test(session: Session, question: Question) -> list[str]:
    program, recipe, game, moves = session.cls.program, session.cls.recipe, session.game, question.moves
    lines = [line for each in question.earlier for line in written_tests.calls(program, recipe, game, each)]
    if not question.is_answered:
        lines += written_tests.calls(program, recipe, game, moves)
    elif question.task is Task.MOVE_SELECTION:
        lines += written_tests.of_selector(program, recipe, moves, question.right)
    else:
        outcome = Referee(game, moves).outcome
        truth = "nobody has won yet" if outcome is None else "the game is a draw"
        truth = f"the {'first' if outcome == X else 'second'} player has won" if outcome else truth
        lines += written_tests.of_win_check(program, recipe, game, moves, truth)
    if question.seed is None:
        return lines
    last = max(index for index, line in enumerate(lines) if "ask(" in line)
    lines.insert(last, "seed_chance(seed)")
    body = ("    " + line.replace("\n", "\n    ") for line in lines)
    return [f"for seed in range({question.seed}, {question.seed + _SEEDS}):", *body]
