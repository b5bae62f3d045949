"""Running jobs on an existing Dask cluster."""

from harness import extras
from harness.workers.runner import Place

__all__ = ["connect"]


def connect(address: str) -> Place:
    """The cluster of the scheduler at `address`. Raises UsageError within seconds if it cannot run our jobs."""
    extras.require("distributed", "cluster", "--scheduler")
    from harness.cluster.dispatch import Cluster
    from harness.cluster.link import Link

    link = Link(address)
    try:
        return Cluster(link)
    except BaseException:
        link.close()
        raise
