import json
from dataclasses import replace

import pytest

from harness.report import render
from harness.report.formats import terminal
from harness.terms import Verdict
from tests.report.records import checked, row, run


def in_every_format(results, capsys):
    files = render(results)
    terminal.print_comparison(results)
    return capsys.readouterr().out, files["summary.md"].decode(), files["index.html"].decode(), files


def test_a_task_without_a_section_gets_a_plain_ranking(capsys):
    rows = [row("a", time=1e-6), row("b", time=1.01e-6), row("c", time=4e-6, source="c.py")]
    results = run(*(replace(each, task="count-marks") for each in rows))
    printed, summary, page, _ = in_every_format(results, capsys)
    assert "Count marks on 3x3\n" in printed
    assert [line.split()[:2] for line in printed.splitlines()[5:8]] == [["=1", "a"], ["=1", "b"], ["3", "c"]]
    assert "| 3 | **c** | 4.00 µs (3.88–4.12 µs) | 4.00× | right |" in summary
    assert page.count('<td class="rank">=1</td>') >= 2
    assert "<h3>Count marks</h3>" in page
    assert b"3 of 3 passed" in render(checked(*results.results))["index.html"]


@pytest.mark.parametrize("verdict", [Verdict.WRONG, Verdict.CRASHED])
def test_a_barred_strategy_is_shown_with_its_own_verdict_and_is_no_benchmark(verdict, capsys):
    sound = run(*(row("sound", game, 2e-6) for game in ("3x3", "4x4", "5x5")))
    barred = row("barred", time=1e-6), row("barred", "4x4", verdict=verdict)
    printed, summary, page, files = in_every_format(replace(sound, results=sound.results + barred), capsys)
    assert "1.00 µs x" in printed
    assert f"1.00 µs ({verdict} elsewhere)" in summary
    assert f">{verdict} elsewhere<" in page
    assert {each["params"]["strategy"] for each in json.loads(files["benchmark.json"])["benchmarks"]} == {"sound"}


def test_a_timeout_on_one_game_bars_nothing(capsys):
    results = run(row("a", time=1e-6), row("a", "4x4", verdict=Verdict.TIMEOUT), row("b", "4x4", 1e-6))
    _, summary, *_ = in_every_format(results, capsys)
    assert "| a | **1.00 µs (#\N{WORD JOINER}1)** | timeout |" in summary
