"""The most resident memory that a worker has held."""

from contextlib import suppress
from pathlib import Path

from harness.workers.worker import Worker


def peak_bytes(worker: Worker) -> int:
    """Polling sees the worker's children too. Linux also keeps the highest mark, which no short peak escapes."""
    with suppress(OSError, IndexError):
        kilobytes = Path(f"/proc/{worker.pid}/status").read_bytes().partition(b"VmHWM:")[2].split()[0]
        return max(worker.peak_bytes, 1024 * int(kilobytes))
    return worker.peak_bytes


def forget_peak(worker: Worker) -> None:
    worker.peak_bytes = 0
    with suppress(OSError):
        Path(f"/proc/{worker.pid}/clear_refs").write_text("5")
