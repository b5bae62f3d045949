"""A worker process: answer the judge's requests until it hangs up. A message is a pickle, after its length."""

import faulthandler
import os
import pickle
import signal
import struct
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any, NamedTuple, NoReturn

from harness.system import heartbeat, scratch
from harness.user_scripts.execution import guard
from harness.user_scripts.interface import CannotJudge
from harness.workers import tracebacks
from harness.workers.session import Session

HEARTBEAT_FILE, DUMP_FILE, INPUTS_FILE, SCRATCH_FOLDER = "heartbeat", "dump", "inputs", "scratch"
_PR_SET_CHILD_SUBREAPER = 36
_LENGTH = struct.Struct("<Q")
_exit = os._exit


class Raised(NamedTuple):
    """The reply to a request that ended in an exception."""

    words: str
    place: str | None
    in_doubt: bool = False
    """The fault may lie in how we read the code; `words` are then whole sentences."""


def send(pipe: IO[bytes], message: object) -> None:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    pipe.write(_LENGTH.pack(len(data)) + data)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes | None:
    """The next message, still pickled, or None once the other side has gone."""
    header = pipe.read(_LENGTH.size)
    if len(header) < _LENGTH.size:
        return None
    (length,) = _LENGTH.unpack(header)
    data = pipe.read(length)
    return data if len(data) == length else None


def main(folder: Path) -> NoReturn:
    heartbeat.share(folder / HEARTBEAT_FILE)
    _dump_stack_on_exit(os.dup(sys.stderr.fileno()))
    requests, replies = _take_standard_streams()
    inbox: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()
    session = Session()
    while True:
        request = inbox.get()
        try:
            function, arguments = pickle.loads(request)
            send(replies, function(session, *arguments))
        except CannotJudge as error:
            send(replies, Raised(str(error), None, in_doubt=True))
        except BaseException as error:  # exit() and a KeyboardInterrupt of the user's own are accidents like any other
            send(replies, _reply_to(error, session))


def _reply_to(error: BaseException, session: Session) -> Raised | scratch.TemporaryFolderFull:
    if isinstance(error, scratch.TemporaryFolderFull) or scratch.is_for_lack_of_room(error):
        return scratch.TemporaryFolderFull()
    words, place = tracebacks.describe_exception(session.code, error, getattr(session, "cls", None))
    if refusal := guard.refusal_behind(error):
        return Raised(f"Cannot be judged: {f'at {place}, ' if place else ''}{refusal}.", place, in_doubt=True)
    return Raised(guard.shown(words), place)


def admit_users_code(session: Session, folder: Path, run_folder: Path, records_inputs: bool) -> None:
    """The request that goes before any code that is not built in."""
    from harness.loading import user_imports

    if sys.platform == "linux":  # a daemon that the code starts then stays among our descendants
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    compiled = str(run_folder / "compiled")
    os.environ.update({"PYTHONDONTWRITEBYTECODE": "1", scratch.COMPILED_VARIABLE: compiled})
    guard.take_over_process(caches=(compiled, os.environ.get("NUMBA_CACHE_DIR") or compiled))
    user_imports.keep_apart()
    if records_inputs:
        from harness.workers import inputs

        inputs.trace(folder / INPUTS_FILE, ignored=(str(folder), compiled))


def _take_standard_streams() -> tuple[IO[bytes], IO[bytes]]:
    """Keep the pipes for ourselves, and give the contestant streams that lead nowhere."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in 0, 1, 2:
        os.dup2(nowhere, descriptor)
    return requests, replies


def _listen(requests: IO[bytes], inbox: SimpleQueue[bytes]) -> None:
    """Reading on a thread of its own notices a judge that was killed, even while the contestant loops."""
    while (request := receive(requests)) is not None:
        inbox.put(request)
    try:
        from harness.system.processes import end_tree

        end_tree(os.getpid())
    finally:
        _exit(0)


def _dump_stack_on_exit(dump: int) -> None:
    """Write the stack where the judge can read it before any sudden end, and when the judge asks."""
    faulthandler.enable(dump, all_threads=False)
    if hasattr(signal, "SIGUSR1"):
        faulthandler.register(signal.SIGUSR1, dump, all_threads=False)

    def announced(function: Callable[..., Any]) -> Callable[..., Any]:
        def wrapper(*arguments: Any) -> Any:
            faulthandler.dump_traceback(dump, all_threads=False)
            return function(*arguments)

        return wrapper

    for name in "_exit", "kill":
        setattr(os, name, announced(getattr(os, name)))
