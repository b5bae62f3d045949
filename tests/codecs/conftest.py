import pytest

from harness.chess.games import covering_positions


@pytest.fixture(scope="session")
def covering():
    return covering_positions()
