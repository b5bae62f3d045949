"""Timing codecs, each way apart, and ranking them by size."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random

from harness.loading.contestant import Contestant
from harness.measure.rounds import GroupResult, TimingGroup, TimingJob
from harness.results import Row, Timing
from harness.settings import Settings
from harness.stats import intervals
from harness.tasks.encoding.cases import cases_for
from harness.tasks.encoding.in_worker import Conversions
from strategies import Game

_POSITIONS = 100
_CELLS = 6_400
"""A large board is timed on fewer positions."""


def jobs(
    contestants: Sequence[Contestant], rows: Sequence[Row], games: Sequence[Game], settings: Settings
) -> list[TimingJob]:
    """Time decides no rank here, so there is no control, and several games share fewer samples."""
    sized = {(row.strategy, row.game) for row in rows if row.encoding}
    heats, brief = [], settings.quick or len(games) > 1
    for game in games:
        if field := tuple(each for each in contestants if (each.name, game.name) in sized):
            heats += [
                TimingGroup(_label(game, back), game, _work(game, settings, back), field, brief=brief)
                for back in (False, True)
            ]
    return [TimingJob(tuple(heats), settings)] if heats else []


def with_times(rows: Sequence[Row], heats: Mapping[str, GroupResult], seed: int) -> Iterator[Row]:
    for row in rows:
        both = [heats.get(_label(row.game, back)) for back in (False, True)]
        forth, back = (heat and heat.timings.get(row.strategy) for heat in both)
        crash = next((heat.crashes[row.strategy] for heat in both if heat and row.strategy in heat.crashes), None)
        if row.encoding and crash:
            row = replace(row, warnings=(*row.warnings, f"It has no time, as it failed while it was timed. {crash}"))
        elif row.encoding and forth and back:
            encoding = replace(row.encoding, encode_seconds=forth.seconds, decode_seconds=back.seconds)
            row = replace(row, encoding=encoding, **vars(_round_trip(forth, back, seed)))
        yield row


def with_ranks(rows: Sequence[Row], barred: Collection[str]) -> Iterator[Row]:
    """Sizes are exact, so only equal means tie."""
    sizes = [(row.game, row.bits) for row in rows if row.bits is not None and row.strategy not in barred]
    for row in rows:
        if row.bits is not None and row.strategy not in barred:
            row = replace(row, rank=1 + sum(game == row.game and bits < row.bits for game, bits in sizes))
        yield row


def _label(game: Game | str | None, back: bool) -> str:
    return f"{'decode' if back else 'encode'} {game}"


def _work(game: Game, settings: Settings, back: bool) -> Conversions:
    cases = cases_for(game, settings)
    count = min(len(cases.sample), _POSITIONS, max(2, _CELLS // game.cells))
    positions = Random(f"{settings.seed} {game} timing").sample(cases.sample, count)
    return Conversions(tuple(positions), warm_up=cases.generated[0], back=back)


def _round_trip(forth: Timing, back: Timing, seed: int) -> Timing:
    """The two times added within each round that both ran in."""
    if not (forth.seconds and back.seconds):
        return Timing(slower_than=max(forth.slower_than or 0, back.slower_than or 0), machine=forth.machine)
    processes = zip(intervals.grouped(forth), intervals.grouped(back), strict=False)
    sums = [[one + other for one, other in zip(*process, strict=False)] for process in processes]
    samples = tuple(each for process in sums for each in process)
    return replace(forth, seconds=intervals.median(sums, seed), samples=samples, rounds=len(sums[0]))
