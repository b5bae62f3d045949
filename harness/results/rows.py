"""A row of results: one strategy's verdict on one game, with the evidence for it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from harness.results.codecs import CodecFigures
from harness.results.selectors import SelectorFigures
from harness.results.times import Timing, WinCheckFigures
from harness.terms import Coverage, Task, Verdict


@dataclass(frozen=True)
class SourceLine:
    place: str
    """Its `file:line`."""
    text: str


@dataclass(frozen=True)
class Counterexample:
    """For a win check, `expected` and `got` are booleans, or words where foreign code says more than yes or no.

    For a selector, `moves` reaches the position, `expected` lists the right moves and `got` is its answer.
    For a codec there are no moves: `expected` is the position and `got` is what came back.
    """

    moves: tuple[int, ...]
    board: str
    expected: bool | str | tuple[int, ...] | None
    got: bool | int | str | None
    winning_cells: tuple[int, ...] = ()
    returned: str | None = None
    """The `repr` of what the user's code returned."""
    returned_at: str | None = None
    """The `file:line` that returned it."""
    earlier: tuple[tuple[int, ...], ...] = ()
    """Games that must be played first, where the fault lies in state left behind."""
    taken_back: bool = False
    """The earlier games were taken back with `undo` on the same instance, not played on instances of their own."""
    asked_at: tuple[int, ...] = ()
    """The numbers of moves after which the same instance of a selector had already been asked to choose."""
    seed: int | None = None
    """What `random` was seeded with, for a selector that uses chance."""
    reproduced: bool = True
    """It happened again in a fresh process."""
    losing_game: tuple[int, ...] | None = None
    """The shortest game that a selector loses from the empty board, though it need not have."""
    never_loses: bool = False
    """No such game exists. With neither this nor `losing_game`, the search could not tell."""
    false_line: tuple[int, ...] = ()
    """The cells that a false win took for a line."""
    keys: tuple[str, ...] = ()
    """What to type into a console program, one line each."""
    printed: str | None = None
    """What the program printed for those keys."""
    lines: tuple[SourceLine, ...] = ()
    """Those of the user's code that decided the answer."""


@dataclass(frozen=True, kw_only=True)
class Row(Timing, WinCheckFigures, SelectorFigures, CodecFigures):
    """One strategy at one task on one game. The figures of the other tasks are left empty."""

    strategy: str
    source: str | None
    """The path of a user's file; None for a built-in strategy."""
    task: Task | None
    game: str | None
    verdict: Verdict
    coverage: Coverage | None = None
    cases: int = 0
    failures: int = 0
    message: str = ""
    """What happened, in whole sentences that do not name the strategy."""
    summary: str | None = None
    """How many cases it got right, as words to follow "It is": `wrong on 9 of 5,478 positions`."""
    detail: str = ""
    """The rest of `message`, from the comma or full stop that follows `summary`."""
    counterexample: Counterexample | None = None
    test: str | None = None
    """The body of a test that shows a script's fault. It calls the helpers in `system/standalone`.

    It is empty where none could be written.
    """
    pattern: str | None = None
    """What the failures have in common, as a sentence."""
    warnings: tuple[str, ...] = ()
    description: str = ""
    reading: str | None = None
    """How a foreign file was read."""
    timed: str | None = None
    """What the clock covered, where that is not simply the strategy's own method."""
    digest: str | None = None
    """A hash of the strategy's source."""
    compiled: bool = False
    """It does its work in machine code."""
    variant_of: str | None = None
    """The strategy that `--set` made it from."""
    parameters: dict[str, str] = field(default_factory=dict)
    """The values that `--set` gave it, as typed."""
    cell_names: tuple[str, ...] = ()
    """What the user's program calls each cell, where that is not our number for it."""
    bad_move: str | None = None
    """Of a whole game under `--run` against the computer: words for its bad move, or empty if none was shown."""

    def fails(self, min_accuracy: float | None = None) -> bool:
        """Is it a fault? Given `min_accuracy` in percent, a selector whose moves are all legal is held to that."""
        only_fallible = self.verdict in (Verdict.CORRECT, Verdict.WRONG) and not self.illegal_moves
        if min_accuracy is None or self.task is not Task.MOVE_SELECTION or not only_fallible:
            return self.verdict.is_fault
        if self.accuracy is None:
            return True
        return round(100 * self.accuracy.median, 9) < min_accuracy or (min_accuracy == 100 and self.verdict.is_fault)


def unranked(rows: Iterable[Row]) -> set[tuple[str, Task | None]]:
    """Each strategy that is barred from ranking, with its task: wrong, or crashed, on one game is ranked on none."""
    return {(row.strategy, row.task) for row in rows if row.verdict in (Verdict.WRONG, Verdict.CRASHED)}
