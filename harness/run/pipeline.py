"""A run from end to end: load, verify, measure, results."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime

from harness.measure.machine import this_machine
from harness.results import Notice, Results, Row
from harness.run import caveats, redaction, schedule, verifying
from harness.run.discovery import gather
from harness.run.journal import Journal
from harness.run.request import Request
from harness.run.stores import Stores
from harness.run.timing import Measurement
from harness.system import cache
from harness.system.store import Store
from harness.tasks.notices import of_its_computer, of_omissions
from harness.tasks.registry import TASKS
from harness.terms import Verdict
from harness.workers.runner import Executor, LocalExecutor


class Pipeline:
    """Making one finds the contestants, and so raises any UsageError before long work or any change on disk."""

    def __init__(self, request: Request, executor: Executor, journal: Journal | None = None) -> None:
        self._started, self._clock = datetime.now(UTC), time.monotonic()
        self._request, self._executor = request, executor
        with cache.fresh(request.fresh):
            for task in TASKS.values():
                task.validate(request.games, request.settings)
            self.contestants = schedule.field(request, gather.gather(request, executor, journal))

    def entries(self) -> list[schedule.Entry]:
        """Each contestant with each game on which it is to get a row."""
        games = schedule.games_by_task(self._request, self.contestants)
        return schedule.entries(self._request, self.contestants, games)

    def carry_out(
        self,
        journal: Journal,
        on_row: Callable[[Row], None] = lambda row: None,
        before_timing: Callable[[], None] = lambda: None,
    ) -> Results:
        """After Ctrl-C the results hold what was finished, and are marked partial."""
        # `check` is asked in order to check, and a cluster's verdicts and times are not this machine's.
        uses_cache = self._request.command == "compare" and isinstance(self._executor, LocalExecutor)
        stores = Stores(journal, cache.Cache(journal.inputs) if uses_cache else Store())
        with cache.fresh(self._request.fresh):
            results = self._carry_out(stores, on_row, before_timing)
        for task in TASKS.values():
            results = replace(results, results=tuple(task.rank_verdicts(results.results)))
        return self.redacted(results)

    def redacted(self, results: Results) -> Results:
        """These results, or those of an earlier run, with files named as this run passes them on."""
        return redaction.redacted(results, self._request, filter(None, (row.source for row in results.results)))

    def _carry_out(self, stores: Stores, on_row: Callable[[Row], None], before_timing: Callable[[], None]) -> Results:
        request, rows, measurement, partial = self._request, list[Row](), None, False
        games, wanted = schedule.games_by_task(request, self.contestants), self.entries()
        wants_everything = request.command == "check" and not (request.only or request.convention.task)
        notices = set(of_omissions(request.given if wants_everything else (), self.contestants))
        waiting = Counter(contestant.source for contestant, _ in wanted)

        def found(row: Row) -> None:
            if row.task and TASKS[row.task].refusal_is_notice and row.verdict is Verdict.UNSUPPORTED:
                notices.add(Notice(row.source or row.strategy, row.message))
            else:
                rows.append(row := caveats.added(row, self.contestants))
                on_row(row)
            for computer in of_its_computer(row):
                if request.convention.task in (None, computer.task):
                    rows.append(computer)
                    on_row(computer)
            waiting[row.source] -= 1

        try:
            verifying.verify(
                wanted, request.settings, self._executor, stores, found, give_up_after_timeout=not request.games
            )
            if request.command == "compare":
                measurement = Measurement(request, self.contestants, games, rows)
                before_timing()
                measurement.measure(self._executor, stores)
        except KeyboardInterrupt:
            partial = True
        order = {(contestant.name, game and game.name): index for index, (contestant, game) in enumerate(wanted)}
        results = Results(
            environment=this_machine(),
            results=tuple(sorted(rows, key=lambda row: order.get((row.strategy, row.game), len(order)))),
            command=request.command,
            arguments=request.arguments,
            started=self._started.isoformat(timespec="seconds"),
            elapsed=round(time.monotonic() - self._clock, 2),
            partial=partial,
            finished=tuple(code.shown for code in request.given if partial and code.shown and not waiting[code.shown]),
            settings=request.settings,
            notices=tuple(sorted(notices, key=lambda notice: (notice.source, notice.text))),
            students=request.students,
        )
        return measurement.finish(results) if measurement else results
