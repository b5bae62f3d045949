"""The far side: one job, in a thread of a Dask worker. It starts limited workers of its own there, as it would here."""

import time
from contextlib import closing

from distributed import Status, get_worker

from harness.cluster import gate
from harness.cluster.parcel import Parcel, Unpacked
from harness.errors import UsageError
from harness.workers.control import Cancelled, Control
from harness.workers.janitor import Janitor
from harness.workers.runner import run_under

PROGRESS_TOPIC = "mnk-harness-progress"
_SECONDS_BETWEEN_REPORTS = 1.0


def perform(key: str, parcel: Parcel, alone: bool) -> bytes | str | None:
    """The packed result; or the words of a UsageError; or None, if the job was given up."""
    task = _Task(key)
    try:
        with gate.turn(alone, task.is_unwanted), closing(Janitor()) as janitor:
            unpacked = Unpacked(parcel, janitor.folder / "files")
            result = run_under(unpacked.job, Control(task.is_unwanted, task.report, janitor))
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
