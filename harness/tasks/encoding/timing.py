"""Timing codecs, each way apart."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random

from harness.measure import parts
from harness.measure.groups import GroupResult, TimingGroup, workload_name
from harness.results import Row
from harness.settings import Settings
from harness.tasks.base import Comparison, label
from harness.tasks.encoding.cases import cases_for
from harness.tasks.encoding.in_worker import Conversions
from strategies import Game

_POSITIONS = 100
_CELLS = 6_400
"""A large board is timed on fewer positions."""


def groups(comparison: Comparison) -> Iterator[TimingGroup]:
    """Time decides no rank here, so there is no control, and several games share fewer samples."""
    sized = {(row.strategy, row.game) for row in comparison.rows if row.encoding}
    settings = comparison.settings
    brief = settings.quick or len(comparison.games) > 1
    for game in comparison.games:
        if codecs := tuple(each for each in comparison.contestants if (each.name, game.name) in sized):
            for back in False, True:
                yield TimingGroup(_label(game, back), game, _work(game, settings, back), codecs, brief=brief)


def with_times(rows: Sequence[Row], groups: Mapping[str, GroupResult]) -> Iterator[Row]:
    for row in rows:
        both = [groups.get(_label(row.game, back)) for back in (False, True)]
        forth, back = (group and group.timings.get(row.strategy) for group in both)
        crash = next((group.crashes[row.strategy] for group in both if group and row.strategy in group.crashes), None)
        if row.encoding and crash:
            row = replace(row, warnings=(*row.warnings, f"It has no time, as it failed while it was timed. {crash}"))
        elif row.encoding and forth and back:
            encoding = replace(row.encoding, encode_seconds=forth.seconds, decode_seconds=back.seconds)
            workload = workload_name(label(row.task, row.game), (forth.workload, back.workload))
            row = replace(row, encoding=encoding, **vars(parts.total([forth, back], [1, 1], workload)))
        yield row


def _label(game: Game | str | None, back: bool) -> str:
    return f"{'decode' if back else 'encode'} {game}"


def _work(game: Game, settings: Settings, back: bool) -> Conversions:
    cases = cases_for(game, settings)
    count = min(len(cases.sample), _POSITIONS, max(2, _CELLS // game.cells))
    positions = Random(f"{settings.seed} {game} timing").sample(cases.sample, count)
    return Conversions(tuple(positions), warm_up=cases.generated[0], back=back)
