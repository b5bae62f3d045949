"""What a faulty win check or selector is shown with: the lines that decided its answer, keys to type, and a test."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from harness.loading.contestant import Code, Contestant
from harness.loading.dependencies import files_of
from harness.results import Row, SourceLine
from harness.settings import Settings
from harness.terms import Task, Verdict
from harness.workers.worker import WorkerFailure, start
from strategies import Game

_COST_OF_WATCHING = 4
"""A traced call may take this many times as long."""


def loops_by_file(contestants: Iterable[Contestant]) -> dict[str | None, Code]:
    """For each file, a console program that uses it: by preference, the file itself."""
    loops = {each.code.path: each.code for each in contestants if each.is_game_loop and each.code.recipe}
    return {str(file): code for path, code in loops.items() for file in files_of(Path(path or ""))} | loops


def added(row: Row, code: Code, game: Game, settings: Settings, loop: Code | None) -> Row:
    """The row, with as much of this as can be had. The verdict does not depend on it."""
    row = _traced(row, code, game, settings, loop)
    if not row.test:
        return row
    from harness.tasks.evidence_in_worker import prepared

    return replace(row, test=prepared(row.test, code))


def _traced(row: Row, code: Code, game: Game, settings: Settings, loop: Code | None) -> Row:
    example, is_wrong = row.counterexample, row.verdict is Verdict.WRONG
    if not (example and row.source and row.task in (Task.WIN_CHECK, Task.MOVE_SELECTION)):
        return row
    if not (example.reproduced if is_wrong else code.recipe):
        return row
    from harness.tasks import evidence_in_worker as in_worker

    right = example.expected if isinstance(example.expected, tuple) else ()
    earlier = (*example.earlier, *(example.moves[:count] for count in example.asked_at))
    question = in_worker.Question(example.moves, earlier, right, example.seed, row.task, is_wrong)
    patient = replace(settings, timeout=settings.timeout * _COST_OF_WATCHING)
    with suppress(WorkerFailure), start(code, game, patient) as worker:
        if is_wrong and not earlier:
            lines, is_returned = worker.call(in_worker.deciding_lines, question)
            returned_at = example.returned_at if is_returned else None
            example = replace(example, lines=tuple(SourceLine(*line) for line in lines), returned_at=returned_at)
        if code.recipe and code.path:
            row = replace(row, test=worker.call(in_worker.test, question))
        if loop and is_wrong and not earlier:
            reply = [example.got] if row.task is Task.MOVE_SELECTION else []
            keys, names = worker.call(in_worker.keys, loop, example.moves, reply)
            example, row = replace(example, keys=keys), replace(row, cell_names=row.cell_names or names)
        if is_wrong and row.test and worker.call(in_worker.passes, row.test):
            row = replace(row, test="")
    return replace(row, counterexample=example)
