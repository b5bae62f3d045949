"""Terminal output, charts, the page and exports, all made from results alone."""

from collections.abc import Sequence
from importlib import import_module

from harness.report import outline
from harness.report.content.leaderboard import Leaderboard
from harness.report.content.marks import marks
from harness.report.content.selection import Selection
from harness.report.content.words import made_by
from harness.results import Results
from harness.stats.regression import Changes


def get_ready() -> None:
    """Do the part of rendering a comparison that needs no results, which is over half of it."""
    for module in "charts.files", "charts.painter", "formats.exports", "formats.html.page":
        import_module(f"{__name__}.{module}")
    import_module(f"{__name__}.formats.html.templating").compile_templates()


def render(
    results: Results,
    changes: Changes | None = None,
    history: Sequence[Results] = (),
    selection: Selection | None = None,
) -> dict[str, bytes]:
    """Every file of a run, by name. `history` holds earlier runs, oldest first.

    With a `selection` only that is drawn, but all of it: every game's charts, and the tables as Markdown and LaTeX.
    """
    # Imported here because `check` prints through this package, and has no time for the libraries that draw.
    from harness.report.charts.files import chart_files
    from harness.report.formats import exports, markdown
    from harness.report.formats.html.page import check_pages, comparison_page

    if results.command == "check":
        marked = marks(results) if results.students else []
        return check_pages(results, marked) | exports.of_check(results, marked)

    shown = selection or Selection()
    leaderboard = Leaderboard(shown.of(results), results)
    parts = outline.outline(leaderboard, [*map(shown.of, history)])
    files = {
        "index.html": comparison_page(leaderboard, parts, changes),
        "summary.md": markdown.summary(leaderboard, changes).encode(),
        **exports.of_comparison(results),
    }
    if selection:
        files |= exports.of_tables(outline.tables(parts))
    elif results.partial:  # whoever stopped a run does not want to wait for pictures, and its page has the charts
        return files
    return files | chart_files(outline.charts(parts, every=bool(selection)), shown.formats, made_by(results))
