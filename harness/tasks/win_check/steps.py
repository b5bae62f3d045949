"""Counting the bytecode instructions, or steps, that a win check runs. This runs in a worker."""

import dis
import gc
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any, NamedTuple

from harness.system import heartbeat
from harness.system.paths import HARNESS, is_library
from harness.tasks.win_check.workload import Slices, seconds_of
from harness.workers import tracebacks
from harness.workers.session import Session, prepare, reseed

BIG_INTEGERS, NUMPY, BINARY_SEARCH = "big integers", "numpy", "binary search"
_MOST_BITS_OF_A_SMALL_INTEGER = 128
_DEPTH_OF_STATE = 4
"""From an instance through its attributes, a dictionary and a list to a number."""
_LOOPS_OVER_VALUES = re.compile("sum|all|any|sorted|list|tuple|set|frozenset")
"""These loop in machine code, unless the values come from steps that are counted."""
_LOOPS = re.compile(
    "count(_nonzero)?|index|r?find(all|iter)?|search|(full)?match|join|sort|(deep)?copy|issu.*set|insort.*|bisect.*"
)
_MOST_STEPS = 400_000
"""A pass is cut short after so many. A limit in seconds would make the count differ from run to run."""
_TRIALS, _CLEARLY_SLOWER = 3, 1.5


class Count(NamedTuple):
    steps: float | None
    """Per move. None if no Python ran."""
    hidden_work: tuple[str, ...]
    lines: list[tuple[str, str, float]]
    """The place, the text and the share of the steps for each line of the user's functions that ran."""


class Tracer:
    """Counts the steps of the contestant's own code. A library's are charged to the line that called it."""

    def __init__(self, own_file: str | None = None) -> None:
        self.codes: dict[int, CodeType] = {}
        """All that ran and was counted, by id, since a code object is slow to hash."""
        self._hits: dict[int, list[int]] = {}
        """For the contestant's own code, the steps at each offset."""
        self._is_ours = cache(lambda file: Path(file).is_relative_to(HARNESS))
        self._is_own = cache(lambda file: file == own_file or not (file == "<string>" or is_library(file)))

    def total(self) -> int:
        return sum(map(sum, self._hits.values()))

    def by_line(self) -> dict[tuple[str, int], int]:
        """By file and line, for every line of the functions that ran."""
        steps: dict[tuple[str, int], int] = {}
        for key, hits in self._hits.items():
            code = self.codes[key]
            spans = [(start, end, line or code.co_firstlineno) for start, end, line in code.co_lines()]
            for line in range(code.co_firstlineno, max(line for _, _, line in spans) + 1):
                steps.setdefault((code.co_filename, line), 0)
            for start, end, line in spans:
                steps[code.co_filename, line] = steps.get((code.co_filename, line), 0) + sum(hits[start:end])
        return steps

    @contextmanager
    def running(self) -> Iterator[None]:
        if sys.version_info >= (3, 12):
            monitoring, tool = sys.monitoring, sys.monitoring.PROFILER_ID
            monitoring.use_tool_id(tool, "mnk-harness")
            monitoring.register_callback(tool, monitoring.events.INSTRUCTION, self._on_instruction)
            monitoring.set_events(tool, monitoring.events.INSTRUCTION)
            try:
                yield
            finally:
                monitoring.set_events(tool, 0)
                monitoring.free_tool_id(tool)
        else:
            earlier = sys.gettrace()
            sys.settrace(self._on_call)
            try:
                yield
            finally:
                sys.settrace(earlier)

    def _on_instruction(self, code: CodeType, offset: int) -> None:
        if hits := self._hits.get(id(code)):
            hits[offset] += 1
        elif found := self._charged_for(sys._getframe(1)):
            self._hits[id(found.f_code)][found.f_lasti] += 1

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        if (charged := self._charged_for(frame)) is None:
            return None
        frame.f_trace_lines, frame.f_trace_opcodes = False, True
        hits = self._hits[id(charged.f_code)]

        def on_opcode(frame: FrameType, event: str, argument: object) -> None:
            if event == "opcode":
                hits[charged.f_lasti] += 1

        return on_opcode

    def _charged_for(self, running: FrameType) -> FrameType | None:
        """The innermost frame of the contestant's own code, unless the harness has been entered since."""
        if id(running.f_code) in self._hits:  # known to be its own; a generator comes here each time that it resumes
            return running
        frame: FrameType | None = running
        while frame and not self._is_ours(file := frame.f_code.co_filename):
            if self._is_own(file):
                self.codes |= {id(running.f_code): running.f_code, id(frame.f_code): frame.f_code}
                if id(frame.f_code) not in self._hits:
                    self._hits[id(frame.f_code)] = [0] * len(frame.f_code.co_code)
                return frame
            frame = frame.f_back
        return None


def count(session: Session, work: Slices, cap: float) -> Count | None:
    """The steps of one pass. None if a pass takes longer than the cap."""
    reseed(0)
    if not _rehearse(session, work, cap):
        return None
    tracer, steps, last = _traced(session, work)
    hidden = {name for code in tracer.codes.values() for name in _loops_in_machine_code(code)}
    return Count(steps, tuple(sorted(hidden.union(_opaque_state(last)))), list(_source(session, tracer)))


