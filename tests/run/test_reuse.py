"""What a second `compare` takes from the cache, and what it never does."""

from contextlib import closing

import pytest

from harness.loading import sources
from harness.run.journal import Journal
from harness.run.pipeline import Pipeline
from harness.run.request import Request
from harness.run.verifying import VerifyJob
from harness.settings import Settings
from harness.terms import Verdict
from harness.workers.runner import LocalExecutor
from strategies import Game

MINE = """
from strategies.win_checks.scan import Scan

class Mine(Scan):
    def play(self, cell, player):
        sum(range(3000))
        return super().play(cell, player)
"""


@pytest.fixture(scope="module")
def compare(tmp_path_factory):
    """Runs `compare` with a cache that one run has filled. Returns the rows, and the names that were verified."""
    folder, verified, verify = tmp_path_factory.mktemp("reuse"), [], VerifyJob.run
    (folder / "mine.py").write_text(MINE)

    def compare(*, mine=True, command="compare", fresh=False, seed=0):
        verified.clear()
        request = Request(
            command=command,
            given=tuple(sources.named([str(folder / "mine.py")] * mine)),
            only=("base3", "scan"),
            games=(Game.parse("2x2"),),
            fresh=fresh,
            settings=Settings(quick=True, seed=seed),
        )
        with closing(LocalExecutor()) as executor:
            rows = Pipeline(request, executor).carry_out(Journal()).results
        return {row.strategy: row for row in rows}, list(verified)

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MNK_HARNESS_CACHE", str(folder / "cache"))
        patch.setattr(VerifyJob, "run", lambda job: verified.append(job.contestant.name) or verify(job))
        patch.setattr(LocalExecutor, "slots", lambda self, alone: 1)
        compare.first = compare()
        yield compare


def test_the_users_strategy_is_verified_first_and_then_its_rivals(compare):
    assert compare.first[1] == ["mine", "scan", "base3"]


def test_the_users_code_is_verified_afresh_and_its_rivals_are_timed_again(compare):
    rows, verified = compare()
    assert verified == ["mine"]
    assert {row.verdict for row in rows.values()} == {Verdict.CORRECT}
    assert rows["scan"].samples != compare.first[0]["scan"].samples


def test_with_no_strategy_of_the_users_everything_is_timed_and_nothing_verified(compare):
    rows, verified = compare(mine=False)
    assert not verified
    assert all(row.seconds for row in rows.values())


@pytest.mark.parametrize("difference", [{"fresh": True}, {"seed": 1}, {"command": "check"}], ids=str)
def test_nothing_is_reused_by(compare, difference):
    assert len(compare(**difference)[1]) == 3
