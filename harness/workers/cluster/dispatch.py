"""A Dask cluster as an executor. Each job is pinned to a worker, and sent again if that one is lost."""

import threading
import time
import uuid
from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass, field
from typing import Any

import distributed

from harness.errors import UsageError
from harness.system.console import warn
from harness.workers.cluster import job_bundle
from harness.workers.cluster.connection import SECONDS_TO_ANSWER, SchedulerConnection
from harness.workers.cluster.members import ClusterMembers, Member, capacity, with_room
from harness.workers.job_context import Cancelled
from harness.workers.runner import Job

_SECONDS_BETWEEN_REFRESHES = 0.5
_MOST_ATTEMPTS = 4


@dataclass
class _QueuedJob:
    bundle: job_bundle.JobBundle
    alone: bool
    reached: Callable[[float], None]
    result: Future[Any] = field(default_factory=Future)
    attempts: int = 0


@dataclass(frozen=True)
class _Attempt:
    queued: _QueuedJob
    member: Member
    task: "distributed.Future[Any]"


class Cluster:
    """One thread deals with Dask. It holds only the jobs under way, so its memory does not grow with the run."""

    def __init__(self, connection: SchedulerConnection) -> None:
        self._connection, self._cluster = connection, ClusterMembers(connection)
        self._waiting: deque[_QueuedJob] = deque()
        self._running: dict[str, _Attempt] = {}
        self._lock, self._wake = threading.Lock(), threading.Event()
        self._ending: BaseException | None = None
        connection.on_progress(self._on_progress)
        threading.Thread(target=self._serve, daemon=True).start()

    def slots(self, alone: bool) -> int:
        return max(1, capacity(self._cluster.members.values(), alone))

    def submit(self, job: Job[Any], alone: bool, reached: Callable[[float], None]) -> Future[Any]:
        queued = _QueuedJob(job_bundle.pack(job), alone, reached)
        with self._lock:
            if self._ending is None:
                self._waiting.append(queued)
            else:
                queued.result.set_exception(self._ending)
        self._wake.set()
        return queued.result

    def stop(self) -> None:
        self._end(Cancelled())

    def close(self) -> None:
        self.stop()
        self._connection.close()

    def _end(self, reason: BaseException) -> None:
        with self._lock:
            self._ending = self._ending or reason
            for attempt in self._running.values():
                attempt.task.release()  # the scheduler cancels a task that nobody wants
            for queued in *self._waiting, *(attempt.queued for attempt in self._running.values()):
                queued.result.set_exception(self._ending)
            self._waiting, self._running = deque(), {}
        self._wake.set()

    def _serve(self) -> None:
        refreshed = time.monotonic()
        try:
            while self._ending is None:
                self._wake.wait(_SECONDS_BETWEEN_REFRESHES)
                self._wake.clear()
                if time.monotonic() - refreshed >= _SECONDS_BETWEEN_REFRESHES:
                    self._cluster.refresh()
                    refreshed = time.monotonic()
                self._collect()
                self._hand_out()
        except BaseException as error:  # it is raised again in the judge's own thread, by the jobs' futures
            self._end(error)

    def _collect(self) -> None:
        with self._lock:
            running = dict(self._running)
        for key, attempt in running.items():
            if attempt.member.address not in self._cluster.members:
                self._settle(key, None)
            elif attempt.task.done():
                self._settle(key, self._fetch(attempt))

    def _fetch(self, attempt: _Attempt) -> bytes | None:
        try:
            reply: bytes | str | None = attempt.task.result(timeout=SECONDS_TO_ANSWER)
        except (distributed.KilledWorker, CancelledError, TimeoutError):
            self._cluster.refresh()  # which raises if it is the scheduler that has gone
            return None
        except OSError as error:
            raise UsageError(f"the Dask worker at {attempt.member.address} cannot run a job: {error}") from None
        if isinstance(reply, str):
            raise UsageError(reply)
        return reply

    def _settle(self, key: str, reply: bytes | None) -> None:
        with self._lock:
            if (attempt := self._running.get(key)) is None:
                return
            if reply is not None:
                attempt.queued.result.set_result(job_bundle.read_reply(reply))
            elif attempt.queued.attempts < _MOST_ATTEMPTS:
                warn(f"lost a job on the Dask worker at {attempt.member.address}. It is being run again.")
                self._waiting.appendleft(attempt.queued)
            else:
                raise UsageError(f"{_MOST_ATTEMPTS} Dask workers in a row were lost with one job. See their logs.")
            self._running.pop(key).task.release()

    def _hand_out(self) -> None:
        with self._lock:
            while self._waiting:
                queued, busy = self._waiting[0], [attempt.member for attempt in self._running.values()]
                if (member := with_room(self._cluster.members.values(), busy, queued.alone)) is None:
                    return
                key = f"mnk-harness-{uuid.uuid4().hex}"
                task = self._connection.start(key, queued.bundle, queued.alone, member.address)
                queued.attempts += 1
                self._running[key] = _Attempt(self._waiting.popleft(), member, task)
                task.add_done_callback(lambda task: self._wake.set())

    def _on_progress(self, key: str, share: float) -> None:
        if attempt := self._running.get(key):
            attempt.queued.reached(share)
