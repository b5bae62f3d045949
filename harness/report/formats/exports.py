"""A run in the formats of other tools."""

import json
import statistics
from collections.abc import Sequence
from xml.etree import ElementTree

from harness.report.content import explanation
from harness.report.content.marks import Mark
from harness.report.content.table import Table
from harness.report.formats import latex, markdown
from harness.report.formats.csv_table import students_csv, submissions_csv, to_csv
from harness.report.formats.terminal import describe
from harness.results import Results, Row, to_json, unranked
from harness.system.console import printable
from harness.system.version import __version__
from harness.terms import Clock, Verdict

_JUNIT_TAGS = {Verdict.CRASHED: "error", Verdict.TIMEOUT: "error", Verdict.UNSUPPORTED: "skipped"}


def of_comparison(results: Results) -> dict[str, bytes]:
    benchmarks = json.dumps(_benchmark_document(results), allow_nan=False)
    return {"benchmark.json": benchmarks.encode(), **_data(results)}


def of_check(results: Results, marks: Sequence[Mark] = ()) -> dict[str, bytes]:
    files = {"submissions.csv": submissions_csv(results), "junit.xml": _junit(results), **_data(results)}
    return {"students.csv": students_csv(marks), **files} if marks else files


def of_tables(tables: Sequence[Table]) -> dict[str, bytes]:
    return {"tables.md": markdown.document(tables).encode(), "tables.tex": latex.document(tables).encode()}


def _data(results: Results) -> dict[str, bytes]:
    return {"results.csv": to_csv(results).encode(), "results.json": to_json(results).encode()}


def _benchmark_document(results: Results) -> dict[str, object]:
    """The layout that `pytest-benchmark compare` reads. It has no place for a verdict, so barred code is left out."""
    environment = results.environment
    barred = unranked(results.results)
    rows = [row for row in results.results if row.verdict is Verdict.CORRECT and (row.strategy, row.task) not in barred]
    return {
        "machine_info": {
            "node": environment.machine,
            "system": environment.system,
            "python_version": environment.python,
            "cpu": {"brand_raw": environment.cpu, "count": environment.cores},
        },
        "commit_info": {},
        "benchmarks": [_benchmark(row) for row in rows if row.seconds and any(row.samples)],
        "datetime": results.started,
        "version": __version__,
    }


def _benchmark(row: Row) -> dict[str, object]:
    name = f"{row.strategy}[{row.game}]"
    return {
        "group": f"{row.task} {row.game}",
        "name": name,
        "fullname": f"{row.task}::{name}",
        "params": {"strategy": row.strategy, "game": row.game},
        "param": row.game,
        "extra_info": {"rank": row.rank, "nodes": row.nodes, "bits": row.bits, "machine": row.machine},
        "options": {"timer": "perf_counter" if row.clock is Clock.WALL else "process_time"},
        "stats": _statistics(row.samples),
    }


def _statistics(samples: tuple[float, ...]) -> dict[str, object]:
    data = samples * 2 if len(samples) == 1 else samples  # one sample has no spread, which `statistics` refuses
    q1, median, q3 = statistics.quantiles(data, method="inclusive")
    mean, deviation = statistics.fmean(data), statistics.stdev(data)
    inside = [each for each in data if q1 - 1.5 * (q3 - q1) <= each <= q3 + 1.5 * (q3 - q1)] or data
    far, outside = sum(abs(each - mean) > deviation for each in data), len(data) - len(inside)
    return {
        "min": min(data),
        "max": max(data),
        "mean": mean,
        "stddev": deviation,
        "rounds": len(samples),
        "median": median,
        "iqr": q3 - q1,
        "q1": q1,
        "q3": q3,
        "iqr_outliers": outside,
        "stddev_outliers": far,
        "outliers": f"{far};{outside}",
        "ld15iqr": min(inside),
        "hd15iqr": max(inside),
        "ops": 1 / mean,
        "total": sum(samples),
        "data": samples,
        "iterations": 1,
    }


def _junit(results: Results) -> bytes:
    """A suite for each file or built-in strategy, and a case for each row."""
    root = ElementTree.Element("testsuites", name="mnk-harness", time=f"{results.elapsed:.3f}")
    suites: dict[str, ElementTree.Element] = {}

    def add_case(suite: str, title: str) -> ElementTree.Element:
        if suite not in suites:
            suites[suite] = ElementTree.SubElement(root, "testsuite", name=suite)
        return ElementTree.SubElement(suites[suite], "testcase", classname=suite, name=title)

    least = results.settings.min_accuracy
    for row in sorted(results.results, key=lambda row: row.source or row.strategy):
        title = " ".join(filter(None, [row.strategy, row.task, row.game]))
        case = add_case(printable(row.source or row.strategy), printable(title))
        if row.fails(least) or row.verdict is Verdict.UNSUPPORTED:
            tag = _JUNIT_TAGS.get(row.verdict, "failure")
            message = printable(explanation.outcome(row))
            ElementTree.SubElement(case, tag, type=row.verdict, message=message).text = describe(row, least)
    if results.partial:  # a stopped run must not read as a pass
        case = add_case("mnk-harness", "the run finished")
        ElementTree.SubElement(case, "error", type="partial", message="The run was stopped before its end.")
    for element in root, *root:
        for count, tag in ("tests", "testcase"), ("failures", "failure"), ("errors", "error"), ("skipped", "skipped"):
            element.set(count, str(len(element.findall(f".//{tag}"))))
    ElementTree.indent(root)
    document: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return document
