"""A run from end to end: load, verify, measure, results."""

import time
from collections.abc import Callable
from datetime import UTC, datetime

from harness.measure.machine import this_machine
from harness.results import Results, Row
from harness.run import schedule, verifying
from harness.run.discovery import gather
from harness.run.journal import Journal
from harness.run.request import Request
from harness.tasks.registry import TASKS
from harness.workers.runner import Executor


class Run:
    """Making one finds the contestants, and so raises any UsageError before long work or any change on disk."""

    def __init__(self, request: Request, executor: Executor, journal: Journal | None = None) -> None:
        self._started, self._clock = datetime.now(UTC), time.monotonic()
        self._request, self._executor = request, executor
        for task in TASKS.values():
            task.validate(request.games, request.settings)
        self.contestants = gather.gather(request, executor, journal)

    def carry_out(self, journal: Journal, on_row: Callable[[Row], None] = lambda row: None) -> Results:
        """After Ctrl-C the results hold what was finished, and are marked partial."""
        request, rows, measurement, partial = self._request, list[Row](), None, False
        games = schedule.games_by_task(request, self.contestants)
        wanted = verifying.entries(request, self.contestants, games)

        def found(row: Row) -> None:
            rows.append(row)
            on_row(row)

        try:
            verifying.verify(
                wanted, request.settings, self._executor, journal, found, give_up_after_timeout=not request.games
            )
            if request.command == "compare":
                from harness.run.comparing import Measurement  # brings in numpy, which `check` can do without

                measurement = Measurement(request, self.contestants, games, rows)
                measurement.measure(self._executor, journal)
        except KeyboardInterrupt:
            partial = True
        order = {(contestant.name, game and game.name): index for index, (contestant, game) in enumerate(wanted)}
        results = Results(
            environment=this_machine(),
            results=tuple(sorted(rows, key=lambda row: order[row.strategy, row.game])),
            command=request.command,
            started=self._started.isoformat(timespec="seconds"),
            elapsed=round(time.monotonic() - self._clock, 2),
            partial=partial,
            settings=request.settings,
            students=request.students,
        )
        return measurement.finish(results) if measurement else results
