"""What `tournament` prints."""

from dataclasses import replace

from rich.text import Text

from harness.report.content.table import Table, annotated
from harness.report.formats.terminal.text import draw, fits, paragraph, print_blocks, prose_width, said, titled
from harness.report.tournament import sentences, tables
from harness.tournament_results import TournamentResults


def print_tournament(results: TournamentResults) -> None:
    width, cross = prose_width(), tables.cross_table(results)
    title, caption = f"Tournament on {results.game}", sentences.conditions(results)
    blocks = [titled(replace(tables.standings(results), title=title, caption=caption), width)]
    if len(results.players) > 2 and not results.against and fits(draw(cross), width):
        blocks.append(titled(cross, width))
    blocks.append(_listed(tables.forfeits(results), "{0} lost {1} by forfeit. {2}", width))
    blocks.append(_listed(tables.left_out(results), "{0}: {1}. {2}", width))
    print_blocks([*blocks, said(sentences.conclusions(results), width, listed=True)])


def _listed(table: Table, sentence: str, width: int) -> Text:
    lines = [paragraph(sentence.format(*map(annotated, row)), width, "- ", "  ") for row in table.rows]
    return Text.assemble((table.title, "bold"), "\n", "\n".join(lines)) if lines else Text()
