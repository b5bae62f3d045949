import pytest

from harness.tools.datasets.audit import Hints, audit
from harness.tools.datasets.endgame import format as endgame
from harness.tools.datasets.orders import format as orders


@pytest.fixture
def audited(tmp_path):
    """`audited(lines or bytes, **hints)` is the ledger of an audit of that content."""

    def run(content, limit=100, **hints):
        path = tmp_path / "audited"
        path.write_bytes(content if isinstance(content, bytes) else "".join(f"{line}\n" for line in content).encode())
        return audit(str(path), limit, Hints(**hints)).ledger

    return run


@pytest.fixture
def endgame_lines():
    return endgame.text().decode().splitlines()


@pytest.fixture
def orders_lines():
    return orders.valid_text().decode().splitlines()
