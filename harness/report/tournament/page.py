"""The files of a tournament's report."""

from collections.abc import Sequence
from dataclasses import replace

from harness.report.charts.files import chart_files
from harness.report.content.numbers import elo
from harness.report.content.parts import Panel, Part
from harness.report.content.playing import elo_against_time
from harness.report.content.ranks import RANK_RULE
from harness.report.content.words import made_by
from harness.report.formats import exports
from harness.report.formats.csv_table import csv_text
from harness.report.formats.html.templating import Section, fill, page
from harness.report.tournament import sentences, tables
from harness.report.tournament.replays import replays
from harness.tournament_results import TournamentResults

_FOOTER = "The standings are in standings.csv, and every game is in results.json."


def render(results: TournamentResults, figures: Sequence[str] = ()) -> dict[str, bytes]:
    """Every file but results.json, by name. With formats in `figures`, the tables come as Markdown and LaTeX too."""
    names, records = tables.names(results), [*map(tables.record, results.players)]
    players = [(names[each.strategy], each.variant_of, each.seconds, each.elo) for each in results.players]
    chart = elo_against_time(results.game, players, elo)
    standings = replace(tables.standings(results), caption=f"{sentences.conditions(results)} The mean rating is 0.")
    details = [tables.cross_table(results), tables.forfeits(results), tables.left_out(results)]
    part = Part("", "", RANK_RULE, [Panel("ratings", "", [standings, chart, *details])])
    said = fill("summary.html", said=sentences.conclusions(results), boards=[])
    sections = [
        Section("standings", "Standings", said + fill("part.html", part=part)),
        Section("games", "Games", fill("tournament_games.html", results=results, replays=replays(results))),
        Section("method", "Method", fill("tournament_method.html", results=results)),
    ]
    files = {
        "index.html": page(f"Tournament on {results.game}", results, sections, _FOOTER),
        "standings.csv": csv_text(records[0], records).encode(),
    }
    if figures:
        files |= exports.of_tables([standings, *filter(None, details)])
    return files | chart_files(filter(None, [chart]), figures or ("png",), made_by(results))
