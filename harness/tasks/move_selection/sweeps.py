"""Timings that are not one row per game: selectors against open cells, and each search on each win check."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from harness.loading.contestant import Contestant, pair
from harness.measure.groups import TimingGroup
from harness.results import MatrixPoint, OpenCellsPoint, Row, Timing, unranked
from harness.settings import Settings
from harness.tasks.base import Comparison
from harness.tasks.move_selection.plan import SECONDS_FOR_THE_MATRIX
from harness.tasks.move_selection.timing import choices, with_open_cells
from harness.terms import Task, Verdict
from strategies import Game

SWEEP_GAME = Game.parse("4x4")
OPEN_CELLS = (4, 6, 8, 10, 12)
_SHARE_OF_CAP = 0.1
MATRIX_OPEN_CELLS = 5


@dataclass(frozen=True)
class Sweeps:
    selectors: tuple[Contestant, ...] = ()
    pairings: tuple[Contestant, ...] = ()

    @classmethod
    def of(cls, comparison: Comparison) -> "Sweeps":
        """Only a full run on the default games has any."""
        if comparison.settings.quick or not comparison.uses_default_games:
            return cls()
        contestants, rows = comparison.contestants, comparison.rows
        verdicts = {row.strategy: row.verdict for row in rows if row.game == SWEEP_GAME.name}
        answering = [each for each in contestants if verdicts.get(each.name) in (Verdict.CORRECT, Verdict.WRONG)]
        right = [each for each in answering if (each.name, each.task) not in unranked(rows)]
        searches = [each for each in right if each.is_plain_search and not each.source and not each.code.check]
        faulty = {row.strategy for row in rows if row.verdict.is_fault}
        checks = [
            each
            for each in contestants
            if each.can_serve_a_search and SWEEP_GAME in each.games and each.name not in faulty
        ]
        return cls(
            tuple(each for each in answering if each.task is Task.MOVE_SELECTION),
            tuple(pair(search, check) for search in searches for check in checks),
        )

    def open_cells_groups(self, settings: Settings) -> list[TimingGroup]:
        cap = settings.cap * _SHARE_OF_CAP
        groups = (_group(f"open {cells}", cells, self.selectors, settings) for cells in OPEN_CELLS if self.selectors)
        return [replace(group, cap=cap, series="open cells") for group in groups]

    def matrix_groups(self, pairing_rows: Sequence[Row], settings: Settings) -> list[TimingGroup]:
        right = {row.strategy for row in pairing_rows if row.verdict is Verdict.CORRECT}
        by_search: dict[str, list[Contestant]] = {}
        for pairing in (each for each in self.pairings if each.name in right):
            by_search.setdefault(_parts(pairing)[0], []).append(pairing)
        return [
            _group(f"matrix {name}", MATRIX_OPEN_CELLS, contestants, settings)
            for name, contestants in by_search.items()
        ]

    def open_cells(self, timings: Mapping[str, Mapping[str, Timing]]) -> Iterator[OpenCellsPoint]:
        for cells in OPEN_CELLS:
            for name, timing in timings.get(f"open {cells}", {}).items():
                yield OpenCellsPoint(strategy=name, game=SWEEP_GAME.name, open_cells=cells, **vars(timing))

    def matrix(self, pairing_rows: Sequence[Row], timings: Mapping[str, Mapping[str, Timing]]) -> Iterator[MatrixPoint]:
        verdicts = {row.strategy: row.verdict for row in pairing_rows}
        for pairing in self.pairings:
            search, check = _parts(pairing)
            if pairing.name in verdicts:
                timing = timings.get(f"matrix {search}", {}).get(pairing.name, Timing())
                yield MatrixPoint(
                    search=search, check=check, game=SWEEP_GAME.name, verdict=verdicts[pairing.name], **vars(timing)
                )


def for_pairings(settings: Settings) -> Settings:
    """Both halves of a pairing have been verified on their own, so a small sample of the whole will do."""
    return replace(settings, budget=SECONDS_FOR_THE_MATRIX)


def _group(label: str, open_cells: int, contestants: Sequence[Contestant], settings: Settings) -> TimingGroup:
    load = choices(SWEEP_GAME, settings.seed, with_open_cells(SWEEP_GAME, settings.seed, open_cells))
    return TimingGroup(label, SWEEP_GAME, load, tuple(contestants), brief=True)


def _parts(pairing: Contestant) -> tuple[str, str]:
    search, _, check = pairing.name.partition("+")
    return search, check
