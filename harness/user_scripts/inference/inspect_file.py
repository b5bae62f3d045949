"""Discovery: from a file or a callable to one finding for each task."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.errors import suggestion
from harness.terms import Task, Verdict
from harness.user_scripts.console import Controls
from harness.user_scripts.conventions.options import UNSTATED, Convention
from harness.user_scripts.conventions.probes import CLASSIC
from harness.user_scripts.execution import in_memory, runner, source
from harness.user_scripts.execution.step_limit import Deadline, Halt, OutOfCpuTime
from harness.user_scripts.inference import known_interfaces, messages, recording
from harness.user_scripts.inference.declared_values import Declarations
from harness.user_scripts.inference.real_calls import RealCalls
from harness.user_scripts.inference.real_games import RealGames
from harness.user_scripts.inference.search import Evidence
from harness.user_scripts.inference.selectors import SelectorFinder
from harness.user_scripts.inference.win_checks import WinCheckFinder
from harness.user_scripts.interface import FoundFunction
from harness.user_scripts.outline import Outline, Routine
from strategies import Game

_SHARE_FOR_WATCHING = 0.3
_SMALLEST_SIDE = 3
_FAILURES = Exception, Halt, OutOfCpuTime
"""Calls of the user's code are guarded, so what escapes from a search is no fault of theirs."""


