"""The Dask workers that can take our jobs, and which of them has room for another."""

import time
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from harness.errors import UsageError
from harness.system.console import warn
from harness.workers.cluster import identity
from harness.workers.cluster.connection import SchedulerConnection
from harness.workers.cluster.identity import Identity

_SECONDS_FOR_A_FIRST_WORKER = 3
_SECONDS_FOR_A_REPLACEMENT = 20
_ADVICE = "Install the same mnk-harness on every worker, and restart them."


@dataclass(frozen=True)
class Member:
    address: str
    threads: int
    identity: Identity


class ClusterMembers:
    def __init__(self, connection: SchedulerConnection) -> None:
        self.members: dict[str, Member] = {}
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
                self.members = self.members | {address: Member(address, threads[address], identity.read(answer))}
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


def capacity(members: Collection[Member], alone: bool) -> int:
    """How many jobs can run at once: one on each machine, or one on each core that has a thread for it."""
    threads: Counter[str] = Counter()
    for member in members:
        threads[member.identity.host] += member.threads
    cores = _cores(members)
    return len(threads) if alone else sum(min(threads[host], cores[host]) for host in threads)


def with_room(members: Collection[Member], busy: Collection[Member], alone: bool) -> Member | None:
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


def _cores(members: Collection[Member]) -> dict[str, int]:
    return {each.identity.host: each.identity.cores for each in sorted(members, key=lambda each: each.identity.cores)}
