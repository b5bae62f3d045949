import pytest

from harness.tools.datasets.audit import Hints, audit
from harness.tools.datasets.endgame import final_boards
from harness.tools.datasets.orders import move_lists


@pytest.fixture
def audited(tmp_path):
    """`audited(lines or bytes, **hints)` is the log of an audit of that content."""

    def run(content, limit=100, **hints):
        path = tmp_path / "audited"
        path.write_bytes(content if isinstance(content, bytes) else "".join(f"{line}\n" for line in content).encode())
        return audit(str(path), limit, Hints(**hints)).log

    return run


@pytest.fixture
def endgame_lines():
    return final_boards.text().decode().splitlines()


@pytest.fixture
def orders_lines():
    return move_lists.valid_text().decode().splitlines()
