"""Starting and ending processes, in the same way on every platform."""

import os
import signal
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import psutil

_CREATE_NEW_PROCESS_GROUP = 0x200

DETACHED: dict[str, Any] = (
    {"creationflags": _CREATE_NEW_PROCESS_GROUP} if sys.platform == "win32" else {"start_new_session": True}
)
"""Arguments of `Popen` for a process that Ctrl-C does not reach."""


def interpreter() -> tuple[str, dict[str, str]]:
    """This Python's executable, and the environment variables to start it with.

    In a virtual environment on Windows, `sys.executable` only launches the interpreter as a second process.
    `multiprocessing` gets round it in the same way.
    """
    real = getattr(sys, "_base_executable", sys.executable)
    if sys.platform == "win32" and real != sys.executable:
        return real, {"__PYVENV_LAUNCHER__": sys.executable}
    return sys.executable, {}


def end_tree(pid: int, others: Iterable[psutil.Process] = ()) -> None:
    """Kill a process, its descendants, the `others`, and the groups that any of them lead. It may be the caller."""
    doomed = {*others}
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        if pid != os.getpid():
            root.suspend()  # so that it starts nothing more
        doomed.update(root.children(recursive=True))
    for each in [process.pid for process in doomed if process.is_running()] + [pid]:
        if hasattr(os, "killpg"):
            with suppress(OSError):
                os.killpg(each, signal.SIGKILL)
        with suppress(psutil.Error):
            psutil.Process(each).kill()
