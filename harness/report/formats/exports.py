"""A run in the formats of other tools."""

import json
import statistics
from itertools import groupby
from xml.etree import ElementTree

from harness.report.content import explanation
from harness.report.formats.csv_table import submissions_csv, to_csv
from harness.report.formats.terminal import describe
from harness.results import Results, Row, to_json, unranked
from harness.system.console import printable
from harness.system.version import __version__
from harness.terms import Clock, Verdict


def of_comparison(results: Results) -> dict[str, bytes]:
    benchmarks = json.dumps(_benchmark_document(results), allow_nan=False)
    return {"benchmark.json": benchmarks.encode(), **_data(results)}


def of_check(results: Results) -> dict[str, bytes]:
    return {"submissions.csv": submissions_csv(results), "junit.xml": _junit(results), **_data(results)}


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

    def suite_name(row: Row) -> str:
        return printable(row.source or row.strategy)

    least = results.settings.min_accuracy
    root = ElementTree.Element(
        "testsuites", _counts(results.results, least), name="mnk-harness", time=f"{results.elapsed:.3f}"
    )
    for name, group in groupby(sorted(results.results, key=suite_name), suite_name):
        rows = tuple(group)
        suite = ElementTree.SubElement(root, "testsuite", _counts(rows, least), name=name)
        for row in rows:
            title = printable(" ".join(filter(None, [row.strategy, row.task, row.game])))
            case = ElementTree.SubElement(suite, "testcase", classname=name, name=title)
            if tag := _junit_element(row, least):
                message = printable(explanation.outcome(row))
                ElementTree.SubElement(case, tag, type=row.verdict, message=message).text = describe(row, least)
    if results.partial:  # a stopped run must not read as a pass
        suite = ElementTree.SubElement(root, "testsuite", _counts((), least), name="mnk-harness", tests="1", errors="1")
        case = ElementTree.SubElement(suite, "testcase", classname="mnk-harness", name="the run finished")
        ElementTree.SubElement(case, "error", type="partial", message="The run was stopped before its end.")
        for key in "tests", "errors":
            root.set(key, str(int(root.attrib[key]) + 1))
    ElementTree.indent(root)
    document: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return document


def _junit_element(row: Row, min_accuracy: float | None) -> str | None:
    if row.fails(min_accuracy):
        return "error" if row.verdict in (Verdict.CRASHED, Verdict.TIMEOUT) else "failure"
    return "skipped" if row.verdict is Verdict.UNSUPPORTED else None


def _counts(rows: tuple[Row, ...], min_accuracy: float | None) -> dict[str, str]:
    tags = [_junit_element(row, min_accuracy) for row in rows]
    names = {"failures": "failure", "errors": "error", "skipped": "skipped"}
    return {"tests": str(len(rows))} | {name: str(tags.count(tag)) for name, tag in names.items()}
