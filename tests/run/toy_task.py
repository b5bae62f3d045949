"""A whole task in one file: how many cells does a board have?"""

from dataclasses import dataclass
from functools import partial

from harness.tasks.base import TaskDefinition, parse_games
from harness.tasks.rows import counted, row_of
from harness.terms import Coverage, Verdict
from harness.workers.worker import start


def accepts(cls):
    return hasattr(cls, "count_cells")


def ask(session):
    return session.instance().count_cells()


@dataclass(frozen=True)
class OneCount:
    units = 1

    def bound(self, cap):
        return cap

    def begin(self, session):
        return partial(iter, [session.instance().count_cells])


class CellCount(TaskDefinition):
    key = "cell-count"
    accepts = staticmethod(accepts)
    default_games = quick_games = parse_games("4x5k3")

    def verify(self, contestant, game, settings, cores):
        with start(contestant.code, game, settings) as worker:
            is_wrong = worker.call(ask) != game.rows * game.cols
        verdict = Verdict.WRONG if is_wrong else Verdict.CORRECT
        row = row_of(contestant, game, verdict, coverage=Coverage.EXHAUSTIVE, cases=1, failures=int(is_wrong))
        return counted(row, "board")

    def workload(self, game, seed):
        return OneCount()
