"""A real Dask scheduler and workers, in processes of their own, that listen on 127.0.0.1 only."""

import json
import os
import subprocess
import sys
import time

_LOCAL = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
_UNWATCHED = {"DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False", "DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL": "1s"}
"""Dask's measurements of itself, which nobody reads here, keep a process busy while it waits."""
WITHOUT_THE_PRODUCT = "import sys; sys.modules['harness'] = sys.modules['strategies'] = None"


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return found


class Loopback:
    """The scheduler cannot import the product, and the workers have a working and a temporary folder of their own."""

    def __init__(self, folder):
        self.folder, self.temporary = folder, folder / "tmp"
        self.temporary.mkdir(parents=True)
        self._started = []

    def __enter__(self):
        file = self.folder / "scheduler.json"
        try:
            options = "--port", "0", "--scheduler-file", file, "--preload", WITHOUT_THE_PRODUCT
            self.scheduler, _ = self._start("dask_scheduler", *options)
            wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        except BaseException:
            self.__exit__()
            raise
        self.address = json.loads(file.read_text())["address"]
        return self

    def __exit__(self, *exception):
        for process in self._started:
            process.kill()
            process.wait()

    def add_workers(self, number, preload="import sys"):
        options = self.address, "--no-nanny", "--nthreads", "1", "--preload", preload
        started = [self._start("dask_worker", *options) for _ in range(number)]
        wait_until(lambda: all("Registered to" in log.read_text() for _, log in started))
        return [process for process, _ in started]

    def _start(self, program, *options):
        log = self.folder / f"{len(self._started)}.log"
        with log.open("w") as file:
            process = subprocess.Popen(
                [sys.executable, "-m", f"distributed.cli.{program}", *_LOCAL, *options],
                cwd=self.folder,
                env={**os.environ, **_UNWATCHED, "TMPDIR": str(self.temporary)},
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
            )
        self._started.append(process)
        return process, log
