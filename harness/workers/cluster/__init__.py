"""Running jobs on an existing Dask cluster."""

from harness.system import extras
from harness.workers.runner import Executor

__all__ = ["connect"]


def connect(address: str) -> Executor:
    """The cluster of the scheduler at `address`. Raises UsageError within seconds if it cannot run our jobs."""
    extras.require("distributed", "cluster", "--scheduler")
    from harness.workers.cluster.connection import SchedulerConnection
    from harness.workers.cluster.dispatch import Cluster

    connection = SchedulerConnection(address)
    try:
        return Cluster(connection)
    except BaseException:
        connection.close()
        raise
