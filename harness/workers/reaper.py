"""A process that outlives a killed judge just long enough to end its workers and remove their scratch folders.

A worker cannot be left to do that itself: a contestant that loops in compiled code never lets another thread run.
This file is also the script of that process, so it imports nothing of ours.
"""

import os
import shutil
import signal
import sys
from contextlib import suppress
from pathlib import Path


class Reaper:
    def __init__(self) -> None:
        import subprocess  # the script starts sooner without these two
        import tempfile

        self.folder = Path(tempfile.mkdtemp(prefix="mnk-harness-")).resolve()
        """Whatever is put here goes when the reaper is closed, or its owner dies."""
        self._child = subprocess.Popen(
            [sys.executable, "-I", "-S", __file__, str(self.folder)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )

    def watch(self, pid: int) -> None:
        self._send(f"+{pid}")

    def forget(self, pid: int) -> None:
        self._send(f"-{pid}")

    def close(self) -> None:
        assert self._child.stdin is not None
        self._send("")
        self._child.stdin.close()
        self._child.wait()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _send(self, line: str) -> None:
        assert self._child.stdin is not None
        with suppress(OSError, ValueError):  # a run can go on without its reaper
            self._child.stdin.write(f"{line}\n".encode())


def _clean_up_after(folder: str) -> None:
    workers: set[int] = set()
    while line := sys.stdin.readline().strip():
        (workers.add if line[0] == "+" else workers.discard)(int(line[1:]))
    for pid in workers:
        with suppress(OSError):
            if hasattr(os, "killpg"):
                os.killpg(pid, signal.SIGKILL)
            else:
                os.kill(pid, signal.SIGTERM)
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    _clean_up_after(sys.argv[1])
