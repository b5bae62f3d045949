"""Making one call, and noting all that it did: code reports through prints and variables as well as results."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, NoReturn

from harness.system import heartbeat
from harness.user_scripts.conventions.calls import Caller, Place, is_own_object
from harness.user_scripts.execution.program import Program
from harness.user_scripts.execution.step_limit import Halt, Needed, StepLimit, WantsInput
from harness.user_scripts.execution.stubs import UNSET, Stub
from harness.user_scripts.interface import CannotJudge


class Channel(Enum):
    """Where an answer is found, if not in a variable."""

    RESULT = "result"
    PRINTED = "printed"


class Stop(Enum):
    """In place of the result of a call that exits, or goes on to ask for input."""

    STOPPED = "the end of the program"

    def __repr__(self) -> str:
        return self.value


Source = Channel | Place


@dataclass(slots=True)
class Outcome:
    seen: dict[Source, Any]
    error: BaseException | None
    asked: bool


def run(caller: Caller, call: Callable[[], Any], sources: Sequence[Source]) -> Outcome:
    console, error = caller.program.console, None
    console.listening = Channel.PRINTED in sources
    Stub.shown = console.printed if console.listening else None
    try:
        result = call()
        if isinstance(result, Stub):
            result.needed()
    except (SystemExit, WantsInput):
        result = Stop.STOPPED
    except (Exception, Halt) as raised:
        result, error = None, raised
    console.listening, Stub.shown = False, None
    seen = {
        source: result if source is Channel.RESULT else caller.get(source) if isinstance(source, tuple) else None
        for source in sources
    }
    if Channel.PRINTED in seen:
        seen[Channel.PRINTED] = tuple(console.printed)
    return Outcome(seen, error, console.asked > 0)


def probe(caller: Caller, moves: Sequence[int], player: int, sources: Sequence[Source], steps: int) -> Outcome:
    """One call, under a step limit. A position that cannot even be set up this way counts as an error."""
    heartbeat.beat()
    try:
        call = caller.prepare(moves, player)
    except (Exception, Halt) as error:
        return Outcome(dict.fromkeys(sources), error, asked=False)
    return run(caller, lambda: StepLimit(caller.program.files).run(call, steps), sources)


def our_fault(program: Program, error: BaseException) -> str | None:
    """The reason, if this error comes from something that we left out rather than from the code."""
    if isinstance(error, Needed):
        return f"it needs {error}"
    if isinstance(error, ImportError | OSError):
        return f"it needs something that is not here ({error})"
    if isinstance(error, AttributeError) and is_own_object(program, error.obj):
        nodes = (node for tree in program.trees for node in ast.walk(tree) if isinstance(node, ast.Attribute))
        if any(node.attr == error.name and isinstance(node.ctx, ast.Store) for node in nodes):
            return f"it needs `{error.name}`, which {UNSET}"
    return f"it needs its window or a missing package ({error})" if "Stub" in str(error) else None


def fail(program: Program, error: BaseException) -> NoReturn:
    if reason := our_fault(program, error):
        raise CannotJudge(f"Cannot be judged: {reason}.") from None
    raise error
