"""The judge's handle on one worker process: ask it something, under limits of time and memory."""

import compileall
import math
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Concatenate, ParamSpec, Self, TypeVar

import psutil

from harness.loading.contestant import Code
from harness.settings import Settings
from harness.system import heartbeat, processes, scratch
from harness.system.paths import HARNESS, STRATEGIES
from harness.system.text_input import decode
from harness.terms import Verdict
from harness.workers import inputs, job_context, serve, session, tracebacks
from harness.workers.reaper import remove_folder
from harness.workers.serve import DUMP_FILE, HEARTBEAT_FILE, INPUTS_FILE, SCRATCH_FOLDER
from harness.workers.session import Session
from strategies import Game, clock

P = ParamSpec("P")
T = TypeVar("T")

_POLL_SECONDS = 0.03
_POLLS_BETWEEN_CHILD_COUNTS = 10
_LEAST_SECONDS_TO_LOAD = 5.0
"""A short --timeout is meant for a call of the strategy, not for importing numpy."""
_SECONDS_TO_COMPILE = 600.0
_SECONDS_FOR_THE_JUDGES_SIGNAL = 0.2


class WorkerFailure(Exception):
    """The contestant did not answer. `words` say why, and follow "It"."""

    def __init__(self, verdict: Verdict, words: str, place: str | None, case: int, *, fatal: bool) -> None:
        where = f", at {place}" if place else ""
        super().__init__(words if verdict is Verdict.UNSUPPORTED else f"It {words.rstrip('.')}{where}.")
        self.verdict = verdict
        self.place = place
        self.case = case
        """Which case of the request was under way."""
        self.fatal = fatal
        """The worker is gone."""


class PastCap(Exception):
    """Timed work outlasted the timing cap. The worker is gone."""


