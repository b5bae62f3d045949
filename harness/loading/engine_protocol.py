"""The Gomocup protocol (plastovicka.github.io/protocl2en.htm), from the manager's side. This runs in a worker.

Reads have no time limit of their own: the judge times the worker, and ends the engine with it.
"""

import os
import re
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from harness.errors import ProgramFault
from harness.system import processes
from harness.user_scripts.interface import CannotJudge
from strategies import Game

_REMARKS = ("", "MESSAGE", "DEBUG", "INFO")
_ANSWERS = ("OK", "ERROR", "UNKNOWN")
_MOVE = re.compile(r"(SUGGEST\s+)?(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})", re.IGNORECASE)
_LONGEST_LINE, _LONGEST_QUOTE = 65_536, 120
_LARGEST_NUMBER = 10**9
"""Engines read the values of INFO into 32 bits."""
_START_ANY_ENGINE = "START 20"
_SECONDS_TO_END = 0.25
_SECONDS_TO_RESTART, _SECONDS_TO_ANSWER = 0.25, 3.0
"""Some engines ignore a command that they do not know, so silence for this long is taken as a no."""


class EngineProcess:
    """A running engine, started on a game. Raises CannotJudge if it cannot be run, or refuses the board."""

    def __init__(self, words: Sequence[str], folder: str, game: Game) -> None:
        self._words, self._folder, self._game = words, folder, game
        self._start = f"START {game.cols}" if game.rows == game.cols else f"RECTSTART {game.cols},{game.rows}"
        self._clear: tuple[str, ...] | None = None
        """The commands that empty its board, once they are known. If there are none, it must be run again."""
        self._launch()

    def _launch(self) -> None:
        self._moves: list[int] = []
        """The game as the engine has it."""
        self._seconds = 0.0
        self._unanswered = 0
        """How many INFO lines it may yet call UNKNOWN."""
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115  # it lasts as long as the process
        try:
            self._child = subprocess.Popen(
                self._words,
                cwd=self._folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._errors,
                encoding="utf-8",
                errors="replace",
            )
        except OSError as error:
            raise CannotJudge(f"Cannot run {self._words[0]} in {self._folder}: {error.strerror}.") from None
        with self._ending_on_failure():
            self._open_board()

    def relaunch(self) -> None:
        self.close()
        self._launch()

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
            self._clear = ()
            self.close()
        if self._moves or not self.is_running:
            self.relaunch()

    def _find_how_to_clear(self) -> None:
        """RESTART is optional, and an engine may keep its marks through START and BOARD.

        So one without RESTART is asked its last position again. If it chooses the same cell, that cell was emptied.
        """
        (*asked, chosen), self._moves = self._moves, []
        reply = self._ask_optional("RESTART", _SECONDS_TO_RESTART, self._start)
        self._clear = {None: ("RESTART", self._start), "OK": ("RESTART",)}.get(reply, (self._start,))
        if reply not in (None, "OK"):
            self._send_clear()
        if reply != "OK" and (self._seconds > _SECONDS_TO_ANSWER or self.choose(asked, self._seconds) != chosen):
            raise ProgramFault("may have kept its marks")

    def _send_clear(self) -> None:
        self._moves = []
        self._send(*self._clear or ())
        if _keyword(line := self._answer()) != "OK":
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
            self._send(*self._settings(seconds), *commands)
            self._moves = [*moves, self._read_move()]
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

    def _settings(self, seconds: float) -> list[str]:
        if seconds == self._seconds:
            return []
        values = {
            "timeout_turn": max(1, round(seconds * 1000)),
            "timeout_match": _LARGEST_NUMBER,
            "time_left": _LARGEST_NUMBER,
            "max_memory": int(os.environ.get("MNK_HARNESS_MEMORY_MB", 2048)) * 2**20 // 2,
            "rule": 0,  # five or more in a line
        }
        self._seconds, self._unanswered = seconds, len(values)
        return [f"INFO {key} {min(value, _LARGEST_NUMBER)}" for key, value in values.items()]

    def _read_move(self) -> int:
        while not (move := _MOVE.fullmatch(line := self._read())) or move[1]:
            if move:
                self._send(f"PLAY {move[2]},{move[3]}")
            elif _keyword(line) == "UNKNOWN" and self._unanswered:
                self._unanswered -= 1
            elif _keyword(line) != "OK":
                raise ProgramFault(f"answered {_quoted(line)}, which is not a move such as 7,7")
        self._unanswered, col, row = 0, int(move[2]), int(move[3])
        if not (0 <= row < self._game.rows and 0 <= col < self._game.cols):
            raise ProgramFault(f"answered {col},{row}, which is off the board")
        return row * self._game.cols + col

    def _coordinates(self, cell: int) -> str:
        row, col = divmod(cell, self._game.cols)
        return f"{col},{row}"

    def _send(self, *lines: str) -> None:
        assert self._child.stdin is not None
        with suppress(OSError, ValueError):  # an engine that has ended shows as the end of its output
            self._child.stdin.write("".join(f"{line}\n" for line in lines))
            self._child.stdin.flush()

    def _answer(self) -> str:
        while _keyword(line := self._read()) not in _ANSWERS:
            pass
        return line

    def _read(self) -> str:
        """The next line that is more than a remark."""
        assert self._child.stdout is not None
        while line := self._child.stdout.readline(_LONGEST_LINE):
            if _keyword(line := line.removeprefix("\ufeff")) not in _REMARKS:
                return line.strip()
        raise ProgramFault(self._exit_cause())

    def _exit_cause(self) -> str:
        try:
            status = self._child.wait(_SECONDS_TO_ANSWER)
        except subprocess.TimeoutExpired:
            return "closed its output"
        self._errors.seek(max(0, self._errors.seek(0, os.SEEK_END) - _LONGEST_LINE))
        last = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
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
