"""Codecs: their sizes on each game, and the claims that were made for them."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from harness.report.charts.chart import Axis, Chart, Series
from harness.report.content.contests import Contest, Entry
from harness.report.content.leaderboard import Leaderboard
from harness.report.content.numbers import count, duration
from harness.report.content.parts import Conclusion, Panel, Part
from harness.report.content.rankings import RANK, STRATEGY
from harness.report.content.table import Cell, Column, Table, Value, tabulate
from harness.report.content.time_charts import time_axis, time_point
from harness.report.content.words import slug
from harness.results import Encoding, Interval, Results, SizeClaim
from harness.terms import Task, Verdict
from strategies import CHESS
from strategies.codec import FIELDS

_INTRO = (
    "A codec is right when decoding, in another process, gives back every field that it says it keeps. Codecs rank by "
    "mean bits on the same positions; time does not count. The floor is the least that a code of one length could take."
)


def contests(leaderboard: Leaderboard) -> list[Contest]:
    """Those in which some codec was measured. Chess comes last."""
    measured = (each for each in leaderboard.contests_at(Task.ENCODING) if any(row.encoding for row in each.rows))
    return sorted(measured, key=lambda contest: contest.game == CHESS.name)


def sample(contest: Contest) -> Encoding:
    """Any one codec's record, for the positions and the floor that they all share."""
    return next(row.encoding for row in contest.rows if row.encoding)


def part(leaderboard: Leaderboard) -> Part:
    panels, boards = [], [each for each in contests(leaderboard) if each.game != CHESS.name]
    for contest in contests(leaderboard):
        chart = _size_chart(contest, "boards" if contest in boards[-1:] else contest.game)
        panels.append(Panel(contest.anchor, contest.game, [chart, size_table(contest)], contest not in boards[:-1]))
    return Part("encodings", "Encodings", _INTRO, panels, [claim_table(leaderboard.results)])


def _figure(title: str, text: Callable[[Encoding], str], minor: bool = False) -> Column[Entry]:
    return Column(title, lambda e: text(e.row.encoding) if e.row.encoding else "", minor=minor, missing="not measured")


def _rank(entry: Entry) -> Cell:
    return Value(entry.standing, tone=entry.fault) if entry.fault else entry.rank() or entry.standing


def _worst_case(size: Encoding) -> int:
    return max(size.worst_bits, size.extreme_bits)


def kept(entry: Entry) -> str:
    """The fields of a chess position that it keeps. Empty for any other game."""
    keeps = entry.row.encoding.keeps if entry.row.encoding and entry.row.game == CHESS.name else ()
    return f"{len(keeps)} fields" if len(keeps) > 1 and keeps == FIELDS[: len(keeps)] else ", ".join(keeps)


def size_table(contest: Contest) -> Table:
    shared = sample(contest)
    has_harder_cases = any(row.encoding and row.encoding.extreme_bits > row.encoding.worst_bits for row in contest.rows)
    columns: list[Column[Entry]] = [
        replace(RANK, cell=_rank),
        replace(STRATEGY, title="Codec"),
        Column("Mean bits", lambda entry: f"{entry.row.bits:,.1f}" if entry.row.bits else "", missing="not measured"),
        _figure("Longest", lambda size: f"{size.worst_bits:,}" if has_harder_cases else ""),
        _figure("Worst case", lambda size: f"{_worst_case(size):,}"),
        _figure("Mean bytes", lambda size: f"{size.mean_bytes:,.1f}", minor=True),
        _figure("Encode", lambda size: duration(size.encode_seconds.median) if size.encode_seconds else ""),
        _figure("Decode", lambda size: duration(size.decode_seconds.median) if size.decode_seconds else ""),
        Column("Keeps", kept, "words"),
    ]
    caption = f"Floor: {shared.floor_bits:,.1f} bits, for {shared.floor_basis}."
    if any((row.bits or math.inf) < shared.floor_bits for row in contest.rows):
        caption += " A mean can lie below it, where common positions get the short codes."
    if has_harder_cases:
        caption += " The longest is among these positions; the worst case also counts the hard ones checked."
    refusals = [f"{row.strategy}: {row.message}" for row in contest.rows if row.verdict is Verdict.UNSUPPORTED]
    title = f"{contest.heading}: {count(shared.positions, 'position')} {shared.origin}"
    return tabulate(contest.entries, columns, title, "\n".join([caption, *refusals]))


def _size_chart(contest: Contest, name: str) -> Chart:
    """Of those timed on the same machine as the first."""
    series, floor = [], sample(contest).floor_bits
    timed = [entry for entry in contest.ranked() if entry.row.seconds]
    for entry in timed:
        if (bits := entry.row.bits) and (size := entry.row.encoding) and entry.row.machine == timed[0].row.machine:
            point = time_point(entry, f"{bits:,.1f} bits, {_worst_case(size):,} at worst")
            point = replace(point, y=Interval(bits, bits, max(bits, _worst_case(size))), label=entry.name)
            series.append(Series(entry.contestant.label(), [point]))
    return Chart(
        name=slug("encoding", name),
        title=f"{contest.heading}: size against time",
        caption="Lower is smaller, and left is faster. A whisker across is a 95% interval, and one upwards reaches the "
        "worst case.",
        x=time_axis("Time to encode and decode"),
        y=Axis(title="Mean bits per position"),
        series=series,
        labels="points",
        references={f"floor, {floor:,.1f} bits": floor},
    )


def claim_table(results: Results) -> Table:
    holds, fails = Value("holds", tone=Verdict.CORRECT), Value("fails", tone=Verdict.WRONG)
    columns: list[Column[SizeClaim]] = [
        Column("Codec", lambda claim: claim.strategy, "words"),
        Column("Claimed for", lambda claim: claim.scope, "words"),
        Column("Claimed", lambda claim: _size(claim.claimed_bits), "words"),
        Column("Longest", lambda claim: _size(claim.measured_bits), "words"),
        Column("Result", lambda claim: holds if claim.holds else fails, "words"),
        Column("Measured on", lambda claim: claim.measured_on, "prose", minor=True),
    ]
    broken = [each for each in results.size_claims if each.position]
    notes = [f"This takes {each.measured_bits} bits in {each.strategy}:\n  {each.position}" for each in broken]
    if results.settings.positions is None:
        notes.append("Random play only stands in for real games. Give some with --positions FILE.")
    return tabulate(results.size_claims, columns, "Claims made for the prefix scheme", "\n".join(notes), "claims")


def _size(bits: int) -> str:
    return f"{bits} bits, {math.ceil(bits / 8)} B"


def claims(leaderboard: Leaderboard) -> Iterator[Conclusion]:
    said = [
        f"The claim of {claim.claimed_bits // 8} bytes for {claim.scope} in {claim.strategy} "
        f"{'holds' if claim.holds else 'fails'} on {claim.measured_on}: the longest takes {claim.measured_bits} bits."
        for claim in leaderboard.results.size_claims
    ]
    if said:
        yield Conclusion(" ".join(said), "claims")
