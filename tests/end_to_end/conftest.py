import json
import os
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from tests.conftest import call_cli
from tests.end_to_end.loopback import wait_until
from tests.runs import may_write_to

_CONTESTANT = """
import json, os, re, time
from strategies import Strategy
{allowed}
def note(event):
    entry = dict(name={name!r}, event=event, pid=os.getpid(), parent=os.getppid(), file=__file__, at=time.time())
    with open({log!r}, "a") as log:
        log.write(json.dumps(entry) + "\\n")
    while os.path.exists(hold := {holds!r} + f"/{name}-{{event}}"):
        if os.path.getsize(hold):
            re.match("(a*)*b", "a" * 99)  # never ends, and lets no other thread of the worker run
        time.sleep(0.02)

note("load")

class Mine(Strategy):
    name = {name!r}

    @classmethod
    def prepare(cls, game):
        note(game.name)

    def __init__(self, game):
        super().__init__(game)
        self.board = [0] * (game.rows * game.cols)

    def play(self, cell, player):
        self.board[cell] = player
        return any(all(self.board[each] == player for each in line) for line in self.game.lines[{skipped}:])

    def undo(self, cell, player):
        self.board[cell] = 0
"""


class Project:
    """A user's folder. Its contestants note when they load and get ready for a game, and can be held up just then."""

    def __init__(self, root):
        self.folder, self.temporary, self._holds = root / "project", root / "tmp", root / "holds"
        for folder in self.folder, self.temporary, self._holds:
            folder.mkdir()
        self._log = root / "log"
        self._log.touch()
        self._judges = []

    def add(self, *names, wrong=False):
        for name in names:
            places = {"log": str(self._log), "holds": str(self._holds), "allowed": may_write_to(self._log)}
            text = _CONTESTANT.format(name=name, skipped=int(wrong), **places)
            (self.folder / f"{name}.py").write_text(text)

    def hold(self, name, event, in_compiled_code=False):
        (self._holds / f"{name}-{event}").write_text("x" * in_compiled_code)

    def release(self):
        for hold in self._holds.iterdir():
            hold.unlink()

    def notes(self, name=None, event=None):
        notes = map(json.loads, self._log.read_text().split("\n")[:-1])
        return [note for note in notes if name in (None, note["name"]) and event in (None, note["event"])]

    def forget(self):
        self._log.write_text("")

    def start(self, *args, before="pass"):
        judge = subprocess.Popen(
            [sys.executable, "-P", "-c", f"{before}\nfrom harness.cli import main; exit(main())", *args],
            cwd=self.folder,
            env={**os.environ, "TMPDIR": str(self.temporary), "PYTHONUTF8": "1", "COLUMNS": "120"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        self._judges.append(judge)
        return judge

    def finish(self, judge, status):
        out, err = judge.communicate(timeout=90)
        assert judge.returncode == status, out + err
        return subprocess.CompletedProcess(judge.args, status, out, err)

    def run(self, *args, status=0, **options):
        return self.finish(self.start(*args, **options), status)

    def call(self, *args, status=0):
        """Like `run`, but in this process and with no report drawn, for a test that looks at neither."""
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("harness.report.render", lambda *results: {})
            patch.setattr("harness.report.tournament.page.render", lambda *results: {})
            done = call_cli(*args, cwd=self.folder)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def results(self, out="out"):
        return json.loads((self.folder / out / "results.json").read_text())

    def verdicts(self, out="out"):
        return {(row["strategy"], row["game"]): row["verdict"] for row in self.results(out)["results"]}

    def journalled(self, word):
        return sum(file.read_text().count(word) for file in self.folder.glob("out/.journal*"))

    def await_no_workers(self, temporary=None):
        def is_running(pid):
            with suppress(psutil.NoSuchProcess):
                return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
            return False

        wait_until(lambda: not any(is_running(note["pid"]) for note in self.notes()), 30)
        scratch = temporary or self.temporary
        wait_until(lambda: all("-gate-" in each.name for each in scratch.glob("mnk-harness-*")), 30)

    def close(self):
        self.release()
        for judge in self._judges:
            judge.kill()
            judge.wait()


@pytest.fixture
def few_refits(monkeypatch):
    """Rougher intervals for the ratings, in a tenth of the time."""
    monkeypatch.setattr("harness.stats.ratings._REFITS", 400)


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path)
    yield project
    project.close()
