"""The encodings of a run as tables and sentences, the same for the terminal, the page and the summary."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from harness.report.content.leaderboard import Leaderboard, game_order
from harness.report.content.numbers import count, duration, first_and_last, listing
from harness.report.content.table import Cell, Column, Judged, Table, name_cell
from harness.results import Encoding, Row, SizeClaim
from harness.terms import Task, Verdict
from strategies import CHESS
from strategies.codec import FIELDS

_FIGURES = ("mean bits", "longest", "worst case", "mean bytes", "encode", "decode")


@dataclass(frozen=True)
class SizeContest:
    """The codecs that were compared on one game, shortest first."""

    game: str
    rows: tuple[Row, ...]
    sample: Encoding
    """Any one codec's record, for the positions and the floor that they all share."""

    @property
    def ranked(self) -> list[Row]:
        return [row for row in self.rows if row.rank]

    @property
    def has_longer_cases(self) -> bool:
        """Some codec is longer on a hard case than on any of the measured positions."""
        return any(row.encoding and row.encoding.extreme_bits > row.encoding.worst_bits for row in self.rows)

    @property
    def refusals(self) -> list[str]:
        return [f"{row.strategy}: {row.message}" for row in self.rows if row.verdict is Verdict.UNSUPPORTED]

    @property
    def positions(self) -> str:
        return f"{count(self.sample.positions, 'position')} {self.sample.origin}"

    @property
    def floor(self) -> str:
        return f"Floor: {self.sample.floor_bits:,.1f} bits, for {self.sample.floor_basis}."

    @property
    def notes(self) -> list[str]:
        said = [self.floor]
        if any((row.bits or math.inf) < self.sample.floor_bits for row in self.rows):
            said.append("A mean can lie below it, where common positions get the short codes.")
        if self.has_longer_cases:
            said.append("The longest is among these positions; the worst case also counts the hard ones checked.")
        return said


def size_contests(leaderboard: Leaderboard) -> list[SizeContest]:
    rows = [row for row in leaderboard.results.results if row.task == Task.ENCODING]
    samples = {row.game: row.encoding for row in rows if row.game and row.encoding}
    games = sorted(samples, key=lambda game: (game == CHESS.name, game_order(game)))
    rows = [row for row in rows if row.cases or row.verdict.is_fault]
    rows.sort(key=lambda row: (row.rank or math.inf, row.strategy))
    return [SizeContest(game, tuple(row for row in rows if row.game == game), samples[game]) for game in games]


def size_table(leaderboard: Leaderboard, contest: SizeContest) -> Table:
    columns = [Column("rank", "ranks"), Column("codec", "words"), *map(Column, _FIGURES), Column("keeps", "words")]
    return Table(columns, [_size_cells(leaderboard, contest, row) for row in contest.rows]).filled()


def _size_cells(leaderboard: Leaderboard, contest: SizeContest, row: Row) -> list[Cell]:
    placing, name = leaderboard.placing(row, contest.rows), name_cell(leaderboard, row.strategy, Task.ENCODING)
    rank = Judged(placing.status, placing.fault) if placing.fault else placing.rank() or placing.status
    if not (size := row.encoding):
        return [rank, name, *[""] * len(_FIGURES), ""]
    return [
        rank,
        name,
        f"{row.bits or 0:,.1f}",
        f"{size.worst_bits:,}" if contest.has_longer_cases else "",
        f"{worst_case(row):,}",
        f"{size.mean_bytes:,.1f}",
        *(duration(time.median) if time else "" for time in (size.encode_seconds, size.decode_seconds)),
        _kept(size.keeps) if row.game == CHESS.name else "",
    ]


def worst_case(row: Row) -> int:
    return max(row.encoding.worst_bits, row.encoding.extreme_bits) if row.encoding else 0


def _kept(keeps: tuple[str, ...]) -> str:
    if keeps == FIELDS:
        return "6 fields"
    return f"{len(keeps)} fields" if len(keeps) > 1 and keeps == FIELDS[: len(keeps)] else ", ".join(keeps)


def claim_table(claims: Sequence[SizeClaim]) -> Table:
    columns = [Column(title, "words") for title in ("codec", "claimed for", "claimed", "longest", "result")]
    holds, fails = Judged("holds", Verdict.CORRECT), Judged("fails", Verdict.WRONG)
    rows: list[list[Cell]] = []
    for claim in claims:
        sizes = _size(claim.claimed_bits), _size(claim.measured_bits)
        rows.append([claim.strategy, claim.scope, *sizes, holds if claim.holds else fails, claim.measured_on])
    return Table([*columns, Column("measured on", "prose")], rows)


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


def places(leaderboard: Leaderboard, name: str) -> str:
    """A codec's place on the smallest and the largest game that it was ranked on, with a leading space."""
    found = [(each, row) for each in size_contests(leaderboard) for row in each.ranked if row.strategy == name]
    return "".join(
        f" On {contest.game} it ranks {row.rank} of {len(contest.ranked)} at {row.bits:,.1f} bits a position."
        for contest, row in first_and_last(found)
    )


def sentences(leaderboard: Leaderboard) -> Iterator[str]:
    """What was found: the shortest codecs on boards, the shortest for chess, and how the claims fared."""
    contests = [contest for contest in size_contests(leaderboard) if len(contest.ranked) > 1]
    boards = [contest for contest in contests if contest.game != CHESS.name]
    if boards:
        yield " ".join(map(_shortest, first_and_last(boards)))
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
