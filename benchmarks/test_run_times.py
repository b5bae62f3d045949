"""Do `compare` and `check` keep their time?"""

import json
import subprocess
import sys
import time

import pytest

from benchmarks.measuring import SAMPLES, run_harness, show


def without_peers(folder):
    listed = json.loads(run_harness("list", "--json", cwd=folder).stdout)["strategies"]
    return "--only", *(each["name"] for each in listed if not each["name"].startswith(("openspiel", "easyai")))


@pytest.mark.parametrize(("options", "limit"), [((), 90), (("--quick",), 20)], ids=["default", "quick"])
def test_compare_keeps_its_time(benchmark, tmp_path, options, limit):
    run_harness("check", "--only", "prover", "--quick", cwd=tmp_path)  # compilation is not counted
    only = without_peers(tmp_path)
    run = benchmark.pedantic(lambda: run_harness("compare", *options, *only, cwd=tmp_path), rounds=1)
    show(benchmark, " ".join(["compare", *options]), seconds=run.seconds, peak_MB=run.peak_mb)
    assert run.seconds <= limit
    assert run.peak_mb < 1024


@pytest.mark.parametrize(("has_undo", "limit"), [(True, 3), (False, 10)], ids=["undo", "replay"])
def test_check_keeps_its_time(benchmark, tmp_path, has_undo, limit):
    run_harness("new", "mine", cwd=tmp_path)
    file = tmp_path / "strategies" / "mine.py"
    if not has_undo:
        file.write_text(file.read_text().partition("    def undo")[0])
    run = benchmark.pedantic(lambda: run_harness("check", file, cwd=tmp_path), rounds=1)
    show(benchmark, f"check, {'with' if has_undo else 'without'} undo", seconds=run.seconds, peak_MB=run.peak_mb)
    assert run.seconds <= limit


@pytest.mark.parametrize("name", ["flat_ten.py", "numpy_signs.py", "global_board.py", "cs50_right.py"])
def test_a_board_functions_verdict_comes_within_two_seconds(benchmark, tmp_path, name):
    def seconds_to_first_line_and_to_end():
        started = time.perf_counter()
        command = [sys.executable, "-m", "harness", "check", SAMPLES / name]
        with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            assert b"() is " in process.stdout.readline()
            first = time.perf_counter() - started
            process.communicate()
        return first, time.perf_counter() - started

    first, whole = benchmark.pedantic(seconds_to_first_line_and_to_end, rounds=1)
    show(benchmark, f"check {name}", seconds_to_first_verdict=first, seconds_in_all=whole)
    assert first <= 2
