"""What the text of a user's file adds to a verdict on it."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from harness.loading.contestant import Code, Contestant
from harness.results import Row
from harness.user_scripts.execution import source
from harness.user_scripts.source_outline import outline_of


def added(row: Row, contestants: Sequence[Contestant]) -> Row:
    """The row, with the warnings from reading its file, and a hint if a base class has failed."""
    own = next((each for each in contestants if each.name == row.strategy), None) if row.source else None
    if own and (code := own.code).path and code.shown:
        row = replace(row, warnings=(*row.warnings, *own.warnings))
        with suppress(OSError, SyntaxError, ValueError, RecursionError):  # the verdict is then about that
            hints = _hints(code) if row.verdict.is_fault else ()
            return replace(row, warnings=(*row.warnings, *source.cells_left_out(Path(code.path or "")), *hints))
    return row


def _hints(code: Code) -> Iterator[str]:
    if code.recipe is not None or code.attribute is None:
        return
    for node in outline_of([Path(code.path or "")]).every(ast.ClassDef):
        if code.attribute in map(ast.unparse, node.bases):
            yield (
                f"{node.name} is built on {code.attribute}. If that is only a base for others, "
                f"call it _{code.attribute}, and it will not be judged."
            )
            return
