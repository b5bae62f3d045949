from dataclasses import replace

import pytest

from harness.report import render
from tests.report.records import HOSTILE, foreign, full_run, long_game, twist, unloadable


@pytest.fixture(scope="session")
def full_files():
    """The files of a large run with every kind of fault, and a hostile name for the user's strategy."""
    results = full_run(mine=HOSTILE)
    faults = foreign("x" * 150 + ".py"), long_game(), twist(), unloadable(HOSTILE + ".py")
    return render(replace(results, results=results.results + faults))
