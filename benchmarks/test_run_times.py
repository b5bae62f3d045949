"""Do `compare` and `check` keep their time? The ratios are to release 1.0.0, on the same machine in the same run."""

import json
import statistics
import subprocess
import sys
import time
from functools import cache

import pytest

from benchmarks.measuring import SAMPLES, run_harness, show

MOST_MB = 1024
COMPILING = "check", "--only", "prover", "--games", "3x3", "4x4", "15x15k5", "--quick"


@pytest.fixture(scope="module")
def release_seconds(run_release, tmp_path_factory):
    """Compilation is counted for neither."""
    folder = tmp_path_factory.mktemp("release")
    for run in run_release, run_harness:
        run(*COMPILING, cwd=folder)
    return cache(lambda *args: run_release(*args, cwd=folder).seconds)


@pytest.fixture(scope="module")
def first_compare(release_seconds, tmp_path_factory):
    """A run with an empty cache, and the environment in which others find what it left."""
    environment = {"MNK_HARNESS_CACHE": str(tmp_path_factory.mktemp("cache"))}
    return run_harness("compare", "--json", cwd=tmp_path_factory.mktemp("first"), env=environment), environment


def assert_faster(benchmark, title, run, release, target):
    speed_up = release / run.seconds
    show(benchmark, title, seconds=run.seconds, release_seconds=release, times_faster=speed_up, peak_MB=run.peak_mb)
    assert speed_up >= target
    assert run.peak_mb < MOST_MB


@pytest.mark.long
def test_the_first_compare_is_no_slower(benchmark, release_seconds, first_compare):
    release = benchmark.pedantic(release_seconds, ("compare",), rounds=1)
    assert_faster(benchmark, "the first compare", first_compare[0], release, 1)


@pytest.mark.long
def test_the_intervals_of_growth_are_narrow(benchmark, first_compare):
    fits = benchmark.pedantic(json.loads, (first_compare[0].stdout,), rounds=1)["growth"]
    width = statistics.median(fit["exponent"]["high"] - fit["exponent"]["low"] for fit in fits)
    show(benchmark, "growth", fits=len(fits), median_width=width)
    assert width <= 0.1


@pytest.mark.long
def test_compare_again_is_twice_as_fast(benchmark, tmp_path, release_seconds, first_compare):
    run = benchmark.pedantic(lambda: run_harness("compare", cwd=tmp_path, env=first_compare[1]), rounds=1)
    assert_faster(benchmark, "compare again", run, release_seconds("compare"), 2)


@pytest.mark.parametrize("options", [pytest.param((), marks=pytest.mark.long), ("--quick",)], ids=["default", "quick"])
@pytest.mark.usefixtures("release_seconds")
def test_compare_after_an_edit_is_four_times_as_fast(benchmark, request, tmp_path, run_release, options):
    environment = {} if options else request.getfixturevalue("first_compare")[1]
    run_harness("new", "my-check", cwd=tmp_path)
    run_harness("compare", *options, cwd=tmp_path, env=environment)
    with (tmp_path / "strategies" / "my_check.py").open("a") as file:
        file.write("\nEDITED = True\n")
    run = benchmark.pedantic(
        lambda: run_harness("compare", *options, "--json", cwd=tmp_path, env=environment), rounds=1
    )
    rows = json.loads(run.stdout)["results"]
    assert all(row["rank"] and not row["reused"] for row in rows if row["strategy"] == "my-check")
    release = run_release("compare", *options, "--json", cwd=tmp_path).seconds
    assert_faster(benchmark, " ".join(["compare", *options, "after an edit"]), run, release, 4)


@pytest.mark.long
def test_check_of_a_slow_selector_is_faster_and_still_exhaustive(benchmark, tmp_path, release_seconds):
    args = "check", SAMPLES / "cs50_right.py", "--json"
    run = benchmark.pedantic(lambda: run_harness(*args, cwd=tmp_path), rounds=1)
    [row] = [row for row in json.loads(run.stdout)["results"] if row["task"] == "move-selection"]
    assert (row["verdict"], row["coverage"]) == ("correct", "exhaustive")
    assert_faster(benchmark, "check of a slow selector", run, release_seconds(*args), 1.8)


@pytest.mark.parametrize(("has_undo", "limit"), [(True, 3), (False, 10)], ids=["undo", "replay"])
def test_check_keeps_its_time(benchmark, assert_within, tmp_path, has_undo, limit):
    run_harness("new", "mine", cwd=tmp_path)
    file = tmp_path / "strategies" / "mine.py"
    if not has_undo:
        file.write_text(file.read_text().partition("    def undo")[0])
    run = benchmark.pedantic(lambda: run_harness("check", file, cwd=tmp_path), rounds=1)
    show(benchmark, f"check, {'with' if has_undo else 'without'} undo", seconds=run.seconds, peak_MB=run.peak_mb)
    assert_within(run.seconds, limit)


@pytest.mark.parametrize("name", ["flat_ten.py", "numpy_signs.py", "global_board.py", "cs50_right.py"])
def test_a_board_functions_verdict_comes_within_two_seconds(benchmark, assert_within, tmp_path, name):
    def seconds_to_first_line_and_to_end():
        started = time.perf_counter()
        command = [sys.executable, "-m", "harness", "check", SAMPLES / name]
        with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            assert any(b"() is " in line for line in process.stdout)  # the game loop's verdict may come first
            first = time.perf_counter() - started
            process.communicate()
        return first, time.perf_counter() - started

    first, whole = benchmark.pedantic(seconds_to_first_line_and_to_end, rounds=1)
    show(benchmark, f"check {name}", seconds_to_first_verdict=first, seconds_in_all=whole)
    assert_within(first, 2)
