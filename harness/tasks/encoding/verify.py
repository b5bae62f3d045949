"""Verifying a codec: what it says it keeps must come back, in a process that has seen nothing but the bits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from harness.games.position_text import kept_fields, lost_fields
from harness.loading.contestant import Contestant
from harness.results import Counterexample, Encoding, Row
from harness.settings import Settings
from harness.tasks.asking import Stopped
from harness.tasks.base import is_exhaustive
from harness.tasks.encoding import in_worker
from harness.tasks.encoding.cases import Cases, cases_for, floor
from harness.tasks.encoding.in_worker import Answer, Declaration, Refusal
from harness.tasks.rows import counted, row_of
from harness.terms import Coverage, Verdict
from harness.workers import job_context
from harness.workers.pool import borrowed
from harness.workers.worker import Worker, WorkerFailure
from strategies import CHESS, Game

_BATCH = 250
_LEAST_BUDGET = 20.0
"""A codec that is spared some positions has no size to be ranked by, so it is given longer than a strategy."""
_LONGEST_SHOWN = 20_000


@dataclass(frozen=True)
class _Loss:
    position: str
    got: str
    fields: tuple[str, ...] = ()


def verify(contestant: Contestant, game: Game, settings: Settings, cores: int = 1) -> Row:
    cases = cases_for(game, settings)
    positions = list(dict.fromkeys(cases.generated + cases.sample))
    allowed = settings.budget or max(contestant.seconds_to_verify(game), _LEAST_BUDGET)
    try:
        with borrowed(contestant.code, game, settings) as writer, borrowed(contestant.code, game, settings) as reader:
            declared = writer.call(in_worker.declare)
            reader.call(in_worker.declare)
            trip = _RoundTrip(game, declared, writer, reader)
            for done in range(0, len(positions), _BATCH):
                if done and writer.busy_seconds + reader.busy_seconds > allowed:
                    break
                job_context.report_progress(done / len(positions))
                trip.take(positions[done : done + _BATCH])
    except Stopped as stop:
        example = Counterexample((), stop.case, stop.case, None)
        return row_of(
            contestant, game, stop.failure.verdict, failures=1, message=str(stop.failure), counterexample=example
        )
    row = _row(contestant, game, cases, trip)
    if row.verdict is not Verdict.CORRECT:
        return row
    if len(trip.codes) < len(positions):
        warning = "It used up its time (--budget) before it had seen every position, so its size is not known."
        return replace(row, coverage=Coverage.SAMPLED, warnings=(warning,))
    return _with_sizes(row, game, cases, trip)


class _RoundTrip:
    """One worker encodes. Another decodes, in the opposite order, so that nothing can be remembered."""

    def __init__(self, game: Game, declared: Declaration, writer: Worker, reader: Worker) -> None:
        self.game, self.declared, self._writer, self._reader = game, declared, writer, reader
        self.codes: dict[str, Answer] = {}
        self.losses: dict[str, _Loss] = {}

    def take(self, positions: Sequence[str]) -> None:
        try:
            codes = self._writer.call(in_worker.encode, positions)
        except WorkerFailure as failure:
            raise Stopped(failure, positions[failure.case]) from None
        self.codes |= zip(positions, codes, strict=True)
        held = {position: bits for position, bits in zip(positions, codes, strict=True) if isinstance(bits, str)}
        self._decode(list(held.items())[::-1], "")
        padding = self.declared.padding
        stored = ((position, padding.as_read(padding.add(bits))) for position, bits in held.items())
        self._decode([pair for pair in stored if pair[1] != held[pair[0]]], f" (with its {padding} padding)")

    def _decode(self, pairs: list[tuple[str, str]], note: str) -> None:
        try:
            answers = self._reader.call(in_worker.decode, [bits for _, bits in pairs]) if pairs else []
        except WorkerFailure as failure:
            raise Stopped(failure, pairs[failure.case][0]) from None
        for (position, _), answer in zip(pairs, answers, strict=True):
            if isinstance(answer, Refusal):
                self.losses.setdefault(position, _Loss(position, _nothing("decode", answer) + note))
            elif lost := lost_fields(self.game, self.declared.keeps, position, answer):
                self.losses.setdefault(position, _Loss(position, (answer[:_LONGEST_SHOWN] or "''") + note, lost))


def _nothing(method: str, refusal: Refusal) -> str:
    return f"nothing, as {method} {'failed' if refusal.misfit else 'raised ValueError'}: {refusal.cause}"


def _row(contestant: Contestant, game: Game, cases: Cases, trip: _RoundTrip) -> Row:
    """A codec may refuse a position of the user's, which need not be legal, but none of ours."""
    refusals = {position: answer for position, answer in trip.codes.items() if isinstance(answer, Refusal)}
    ours = set(cases.generated)
    unfit = {each: _Loss(each, _nothing("encode", why)) for each, why in refusals.items() if why.misfit or each in ours}
    losses = [loss for position in trip.codes if (loss := trip.losses.get(position) or unfit.get(position))]
    coverage = Coverage.EXHAUSTIVE if is_exhaustive(game) and ours <= trip.codes.keys() else Coverage.SAMPLED
    row = row_of(contestant, game, Verdict.CORRECT, coverage=coverage, cases=len(trip.codes))
    if losses:
        plainest = losses[0] if game == CHESS else max(losses, key=lambda loss: loss.position.count("."))
        row = replace(
            row,
            verdict=Verdict.WRONG,
            failures=len(losses),
            counterexample=Counterexample((), plainest.position, plainest.position, plainest.got),
            pattern=_pattern(game, losses),
        )
        return counted(row, "position")
    if refusals:
        position, refusal = next(iter(refusals.items()))
        line = cases.lines[cases.sample.index(position)]
        others = f" It refuses {len(refusals) - 1:,} more." if len(refusals) > 1 else ""
        message = f"It cannot hold the position {cases.origin}, line {line}: {refusal.cause.rstrip('.')}.{others}"
        return replace(row, verdict=Verdict.UNSUPPORTED, message=message)
    return counted(row, "position")


def _pattern(game: Game, losses: Sequence[_Loss]) -> str | None:
    lost = kept_fields(game, [field for loss in losses for field in loss.fields])
    if game != CHESS or "board" in lost or not all(loss.fields for loss in losses):
        return None
    return f"Only this is lost: {', '.join(lost)}. If that is meant, leave it out of `keeps`."


def _with_sizes(row: Row, game: Game, cases: Cases, trip: _RoundTrip) -> Row:
    codes = {position: bits for position, bits in trip.codes.items() if isinstance(bits, str)}
    worst, extreme = (max(group, key=lambda each: len(codes[each])) for group in (cases.sample, cases.generated))
    floor_bits, floor_basis = floor(game, cases)
    encoding = Encoding(
        keeps=kept_fields(game, trip.declared.keeps),
        positions=len(cases.sample),
        origin=cases.origin,
        worst_bits=len(codes[worst]),
        worst_position=worst,
        mean_bytes=fmean(len(trip.declared.padding.add(codes[each])) / 8 for each in cases.sample),
        extreme_bits=len(codes[extreme]),
        extreme_position=extreme,
        floor_bits=floor_bits,
        floor_basis=floor_basis,
    )
    return replace(row, bits=fmean(len(codes[each]) for each in cases.sample), encoding=encoding)
