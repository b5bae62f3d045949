from contextlib import closing
from dataclasses import replace

from harness.loading import sources
from harness.loading.contestant import Code
from harness.measure.processes import Processes
from harness.settings import Settings
from harness.workers.worker import Worker

MINE = "from strategies.win_checks.scan import Scan\nclass Mine(Scan): pass\n"


def test_a_worker_serves_no_strategy_twice_and_never_the_code_of_two_users(tmp_path):
    def built_in(module, attribute):
        return next(replace(each, attribute=attribute) for each in sources.built_in() if each.module.endswith(module))

    def users(name):
        (tmp_path / name).write_text(MINE)
        return Code(path=str(tmp_path / name), shown=name, attribute="Mine")

    def process_of(code):
        worker = processes.start(("any", False), code)
        worker.load(code)
        processes.release(("any", False))
        return worker.pid

    minimax, alpha_beta = built_in(".minimax", "Minimax"), built_in("selectors.alpha_beta", "AlphaBeta")
    mine, theirs, third = map(users, ["mine.py", "theirs.py", "third.py"])
    with closing(Processes(Settings())) as processes:
        ours = [process_of(code) for code in (minimax, alpha_beta, minimax)]
        on_mine = [process_of(replace(search, check=mine)) for search in (minimax, alpha_beta)]
        others = [process_of(code) for code in (replace(alpha_beta, check=theirs), third, third)]
    assert (ours[0], on_mine[0]) == (ours[1], on_mine[1])
    assert len({*ours, *on_mine, *others}) == 6


def test_a_worker_that_is_started_ahead_serves_only_once_it_is_ready(tmp_path, monkeypatch):
    mine = Code(path=str(tmp_path / "mine.py"), shown="mine.py", attribute="Mine")
    ahead, meanwhile, call = [], [], Worker.call_patiently

    def call_while_another_thread_asks(worker, *request):
        if not ahead:
            ahead.append(worker)
            meanwhile.append(processes.start(("one", False), mine))
        return call(worker, *request)

    monkeypatch.setattr(Worker, "call_patiently", call_while_another_thread_asks)
    with closing(Processes(Settings())) as processes:
        processes.start_ahead()
        assert meanwhile != ahead
        assert [processes.start(("other", False), mine)] == ahead
