import json
import re
import shutil
import signal

import pytest

import harness
from tests.end_to_end.loopback import Loopback, wait_until
from tests.end_to_end.test_resume import posix_only
from tests.loading.test_engine import all_have_ended, command, pids
from tests.runs import SPECIMENS, may_write_to

pytestmark = pytest.mark.usefixtures("few_refits")

UNDRAWN = (
    "from harness.report.tournament import page; page.render = lambda *results: {}; "
    "from harness.stats import ratings; ratings._REFITS = 400"
)
HELD = """
import os, random, time
from strategies import Selector

class Held(Selector):
    def __init__(self, game):
        super().__init__(game)
        with open({log!r}, "a") as log:
            log.write(".")
        while os.path.exists({hold!r}) and os.path.getsize({log!r}) > 7:
            time.sleep(0.02)

    def choose(self, player):
        return random.choice(self.moves())
"""


def test_the_json_is_saved_and_report_draws_it_again(cli, tmp_path):
    shutil.copy(SPECIMENS / "players.py", tmp_path)
    words = "tournament", "3x3", "players.py:Wordy", "--only", "random", "depth-limited", "--openings", 3
    done = cli(*words, "--set", "depth-limited.depth=1,2", "--json", "--out", "out")
    assert done.returncode == 0, done.stderr
    document = json.loads(done.stdout)
    assert document == json.loads((tmp_path / "out" / "results.json").read_text())
    assert (document["format"], document["game"], len(document["games"])) == (1, "3x3", 4 * 3 * 3)
    assert [*document["games"][0]] == [
        "x",
        "o",
        "moves",
        "opening",
        "result",
        "forfeit",
        "blunder",
        "better",
        "punishment",
    ]
    last = document["players"][-1]
    assert {"strategy": "wordy", "wins": 0, "losses": 18, "forfeits": 18, "seconds": 0}.items() <= last.items()
    assert [*last["elo"]] == ["median", "low", "high"]

    again = cli("report", "out", "--out", "again")
    assert again.returncode == 0, again.stderr
    assert re.search(r"depth-limited\[depth=2\] +[+−]\d+ +[+−]?\d+ to \+\d+", again.stdout)
    assert "wordy lost 18 by forfeit. It chose '<b>centre</b>', which is an illegal move." in again.stdout
    for name in "index.html", "standings.csv", "results.json":
        assert (tmp_path / "again" / name).read_bytes() == (tmp_path / "out" / name).read_bytes()
    assert (tmp_path / "again" / "elo-3x3.png").read_bytes().startswith(b"\x89PNG")

    some = cli("report", "out", "--out", "some", "--only", "depth-limited", "--figures", "svg")
    assert "depth=1" in (tmp_path / "some" / "elo-3x3.svg").read_text()
    assert "wordy" not in some.stdout
    assert json.loads((tmp_path / "some" / "results.json").read_text()) == document


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ((), "name a game"),
        (("3x3", "--openings", "0"), "not a whole number above 0"),
        (("3x3", "--only", "random", "scan"), "scan (unsupported): It chooses no moves"),
        (("--resume",), "no run to resume"),
    ],
)
def test_bad_usage_gets_one_message(cli, words, message):
    done = cli("tournament", *words)
    assert done.returncode == 2
    assert message in done.stderr
    assert "Traceback" not in done.stderr


@posix_only
def test_ctrl_c_keeps_the_finished_games_and_resume_plays_only_the_rest(project, tmp_path):
    log, hold = tmp_path / "games", tmp_path / "hold"
    (project.folder / "held.py").write_text(may_write_to(log) + HELD.format(log=str(log), hold=str(hold)))
    words = "tournament", "5x5k4", "held.py", "--only", "rules", "--openings", "8", "--seed", "5"
    hold.touch()
    judge = project.start(*words, "--out", "out", before=UNDRAWN)
    wait_until(lambda: log.exists() and log.stat().st_size > 7)
    judge.send_signal(signal.SIGINT)
    assert "tournament --resume --out out" in project.finish(judge, 130).stderr
    stopped = project.results()
    assert stopped["partial"]
    assert 0 < len(stopped["games"]) < 16

    hold.unlink()
    log.write_text("")
    project.call("tournament", "--resume", "--out", "out")
    assert log.stat().st_size == 1 + 16 - len(stopped["games"])  # it is tried out once
    project.call(*words, "--out", "whole")
    assert not project.results()["partial"]
    assert project.results()["games"] == project.results("whole")["games"]


