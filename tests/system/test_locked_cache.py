from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from harness.system.locked_cache import remembered


def test_only_callers_with_the_same_arguments_wait_for_each_other():
    started, may_end, calls = Event(), Event(), []

    @remembered(4)
    def make(name):
        calls.append(name)
        if name == "slow":
            started.set()
            assert may_end.wait(30)
        return name.upper()

    with ThreadPoolExecutor(2) as threads:
        slow = [threads.submit(make, "slow") for _ in range(2)]
        started.wait(30)
        assert make("quick") == "QUICK"
        may_end.set()
    assert [each.result() for each in slow] == ["SLOW", "SLOW"]
    assert calls == ["slow", "quick"]


def test_a_failure_is_not_remembered():
    divisors = [0, 2]
    halve = remembered(1)(lambda number: number / divisors.pop(0))
    with pytest.raises(ZeroDivisionError):
        halve(6)
    assert [halve(6), halve(6)] == [3, 3]
