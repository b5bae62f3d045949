import shutil
import signal
import socket

import pytest

from tests.end_to_end.loopback import WITHOUT_THE_PRODUCT, Loopback, wait_until
from tests.end_to_end.test_resume import UNDRAWN, posix_only

pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Loopback(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.workers = {worker.pid: worker for worker in cluster.add_workers(2)}
        yield cluster


def check_on(cluster, *more):
    return "check", ".", "--out", "out", "--scheduler", cluster.address, *(more or ("--games", "2x3"))


def test_files_travel_with_the_job_and_messages_name_the_originals(project, cluster):
    project.add("a")
    package = project.folder / "game"
    (package / "data").mkdir(parents=True)
    (package / "data" / "skipped.txt").write_text("0")
    (package / "rules.py").write_text(
        "from pathlib import Path\nSKIPPED = int((Path(__file__).parent / 'data' / 'skipped.txt').read_text())"
    )
    file = project.folder / "a.py"
    file.write_text("from game.rules import SKIPPED" + file.read_text().replace("lines[0:]", "lines[SKIPPED:]"))
    (project.folder / "lost.py").write_text("from strategies import Strategy\nopen(__file__ + '.absent')")
    (project.folder / "positions.txt").write_text("X../...\nXO./...\n")
    options = "--games", "2x3", "--only", "a", "base3", "--positions", "positions.txt"
    project.run(*check_on(cluster, *options), status=1, before=UNDRAWN)
    rows = {row["strategy"]: row for row in project.results()["results"]}
    assert (rows["a"]["verdict"], rows["a"]["source"]) == ("correct", "a.py")
    assert "'lost.py.absent', at lost.py:2" in rows["lost.py"]["message"]
    assert (rows["base3"]["encoding"]["positions"], rows["base3"]["encoding"]["origin"]) == (2, "from positions.txt")
    assert all(note["file"].startswith(str(cluster.temporary)) for note in project.notes())
    assert {note["parent"] for note in project.notes()} <= cluster.workers.keys()
    project.await_no_workers(cluster.temporary)


def test_limits_of_time_and_memory_hold_there(project, cluster):
    project.add("slow", "greedy")
    for name, line in ("slow", "while True: pass"), ("greedy", "hoard = b'x' * 300_000_000; time.sleep(9)"):
        file = project.folder / f"{name}.py"
        file.write_text(file.read_text().replace("self.board[cell] = player", line))
    project.run(*check_on(cluster), "--timeout", "0.7", "--memory", "100", status=1, before=UNDRAWN)
    assert project.verdicts() == {("slow", "2x3"): "timeout", ("greedy", "2x3"): "crashed"}


def test_each_series_is_timed_on_one_worker_after_the_other(project, cluster):
    project.add("a")
    series = ("2x2", "3x3"), ("2x3", "2x4")
    games = series[0] + series[1]
    options = "--only", "a", "--games", *games, "--quick", "--budget", "0.2", "--scheduler", cluster.address
    project.run("compare", "a.py", "--out", "out", *options, before=UNDRAWN)
    timed = {game: project.notes("a", game)[-6:] for game in games}  # three processes, each with its twin
    assert all(len({note["parent"] for game in each for note in timed[game]}) == 1 for each in series)
    one, other = ([note["at"] for game in each for note in timed[game]] for each in series)
    assert max(one) < min(other) or max(other) < min(one)


@posix_only
@pytest.mark.parametrize("number", [signal.SIGINT, getattr(signal, "SIGKILL", None)])
def test_remote_jobs_end_with_the_judge(project, cluster, number):
    project.add("a")
    project.hold("a", "2x3")
    judge = project.start(*check_on(cluster), "--timeout", "600", before=UNDRAWN)
    wait_until(lambda: project.notes("a", "2x3"))
    judge.send_signal(number)
    assert "Traceback" not in project.finish(judge, 130 if number == signal.SIGINT else -number).stderr
    project.await_no_workers(cluster.temporary)


def test_a_lost_workers_job_is_run_again_and_the_verdicts_equal_a_local_runs(project, cluster, data):
    project.add("a")
    for name in "flat_ten.py", "numbered_blanks.py":
        shutil.copy(data / "samples" / name, project.folder)
    (project.folder / "a.py").write_text(
        (project.folder / "a.py").read_text() + "\n    supports = classmethod(lambda cls, game: game.name == '3x4')"
    )
    project.hold("a", "3x4", in_compiled_code=True)
    judge = project.start(*check_on(cluster, "--quick"), "--timeout", "600", before=UNDRAWN)
    [held] = wait_until(lambda: project.notes("a", "3x4"))
    wait_until(lambda: project.journalled('"verdict"'))
    project.release()
    cluster.workers.pop(held["parent"]).kill()
    assert "It is being run again" in project.finish(judge, 1).stderr
    project.await_no_workers(cluster.temporary)
    cluster.workers |= {worker.pid: worker for worker in cluster.add_workers(1)}
    project.call("check", ".", "--quick", "--timeout", "600", "--out", "local", status=1)
    rows = project.results()["results"]
    assert [row["verdict"] for row in rows if row["task"] == "win-check"] == ["correct", "wrong", "correct"]
    assert [row["verdict"] for row in rows if row["task"] == "whole-game"] == ["wrong", "correct"]
    assert project.results()["results"] == project.results("local")["results"]


def test_a_cluster_that_cannot_run_our_jobs_is_refused_with_the_cause(project, tmp_path):
    project.add("a")
    causes = {
        WITHOUT_THE_PRODUCT: "has no copy of mnk-harness",
        "import harness.system.version as v; v.__version__ = '0.9'": "has mnk-harness 0.9, and this is",
    }
    with Loopback(tmp_path / "cluster") as cluster:
        [line] = project.run(*check_on(cluster), status=2).stderr.splitlines()
        assert "has no workers" in line
        for preload, cause in causes.items():
            [worker] = cluster.add_workers(1, preload)
            [line] = project.run(*check_on(cluster), status=2).stderr.splitlines()
            assert cause in line
            worker.kill()

        cluster.add_workers(1)
        project.hold("a", "2x3")
        judge = project.start(*check_on(cluster), "--timeout", "600")
        wait_until(lambda: project.notes("a", "2x3"))
        cluster.scheduler.kill()
        hint, error = project.finish(judge, 2).stderr.splitlines()[-2:]
        assert "--resume" in hint
        assert "lost the Dask scheduler" in error
        project.await_no_workers(cluster.temporary)


@pytest.mark.parametrize("listens", [False, True])
def test_an_unreachable_scheduler_gets_one_message(project, listens):
    project.add("a")
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listens:
            port.listen()
        address = f"tcp://127.0.0.1:{port.getsockname()[1]}"
        [line] = project.run("check", "a.py", "--scheduler", address, status=2).stderr.splitlines()
    assert f"cannot reach a Dask scheduler at {address}" in line
