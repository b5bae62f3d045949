"""A test to paste, which fails until the fault is mended."""

import json
import re
import textwrap
from collections.abc import Sequence

from harness.games.notation import parse_game
from harness.games.referee import Referee
from harness.results import Counterexample, Row
from harness.terms import Task, Verdict
from strategies import O, X

_SEEDS = 20


def pytest_case(row: Row) -> str | None:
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
    imports.append("from harness import load")
    if any("Claim." in line for line in body[1:]):
        imports.append("from harness.terms import Claim")
    return _module(row, [*imports, "from strategies import Game, O, X"], body)


def _can_replay(row: Row, example: Counterexample) -> bool:
    """A crash or a hang would take the user's test run with it, and some faults do not show in one answer."""
    if row.verdict is not Verdict.WRONG or not example.reproduced:
        return False
    if row.task == Task.WIN_CHECK:
        return not (row.reading and example.earlier)
    return not example.earlier and isinstance(example.expected, tuple) and example.got not in example.expected


def _module(row: Row, imports: list[str], body: list[str]) -> str:
    name = re.sub(r"[^a-z0-9]+", "_", f"{row.strategy} on {row.game}".lower()).strip("_")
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
    outcome = Referee(parse_game(row.game or ""), example.moves).outcome
    if not example.moves:
        return ["assert strategy.claim([]) in (Claim.NO_WIN, Claim.UNFINISHED)"]
    lines = [
        *_assign("moves", example.moves),
        "for turn, cell in enumerate(moves):",
        "    answer = strategy.play(cell, O if turn % 2 else X)",
    ]
    if row.reading is None:
        won = outcome == (X if len(example.moves) % 2 else O)
        return [
            *lines,
            'assert answer, "the last move wins"' if won else 'assert not answer, "the last move does not win"',
        ]
    if outcome:
        return [*lines, "assert answer == Claim.WON"]
    return [*lines, f"assert answer in (Claim.NO_WIN, Claim.{'UNFINISHED' if outcome is None else 'DRAW'})"]


def _choice(example: Counterexample) -> list[str]:
    lines = [*_assign("moves", example.moves), "for turn, move in enumerate(moves):"]
    if example.asked_at:
        lines += [f"    if turn in {list(example.asked_at)}:", "        strategy.choose(O if turn % 2 else X)"]
    right = example.expected if isinstance(example.expected, tuple) else ()
    return [
        *lines,
        "    strategy.play(move, O if turn % 2 else X)",
        *_assign("right", right),
        f"assert strategy.choose({'O' if len(example.moves) % 2 else 'X'}) in right",
    ]
