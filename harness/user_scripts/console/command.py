"""A program in any language, started by a shell command on a terminal of its own, in a copy of its folder."""

import os
import platform
import re
import select
import shlex
import signal
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import psutil

from harness.system import heartbeat
from harness.system.processes import OutsideView
from harness.user_scripts.console import text
from harness.user_scripts.console.program import BYTES_KEPT_OF_A_HANG, CannotPlay, Playable, Screen, State, Typist
from harness.user_scripts.execution.console import MOST_OUTPUT
from harness.user_scripts.execution.workspace import Workspace, is_within
from strategies.clock import Stopwatch

_BYTES_OF_A_REPEAT = 2**14
_SHORTEST_POLL, _LONGEST_POLL = 0.0002, 0.02
_CHANGES_THE_SHELL = re.compile(r"(^|&&|;)\s*(cd|export|source|\.|set|\w+=\S*\s*(&&|;|$))(\s|$)")
_TRACE = re.compile(
    r"^Exception in thread \S+ (.+)|^(\w*Error\b.*)\n\s+at |^Traceback .*\n(?:\s.*\n)+(.+)|^(panic: .+)"
    r"|^(thread '.*panicked.*)|^Unhandled [Ee]xception\W+(.+)",
    re.MULTILINE,
)
"""How Java, Node, Python, Go, Rust and .NET report an uncaught error. A mere exit status tells nothing: `void main`."""
_REFUSAL = re.compile("ValueError|AssertionError|InputMismatch|NumberFormat")
_FATAL_SIGNALS = "SIGSEGV", "SIGABRT", "SIGFPE", "SIGBUS", "SIGILL"
_CALLS = {
    "x86_64": ({0, 19}, {7: 2, 23: 4, 232: 3, 270: 4, 271: 2, 281: 3, 441: 3}),
    "aarch64": ({63, 65}, {22: 3, 72: 4, 73: 2, 441: 3}),
}
"""The numbers of the calls that read, and of those that poll, each with the place of its timeout."""
_READS, _POLLS = _CALLS.get(platform.machine(), (set(), {}))
_POLLS_IN_MILLISECONDS = {7, 22, 232, 281}
_SHOWS_CALLS = bool(_READS) and all(os.access(f"/proc/thread-self/{name}", os.R_OK) for name in ("syscall", "children"))
_QUIET_SECONDS = 3.0 if _SHOWS_CALLS else 0.15


class Command(Playable):
    """`{}` in the command stands for the file. The steps before its last `&&` build the program, and run once."""

    def __init__(self, command: str, path: Path, seconds_to_build: float, own: Iterable[Path] = ()) -> None:
        if sys.platform == "win32":
            raise CannotPlay("--run needs a POSIX terminal, as on Linux, macOS or WSL")
        self._seconds, self._status = 0.0, 0
        self._workspace = Workspace(own)
        self._workspace.add(path)
        if (packages := path.with_name("node_modules")).is_dir() and is_within(packages, self._workspace.own):
            self._workspace.copy_of(packages).symlink_to(packages)  # too large to copy
        file = shlex.quote(str(self._workspace.copy_of(path)))
        build, self._command = (re.sub(r"""(["']?)\{\}\1""", lambda _: file, part) for part in _steps(command))
        if build:
            built = self._converse(build, lambda _: None, seconds_to_build)
            if built is None or built.state is not State.EXITED or self._status:
                raise CannotPlay(f"it could not be built: {_first_error(built.text if built else '')}")
        self._workspace.keep()

    def clock(self) -> float:
        """The wall clock, less the time lost in waiting for a core, so that load changes no verdict."""
        return self._seconds

    def run(self, typist: Typist, seed: int, patience: float) -> Screen | None:
        asked = False

        def noting(output: str) -> str | None:
            nonlocal asked
            asked = True
            return typist(output)

        self._workspace.restore()
        last = self._converse(self._command, noting, patience)
        if last and last.state is State.EXITED and self._status and not asked:
            return replace(last, obstacle=f"the command failed with status {self._status}: {_first_error(last.text)}")
        return last

    def _converse(self, command: str, typist: Typist, patience: float) -> Screen | None:
        started, cpu, session = time.monotonic(), sum(os.times()[:4]), _Session(command, self._workspace)
        try:
            while (screen := session.read(patience)).waits:
                if (line := typist(screen.text)) is None:
                    return None
                session.type(line)
            self._status = session.status
            return replace(screen, text=self._workspace.shown(screen.text), error=self._workspace.shown(screen.error))
        finally:
            session.close()
            self._seconds += min(time.monotonic() - started, max(session.seconds, sum(os.times()[:4]) - cpu))


