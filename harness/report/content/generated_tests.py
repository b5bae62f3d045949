"""A test to save and run, which fails until the fault is mended.

A script's test needs only Python: its body is in the results, and its helpers are copied in. A class that is built on
`Strategy` needs the harness anyway, and gets a pytest case.
"""

import json
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from harness.games.notation import parse_game
from harness.games.referee import Referee
from harness.results import Counterexample, Row
from harness.system import standalone
from harness.system.run_files import START_OF_A_TEST
from harness.terms import Task, Verdict
from strategies import O, X

_SEEDS = 20
_SECONDS_TO_SOLVE = 10
"""The search by threats ends within this. The prover, on a position that is not plainly lost, may never end."""
_FILE = '''{start} {name}.py, and run: python {name}.py"""


def {name}():
{body}


# The rest runs your program for the test, and you need not read it.

{helpers}


if __name__ == "__main__":
    {name}()
    print("Passed: this fault no longer shows.")
'''


@dataclass(frozen=True)
class GeneratedTest:
    title: str
    how_to_run: str
    code: str


def generated_test(row: Row) -> GeneratedTest | None:
    if row.test:
        name = f"test_{str(row.task).replace('-', '_')}"
        how_to_run = (
            f"Save it as {name}.py in the folder of your program, and run it there with: python {name}.py\n"
            'It needs nothing but Python. It ends with an error now, and says "Passed" once the fault is mended.'
            ' If it cannot read what your program then does, it says "Cannot tell".'
        )
        return GeneratedTest("A test that fails until this is mended", how_to_run, _standalone(name, row.test))
    is_of_an_earlier_release = row.test is None and row.counterexample is not None
    if (is_of_an_earlier_release or not row.reading) and (code := pytest_case(row)):
        how_to_run = "Paste it into a test file, and run pytest in the folder that its path starts from."
        return GeneratedTest("A pytest case for those who have mnk-harness installed", how_to_run, code)
    return None


def _standalone(name: str, body: str) -> str:
    helpers, body = standalone.helpers_for(body), textwrap.indent(body, "    ")
    return _FILE.format(start=START_OF_A_TEST, name=name, body=body, helpers=helpers)


def pytest_case(row: Row, label: str = "") -> str | None:
    """`label` ends its name. Where no right moves are listed, the test asks `solve` about the one that is chosen."""
    if row.game is None or not row.verdict.is_fault or row.task not in (Task.WIN_CHECK, Task.MOVE_SELECTION):
        return None
    example = row.counterexample
    if example is None or not _can_replay(row, example):
        target = _quoted(row.strategy if row.reading or not row.source else row.source)
        return _module(
            row, ["from harness import assert_correct"], [f"assert_correct({target}, games=[{_quoted(row.game)}])"]
        )
    replay = [*_earlier(example), *(_choice(example) if row.task == Task.MOVE_SELECTION else _claim(row, example))]
    if example.seed is not None:  # further seeds catch a selector with a generator of its own
        loop = f"for seed in range({example.seed}, {example.seed + _SEEDS}):"
        replay = [loop, *(f"    {line}" for line in ("random.seed(seed)", *replay))]
    body = [f"make, game = load({_target(row)}), Game.parse({_quoted(row.game)})", "make.prepare(game)", *replay]
    imports = ["import random", ""] if example.seed is not None else []
    names = "load"
    if example.expected == ():
        body, names = ["chosen = set()", *body, *_none_loses(example)], "UsageError, load, solve"
    return _module(row, [*imports, f"from harness import {names}", "from strategies import Game, O, X"], body, label)


def _can_replay(row: Row, example: Counterexample) -> bool:
    """A crash or a hang would take the user's test run with it, and some faults do not show in one answer."""
    if row.verdict is not Verdict.WRONG or not example.reproduced or row.reading:
        return False
    if row.task == Task.WIN_CHECK:
        return True
    return not example.earlier and isinstance(example.expected, tuple) and example.got not in example.expected


def _module(row: Row, imports: list[str], body: list[str], label: str = "") -> str:
    name = re.sub(r"[^a-z0-9]+", "_", f"{row.strategy} on {row.game} {label}".lower()).strip("_")
    return "\n".join([*imports, "", "", f"def test_{name}():", textwrap.indent("\n".join(body), "    "), ""])


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False) if text.isprintable() else ascii(text)


def _target(row: Row) -> str:
    if row.source is None or row.strategy.startswith(f"{row.source}:"):
        return _quoted(row.strategy)
    return f"{_quoted(row.source)}, {_quoted(row.strategy)}"


def _assign(name: str, moves: Sequence[int]) -> list[str]:
    line = f"{name} = {list(moves)}"
    if len(line) <= 84:
        return [line]
    return [
        f"{name} = [",
        *textwrap.wrap(", ".join(map(str, moves)) + ",", 84, initial_indent="    ", subsequent_indent="    "),
        "]",
    ]


def _earlier(example: Counterexample) -> list[str]:
    """Ends with `strategy` on the empty board."""
    lines = ["strategy = make(game)"] if example.taken_back else []
    for moves in example.earlier:
        lines += _assign("earlier", moves)
        lines += [] if example.taken_back else ["other = make(game)"]
        player = "strategy" if example.taken_back else "other"
        lines += ["for turn, cell in enumerate(earlier):", f"    {player}.play(cell, O if turn % 2 else X)"]
        if example.taken_back:
            lines += [
                "for turn, cell in reversed(list(enumerate(earlier))):",
                "    strategy.undo(cell, O if turn % 2 else X)",
            ]
    return lines if example.taken_back else [*lines, "strategy = make(game)"]


def _claim(row: Row, example: Counterexample) -> list[str]:
    won = Referee(parse_game(row.game or ""), example.moves).outcome == (X if len(example.moves) % 2 else O)
    return [
        *_assign("moves", example.moves),
        "for turn, cell in enumerate(moves):",
        "    answer = strategy.play(cell, O if turn % 2 else X)",
        'assert answer, "the last move wins"' if won else 'assert not answer, "the last move does not win"',
    ]


def _choice(example: Counterexample) -> list[str]:
    lines = [*_assign("moves", example.moves), "for turn, move in enumerate(moves):"]
    if example.asked_at:
        lines += [f"    if turn in {list(example.asked_at)}:", "        strategy.choose(O if turn % 2 else X)"]
    lines.append("    strategy.play(move, O if turn % 2 else X)")
    choice = f"strategy.choose({'O' if len(example.moves) % 2 else 'X'})"
    if isinstance(example.expected, tuple) and example.expected:
        return [*lines, *_assign("right", example.expected), f"assert {choice} in right"]
    return [*lines, f"chosen.add({choice})"]


def _none_loses(example: Counterexample) -> list[str]:
    mover, other = ("O", "X") if len(example.moves) % 2 else ("X", "O")
    return [
        f'assert {example.got} not in chosen, "this move loses"',
        "for move in chosen:",
        f"    strategy.play(move, {mover})  # an illegal move fails here",
        f"    strategy.undo(move, {mover})",
        "    try:",
        f"        value = solve(game, moves=[*moves, move], value_only=True, timeout={_SECONDS_TO_SOLVE}).value",
        "    except UsageError:  # no forced win was found",
        "        continue",
        f'    assert value != {other}, f"the move {{move}} loses"',
    ]