class Worker:
    def __init__(self, settings: Settings) -> None:
        self.timeout = settings.timeout
        self.cap: float | None = None
        self.busy_seconds = 0.0
        """The time spent on requests, without what was lost in waiting for a core."""
        self.peak_bytes = 0
        """The most resident memory that it and its descendants were seen to have."""
        self.code: Code | None = None
        self.loaded: list[Code] = []
        self._settings = settings
        self._closed = self._admits_users_code = False
        self._memory_read_at = 0.0
        self._inputs: dict[str, str] | None = None
        self._reaper = job_context.current.get().reaper
        run_folder = self._reaper.folder if self._reaper else None
        self._folder = _new_folder(run_folder)
        self._heartbeat = heartbeat.open_slots(self._folder / HEARTBEAT_FILE)
        self._child = _spawn(self._folder, settings)
        if self._reaper:
            self._reaper.watch(self._child.pid)
        self._process = psutil.Process(self._child.pid)
        self._descendants: set[psutil.Process] = set()
        self._replies: SimpleQueue[bytes | None] = SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def is_alive(self) -> bool:
        return not self._closed

    @property
    def pid(self) -> int:
        return self._child.pid

    def load(self, code: Code) -> float:
        """Import the contestant. Returns the seconds that took."""
        self.code = code
        self.loaded.append(code)
        return self.call_patiently(session.load, code)

    def prepare(self, game: Game) -> float:
        """Let the contestant get ready for a game. Returns the seconds that took."""
        seconds = self.call_patiently(session.prepare, game)
        self._count_descendants()
        return seconds

    def call_patiently(self, request: Callable[Concatenate[Session, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """`call`, with time for imports and compilation, which are not charged to the contestant."""
        timeout, busy = self.timeout, self.busy_seconds
        is_ours = self.code is not None and self.code.is_built_in
        self.timeout = max(timeout, _SECONDS_TO_COMPILE if is_ours else _LEAST_SECONDS_TO_LOAD)
        try:
            return self.call(request, *args, **kwargs)
        finally:
            self.timeout, self.busy_seconds = timeout, busy

    def call(self, request: Callable[Concatenate[Session, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run `request(session, *args)` in the worker. Raises WorkerFailure, PastCap or Cancelled."""
        assert not kwargs
        assert self._child.stdin is not None
        job_context.check_cancelled()
        if not self._admits_users_code and not (self.code and self.code.is_built_in):
            self._admits_users_code, self._inputs = True, inputs.current.get()
            run_folder = self._reaper.folder if self._reaper else self._folder
            self.call_patiently(serve.admit_users_code, self._folder, run_folder, self._inputs is not None)
        self._heartbeat[:] = bytes(heartbeat.SIZE)
        with suppress(OSError):  # a worker that has died shows as the end of its replies
            serve.send(self._child.stdin, (request, args))
        data = self._await_reply()
        if self._admits_users_code:
            scratch.check_room(self._folder)
        if data is None:
            raise self._give_up(Verdict.CRASHED, self._exit_cause())
        reply: T | serve.Raised | scratch.TemporaryFolderFull = pickle.loads(data)
        if isinstance(reply, scratch.TemporaryFolderFull):
            raise reply
        if isinstance(reply, serve.Raised):
            verdict = Verdict.UNSUPPORTED if reply.in_doubt else Verdict.CRASHED
            raise WorkerFailure(verdict, reply.words, reply.place, self._slots()[heartbeat.CASE], fatal=False)
        return reply

    def close(self) -> None:
        """End the process and all that it started, and remove its scratch folder."""
        if self._closed:
            return
        self._closed = True
        if self._admits_users_code:
            processes.end_tree(self.pid, self._descendants)
        self._child.kill()
        if self._reaper:
            for process in self._process, *self._descendants:
                self._reaper.forget(process.pid)
        self._child.wait()
        with suppress(OSError):
            assert self._child.stdin is not None
            self._child.stdin.close()
        self._heartbeat.close()
        if self._inputs is not None:
            inputs.collect(self._folder / INPUTS_FILE, self._inputs)
        remove_folder(self._folder)

    def _listen(self) -> None:
        assert self._child.stdout is not None
        with self._child.stdout as pipe:
            while (data := serve.receive(pipe)) is not None:
                self._replies.put(data)
        self._replies.put(None)

    def _await_reply(self) -> bytes | None:
        """A reply that comes before the first poll costs no look at the process."""
        stopwatch = clock.Stopwatch(processes.OutsideView(lambda: [self._process, *self._descendants]))
        last_heartbeat, seconds, stalled, polls = self._slots(), 0.0, 0.0, 0
        while True:
            with suppress(Empty):
                data = self._replies.get(timeout=_POLL_SECONDS)
                self.busy_seconds += stopwatch.seconds(look_after=math.inf) - seconds
                if time.monotonic() - self._memory_read_at > _POLL_SECONDS:
                    self._enforce_memory()
                return data
            job_context.check_cancelled()
            lap, now, polls = stopwatch.seconds(processes.TICK_SECONDS) - seconds, self._slots(), polls + 1
            seconds += lap
            self.busy_seconds += lap if polls > 1 else _POLL_SECONDS
            last_heartbeat, stalled = now, stalled + lap if now == last_heartbeat else 0.0
            if polls % _POLLS_BETWEEN_CHILD_COUNTS == 0:
                self._count_descendants()
                if self._child.poll() is not None and self._replies.empty():
                    return None  # a child of the worker is holding the pipe open
            self._enforce_memory()
            if self.cap is not None and now[heartbeat.CAPPED]:
                if stalled > self.cap:
                    self.close()
                    raise PastCap
            elif stalled > self.timeout:
                raise self._give_up(Verdict.TIMEOUT, f"gave no answer within {self.timeout:g} s (--timeout)")

    def _enforce_memory(self) -> None:
        resident, self._memory_read_at = 0, time.monotonic()
        for process in self._process, *self._descendants:
            with suppress(psutil.Error):
                resident += process.memory_info().rss
        self.peak_bytes = max(self.peak_bytes, resident)
        if resident > self._settings.memory * 2**20:
            raise self._give_up(Verdict.CRASHED, f"used more than {self._settings.memory:,} MB of memory (--memory)")

    def _count_descendants(self) -> None:
        """Those seen earlier stay on the list, since an orphan is nobody's descendant."""
        if not self._admits_users_code:  # built-in code starts none, and looking reads the whole process table
            return
        earlier = self._descendants
        self._descendants = {process for process in earlier if process.is_running()}
        with suppress(psutil.Error):
            self._descendants.update(self._process.children(recursive=True))
        if self._reaper:
            for process in earlier - self._descendants:
                self._reaper.forget(process.pid)
            for process in self._descendants - earlier:
                self._reaper.watch(process.pid)

    def _slots(self) -> list[int]:
        return memoryview(self._heartbeat[:]).cast("q").tolist()

    def _exit_cause(self) -> str:
        try:
            status = self._child.wait(timeout=1)
        except subprocess.TimeoutExpired:
            return "closed the pipes of its process"
        if status == -signal.SIGTERM:  # a shutdown or a batch system may be ending the judge too
            time.sleep(_SECONDS_FOR_THE_JUDGES_SIGNAL)
        if status < 0:
            return f"ended its process by signal {-status} ({signal.strsignal(-status)})"
        return f"ended its process with exit status {status}"

    def _give_up(self, verdict: Verdict, words: str) -> WorkerFailure:
        case, dump = self._slots()[heartbeat.CASE], self._folder / DUMP_FILE
        if hasattr(signal, "SIGUSR1") and self._child.poll() is None:  # only to learn the line; nothing depends on it
            size = dump.stat().st_size
            self._child.send_signal(signal.SIGUSR1)
            for _ in range(50):
                time.sleep(0.01)
                if dump.stat().st_size > size:
                    break
        stack = decode(dump.read_bytes())
        self.close()
        job_context.check_cancelled()
        return WorkerFailure(verdict, words, tracebacks.place_in_dump(self.code, stack), case, fatal=True)


@cache
def _cache_our_bytecode() -> None:
    """A run starts hundreds of workers. Where Python is told to write no bytecode, each would compile us anew."""
    if sys.dont_write_bytecode and os.access(HARNESS, os.W_OK):
        for package in HARNESS, STRATEGIES:
            compileall.compile_dir(package, quiet=2)


def _new_folder(run_folder: Path | None) -> Path:
    with scratch.needing_room():
        folder = Path(tempfile.mkdtemp(prefix="mnk-harness-", dir=run_folder)).resolve()
        try:
            scratch.check_room(folder)
            (folder / SCRATCH_FOLDER).mkdir()
            (folder / DUMP_FILE).touch()
            (folder / HEARTBEAT_FILE).write_bytes(bytes(heartbeat.SIZE))
        except BaseException:
            remove_folder(folder)
            raise
    return folder


def _spawn(folder: Path, settings: Settings) -> subprocess.Popen[bytes]:
    python, variables = processes.interpreter()
    environment = {
        **os.environ,
        **variables,
        **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(folder / SCRATCH_FOLDER)),  # a killed process removes nothing
        "MNK_HARNESS_MEMORY_MB": str(settings.memory),
        clock.MOVE_TIME_VARIABLE: repr(settings.time_told),
        "PYTHONHASHSEED": str(settings.seed % 2**32),  # the order of a set must not change a verdict
        "PYTHONIOENCODING": "utf-8:replace",
        "MPLBACKEND": "agg",
        "OPENBLAS_THREAD_TIMEOUT": "10",  # idle threads that spin would pass for a strategy's own
    }
    _cache_our_bytecode()
    with (folder / DUMP_FILE).open("wb") as dump:
        return subprocess.Popen(
            [python, "-P", str(Path(__file__).with_name("boot.py")), str(folder)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=dump,
            cwd=folder / SCRATCH_FOLDER,
            env=environment,
            **processes.DETACHED,  # Ctrl-C is for the judge, which then ends its workers in order
        )


def start(code: Code, game: Game, settings: Settings, used: Worker | None = None) -> Worker:
    """A worker with the contestant loaded, ready for the game."""
    worker = used or Worker(settings)
    worker.timeout, worker.busy_seconds = settings.timeout, 0.0
    try:
        worker.load(code)
        worker.prepare(game)
    except BaseException:
        worker.close()
        raise
    return worker