class _Session:
    """A terminal, unlike a pipe, makes C flush its prompts."""

    def __init__(self, command: str, workspace: Workspace) -> None:
        import termios

        self._ours, self._theirs = os.openpty()
        modes = termios.tcgetattr(self._theirs)
        modes[3] &= ~termios.ECHO
        termios.tcsetattr(self._theirs, termios.TCSANOW, modes)
        termios.tcsetwinsize(self._theirs, (50, 200))
        self._echo = ""
        self._watches: list[_Watch] = []
        self._child = subprocess.Popen(
            command,
            shell=True,
            cwd=workspace.working_folder,
            env=workspace.environment() | {"TERM": "dumb"},
            preexec_fn=partial(os.login_tty, self._theirs),
        )

    def close(self) -> None:
        with suppress(OSError):
            os.killpg(self._child.pid, signal.SIGKILL)
        os.close(self._ours)
        os.close(self._theirs)
        self._child.wait()

    @property
    def status(self) -> int:
        return self._child.returncode or 0

    @property
    def seconds(self) -> float:
        """Those for which it was seen to compute or to sleep."""
        return sum(watch.seconds for watch in self._watches)

    def type(self, line: str) -> None:
        import termios

        # A program that has taken over the terminal, as Node's readline does, echoes for itself.
        self._echo = "" if termios.tcgetattr(self._theirs)[3] & termios.ICANON else f"{line}\n"
        os.write(self._ours, f"{line}\n".encode())

    def read(self, patience: float) -> Screen:
        """Up to the next prompt, or the end. Time that the program spends waiting for a core is not held against it."""
        output, poll = bytearray(), _SHORTEST_POLL
        watch = _Watch(self._child.pid, os.ttyname(self._theirs))
        self._watches.append(watch)
        while not _is_endless(output) and watch.seconds <= patience:
            heartbeat.beat()
            has_ended = self._child.poll() is not None
            if _is_readable(self._ours, 0 if has_ended else poll):
                output += os.read(self._ours, 2**16)
                watch.saw_output()
            elif has_ended:
                return _ended(self._decoded(output), self.status)
            elif watch.is_waiting(unread=_is_readable(self._theirs, 0)) and not _is_readable(self._ours, 0):
                return Screen(self._decoded(output))
            else:
                poll = min(2 * poll, _LONGEST_POLL)
        return Screen(self._decoded(output[-BYTES_KEPT_OF_A_HANG:]), State.HUNG)

    def _decoded(self, output: bytearray) -> str:
        return text.plain(output.decode(errors="replace")).removeprefix(self._echo)


def _is_endless(output: bytearray) -> bool:
    """A word typed to `scanf("%d")` sets many a program repeating its prompt, and a terminal is slow."""
    tail = len(output) - _BYTES_OF_A_REPEAT
    return len(output) > MOST_OUTPUT or (0 < tail < 4 * _BYTES_OF_A_REPEAT and output.find(output[tail:]) < tail)


def _is_readable(descriptor: int, seconds: float) -> bool:
    return bool(select.select([descriptor], [], [], seconds)[0])


def _ended(output: str, status: int) -> Screen:
    for name in _FATAL_SIGNALS:
        if status in (-(number := getattr(signal, name)), 128 + number):
            return Screen(output, State.CRASHED, f"was ended by {name} ({signal.strsignal(number)})")
    if status and (trace := _TRACE.search(output)):
        error = next(filter(None, trace.groups()))[:200]
        return Screen(output, State.CRASHED, f"raised {error}", may_be_a_refusal=bool(_REFUSAL.search(error)))
    return Screen(output, State.EXITED)


def _steps(command: str) -> tuple[str, str]:
    """What is run once, and what is run for each game."""
    build, _, run = command.rpartition("&&")
    try:
        shlex.split(build)
    except ValueError:  # the && is inside quotes
        return "", command
    return ("", command) if _CHANGES_THE_SHELL.search(build) or build.count("(") != build.count(")") else (build, run)


def _first_error(output: str) -> str:
    lines = [line.strip() for line in output.split("\n") if line.strip()] or ["it printed nothing"]
    line = next((line for line in lines if re.search(r"(?i)error\b|undefined reference", line)), lines[-1])
    return re.sub(r"/\S*/(?=\S)", "", line)[:200]


class _Watch:
    """Tells when a process and its descendants wait for a line, as opposed to starting up, thinking or sleeping.

    Linux shows the system call in which each thread is blocked. Elsewhere, a program waits once it has been quiet.
    """

    def __init__(self, pid: int, terminal: str) -> None:
        self.seconds = 0.0
        """Those for which it computed or slept."""
        self._pid = pid
        self._terminals = terminal, "/dev/tty"
        self._looked = self._active = time.monotonic()
        self._view = OutsideView(self._processes)
        self._stopwatch = Stopwatch(self._view)

    def saw_output(self) -> None:
        self._active = time.monotonic()

    def is_waiting(self, unread: bool) -> bool:
        """`unread` says that it has yet to take the last line."""
        if _SHOWS_CALLS and not unread and self._is_blocked_on_input():
            return True
        if (now := time.monotonic()) - self._looked > 0.05:
            self.seconds, self._looked = self._stopwatch.seconds(look_after=0), now
            if self._view.is_busy or unread:
                self._active = now
        return self._looked - self._active > _QUIET_SECONDS

    def _processes(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            root = psutil.Process(self._pid)
            return [root, *root.children(recursive=True)]
        return []

    def _is_blocked_on_input(self) -> bool:
        polls = runs = False
        with suppress(OSError):  # a thread that has just ended
            for thread, (number, *arguments) in _calls(self._pid):
                if number == "running":
                    runs = True
                elif int(number) in _READS and os.readlink(thread / f"fd/{int(arguments[0], 16)}") in self._terminals:
                    return True
                elif int(number) in _POLLS and thread.name == thread.parent.parent.name:
                    timeout = int(arguments[_POLLS[int(number)]], 16)
                    polls |= timeout % 2**32 == 2**32 - 1 if int(number) in _POLLS_IN_MILLISECONDS else not timeout
            return polls and not runs
        return False


def _calls(pid: int) -> Iterator[tuple[Path, list[str]]]:
    """Each thread of a process and of its descendants, with the system call that it is in."""
    for thread in Path(f"/proc/{pid}/task").iterdir():
        yield thread, (thread / "syscall").read_text().split()
        for child in (thread / "children").read_text().split():
            yield from _calls(int(child))
