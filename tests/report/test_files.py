import csv
import io
import json
import re
import subprocess
import sys
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.report import render
from harness.report.charts.labels import spread
from harness.report.content.leaderboard import Leaderboard
from harness.report.content.palette import looks
from harness.report.formats import exports, markdown
from harness.report.formats.csv_table import to_frame
from harness.report.formats.terminal import print_comparison
from harness.results import Interval, load
from harness.settings import Settings
from harness.stats.regression import compare_runs
from harness.terms import Verdict
from tests.report.records import (
    HOSTILE,
    SELECT,
    SERIES,
    checked,
    fallible,
    foreign,
    full_run,
    ladder,
    long_game,
    row,
    run,
    selector,
    twist,
    unloadable,
    wrong,
)


def test_a_comparison_writes_the_page_its_charts_and_the_exports(full_files):
    charts = {name for name in full_files if name.endswith(".png")}
    assert set(full_files) - charts == {"index.html", "results.csv", "results.json", "benchmark.json", "summary.md"}
    assert charts > {"growth-k-n.png", "growth-k-3.png", "search-nodes-by-game.png"}
    assert all(full_files[name].startswith(b"\x89PNG") for name in charts)


def test_the_timings_that_only_earlier_releases_made_are_on_the_page(full_files, ladder_files):
    page = (full_files["index.html"] + ladder_files["index.html"]).decode()
    for work in "12 open cells", "the win check scan", "the empty board", "0 of 20 answered":
        assert work in page


@pytest.mark.parametrize("files", ["full_files", "ladder_files"])
def test_every_link_leads_somewhere_and_no_cell_is_empty(request, files):
    page = request.getfixturevalue(files)["index.html"].decode()
    anchors = re.findall(r' id="([^"]*)"', page)
    assert len(anchors) == len(set(anchors))
    assert set(re.findall(r'href="#([^"]*)"', page)) <= set(anchors)
    assert not re.search(r"<td[^>]*>(<span>)?\s*</", page)


def test_the_frame_has_accuracy_and_cost():
    frame = to_frame(run(*ladder())).set_index(["strategy", "game"])
    assert frame.loc[("mine", "3x3"), ["accuracy", "accuracy_rank", "never_loses"]].tolist() == [0.95, 3, True]
    assert frame.loc[("prover", "3x3"), ["peak_memory_mb", "compiled"]].tolist() == [140, True]
    assert frame.loc[("minimax", "3x3"), "empty_board_nodes"] == 549945
    assert frame.loc[("mcts[playouts=10]", "15x15k5"), "parameters"] == "playouts=10"


def test_only_a_picture_that_has_changed_is_drawn_again(tmp_path, monkeypatch):
    monkeypatch.setenv("MNK_HARNESS_CACHE", str(tmp_path))
    first, slower = (render(run(row(time=time)))["ranking-win-check-3x3.png"] for time in (1e-6, 2e-6))
    code = "import sys; from harness.report import render; from tests.report.records import row, run\n"
    code += "sys.stdout.buffer.write(render(run(row(time=1e-6), elapsed=5))['ranking-win-check-3x3.png'])\n"
    code += "assert not {'pandas', 'matplotlib'} & set(sys.modules)"
    again = subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[2], capture_output=True)
    assert again.stdout == first != slower


@pytest.mark.parametrize(("least", "failures"), [(None, "1"), (95, "1"), (96, "2"), (30, "0")])
def test_junit_holds_selectors_to_the_least_accuracy(least, failures):
    rows = selector("close", 57, 1e-3, 1), selector("slow", 20, 1e-3, 2, answered=(0, 0, 20))
    results = checked(*rows, settings=Settings(min_accuracy=least))
    assert ElementTree.fromstring(exports.of_check(results)["junit.xml"]).get("failures") == failures


def test_the_json_reads_back_as_the_same_results(tmp_path):
    results = full_run(mine=HOSTILE)
    (tmp_path / "results.json").write_bytes(exports.of_comparison(results)["results.json"])
    assert load(tmp_path) == results


def test_csv_and_json_load_in_pandas_with_numbers_as_numbers():
    files = exports.of_comparison(run(row("a", time=2e-6), wrong("b")))
    table = pd.read_csv(io.BytesIO(files["results.csv"]))
    assert table.loc[0, ["strategy", "seconds", "rank"]].tolist() == ["a", 2e-6, 1]
    assert table.loc[1, "counterexample_moves"] == "0 1 2 3 4"
    assert pd.json_normalize(json.loads(files["results.json"])["results"])["seconds.median"][0] == 2e-6


def test_the_frame_has_the_same_columns_and_types_with_no_rows():
    assert to_frame(run()).dtypes.equals(to_frame(full_run()).dtypes)


