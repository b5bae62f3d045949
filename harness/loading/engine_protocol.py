"""The Gomocup protocol (plastovicka.github.io/protocl2en.htm), from the manager's side. This runs in a worker.

Reads have no time limit of their own: the judge times the worker, and ends the engine with it.
"""

import io
import os
import re
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import cast

import psutil

from harness.errors import ProgramFault
from harness.system import processes
from harness.system.text_input import decode
from harness.user_scripts.interface import CannotJudge
from strategies import Game

_REMARKS = ("", "MESSAGE", "DEBUG", "INFO")
_ANSWERS = ("OK", "ERROR", "UNKNOWN")
_MOVE = re.compile(r"(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})")
_LONGEST_LINE, _LONGEST_QUOTE = 65_536, 120
_LARGEST_NUMBER = 10**9
"""Engines read the values of INFO into 32 bits."""
_USUAL_MEMORY_MB = 350
"""What Gomocup allows. An engine may clear all that it is allowed before each game."""
_SECONDS_TO_LISTEN_AGAIN = 0.06
"""An engine that thinks on a second thread may drop a command that comes just after it has written its move."""
_START_ANY_ENGINE = "START 20"
_SECONDS_TO_END = 0.25
_SECONDS_TO_RESTART, _SECONDS_TO_ANSWER = 1.0, 3.0
"""Some engines ignore a command that they do not know, so silence for this long is taken as a no."""