@dataclass(frozen=True)
class Inspection:
    stated: Convention
    games: tuple[Game, ...]
    seconds: float
    """For each task."""

    def of_file(self, path: Path, function: str | None, controls: Sequence[Controls]) -> list[FoundFunction]:
        try:
            outline = Outline(runner.load(path))
        except OSError as error:
            return [_about_file(Verdict.CRASHED, f"Cannot read {path.name}: {error.strerror}.")]
        except SyntaxError as error:
            where = f"{Path(error.filename or path).name}:{error.lineno or 1}"
            if path.suffix != ".ipynb" and source.is_python_2(source.read(path), error):
                message = (
                    f"This is Python 2 (see {where}), and only Python 3 can be judged. Convert it first, as with 2to3."
                )
                return [_about_file(Verdict.UNSUPPORTED, message)]
            line = f"\n\n    {error.text.strip()[:200]}" if error.text and error.text.strip() else ""
            return [_about_file(Verdict.CRASHED, f"{type(error).__name__} at {where}: {error.msg}.{line}")]
        return self._findings(outline, function, controls)

    def of_callable(self, obj: object) -> list[FoundFunction]:
        return self._findings(Outline(in_memory.adopt(obj)), in_memory.name_of(obj), None)

    def _findings(
        self, outline: Outline, function: str | None, controls: Sequence[Controls] | None
    ) -> list[FoundFunction]:
        routines = [
            routine for routine in outline.routines if not routine.short.startswith("__") or routine.short == "__call__"
        ]
        wanted = routines if function is None else _named(routines, function)
        if function is not None and not wanted:
            nearest = suggestion(function, [routine.name for routine in routines])
            return [
                _about_file(Verdict.UNSUPPORTED, f"There is no Python function or method called {function}.{nearest}")
            ]
        if self.stated.task is Task.WHOLE_GAME:
            return [_about_file(Verdict.UNSUPPORTED, "Found no game loop that can be played.")]
        is_named = function is not None and len(wanted) == 1
        try:
            found = self._read(outline, routines, wanted, is_named, controls)
        except _FAILURES as error:
            found = [self._failure(Task(self.stated.task or Task.WIN_CHECK), error)]
        found = [finding for finding in found if self.stated.task in (None, finding.task)]
        found = sorted(found, key=lambda finding: finding.refusal is not None)[:1] if is_named else found
        absent = "Found no function that checks for a win or chooses a move."
        return found or [messages.nothing_found(absent if routines else "The file defines no function.")]

    def _read(
        self,
        outline: Outline,
        routines: list[Routine],
        wanted: list[Routine],
        is_named: bool,
        controls: Sequence[Controls] | None,
    ) -> list[FoundFunction]:
        stated, deadline = self.stated, Deadline(self.seconds)
        games = tuple(game for game in self.games if min(game.rows, game.cols) >= _SMALLEST_SIDE)
        declared = Declarations(outline, deadline)
        if stated == Convention(task=stated.task) and (known := list(known_interfaces.findings(declared, wanted))):
            return known
        is_stated = stated.board or stated.marks or stated.call is not None or stated.blank is not UNSTATED
        watching = Deadline(self.seconds * _SHARE_FOR_WATCHING)
        calls = [] if controls is None or is_stated else recording.record(outline, controls, watching)
        is_whole_file = len(wanted) == len(routines) and not is_named and set(games) <= {CLASSIC}
        playable = (controls or ()) if is_whole_file else ()
        played = RealGames(Path(outline.program.filename), playable, self.seconds * _SHARE_FOR_WATCHING)
        real = RealCalls(outline, calls, games, controls or ())
        evidence = Evidence(outline, real, declared, stated, games, deadline, played)
        checks = WinCheckFinder(evidence, wanted, is_named)
        found = [] if stated.task is Task.MOVE_SELECTION else self._search(Task.WIN_CHECK, checks)
        if stated.task is Task.WIN_CHECK or (is_named and any(finding.recipe for finding in found) and checks.is_right):
            return found
        deadline.restart()
        if is_named or not found:  # the win check shows how the board is kept
            board_only = Convention(board=stated.board, blank=stated.blank, marks=stated.marks)
            others = [routine for routine in routines if not is_named or routine not in wanted]
            checks = WinCheckFinder(replace(evidence, stated=board_only), others, is_named=False)
            self._search(Task.WIN_CHECK, checks) if is_named or stated.task else None
        selectors = self._search(Task.MOVE_SELECTION, SelectorFinder(evidence, wanted, is_named, checks.call))
        if checks.doubt_of_size:
            selectors = [
                messages.withheld(each.function, Task.MOVE_SELECTION, checks.doubt_of_size, each.game)
                for each in selectors
            ]
        if all(each.refusal is Verdict.UNSUPPORTED for each in selectors):
            selectors = _beaten(evidence, next((each.function for each in selectors), None)) or selectors
        return (
            [*selectors, *found] if is_named and any(finding.recipe for finding in selectors) else [*found, *selectors]
        )

    def _search(self, task: Task, finder: WinCheckFinder | SelectorFinder) -> list[FoundFunction]:
        try:
            return list(filter(None, [finder.finding()]))
        except _FAILURES as error:
            return [self._failure(task, error)]

    def _failure(self, task: Task, error: BaseException) -> FoundFunction:
        what = "its win check" if task is Task.WIN_CHECK else "a move selector"
        reason = f"failed, through no fault of the file ({type(error).__name__}: {error})"
        if isinstance(error, OutOfCpuTime):
            reason = f"was stopped after {self.seconds:g} s (raise --budget or --timeout)"
        return replace(_about_file(Verdict.UNSUPPORTED, f"Not judged: the search for {what} {reason}."), task=task)


def _beaten(evidence: Evidence, name: str | None) -> list[FoundFunction]:
    """A player that got no verdict is wrong if it makes a bad move in every mode, and no stronger one may be hidden."""
    searches = bool(evidence.outline.searching)
    opponents = evidence.games_played.opponents if not searches or evidence.real.has_searched() else []
    if not opponents or not all(each.shows_it_wrong(searches) for each in opponents):
        return []
    found = _about_file(Verdict.WRONG, opponents[-1].bad_move or "")
    return [replace(found, function=name or "(computer)", task=Task.MOVE_SELECTION, game=CLASSIC)]


def _named(routines: list[Routine], name: str) -> list[Routine]:
    """The routine of that name, a method of that name, or the methods of that class."""
    return [each for each in routines if each.name == name] or [
        each for each in routines if name in each.name.split(".")
    ]


def _about_file(verdict: Verdict, message: str) -> FoundFunction:
    return FoundFunction(function=None, task=None, game=None, refusal=verdict, message=message)
