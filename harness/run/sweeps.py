"""Timings that are not one row per game: selectors against open cells, and each search on each win check."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from harness.loading.contestant import Contestant
from harness.measure.rounds import TimingGroup, TimingJob
from harness.results import MatrixPoint, OpenCellsPoint, Row, Timing
from harness.run.discovery import naming
from harness.run.schedule import SWEEP_GAME
from harness.run.timing import unranked
from harness.settings import Settings
from harness.tasks.move_selection import timing as work
from harness.terms import Task, Verdict

OPEN_CELLS = (4, 6, 8, 10, 12)
_SHARE_OF_CAP = 0.1
MATRIX_OPEN_CELLS = 6
_SECONDS_TO_VERIFY_A_PAIRING = 0.03


@dataclass(frozen=True)
class Sweeps:
    selectors: tuple[Contestant, ...] = ()
    pairings: tuple[Contestant, ...] = ()

    @classmethod
    def among(cls, contestants: Sequence[Contestant], rows: Sequence[Row]) -> "Sweeps":
        verdicts = {row.strategy: row.verdict for row in rows if row.game == SWEEP_GAME.name}
        answering = [each for each in contestants if verdicts.get(each.name) in (Verdict.CORRECT, Verdict.WRONG)]
        right = [each for each in answering if each.name not in unranked(rows)]
        searches = [each for each in right if each.is_plain_search and not each.source and not each.code.check]
        faulty = {row.strategy for row in rows if row.verdict.is_fault}
        checks = [
            each
            for each in contestants
            if each.task is Task.WIN_CHECK and each.has_undo and SWEEP_GAME in each.games and each.name not in faulty
        ]
        return cls(
            tuple(each for each in answering if each.task is Task.MOVE_SELECTION),
            tuple(naming.pair(search, check) for search in searches for check in checks),
        )

    def open_cells_heats(self, settings: Settings) -> list[TimingGroup]:
        cap = settings.cap * _SHARE_OF_CAP
        heats = (_heat(f"open {cells}", cells, self.selectors, settings) for cells in OPEN_CELLS if self.selectors)
        return [replace(heat, cap=cap, series="open cells") for heat in heats]

    def matrix_jobs(self, pairing_rows: Sequence[Row], settings: Settings) -> Iterator[TimingJob]:
        right = {row.strategy for row in pairing_rows if row.verdict is Verdict.CORRECT}
        fields: dict[str, list[Contestant]] = {}
        for pairing in (each for each in self.pairings if each.name in right):
            fields.setdefault(_parts(pairing)[0], []).append(pairing)
        if heats := [_heat(f"matrix {name}", MATRIX_OPEN_CELLS, field, settings) for name, field in fields.items()]:
            yield TimingJob(tuple(heats), settings)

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
    return replace(settings, budget=_SECONDS_TO_VERIFY_A_PAIRING)


def _heat(label: str, open_cells: int, field: Sequence[Contestant], settings: Settings) -> TimingGroup:
    load = work.from_open_cells(SWEEP_GAME, settings.seed, open_cells, count=1)
    return TimingGroup(label, SWEEP_GAME, load, tuple(field), brief=True)


def _parts(pairing: Contestant) -> tuple[str, str]:
    search, _, check = pairing.name.partition("+")
    return search, check
