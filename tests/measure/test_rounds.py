"""What a timing job measures besides time, and how it puts parts together."""

import pytest

from harness.effort import Effort
from harness.loading.contestant import Code, Contestant
from harness.measure.groups import TimingGroup
from harness.measure.reference import Reference
from harness.measure.rounds import TimingJob
from harness.results import Timing
from harness.settings import Settings
from harness.stats import intervals
from harness.tasks.encoding.task import _there_and_back
from harness.tasks.win_check import timing
from strategies import Game
from strategies.win_checks import scan

HUNGRY = """
from strategies.win_checks.scan import Scan

class Hungry(Scan):
    def __init__(self, game):
        super().__init__(game)
        self.table = b"x" * (30 * 2**20) if game.cells > 100 else None
"""


def test_memory_is_that_of_one_instance_on_that_game(tmp_path):
    (tmp_path / "hungry.py").write_text(HUNGRY)
    code = Code(path=str(tmp_path / "hungry.py"), shown="hungry.py", attribute="Hungry")
    contestants = (Contestant(name="hungry", code=code, task=None),)
    groups = [
        TimingGroup(str(game), game, timing.for_win_checks(game, 0), contestants, memory_work=timing.one_game(game, 0))
        for game in map(Game.parse, ("11x11", "2x2"))
    ]
    large, small = (each.timings["hungry"] for each in TimingJob(tuple(groups), Settings(quick=True)).run())
    assert 29 < large.peak_memory_mb < 36
    assert small.peak_memory_mb < 5


@pytest.mark.parametrize(("is_in_doubt", "processes"), [(False, 3), (True, 4)])
def test_a_rank_in_doubt_gets_further_processes_up_to_the_limit(monkeypatch, is_in_doubt, processes):
    monkeypatch.setattr("harness.stats.ranking.is_in_doubt", lambda *pair: is_in_doubt)
    effort, game = Effort(processes=3, rounds=1, most_processes=4, seconds_for_ties=600), Game.parse("2x2")
    code = Code(path=scan.__file__, module=scan.__name__, attribute="Scan")
    twins = tuple(Contestant(name=name, code=code, task=None, effort=effort) for name in ("one", "other"))
    (result,) = TimingJob((TimingGroup("2x2", game, timing.for_win_checks(game, 0), twins),), Settings()).run()
    assert [len(each.samples) for each in result.timings.values()] == [processes] * 2


def test_a_sample_is_taken_on_the_quicker_core_and_again_if_its_speed_changed():
    speeds = {0: iter([1, 2, 1, 1]), 1: iter([1, 1, 2])}
    reference, cores = Reference(lambda core: next(speeds[core]), cores=2), []
    assert reference.beside(lambda core: cores.append(core) or len(cores), tries=3) == (2, 1)
    assert cores == [1, 0]


def test_encoding_and_decoding_add_up_and_a_capped_one_makes_a_bound():
    quick = intervals.with_samples(Timing(peak_memory_mb=7), [[1, 1, 1]] * 5)
    slow = intervals.with_samples(Timing(peak_memory_mb=3), [[9]] * 3)
    found = _there_and_back(quick, slow)
    assert (found.seconds.median, found.samples, found.peak_memory_mb) == (10, (10, 10, 10), 7)
    capped = _there_and_back(quick, Timing(slower_than=2))
    assert (capped.seconds, capped.slower_than) == (None, 3)
