"""A class that is only there to be built on."""

import shutil

import pytest

from harness.terms import Verdict
from tests.runs import judged

STUB = "def won(self, cell, player): raise NotImplementedError"


def rows_with(stub, data, folder):
    shutil.copy(data / "faults" / "shared_base.py", folder)
    file = folder / "shared_base.py"
    file.write_text(file.read_text().replace(STUB, stub))
    return judged(file.name, folder=folder, games=["2x3"])


@pytest.mark.parametrize("stub", [STUB, "@staticmethod\n    def won(cell, player): raise NotImplementedError('later')"])
def test_a_base_that_needs_a_stub_is_not_judged(stub, data, tmp_path):
    assert {name: row.verdict for name, row in rows_with(stub, data, tmp_path).items()} == {"real": Verdict.CORRECT}


@pytest.mark.parametrize(
    "stub", ["", "def won(self, cell, player): return False\n    def draw(self): raise NotImplementedError"]
)
def test_any_other_base_is_judged_and_its_failure_has_a_hint(stub, data, tmp_path):
    rows = rows_with(stub, data, tmp_path)
    assert rows["base"].verdict.is_fault
    assert "call it _Base" in rows["base"].warnings[-1]
    assert (rows["real"].verdict, rows["real"].warnings) == (Verdict.CORRECT, ())
