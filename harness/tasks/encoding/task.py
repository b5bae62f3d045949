"""The encoding task: codecs are ranked by size, timed each way, and set beside what was claimed for them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from random import Random

from harness.errors import UsageError
from harness.measure.groups import GroupResult, TimingGroup, workload_name
from harness.measure.sampling import Workload
from harness.results import Results, Row, SizeClaim, Timing, unranked
from harness.settings import Settings
from harness.stats import intervals, tiers
from harness.tasks.base import Comparison, TaskDefinition, label, parse_games
from harness.tasks.encoding import in_worker, verify
from harness.tasks.encoding.cases import cases_for
from harness.tasks.encoding.in_worker import Conversions
from harness.terms import Task
from strategies import Game

_POSITIONS = 100
_CELLS = 6_400
"""A large board is timed on fewer positions."""
_EVERY_POSITION, _REAL_GAMES = "every legal position", "positions of real games"
_CLAIMS = (("prefix", _EVERY_POSITION, 23), ("prefix", _REAL_GAMES, 22), ("prefix-lean", _REAL_GAMES, 21))
"""The sizes in bytes that have been claimed for the scheme. The report tests them."""


class EncodingTask(TaskDefinition):
    key = Task.ENCODING
    accepts = staticmethod(in_worker.accepts)
    verify = staticmethod(verify.verify)
    default_games = parse_games("3x3 15x15k5")
    quick_games = parse_games("3x3")

    def is_asked_for_by(self, settings: Settings) -> bool:
        return settings.positions is not None

    def validate(self, games: Sequence[Game], settings: Settings) -> None:
        if settings.positions is not None:
            if len(games) != 1:
                raise UsageError("--positions needs the one game that they belong to, as in --games chess")
            cases_for(games[0], settings)

    def workload_alone(self, name: str, game: Game, seed: int, open_cells: int | None) -> Workload:
        raise UsageError(f"{name} is a codec: time it with compare")

    def timing_plan(self, comparison: Comparison) -> list[list[TimingGroup]]:
        """Time decides no rank here, so there is no control, and several games share fewer samples."""
        settings, groups = comparison.settings, []
        brief = settings.quick or len(comparison.games) > 1
        for game, back in product(comparison.games, (False, True)):
            rows = comparison.rows_on(self.key, game)
            if codecs := tuple(each for each in comparison.answered(self.key, game) if rows[each.name].encoding):
                groups.append(TimingGroup(_label(game, back), game, _work(game, settings, back), codecs, brief=brief))
        return [groups]

    def finish(self, comparison: Comparison, results: Results, timed: Mapping[str, GroupResult]) -> Results:
        rows = tuple(_ranked_by_size([_with_times(row, timed) for row in results.results]))
        return replace(results, results=rows, size_claims=tuple(_size_claims(rows)))


def _ranked_by_size(rows: Sequence[Row]) -> Iterator[Row]:
    """Sizes are exact, so only equal means tie."""
    barred = unranked(rows)
    sizes: dict[str | None, dict[str, float]] = defaultdict(dict)
    for row in rows:
        if row.bits is not None and (row.strategy, row.task) not in barred:
            sizes[row.game][row.strategy] = row.bits
    ranks = {game: tiers.ranks(own) for game, own in sizes.items()}
    for row in rows:
        yield replace(row, rank=ranks.get(row.game, {}).get(row.strategy)) if row.task == Task.ENCODING else row


def _with_times(row: Row, timed: Mapping[str, GroupResult]) -> Row:
    if not row.encoding:
        return row
    groups = [timed[name] for back in (False, True) if (name := _label(row.game, back)) in timed]
    if crash := next((group.crashes[row.strategy] for group in groups if row.strategy in group.crashes), None):
        return replace(row, warnings=(*row.warnings, f"It has no time, as it failed while it was timed. {crash}"))
    timings = [group.timings[row.strategy] for group in groups if row.strategy in group.timings]
    if len(timings) < 2:
        return row
    forth, back = timings
    encoding = replace(row.encoding, encode_seconds=forth.seconds, decode_seconds=back.seconds)
    workload = workload_name(label(row.task, row.game), (forth.workload, back.workload))
    return replace(row, encoding=encoding, **vars(replace(_there_and_back(forth, back), workload=workload)))


def _there_and_back(forth: Timing, back: Timing) -> Timing:
    """Unless both ways have a time, their sum is a lower bound."""
    if forth.seconds and back.seconds:
        both = intervals.total([forth, back])
    else:
        least = sum(way.seconds.median if way.seconds else way.slower_than or 0 for way in (forth, back))
        both = Timing(slower_than=least, machine=forth.machine, reference_seconds=forth.reference_seconds)
    return replace(
        both,
        setup_seconds=max(filter(None, (forth.setup_seconds, back.setup_seconds)), default=None),
        peak_memory_mb=max(forth.peak_memory_mb or 0, back.peak_memory_mb or 0),
        rank=None,
        ratio=None,
    )


def _label(game: Game | str | None, back: bool) -> str:
    return f"{'decode' if back else 'encode'} {game}"


def _work(game: Game, settings: Settings, back: bool) -> Conversions:
    cases = cases_for(game, settings)
    count = min(len(cases.sample), _POSITIONS, max(2, _CELLS // game.cells))
    positions = Random(f"{settings.seed} {game} timing").sample(cases.sample, count)
    return Conversions(tuple(positions), warm_up=cases.generated[0], back=back)


def _size_claims(rows: Sequence[Row]) -> Iterator[SizeClaim]:
    sizes = {row.strategy: row.encoding for row in rows if row.source is None and row.encoding}
    for strategy, scope, claimed_bytes in _CLAIMS:
        if not (size := sizes.get(strategy)):
            continue
        if scope == _EVERY_POSITION:
            bits, position = size.extreme_bits, size.extreme_position
            measured_on = "legal positions with up to twelve promotions"
        else:
            bits, position = size.worst_bits, size.worst_position
            measured_on = f"{size.positions:,} position{'s' * (size.positions != 1)} {size.origin}"
        holds = bits <= 8 * claimed_bytes
        yield SizeClaim(
            strategy=strategy,
            scope=scope,
            claimed_bits=8 * claimed_bytes,
            measured_bits=bits,
            measured_on=measured_on,
            holds=holds,
            position=None if holds else position,
        )
