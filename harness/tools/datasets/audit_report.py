"""An audit as text, and as JSON."""

from collections.abc import Iterator
from dataclasses import asdict

from harness.report.content.numbers import count
from harness.tools.datasets.audit import Audit
from harness.tools.datasets.problems import Finding, Kind

FORMAT = 1

_TITLES = {
    Kind.MISLABELLED: "Wrong labels",
    Kind.IMPOSSIBLE: "Impossible rows",
    Kind.UNREADABLE: "Unreadable rows",
    Kind.DUPLICATE: "Duplicates",
    Kind.MISSING: "Missing rows",
}


def document(audit: Audit) -> dict[str, object]:
    ledger = audit.ledger
    return {
        "format": FORMAT,
        "file": audit.name,
        "dataset": audit.format,
        "rows": ledger.rows,
        "wrong": ledger.wrong,
        **{kind.value: ledger.counts[kind] for kind in Kind},
        "findings": [{"kind": kind, **asdict(finding)} for kind in Kind for finding in ledger.findings[kind]],
        "read_as": ledger.notes,
    }


def text(audit: Audit) -> Iterator[str]:
    ledger = audit.ledger
    rows = f"{count(ledger.rows, 'row')} of {audit.format} data"
    if ledger.wrong:
        yield f"{audit.name}: {ledger.wrong:,} of {rows} {'is' if ledger.wrong == 1 else 'are'} wrong."
    else:
        complete = "" if ledger.counts.total() else ", repeated or missing"
        yield f"{audit.name}: {rows}, none wrong{complete}."
    for kind in Kind:
        if total := ledger.counts[kind]:
            shown = ledger.findings[kind]
            yield f"\n{_TITLES[kind]}: {total:,}"
            yield from _table(shown, ledger.unit)
            if total > len(shown):
                yield f"  ... and {total - len(shown):,} more; --limit N shows N of each kind"
    yield "\nRead as: " + " ".join(ledger.notes)


def _table(findings: list[Finding], unit: str) -> Iterator[str]:
    places = [f"{unit} {finding.line}  " if finding.line else "" for finding in findings]
    place_width, row_width = max(map(len, places), default=0), max((len(each.row) for each in findings), default=0)
    for place, finding in zip(places, findings, strict=True):
        row = finding.row.replace("\t", " ")
        yield f"  {place:<{place_width}}{row:<{min(row_width, 40)}}  {finding.message}"