@pytest.mark.parametrize(
    "results",
    [
        run(partial=True),
        run(wrong(), unloadable(), long_game(), twist()),
        run(row(verdict=Verdict.UNSUPPORTED, source="a.py")),
        run(row(task=SELECT, slower_than=1.0), row(game="4x4", task=SELECT, slower_than=1.0)),
        replace(run(series=SERIES), results=(row(seconds=Interval(0, 0, 0), samples=(0.0,)), row(game="4x4", time=1))),
    ],
    ids=["no rows", "only faults", "nothing judged", "only bounds", "a time of zero"],
)
def test_an_odd_run_is_still_reported(results, capsys):
    page = render(results, compare_runs(results, results))["index.html"].decode()
    print_comparison(results)
    for text in page, capsys.readouterr().out:
        assert all(each.strategy in text for each in results.results)


def test_each_machine_gets_a_chart_of_its_own():
    rows = [row(name, game, 1e-6, machine=name) for name in ("m1", "m2") for game in ("3x3", "4x4")]
    names = {name for name in render(run(*rows, series=SERIES)) if name.startswith("growth")}
    assert names == {"growth-k-n-on-machine-m1.png", "growth-k-n-on-machine-m2.png"}


def test_several_runs_draw_a_history():
    runs = [run(row("a", time=1e-6), row("mine", time=time, source="mine.py")) for time in (1e-6, 2e-6, 3e-6)]
    files = render(runs[-1], history=runs[:-1])
    assert "history-win-check-3x3.png" in files
    assert b'id="history"' in files["index.html"]


def test_pytest_benchmark_reads_the_benchmark_file(tmp_path):
    results = run(row("quick", time=2e-6), row("slow", time=6e-6), wrong("cheat", time=1e-9))
    (tmp_path / "benchmark.json").write_bytes(exports.of_comparison(results)["benchmark.json"])
    command = [sys.executable, "-m", "pytest_benchmark", "compare", "benchmark.json", "--csv=table"]
    shown = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert re.search(r"slow\[3x3\].* 6\.0000 \(3\.00\)", shown)
    assert "cheat" not in shown


def test_markdown_keeps_users_text_from_making_markup_or_mentions():
    text = markdown.summary(Leaderboard(run(row(HOSTILE, time=1e-6, source="a.py"))), None)
    table = [line for line in text.splitlines() if line.startswith("|")]
    assert [len(re.findall(r"(?<!\\)\|", line)) for line in table] == [6, 6, 6]
    assert not re.search(r"(?<!\\)[<`$]|@team", text)


def test_junit_has_a_case_for_each_row_and_shows_the_board():
    rows = row(), foreign(HOSTILE), unloadable(), row("x", verdict=Verdict.UNSUPPORTED)
    root = ElementTree.fromstring(exports.of_check(checked(*rows))["junit.xml"])
    assert [root.get(key) for key in ("tests", "failures", "errors", "skipped")] == ["4", "1", "1", "1"]
    assert len(root.findall("testsuite/testcase")) == 4
    assert ". X O" in root.find(".//failure").text


def test_junit_of_a_stopped_run_is_not_a_pass():
    root = ElementTree.fromstring(exports.of_check(checked(row(), partial=True))["junit.xml"])
    assert root.get("errors") == "1"


def read_csv(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_the_class_table_has_one_row_for_each_submission_in_natural_order():
    selector = replace(fallible(source="s2/t.py"), strategy="s2/t.py:minimax")
    files = render(checked(foreign("s10/t.py"), row("s2/t.py:winner", source="s2/t.py"), selector))
    assert set(files) == {"index.html", "submissions.csv", "results.csv", "results.json", "junit.xml"}
    keys = "submission", "verdict", "win_check", "move_selection", "moves"
    assert [[line[key] for key in keys] for line in read_csv(files["submissions.csv"])] == [
        ["s2/t.py", "wrong", "correct", "wrong", "0"],
        ["s10/t.py", "wrong", "wrong", "", "1 2 4 5 7"],
    ]


@pytest.mark.parametrize("name", ["=1+1", "+cmd", "-2", "@SUM(A1)", " =1", "\t=1"])
def test_a_name_is_never_a_formula_in_a_spreadsheet(name):
    files = render(checked(foreign(name)))
    for table in "submissions.csv", "results.csv":
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in read_csv(files[table])[0].values())


def test_scan_looks_the_same_in_every_report_and_no_two_strategies_look_alike():
    alone, beside = looks([row()]), looks([row("a", source="a.py"), *map(row, "bcdefghijklmnopqrstuvwxyz"), row()])
    assert beside["scan"] == alone["scan"]
    assert len(set(beside.values())) == len(beside)
    assert looks([row("scan[n=2]", variant_of="scan")])["scan[n=2]"] == alone["scan"]


@given(st.lists(st.floats(0, 1), min_size=1, max_size=16))
def test_labels_never_overlap_or_leave_the_chart(wanted):
    heights = spread(sorted(wanted), 0.06)
    assert all(above - below > 0.0599 for below, above in pairwise(heights))
    assert 0 <= heights[0] <= heights[-1] <= 1 + 1e-9
