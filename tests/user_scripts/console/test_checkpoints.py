import os
import sys
import time
from contextlib import closing

import psutil
import pytest

from harness.user_scripts.console import Script
from harness.user_scripts.console.checkpoints import Checkpointed
from harness.user_scripts.console.program import State, converse, enter

SOURCE = """
import random, time
first = input('First: ')
{before}
until = time.process_time() + 0.05
while time.process_time() < until: pass
second = input(f'After {{first}}: ')
while second == 'hang': pass
print(first, 1 / int(second), random.random())
"""
pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")


def last_screen(program, keys, seed, patience=5):
    screens = []

    def dialogue(screen):
        screens.append((yield from enter(screen, keys)))

    converse(program, dialogue, seed, patience)
    return screens[0]


@pytest.mark.parametrize(("before", "searches"), [("", 2), ("random.random()", 3)])
def test_a_resumed_run_is_the_same_as_a_whole_one(before, searches, tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, "numpy.random", raising=False)  # another test may have loaded it
    (path := tmp_path / "game.py").write_text(SOURCE.format(before=before))
    runs = [("a1", 0), ("a2", 0), ("a0", 0), ("a2", 1), ("b1", 0)]
    started, children = [], set(psutil.Process().children())
    whole_run = Script.run
    monkeypatch.setattr(Script, "run", lambda *arguments: started.append(1) or whole_run(*arguments))
    with closing(Checkpointed(path)) as program:
        screens = [last_screen(program, *run) for run in runs]
        assert last_screen(program, ["b", "hang"], 0, patience=0.05).state is State.HUNG
    assert len(started) == searches
    assert set(psutil.Process().children()) <= children
    path.write_text(SOURCE.format(before=before).replace("0.05", "0"))
    assert screens == [last_screen(Script(path), *run) for run in runs]


def test_a_slow_first_start_is_not_taken_for_a_search(tmp_path, monkeypatch):
    def run_after_a_slow_start(*arguments):
        until = time.process_time() + 0.05
        while time.process_time() < until:
            pass
        return whole_run(*arguments)

    (path := tmp_path / "game.py").write_text("print(input('Move: '))")
    whole_run = Script.run
    monkeypatch.setattr(Script, "run", run_after_a_slow_start)
    with closing(Checkpointed(path)) as program:
        assert "5" in last_screen(program, ["5"], 0).text
        assert not program.is_slow