def dearest(session: Session, cases: Mapping[str, Slices], has_hidden_work: bool) -> tuple[str, str]:
    """The case whose last move takes the most steps, and the one to time. They differ only if steps miss some work."""
    lasts = {name: replace(case, start=len(case.games[0]) - 1) for name, case in cases.items()}
    steps = {}
    for name, last in lasts.items():
        _rehearse(session, last, float("inf"))
        steps[name] = _traced(session, last)[1] or 0
    most = to_time = max(steps, key=steps.__getitem__)
    if has_hidden_work:
        session.notes["is_taken_on_trust"] = True
        seconds = {name: min(map(seconds_of, [last.begin(session)] * _TRIALS)) for name, last in lasts.items()}
        to_time = max(seconds, key=lambda name: seconds[name] * (_CLEARLY_SLOWER if name == most else 1))
    session.reload()  # the check may remember the positions of these cases
    prepare(session, session.game)
    return most, to_time


def _rehearse(session: Session, work: Slices, cap: float) -> bool:
    """Fill the tables that are built on first use, which are set-up and no part of a move. False past the cap."""
    # In another order, the moves of a twist game would not be legal.
    calls = (work.rehearsal() if session.game.is_mnk else work).each_call(session)
    return all(spent <= cap for spent in accumulate(seconds_of([call].__iter__) for call, _ in calls))


def _traced(session: Session, work: Slices) -> tuple[Tracer, float | None, Callable[[], object] | None]:
    """The tracer after a pass, the steps per move, and the last call, which holds the instance."""
    code = getattr(session.cls.play, "__code__", None)
    tracer, moves, call = Tracer(code and code.co_filename), 0, None
    gc.disable()  # a collection would run finalizers, at moments that differ from run to run
    try:
        for call, is_move in work.each_call(session):
            if is_move and tracer.total() > _MOST_STEPS:
                break
            heartbeat.beat()
            moves += is_move
            with tracer.running():
                call()
    finally:
        gc.enable()
    return tracer, tracer.total() / moves or None, call


@cache
def _loops_in_machine_code(code: CodeType) -> frozenset[str]:
    pairs = list(pairwise(step for step in dis.get_instructions(code) if step.opname != "PRECALL"))
    called = [step.argval for before, step in pairs if _loads_a_function(before, step)]
    found, over_values = set(filter(_LOOPS.fullmatch, called)), list(filter(_LOOPS_OVER_VALUES.fullmatch, called))
    if len(over_values) > sum(_feeds_a_call(before, step) for before, step in pairs):
        found.update(over_values)
    if any(step.opname.endswith("_SLICE") for _, step in pairs):
        found.add("slices")
    if "sortedcontainers" in Path(code.co_filename).parts:  # it inserts into and splits only lists of a bounded length
        found = {BINARY_SEARCH if re.match("bisect|insort", name) else name for name in found - {"slices"}}
    return frozenset(found)


def _feeds_a_call(before: dis.Instruction, step: dis.Instruction) -> bool:
    """A generator, a list comprehension, or values that are written out, as in `any([across, down])`."""
    if isinstance(step.argval, CodeType):
        return step.argval.co_name in ("<genexpr>", "<listcomp>")
    return step.opname == "LIST_APPEND" or (step.opname == "CALL" and before.opname in ("BUILD_LIST", "BUILD_TUPLE"))


def _loads_a_function(before: dis.Instruction, step: dis.Instruction) -> bool:
    """As in `sum(row)`, `row.count(mark)` or `np.sum(row)`, and unlike the attribute in `self.count += 1`."""
    if step.opname == "LOAD_ATTR" and before.opname == "LOAD_GLOBAL":
        return True
    return step.opname == "LOAD_METHOD" or (step.opname in ("LOAD_GLOBAL", "LOAD_ATTR") and "NULL" in step.argrepr)


def _opaque_state(call: Any) -> Iterator[str]:
    """What the instance holds, of the values on which one step can take any time."""
    level = [getattr(getattr(call, "func", None), "__self__", call)]
    for _ in range(_DEPTH_OF_STATE):
        containers = {id(each): each for each in level if not isinstance(each, type | ModuleType | FunctionType)}
        level = gc.get_referents(*containers.values())
        if any(type(each) is int and each.bit_length() > _MOST_BITS_OF_A_SMALL_INTEGER for each in level):
            yield BIG_INTEGERS
        if any(kind.__name__ == "ndarray" for kind in {*map(type, level)}):
            yield NUMPY


def _source(session: Session, tracer: Tracer) -> Iterator[tuple[str, str, float]]:
    if not (total := tracer.total()) or session.code is None or session.code.shown is None:
        return
    from harness.user_scripts import read_source

    text_of = cache(lambda file: read_source(Path(file)).split("\n"))
    for (file, line), steps in sorted(tracer.by_line().items()):
        if place := tracebacks.place(session.code, [(file, line)]):
            with suppress(OSError, SyntaxError, ValueError, IndexError):  # code that was typed at a prompt has no file
                yield place, text_of(file)[line - 1], steps / total
