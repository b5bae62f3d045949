"""A tournament's tables, with no markup."""

from collections import Counter, defaultdict
from dataclasses import asdict
from functools import partial
from operator import itemgetter

from harness.report.content import numbers, palette
from harness.report.content.numbers import elo, elo_range, tally
from harness.report.content.ranks import rank_text
from harness.report.content.table import Column, Name, Table, Value, tabulate
from harness.terms import Verdict
from harness.tournament_results import Standing, TournamentResults

_MOST_REASONS = 3
"""Shown for one player's forfeits."""


def record(player: Standing) -> dict[str, object]:
    """A row of standings.csv, and of the table in Python."""
    rating = {"elo": player.elo.median, "elo_low": player.elo.low, "elo_high": player.elo.high}
    return {"strategy": player.strategy, "rank": player.rank, **rating} | asdict(player) | rating


def names(results: TournamentResults) -> dict[str, Name]:
    looks = palette.looks(results.players)
    return {each.strategy: Name(each.strategy, looks[each.strategy], each.description) for each in results.players}


def standings(results: TournamentResults) -> Table:
    ranks, named = [each.rank for each in results.players], names(results)
    columns: list[Column[Standing]] = [
        Column("Rank", lambda each: rank_text(each.rank, ranks), "ranks"),
        Column("Player", lambda each: named[each.strategy], "words"),
        Column("Elo", lambda each: Value(elo(each.elo.median), tone="best" if each.rank == 1 < max(ranks) else "")),
        Column("95% interval", lambda each: elo_range(each.elo)),
        Column("Score", _score, minor=True, missing="no game"),
        Column("W–D–L", lambda each: tally(each.wins, each.draws, each.losses), minor=True),
        Column("Forfeits", lambda e: Value(f"{e.forfeits:,}", tone=Verdict.CRASHED) if e.forfeits else "", missing="0"),
        Column("Time per move", lambda each: numbers.duration(each.seconds) if each.seconds else "", missing="no move"),
    ]
    return tabulate(results.players, columns, "Standings")


def _score(player: Standing) -> str:
    games = player.wins + player.draws + player.losses
    return numbers.share(player.wins + player.draws / 2, games) if games else ""


def cross_table(results: TournamentResults) -> Table:
    """The columns are numbered, as names would make it too wide."""
    cells, named = {}, names(results)
    for each in results.pairings:
        tone = "best" if each.wins > each.losses and each.separated else ""
        cells[each.strategy, each.opponent] = Value(tally(each.wins, each.draws, each.losses), tone=tone)
        cells[each.opponent, each.strategy] = Value(tally(each.losses, each.draws, each.wins))

    def against(other: str, name: str) -> Value:
        return cells.get((name, other), Value("·", tone="muted"))

    number = {name: str(index) for index, name in enumerate(named, 1)}
    columns = [Column[str]("", number.get, "ranks"), Column[str]("Player", named.get, "words")]
    columns += [Column(number[other], partial(against, other)) for other in named]
    return tabulate([*named], columns, "Cross table", "Wins, draws and losses of each row against each column.")


def forfeits(results: TournamentResults) -> Table:
    found = []
    for name, cell in names(results).items():
        reasons = Counter(game.forfeit for game in results.games if game.forfeit is not None and game.loser == name)
        shown = reasons.most_common(_MOST_REASONS)
        if rest := reasons.total() - sum(count for _, count in shown):
            shown.append(("Other reasons, which results.json has.", rest))
        found += [(cell, f"{count:,}", reason) for reason, count in shown]
    columns = [Column("Player", itemgetter(0), "words"), Column("Games", itemgetter(1))]
    return Table([*columns, Column("Reason", itemgetter(2), "prose")], found, "Forfeits")


def left_out(results: TournamentResults) -> Table:
    """Those with the same reason share a row."""
    players = defaultdict(list)
    for each in sorted(results.left_out, key=lambda each: not each.source):
        players[each.verdict, each.message].append(each.strategy)
    columns: list[Column[tuple[Verdict, str]]] = [
        Column("Players", lambda reason: ", ".join(players[reason]), "prose"),
        Column("Verdict", lambda reason: Value(reason[0], tone=reason[0]), "words"),
        Column("Reason", lambda reason: reason[1] or " ", "prose"),
    ]
    return tabulate([*players], columns, "Left out")