class EngineProcess:
    """A running engine, started on a game. Raises CannotJudge if it cannot be run, or refuses the board."""

    def __init__(self, words: Sequence[str], folder: str, game: Game) -> None:
        self._words, self._folder, self._game = words, folder, game
        self._start = f"START {game.cols}" if game.rows == game.cols else f"RECTSTART {game.cols},{game.rows}"
        self._clear: str | None = None
        """The command that empties its board, once that is known. Empty if it must be run again instead."""
        self._drops_commands = False
        self._takes_info_first = True
        """Limits that are sent before START are dealt with by the time of its OK, and so in no move's time."""
        try:
            self._launch()
        except (ProgramFault, CannotJudge):
            self._takes_info_first = False  # the protocol allows either order, but not every engine does
            self._launch()

    def _launch(self) -> None:
        self._moves: list[int] = []
        """The game as the engine has it."""
        self._seconds, self._moved_at = 0.0, 0.0
        self._unanswered = 0
        """How many INFO lines it may yet call UNKNOWN."""
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115  # it lasts as long as the process
        try:
            self._child = subprocess.Popen(
                self._words, cwd=self._folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._errors
            )
        except OSError as error:
            raise CannotJudge(f"Cannot run {self._words[0]} in {self._folder}: {error.strerror}.") from None
        self._output = _lines(cast(io.BufferedReader, self._child.stdout))
        limits = {"max_memory": min(_USUAL_MEMORY_MB * 2**20, _memory_limit() // 2), "rule": 0}  # five or more win
        with self._ending_on_failure():
            if self._takes_info_first:
                self._inform(limits)
            self._open_board()
            if not self._takes_info_first:
                self._inform(limits)
        with suppress(psutil.Error):
            process = psutil.Process(self._child.pid)
            self._drops_commands |= process.num_threads() > 1 or bool(process.children())

    def relaunch(self) -> None:
        self.close()
        self._launch()

    def wait_until_listening(self) -> None:
        """Every command waits for this. Call it before a move's clock starts, to keep the wait out of that move."""
        if self._drops_commands and (wait := self._moved_at + _SECONDS_TO_LISTEN_AGAIN - time.monotonic()) > 0:
            time.sleep(wait)

    @property
    def is_running(self) -> bool:
        return self._child.poll() is None

    def clear(self) -> None:
        """Empty its board, and run it again if it has ended."""
        try:
            if self._moves and self._clear is None and self.is_running:
                self._find_how_to_clear()
            if self._moves and self._clear and self.is_running:
                self._send_clear()
        except ProgramFault:
            self._clear = ""
            self.close()
        if self._moves or not self.is_running:
            self.relaunch()

    def _find_how_to_clear(self) -> None:
        """RESTART is optional, and an engine may keep its marks through START and BOARD.

        So one without RESTART is asked its last position again. If it chooses the same cell, that cell was emptied.
        """
        (*asked, chosen), self._moves = self._moves, []
        reply = self._ask_optional("RESTART", _SECONDS_TO_RESTART, self._start)
        if reply is None:  # it may have been dropped, rather than ignored
            reply = self._ask_optional("RESTART", _SECONDS_TO_RESTART, self._start)
            self._drops_commands |= reply is not None
        self._clear = "RESTART" if reply == "OK" else self._start
        if reply not in (None, "OK"):
            self._send_clear()
        if reply != "OK" and (self._seconds > _SECONDS_TO_ANSWER or self.choose(asked, self._seconds) != chosen):
            raise ProgramFault("may have kept its marks")

    def _send_clear(self) -> None:
        self._moves = []
        self._send(self._clear or "")
        with _unless_done_within(_SECONDS_TO_ANSWER, self._kill):
            line = self._answer()
        if _keyword(line) != "OK":
            raise ProgramFault(f"answered {_quoted(line)} when it was to empty its board")

    def choose(self, moves: Sequence[int], seconds: float) -> int:
        """Its move after these, for which it is told that it has so many seconds."""
        with self._ending_on_failure():
            if self._moves and self._moves == list(moves[:-1]) and self.is_running:
                commands = [f"TURN {self._coordinates(moves[-1])}"]
            else:
                self.clear()
                owners = (2 if (len(moves) - index) % 2 else 1 for index in range(len(moves)))
                marks = [f"{self._coordinates(move)},{owner}" for move, owner in zip(moves, owners, strict=True)]
                commands = ["BOARD", *marks, "DONE"] if moves else ["BEGIN"]
            self._tell_time(seconds)
            self._send(*commands)
            line = self._read_reply()
            if _keyword(line) == "ERROR" and self._moves and not self._drops_commands:
                self._drops_commands = True  # it may have caught only the end of TURN
                self._send(*commands)
                line = self._read_reply()
            self._moves, self._moved_at = [*moves, self._cell(line)], time.monotonic()
            return self._moves[-1]

    def close(self) -> None:
        self._send("END")
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(_SECONDS_TO_END)
        self._kill()
        self._child.wait()
        for stream in self._child.stdin, self._child.stdout, self._errors:
            with suppress(OSError):
                assert stream is not None
                stream.close()

    def _open_board(self) -> None:
        if self._game.rows == self._game.cols:
            line = self._greet(self._start)
        else:
            self._greet(_START_ANY_ENGINE)  # so that silence is not a slow start
            line = self._ask_optional(self._start, _SECONDS_TO_ANSWER, _START_ANY_ENGINE) or ""
        if _keyword(line) != "OK":
            said = f"answered {_quoted(line)} to" if line else "ignored"
            raise CannotJudge(
                f"It does not play on a {self._game.rows}x{self._game.cols} board: it {said} {self._start}."
            )

    def _greet(self, command: str) -> str:
        """The answer to its first command. A banner may come before that, if the answer follows soon."""
        self._send(command)
        if _keyword(first := self._read()) in _ANSWERS:
            return first
        with suppress(ProgramFault), _unless_done_within(_SECONDS_TO_ANSWER, self._kill):
            return self._answer()
        raise ProgramFault(f"answered {_quoted(first)} to {command}, where the Gomocup protocol has OK")

    def _ask_optional(self, command: str, seconds: float, instead: str) -> str | None:
        """The answer, or None if it gave none in time. It then gets the other command, to end the wait."""
        self._send(command)
        with _unless_done_within(seconds, lambda: self._send(instead)) as late:
            line = self._answer()
        return None if late.is_set() else "OK" if _keyword(line) == "OK" else line

    def _tell_time(self, seconds: float) -> None:
        if seconds != self._seconds:
            self._seconds, turn = seconds, min(max(1, round(seconds * 1000)), _LARGEST_NUMBER)
            self._inform({"timeout_turn": turn, "timeout_match": _LARGEST_NUMBER, "time_left": _LARGEST_NUMBER})

    def _inform(self, values: dict[str, int]) -> None:
        self._unanswered += len(values)
        self._send(*(f"INFO {key} {value}" for key, value in values.items()))

    def _read_reply(self) -> str:
        """The line that should be its move. A move that it only suggests is accepted."""
        while _keyword(line := self._read()) in ("OK", "SUGGEST"):
            if _keyword(line) == "SUGGEST":
                self._send(f"PLAY {''.join(line.split()[1:])}")
        return line

    def _cell(self, line: str) -> int:
        if not (move := _MOVE.fullmatch(line)):
            raise ProgramFault(f"answered {_quoted(line)}, which is not a move such as 7,7")
        col, row = int(move[1]), int(move[2])
        if not (0 <= row < self._game.rows and 0 <= col < self._game.cols):
            raise ProgramFault(f"answered {col},{row}, which is off the board")
        return row * self._game.cols + col

    def _coordinates(self, cell: int) -> str:
        row, col = divmod(cell, self._game.cols)
        return f"{col},{row}"

    def _send(self, *lines: str) -> None:
        assert self._child.stdin is not None
        self.wait_until_listening()
        with suppress(OSError, ValueError):  # an engine that has ended shows as the end of its output
            self._child.stdin.write("".join(f"{line}\r\n" for line in lines).encode())
            self._child.stdin.flush()

    def _answer(self) -> str:
        while _keyword(line := self._read()) not in _ANSWERS:
            pass
        return line

    def _read(self) -> str:
        """The next line that is more than a remark, or a complaint about INFO."""
        for line in self._output:
            if _keyword(line) == "UNKNOWN" and self._unanswered:
                self._unanswered -= 1
            elif _keyword(line) not in _REMARKS:
                self._unanswered = 0
                return line
        raise ProgramFault(self._exit_cause())

    def _exit_cause(self) -> str:
        try:
            status = self._child.wait(_SECONDS_TO_ANSWER)
        except subprocess.TimeoutExpired:
            return "closed its output"
        self._errors.seek(max(0, self._errors.seek(0, os.SEEK_END) - _LONGEST_LINE))
        last = decode(self._errors.read()).strip().rpartition("\n")[2]
        ended = f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
        return f"{ended}, after printing {_quoted(last)}" if last else ended

    def _kill(self) -> None:
        if self.is_running:
            processes.end_tree(self._child.pid)

    @contextmanager
    def _ending_on_failure(self) -> Iterator[None]:
        """After a fault nobody knows what the engine has on its board, or has yet to say."""
        try:
            yield
        except (ProgramFault, CannotJudge):
            self.close()
            raise


def _lines(output: io.BufferedReader) -> Iterator[str]:
    """A line may end with CR alone. A text stream would hold it back, to see whether LF follows."""
    unfinished = b""
    while chunk := output.read1():
        *lines, unfinished = re.split(rb"[\r\n]", unfinished[:_LONGEST_LINE] + chunk)
        yield from (line.decode("utf-8-sig", "replace").strip() for line in lines)
    yield unfinished.decode("utf-8-sig", "replace").strip()


def _memory_limit() -> int:
    return int(os.environ.get("MNK_HARNESS_MEMORY_MB", 2048)) * 2**20


@contextmanager
def _unless_done_within(seconds: float, action: Callable[[], None]) -> Iterator[threading.Event]:
    """Take the action if the block outlasts the time. The event says whether it did."""
    late = threading.Event()

    def act() -> None:
        late.set()
        action()

    timer = threading.Timer(seconds, act)
    timer.start()
    try:
        yield late
    finally:
        timer.cancel()
        timer.join()


def _keyword(line: str) -> str:
    return "".join(line.split(maxsplit=1)[:1]).upper().rstrip(":")


def _quoted(line: str) -> str:
    return repr(line if len(line) <= _LONGEST_QUOTE else line[:_LONGEST_QUOTE] + "…")
