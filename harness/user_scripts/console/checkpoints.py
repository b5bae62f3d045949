"""Resuming a script after its computer player's first search, which is nearly all that a game costs.

A fork of this process waits at the prompt after the search, and forks again for each game that begins with the same
keys. Where there is no `fork`, every game is played from the start.
"""

import os
import random
import re
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from harness.user_scripts.console.program import CannotPlay, Screen, Typist
from harness.user_scripts.console.script import Script
from harness.user_scripts.execution import guard

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

_SLOW_SECONDS = 0.04
_MOST_CHECKPOINTS = 2
"""Each counts in full against --memory."""


@dataclass(frozen=True)
class _Checkpoint:
    seed: int | None
    """None if the script had not yet drawn a random number."""
    keys: list[str]
    outputs: list[str]
    """That before each key, and that at the checkpoint."""
    pid: int
    connection: "Connection"


class Checkpointed(Script):
    """A script whose runs share their slow beginnings. Close it to end the processes that wait."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._checkpoints: list[_Checkpoint] = []
        self._seconds_in_forks = 0.0
        self._is_compiled = False
        """Until its very first prompt, the time goes on our own work of copying and compiling the script."""
        self._parent: Connection | None = None
        """Set only in a fork."""

    def clock(self) -> float:
        return super().clock() + self._seconds_in_forks

    def close(self, keep: int = 0) -> None:
        while len(self._checkpoints) > keep:
            oldest = self._checkpoints.pop(0)
            oldest.connection.close()
            os.waitpid(oldest.pid, 0)

    def run(self, typist: Typist, seed: int, patience: float) -> Screen | None:
        keys, outputs = list[str](), list[str]()
        matching = [each for each in self._checkpoints if each.seed in (None, seed)]
        while matching := [each for each in matching if each.keys[: len(keys)] == keys]:
            outputs.append(matching[0].outputs[len(keys)])
            if (key := typist(outputs[-1])) is None:
                return None
            if matching[0].keys == keys:
                return self._resume(matching[0], key, typist, seed, patience)
            keys.append(key)
        try:
            last = super().run(self._watching(typist, keys, outputs, seed), seed, patience)
        except BaseException as error:
            if not self._parent:
                raise
            self._report(self._parent, str(error) if isinstance(error, CannotPlay) else repr(error))
        if self._parent:
            self._report(self._parent, last)
        return last

    def _watching(self, typist: Typist, keys: list[str], outputs: list[str], seed: int) -> Typist:
        """A typist that first repeats `keys`, and leaves a checkpoint after the first slow step."""
        repeats = list(zip(outputs, keys, strict=True))
        since, modules, may_pause = time.process_time(), len(sys.modules), hasattr(os, "fork")

        def watching(output: str) -> str | None:
            nonlocal since, modules, may_pause
            if self._parent:
                self._parent.send(output)
                key: str | None = self._parent.recv()
                return key
            if repeats:
                shown, key = repeats.pop(0)
                if re.sub(r"\d", "", shown) != re.sub(r"\d", "", output):
                    raise CannotPlay("it does not always start in the same way")
            else:
                outputs.append(output)
                has_searched = time.process_time() - since > _SLOW_SECONDS and len(sys.modules) == modules
                if may_pause and has_searched and self._is_compiled and not self._has_written_files():
                    may_pause = False
                    if (key := self._pause(seed, keys, outputs)) is not None:
                        return key
                self._is_compiled = True
                if (key := typist(output)) is not None:
                    keys.append(key)
            since, modules = time.process_time(), len(sys.modules)
            return key

        return watching

    def _has_written_files(self) -> bool:
        rules = guard.admit(self.path)
        return bool(rules.workspace.changed or rules.tried)

    def _pause(self, seed: int, keys: list[str], outputs: list[str]) -> str | None:
        """Returns None in this process, and the next key in each fork that resumes from here."""
        from multiprocessing import Pipe

        self.close(keep=_MOST_CHECKPOINTS - 1)
        self.is_slow, chance = True, random.getstate()
        is_seedless = chance == random.Random(seed).getstate() and "numpy.random" not in sys.modules
        ours, theirs = Pipe()
        if pid := os.fork():
            theirs.close()
            self._checkpoints.append(_Checkpoint(None if is_seedless else seed, [*keys], [*outputs], pid, ours))
            return None
        for connection in ours, *(each.connection for each in self._checkpoints):
            connection.close()
        with suppress(BaseException):  # the end of the connection, or Ctrl-C
            while True:
                request: tuple[str, int, float] = theirs.recv()
                key, seed, patience = request
                if not (pid := os.fork()):
                    random.setstate(random.Random(seed).getstate() if is_seedless else chance)  # `fork` reseeds it
                    self._parent = theirs
                    self._watchdog.restart_after_fork(patience)
                    return key
                if os.waitpid(pid, 0)[1]:
                    break
        os._exit(0)

    def _resume(self, checkpoint: _Checkpoint, key: str, typist: Typist, seed: int, patience: float) -> Screen | None:
        try:
            checkpoint.connection.send((key, seed, patience))
            while isinstance(reply := checkpoint.connection.recv(), str):
                checkpoint.connection.send(typist(reply))
        except (EOFError, OSError):
            raise CannotPlay("it ended its own process") from None
        last: Screen | str | None = reply[0]
        self._seconds_in_forks += reply[1]
        if isinstance(last, str):
            raise CannotPlay(last)
        return last

    @staticmethod
    def _report(parent: "Connection", last: Screen | str | None) -> NoReturn:
        with suppress(BaseException):
            parent.send((last, time.process_time()))
        os._exit(0)