def test_an_engine_stays_running_and_a_rebuilt_one_plays_again_on_resume(project, tmp_path):
    log, program = tmp_path / "engine.log", project.folder / "engine.py"
    shutil.copy(SPECIMENS / "gomocup_engine.py", program)
    engine = "mine=" + command(log).replace(str(SPECIMENS / "gomocup_engine.py"), "engine.py")
    project.call("tournament", "7x7k5", "--engine", engine, "--only", "random", "--out", "out")
    winner, _ = project.results()["players"]
    assert (winner["strategy"], winner["forfeits"]) == ("mine", 0)
    assert "INFO timeout_turn 50" in log.read_text()
    assert len(pids(log)) < 10 < log.read_text().count("TURN")
    assert all_have_ended(log)

    program.write_text(program.read_text().replace('"babbles" in quirks', "True"))
    project.call("tournament", "--resume", "--out", "out")
    reasons = {game["forfeit"] for game in project.results()["games"]}
    assert reasons == {"It answered 'banana', which is not a move such as 7,7."}


def test_check_gives_each_faulty_engine_its_verdict_and_leaves_none_running(cli, tmp_path):
    log = tmp_path / "log"
    expected = {
        "refuses": ("unsupported", "ERROR only 20x20"),
        "babbles": ("crashed", "It answered 'banana'"),
        "exits": ("crashed", "out of cheese"),
        "hangs": ("timeout", "--timeout"),
        "hoards": ("crashed", "--memory"),
    }
    engines = [word for quirk in expected for word in ("--engine", f"{quirk}={command(log, quirk)}")]
    done = cli("check", *engines, "--games", "7x7k5", "--quick", "--timeout", 2, "--memory", 150, "--json")
    rows = {row["strategy"]: row for row in json.loads(done.stdout)["results"]}
    for quirk, (verdict, words) in expected.items():
        assert (rows[quirk]["verdict"], words in rows[quirk]["message"]) == (verdict, True), rows[quirk]["message"]
    assert all_have_ended(log)


def test_a_person_plays_an_engine_and_takes_a_move_back(cli, tmp_path):
    done = cli("play", "9x9k5", "--engine", f"mine={command(tmp_path / 'log')}", stdin="40\n1\nundo\n41\n")
    assert re.findall(r"mine plays (\d+)", done.stdout) == ["0", "2", "1"]
    assert len(pids(tmp_path / "log")) == 1
    assert all_have_ended(tmp_path / "log")


def test_a_cluster_plays_the_same_games(project, tmp_path_factory):
    pytest.importorskip("distributed")
    shutil.copy(SPECIMENS / "players.py", project.folder)
    words = "tournament", "5x5k4", "players.py:First", "--only", "random", "--openings", "3"
    with Loopback(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.add_workers(1)
        project.run(*words, "--out", "out", "--scheduler", cluster.address, before=UNDRAWN)
    project.call(*words, "--out", "here")
    assert project.results()["games"] == project.results("here")["games"] != []


def test_in_python_it_takes_a_class_and_gives_a_table():
    from strategies import Selector

    class Corner(Selector):
        def choose(self, player):
            return self.moves()[0]

    table = harness.tournament("5x5k4", Corner, "rules", "scan", openings=12)
    assert table[["strategy", "rank"]].to_numpy().tolist() == [["rules", 1], ["corner", 2]]
    assert ((table.elo_low < table.elo) & (table.elo < table.elo_high)).all()
    assert [(each["strategy"], each["verdict"]) for each in table.attrs["left_out"]] == [("scan", "unsupported")]
    for bad in {"openings": 0}, {"openings": 2.5}, {"move_time": -1}, {"move_time": "1"}:
        with pytest.raises(harness.UsageError, match="above 0"):
            harness.tournament("3x3", **bad)
