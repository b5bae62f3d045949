"""Terminal output, charts, the page and exports, all made from results alone."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from harness.results import Results

if TYPE_CHECKING:
    from harness.stats.regression import Changes


def render(results: Results, changes: "Changes | None" = None, history: Sequence[Results] = ()) -> dict[str, bytes]:
    """Every file of a run, by name. `history` holds earlier runs, oldest first."""
    # Imported here because `check` prints through this package, and has no time for pandas or matplotlib.
    from harness.report.formats import exports

    if results.command == "check":
        from harness.report.formats.html import submissions

        return submissions.page_files(results) | exports.of_check(results)

    from harness.report.formats.html import page

    return page.page_files(results, changes, history) | exports.of_comparison(results, changes)
