"""Running the user's code for a bounded number of lines. Counting lines, not seconds, makes discovery repeatable."""

import sys
import time
from collections.abc import Callable, Container
from types import FrameType
from typing import Any, TypeVar

from harness.system import heartbeat

_Result = TypeVar("_Result")


class Halt(BaseException):
    """Ends a call from outside. The loader lets it through every `except` of the user's, bare ones too."""


class OutOfSteps(Halt):
    pass


class WantsInput(Halt):
    """The code keeps asking for input, so it is playing its game."""


class Needed(Halt):
    """The code depends on the value of something that we could not supply."""


class OutOfTime(BaseException):
    """Reading has used up the seconds that the user allows."""


class Deadline:
    """It counts this process's own seconds, so that a busy machine changes no reading."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self.restart()

    def restart(self) -> None:
        self._end, self._earliest = time.process_time() + self._seconds, time.monotonic() + self._seconds

    def check(self) -> None:
        heartbeat.beat()
        if time.monotonic() > self._earliest and time.process_time() > self._end:  # the first clock is far cheaper
            raise OutOfTime


class StepLimit:
    def __init__(self, files: Container[str]) -> None:
        self._files = files
        self._limit = 0
        self.steps = 0
        """Lines run so far, in all calls."""
        self.entered: set[str] = set()
        """The names of the functions that ran."""

    def run(self, call: Callable[[], _Result], allowance: int) -> _Result:
        self._limit = self.steps + allowance
        before = sys.gettrace()
        sys.settrace(self._enter)
        try:
            return call()
        finally:
            sys.settrace(before)

    def _enter(self, frame: FrameType, event: str, argument: Any) -> Any:
        self.entered.add(frame.f_code.co_name)
        return self._step if frame.f_code.co_filename in self._files else None

    def _step(self, frame: FrameType, event: str, argument: Any) -> Any:
        self.steps += 1
        if self.steps > self._limit and event == "line":  # raised as a generator closes, it would be swallowed
            raise OutOfSteps
        return self._step
