"""The pytest cases that users pasted from a report into their own tests."""

import random
import runpy
import shutil

import pytest

KINDS = [
    "missed-win",
    "false-win",
    "faulty-undo",
    "shared-state",
    "wrong-move",
    "seeded-move",
    "move-after-earlier-choices",
    "crash",
    "plain-missed-win",
    "plain-false-win",
    "plain-empty-board",
]


@pytest.fixture
def case(stored, tmp_path, monkeypatch):
    """`case(kind)` is a stored test function, to be called in a folder of the faulty files."""
    shutil.copytree(stored / "cases", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)

    def find(kind):
        [test] = [value for name, value in runpy.run_path(f"{kind}.txt").items() if name.startswith("test_")]
        return test

    state = random.getstate()
    yield find
    random.setstate(state)


@pytest.mark.parametrize("kind", KINDS)
def test_a_pasted_case_fails_at_its_own_assertion(kind, case):
    test = case(kind)
    with pytest.raises(AssertionError) as failure:
        test()
    if kind == "crash":
        assert "not written yet" in str(failure.value)
    else:
        assert failure.traceback[-1].name == test.__name__


def test_a_pasted_case_passes_once_the_fault_is_mended(case, tmp_path):
    file = tmp_path / "plain.py"
    file.write_text(file.read_text().replace("(0, 4, 8)", "(0, 4, 8), (2, 4, 6)"))
    case("plain-missed-win")()
