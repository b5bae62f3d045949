"""The encodings of a run as tables and sentences, the same for the terminal, the page and the summary."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from harness.report.content.leaderboard import Leaderboard, game_order
from harness.report.content.numbers import count, duration, listing
from harness.results import Encoding, Row, SizeClaim
from harness.terms import Task, Verdict
from strategies import CHESS
from strategies.codec import FIELDS

COLUMNS = ("rank", "codec", "mean bits", "longest", "worst case", "mean bytes", "encode", "decode", "keeps")
CLAIM_COLUMNS = ("codec", "claimed for", "claimed", "longest", "result", "measured on")


@dataclass(frozen=True)
class Entry:
    """One codec's line of a table."""

    row: Row
    cells: dict[str, str]
    """By column."""
    faulty: bool


@dataclass(frozen=True)
class SizeContest:
    """The codecs that met on one game, shortest first."""

    game: str
    entries: tuple[Entry, ...]
    sample: Encoding
    """Any one codec's record, for the positions and the floor that they all share."""

    @property
    def ranked(self) -> list[Row]:
        return [entry.row for entry in self.entries if entry.row.rank]

    @property
    def columns(self) -> list[str]:
        return [column for column in COLUMNS if any(entry.cells.get(column) for entry in self.entries)]

    @property
    def refusals(self) -> list[str]:
        rows = (entry.row for entry in self.entries if entry.row.verdict is Verdict.UNSUPPORTED)
        return [f"{row.strategy}: {row.message}" for row in rows]

    @property
    def positions(self) -> str:
        return f"{count(self.sample.positions, 'position')} {self.sample.origin}"

    @property
    def floor(self) -> str:
        return f"Floor: {self.sample.floor_bits:,.1f} bits, for {self.sample.floor_basis}."

    @property
    def notes(self) -> list[str]:
        said = [self.floor]
        if any((entry.row.bits or math.inf) < self.sample.floor_bits for entry in self.entries):
            said.append("A mean can lie below it, where common positions get the short codes.")
        if "longest" in self.columns:
            said.append("The longest is among these positions; the worst case also counts the hard ones checked.")
        return said


def size_contests(leaderboard: Leaderboard) -> list[SizeContest]:
    rows = [row for row in leaderboard.results.results if row.task is Task.ENCODING]
    samples = {row.game: row.encoding for row in rows if row.game and row.encoding}
    games = sorted(samples, key=lambda game: (game == CHESS.name, game_order(game)))
    return [_contest(leaderboard, game, [row for row in rows if row.game == game], samples[game]) for game in games]


def _contest(leaderboard: Leaderboard, game: str, rows: list[Row], sample: Encoding) -> SizeContest:
    rows = [row for row in rows if row.cases or row.verdict.is_fault]
    rows.sort(key=lambda row: (row.rank or math.inf, row.strategy))
    ranks = [row.rank for row in rows]
    extremes = any(row.encoding and row.encoding.extreme_bits > row.encoding.worst_bits for row in rows)
    entries = []
    for row in rows:
        place = f"{'=' * (ranks.count(row.rank) > 1)}{row.rank}" if row.rank else leaderboard.status(row)
        faulty = row.verdict.is_fault or leaderboard.is_wrong(row.strategy, row.task)
        entries.append(Entry(row, {"rank": place, "codec": row.strategy, **_figures(row, extremes)}, faulty))
    return SizeContest(game, tuple(entries), sample)


def _figures(row: Row, extremes: bool) -> dict[str, str]:
    if not (size := row.encoding):
        return {}
    return {
        "mean bits": f"{row.bits or 0:,.1f}",
        "longest": f"{size.worst_bits:,}" if extremes else "",
        "worst case": f"{max(size.extreme_bits, size.worst_bits):,}",
        "mean bytes": f"{size.mean_bytes:,.1f}",
        "encode": duration(size.encode_seconds.median) if size.encode_seconds else "",
        "decode": duration(size.decode_seconds.median) if size.decode_seconds else "",
        "keeps": _kept(size.keeps) if row.game == CHESS.name else "",
    }


def _kept(keeps: tuple[str, ...]) -> str:
    if keeps == FIELDS:
        return "6 fields"
    return f"{len(keeps)} fields" if len(keeps) > 1 and keeps == FIELDS[: len(keeps)] else ", ".join(keeps)


def claim_cells(claim: SizeClaim) -> tuple[str, ...]:
    """One for each of `CLAIM_COLUMNS`."""
    sizes = _size(claim.claimed_bits), _size(claim.measured_bits)
    return claim.strategy, claim.scope, *sizes, "holds" if claim.holds else "fails", claim.measured_on


def _size(bits: int) -> str:
    return f"{bits} bits, {math.ceil(bits / 8)} B"


def claim_notes(leaderboard: Leaderboard) -> list[str]:
    """The positions that break a claim, and how far seeded play can test one."""
    claims = leaderboard.results.size_claims
    broken = [each for each in claims if each.position]
    notes = [f"This takes {each.measured_bits} bits in {each.strategy}:\n  {each.position}" for each in broken]
    if leaderboard.results.settings.positions is None:
        notes.append("Random play only stands in for real games. Give some with --positions FILE.")
    return notes


def placing(leaderboard: Leaderboard, name: str) -> str:
    """A codec's place on the smallest and the largest game that it was ranked on, with a leading space."""
    found = [(each, row) for each in size_contests(leaderboard) for row in each.ranked if row.strategy == name]
    return "".join(
        f" On {contest.game} it ranks {row.rank} of {len(contest.ranked)} at {row.bits:,.1f} bits a position."
        for contest, row in (found if len(found) < 3 else [found[0], found[-1]])
    )


def sentences(leaderboard: Leaderboard) -> Iterator[str]:
    """What was found: the shortest codecs on boards, the shortest for chess, and how the claims fared."""
    contests = [contest for contest in size_contests(leaderboard) if len(contest.ranked) > 1]
    boards = [contest for contest in contests if contest.game != CHESS.name]
    if boards:
        yield " ".join(map(_shortest, boards if len(boards) < 3 else [boards[0], boards[-1]]))
    yield from (_shortest(contest) for contest in contests if contest.game == CHESS.name)
    if claims := leaderboard.results.size_claims:
        yield " ".join(map(_verdict, claims))


def _shortest(contest: SizeContest) -> str:
    first, last = contest.ranked[0], contest.ranked[-1]
    winners = [row.strategy for row in contest.ranked if row.rank == first.rank]
    kept = f", keeping {_kept(first.encoding.keeps)}" if first.encoding and contest.game == CHESS.name else ""
    who = f"{winners[0]} is the shortest encoding" if len(winners) == 1 else f"{listing(winners)} tie as shortest"
    rest = f"; {last.strategy} takes {last.bits:,.1f}" if last.rank != first.rank else ""
    said = f"On {contest.game}, {who}, at a mean of {first.bits:,.1f} bits{kept if len(winners) == 1 else ''}{rest}"
    return f"{said}, and the floor is {contest.sample.floor_bits:,.1f}."


def _verdict(claim: SizeClaim) -> str:
    said = f"The claim of {claim.claimed_bits // 8} bytes for {claim.scope} in {claim.strategy}"
    result = "holds" if claim.holds else "fails"
    return f"{said} {result} on {claim.measured_on}: the longest takes {claim.measured_bits} bits."
