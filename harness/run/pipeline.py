"""A run from end to end: load, verify, measure, results."""

import time
from collections.abc import Callable
from datetime import UTC, datetime

from harness.encoding.cases import require_readable_positions
from harness.environment import this_machine
from harness.results import Results, Row
from harness.run import entries, schedule, verifying
from harness.run.journal import Journal
from harness.run.request import Request
from harness.workers.runner import Place


class Run:
    """Making one finds the contestants, and so raises any UsageError before long work or any change on disk."""

    def __init__(self, request: Request, place: Place, journal: Journal | None = None) -> None:
        self._started, self._clock = datetime.now(UTC), time.monotonic()
        self._request, self._place = request, place
        schedule.refuse_oversized(request.games)
        require_readable_positions(request.games, request.settings)
        self.entrants = entries.gather(request, place, journal)

    def carry_out(self, journal: Journal, on_row: Callable[[Row], None] = lambda row: None) -> Results:
        """After Ctrl-C the results hold what was finished, and are marked partial."""
        request, rows, comparison, partial = self._request, list[Row](), None, False
        games = schedule.games_by_task(request, self.entrants)
        wanted = verifying.entries(request, self.entrants, games)

        def found(row: Row) -> None:
            rows.append(row)
            on_row(row)

        try:
            verifying.verify(
                wanted, request.settings, self._place, journal, found, give_up_after_timeout=not request.games
            )
            if request.command == "compare":
                from harness.run.comparing import Comparison  # brings in numpy, which `check` can do without

                comparison = Comparison(request, self.entrants, games)
                comparison.measure(rows, self._place, journal)
        except KeyboardInterrupt:
            partial = True
        order = {(entrant.name, game and game.name): index for index, (entrant, game) in enumerate(wanted)}
        results = Results(
            environment=this_machine(),
            results=tuple(sorted(rows, key=lambda row: order[row.strategy, row.game])),
            command=request.command,
            started=self._started.isoformat(timespec="seconds"),
            elapsed=round(time.monotonic() - self._clock, 2),
            partial=partial,
            settings=request.settings,
        )
        return comparison.finish(results) if comparison else results
