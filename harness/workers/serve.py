"""A worker process: answer the judge's requests until it hangs up."""

import faulthandler
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any, NoReturn

from harness.system import heartbeat
from harness.user_scripts.interface import CannotJudge
from harness.workers import tracebacks, wire
from harness.workers.session import Session

HEARTBEAT_FILE, DUMP_FILE, SCRATCH_FOLDER = "heartbeat", "dump", "scratch"
_exit = os._exit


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
            wire.send(replies, function(session, *arguments))
        except CannotJudge as error:
            wire.send(replies, wire.Raised(str(error), None, in_doubt=True))
        except BaseException as error:  # exit() and a KeyboardInterrupt of the user's own are accidents like any other
            wire.send(
                replies, wire.Raised(*tracebacks.describe_exception(session.code, error, getattr(session, "cls", None)))
            )


def _take_standard_streams() -> tuple[IO[bytes], IO[bytes]]:
    """Keep the pipes for ourselves, and give the contestant streams that lead nowhere."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in 0, 1, 2:
        os.dup2(nowhere, descriptor)
    return requests, replies


def _listen(requests: IO[bytes], inbox: SimpleQueue[bytes]) -> None:
    """Reading on a thread of its own notices a judge that was killed, even while the contestant loops."""
    while (request := wire.receive(requests)) is not None:
        inbox.put(request)
    if hasattr(os, "killpg"):
        os.killpg(os.getpid(), signal.SIGKILL)  # the group is ours, and holds whatever the contestant started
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
