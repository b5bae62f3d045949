"""What every run needs before it starts, whoever asks for it: a folder, somewhere to run jobs, and a journal."""

import os
import secrets
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from harness.errors import UsageError, require_extra
from harness.loading import dependencies
from harness.results import to_json
from harness.run.journal import Invocation, Journal
from harness.run.request import Request
from harness.settings import Settings
from harness.system.run_files import RESULTS
from harness.workers.runner import Executor, LocalExecutor

if TYPE_CHECKING:
    from harness.run.folder import RunFolder


R = TypeVar("R")
Start = Callable[[Request, Executor, Journal | None], R]
"""Finds the contestants of a run or of a tournament."""


@dataclass(frozen=True)
class RunSetup:
    request: Request
    folder: "RunFolder | None"
    executor: Executor
    journal: Journal
    invocation: Invocation | None
    is_resumed: bool

    def load(self, start: Start[R]) -> R:
        """Loading may show the request to be at fault, so until it is over the earlier run and its arguments stay."""
        folder, journal = self.folder, self.journal
        if folder is None or self.invocation is None:
            return start(self.request, self.executor, None)
        if not self.is_resumed:
            folder.first_journal.unlink(missing_ok=True)
            journal.begin(self.invocation)
        try:
            run = start(self.request, self.executor, journal)
        except UsageError:
            if not self.is_resumed:
                folder.first_journal.unlink()
            raise
        if self.is_resumed:
            journal.begin(self.invocation)
        if journal.path == folder.first_journal:
            folder.set_aside()
            journal.move_to(folder.journal)
        return run

    def save(self, results: object) -> None:
        """Call this before anything is drawn, so that no failure or Ctrl-C after it can lose the results."""
        if self.folder:
            self.folder.write({RESULTS: to_json(results).encode()})


@contextmanager
def set_up(
    request: Request,
    out: str | os.PathLike[str] | None,
    *,
    scheduler: str | None = None,
    invocation: Invocation | None = None,
    finished: dict[str, Any] | None = None,
) -> Iterator[RunSetup]:
    """A run keeps a journal if it has a folder and an `invocation` to resume by. A resumed one has `finished` work."""
    with ExitStack() as stack:
        folder, path = None, None
        if out is not None:
            from harness.run.folder import RunFolder  # most checks have none

            RunFolder(Path(out)).require_room_for(_main_files(request))
            folder = stack.enter_context(RunFolder(Path(out)))
            if invocation:
                path = folder.first_journal if finished is None else folder.latest_journal()
        executor = stack.enter_context(closing(_executor(scheduler)))
        journal = Journal(path, finished, _digest_of_positions(request.settings))
        yield RunSetup(request, folder, executor, journal, invocation, is_resumed=finished is not None)


def _main_files(request: Request) -> list[str]:
    """The files of the report whose names a user is likely to have taken, so that a clash is found before the work."""
    of_class = ["students.csv"] if request.students else []
    of_command = {"check": ["results.csv", "submissions.csv", "junit.xml", *of_class], "compare": ["results.csv"]}
    return [RESULTS, "index.html", *of_command.get(request.command, ())]


def _executor(scheduler: str | None) -> Executor:
    if scheduler is None:
        return LocalExecutor()
    require_extra("distributed", "cluster", "--scheduler")
    from harness.workers.cluster.dispatch import connect

    return connect(scheduler)


def _digest_of_positions(settings: Settings) -> str:
    if settings.positions is None:
        return ""
    path = Path(settings.positions)
    return dependencies.digest([path]) if os.path.isfile(path) else secrets.token_hex(8)  # a pipe cannot be read twice
