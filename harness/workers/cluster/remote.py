"""The remote side: one job, in a thread of a Dask worker. It starts its own limited workers there."""

import time
from contextlib import closing

from distributed import Status, get_worker

from harness.errors import UsageError
from harness.workers.cluster import machine_lock
from harness.workers.cluster.job_bundle import JobBundle, Unpacked
from harness.workers.job_context import Cancelled, JobContext
from harness.workers.reaper import Reaper
from harness.workers.runner import run_under

PROGRESS_TOPIC = "mnk-harness-progress"
_SECONDS_BETWEEN_REPORTS = 1.0


def perform(key: str, bundle: JobBundle, alone: bool) -> bytes | str | None:
    """The packed result; or the words of a UsageError; or None, if the job was given up."""
    task = _Task(key)
    try:
        with machine_lock.hold(alone, task.is_unwanted), closing(Reaper()) as reaper:
            unpacked = Unpacked(bundle, reaper.folder / "files")
            result = run_under(unpacked.job, JobContext(task.is_unwanted, task.report, reaper))
            return None if task.is_unwanted() else unpacked.reply(result)
    except UsageError as error:
        return str(error)
    except Cancelled:
        return None


class _Task:
    def __init__(self, key: str) -> None:
        self._key, self._worker, self._reported = key, get_worker(), time.monotonic()

    def is_unwanted(self) -> bool:
        """Dask cannot interrupt a task. It marks it, when the judge cancels it or is itself gone."""
        task = self._worker.state.tasks.get(self._key)
        is_closing = self._worker.status in (Status.closing, Status.closed, Status.failed)
        return is_closing or task is None or task.state == "cancelled"

    def report(self, share: float) -> None:
        if time.monotonic() - self._reported > _SECONDS_BETWEEN_REPORTS:
            self._reported = time.monotonic()
            self._worker.log_event(PROGRESS_TOPIC, [self._key, share])
