"""A Dask cluster as an executor. Each job is pinned to a worker, and sent again if that one is lost."""

import threading
import time
import uuid
from collections import Counter, deque
from collections.abc import Callable, Collection
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass, field
from typing import Any

import distributed

from harness.errors import UsageError
from harness.system.console import warn
from harness.workers.cluster import identity, job_bundle
from harness.workers.cluster.connection import SECONDS_TO_ANSWER, SchedulerConnection
from harness.workers.cluster.identity import Identity
from harness.workers.job_context import Cancelled
from harness.workers.runner import Job

_SECONDS_FOR_A_FIRST_WORKER = 3  # one that was started with the scheduler may still be connecting
_SECONDS_FOR_A_REPLACEMENT = 20  # time for Dask to restart a worker that died
_ADVICE = "Install the same mnk-harness on every worker, and restart them."
_SECONDS_BETWEEN_REFRESHES = 0.5
_MOST_ATTEMPTS = 4  # a job that loses this many workers is probably what kills them


def connect(address: str) -> "Cluster":
    """The cluster of the scheduler at `address`. Raises UsageError within seconds if it cannot run our jobs."""
    connection = SchedulerConnection(address)
    try:
        return Cluster(connection)
    except BaseException:
        connection.close()
        raise


@dataclass(frozen=True)
class ClusterMember:
    address: str
    threads: int
    identity: Identity


class ClusterMembers:
    def __init__(self, connection: SchedulerConnection) -> None:
        self.members: dict[str, ClusterMember] = {}
        self._connection, self._refused = connection, set[str]()
        self._peers: tuple[str, ...] | None = None
        self._last_had_workers = time.monotonic()
        while not (threads := connection.threads()):
            if time.monotonic() - self._last_had_workers > _SECONDS_FOR_A_FIRST_WORKER:
                raise UsageError(
                    f"the Dask scheduler at {connection.address} has no workers. "
                    f"Start some: dask worker {connection.address}"
                )
            time.sleep(0.2)
        if complaints := self._admit(threads):
            raise UsageError(f"{complaints[0]}. {_ADVICE}")

    def refresh(self) -> None:
        """Drop the workers that are gone, and take on new ones."""
        threads = self._connection.threads()
        self.members = {address: member for address, member in self.members.items() if address in threads}
        self._refused &= threads.keys()
        if new := {address: threads[address] for address in threads.keys() - self.members.keys() - self._refused}:
            for complaint in self._admit(new):
                warn(f"{complaint}, so it gets no jobs")
        if self.members:
            self._last_had_workers = time.monotonic()
        elif time.monotonic() - self._last_had_workers > _SECONDS_FOR_A_REPLACEMENT:
            raise UsageError(f"the Dask scheduler at {self._connection.address} has lost all its workers.")

    def _admit(self, threads: dict[str, int]) -> list[str]:
        complaints = []
        for address, answer in sorted(self._connection.introductions(list(threads)).items()):
            if objection := self._objection(answer):
                complaints.append(f"the Dask worker at {address} {objection}")
                self._refused.add(address)
            elif isinstance(answer, tuple):
                self.members = self.members | {address: ClusterMember(address, threads[address], identity.read(answer))}
        return complaints

    def _objection(self, answer: tuple[object, ...] | Exception) -> str | None:
        if isinstance(answer, OSError):
            return "does not answer"
        if isinstance(answer, Exception):
            return f"has no copy of mnk-harness that it can use ({type(answer).__name__}: {answer})"
        if difference := identity.difference(answer):
            return difference
        peers = identity.read(answer).peers
        self._peers = peers if self._peers is None else self._peers
        return None if peers == self._peers else 'differs from the other workers in its packages of the "peers" extra'


def capacity(members: Collection[ClusterMember], alone: bool) -> int:
    """How many jobs can run at once: one on each machine, or one on each core that has a thread for it."""
    threads: Counter[str] = Counter()
    for member in members:
        threads[member.identity.host] += member.threads
    cores = _cores(members)
    return len(threads) if alone else sum(min(threads[host], cores[host]) for host in threads)


def with_room(members: Collection[ClusterMember], busy: Collection[ClusterMember], alone: bool) -> ClusterMember | None:
    """The least loaded worker that can take a job. `busy` has a worker once for each job that it is running."""
    on_worker, on_host = Counter(each.address for each in busy), Counter(each.identity.host for each in busy)
    cores = _cores(members)
    free = (
        each
        for each in members
        if on_worker[each.address] < each.threads
        and on_host[each.identity.host] < (1 if alone else cores[each.identity.host])
    )
    return min(free, key=lambda each: (on_host[each.identity.host], on_worker[each.address]), default=None)


def _cores(members: Collection[ClusterMember]) -> dict[str, int]:
    return {each.identity.host: each.identity.cores for each in sorted(members, key=lambda each: each.identity.cores)}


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
    member: ClusterMember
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
