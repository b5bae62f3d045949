import pytest

from harness.games.chess.random_games import covering_positions


@pytest.fixture(scope="session")
def covering():
    return covering_positions()
