"""Messages between the judge and a worker."""

import pickle
import struct
from dataclasses import dataclass
from typing import IO

_LENGTH = struct.Struct("<Q")


@dataclass(frozen=True)
class Raised:
    """The reply to a request that ended in an exception."""

    words: str
    place: str | None
    in_doubt: bool = False
    """The fault may lie in how we read the code; `words` are then whole sentences."""


def send(pipe: IO[bytes], message: object) -> None:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    pipe.write(_LENGTH.pack(len(data)) + data)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes | None:
    """The next message, still pickled, or None once the other side has gone."""
    header = pipe.read(_LENGTH.size)
    if len(header) < _LENGTH.size:
        return None
    (length,) = _LENGTH.unpack(header)
    data = pipe.read(length)
    return data if len(data) == length else None
