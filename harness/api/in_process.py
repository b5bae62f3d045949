"""`load` and `benchmark_strategy`, which run a strategy in the caller's own process, under no limits."""

import os
import random
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Any, Protocol

from harness.api.requests import Thing, request_for
from harness.errors import UsageError
from harness.loading import pickling
from harness.loading.build import build
from harness.loading.contestant import Contestant
from harness.measure.sampling import Pass, Workload
from harness.run.discovery import gather, naming
from harness.run.request import Request
from harness.settings import Settings
from harness.terms import Task
from harness.user_scripts import Convention
from harness.workers import session
from harness.workers.runner import LocalExecutor
from strategies import Game

_SECONDS_OF_ROUNDS = 0.5
_FEWEST_ROUNDS, _MOST_ROUNDS = 3, 500


class Benchmark(Protocol):
    """What is used of pytest-benchmark's fixture."""

    extra_info: dict[str, Any]

    def pedantic(self, target: Any, *, setup: Any, rounds: int) -> Any: ...


def load(
    name_or_path: str | os.PathLike[str], name: str | None = None, *, convention: Convention | None = None
) -> type[Any]:
    """The class of a strategy, such as `scan`, `minimax+scan`, `mine.py` or `ttt.py:winner`.

    `name` picks one from a file that holds several. A plain function comes wrapped as a `Strategy`.
    """
    contestant = _find(request_for("check", [name_or_path], (), Settings(), convention), name)
    with _leaving_no_trace():
        cls = build(contestant.code)
    if contestant.code.recipe is not None:  # the wrapper of a plain function has no name of its own
        cls.name = contestant.name
    return cls


def benchmark_strategy(
    benchmark: Benchmark,
    thing: Thing,
    game: Game | str = "3x3",
    *,
    open_cells: int | None = None,
    rounds: int | None = None,
    seed: int = Settings.seed,
    convention: Convention | None = None,
) -> None:
    """Time a strategy through the `benchmark` fixture, on the work that `compare` gives it. It is not verified.

    A round is `benchmark.extra_info["units"]` moves of a win check, or one choice of a selector from a cold start:
    on the empty board, or on a seeded position with so many `open_cells`.
    """
    request = request_for("check", [thing], game, Settings(seed=seed), convention)
    contestant, game = _find(request, None), request.games[0]
    if game not in contestant.games:
        raise UsageError(f"{contestant.name} does not play {game}")
    if rounds is not None and rounds < 1:
        raise UsageError(f"rounds must be 1 or more, not {rounds!r}")
    work, state = _workload(contestant, game, seed, open_cells), session.Session()
    with _leaving_no_trace():
        for module in pickling.users_modules():
            del sys.modules[module]
        session.load(state, contestant.code)
        session.prepare(state, game)
        calls = _endless(work.begin(state))
        started = time.perf_counter()
        next(calls)()
        fitting = int(_SECONDS_OF_ROUNDS / max(time.perf_counter() - started, 1e-6))
        rounds = rounds or max(_FEWEST_ROUNDS, min(fitting, _MOST_ROUNDS))
        benchmark.pedantic(lambda call: call(), setup=lambda: ((next(calls),), {}), rounds=rounds)
    benchmark.extra_info.update(
        strategy=contestant.name, game=game.name, units=work.units, nodes=state.notes.get("nodes")
    )


def _find(request: Request, name: str | None) -> Contestant:
    """The one contestant that is meant. Looking runs in a worker, as it calls functions that may never return."""
    if name is not None and "+" in name and request.given:  # a pairing, whose other half may be built in
        request = replace(request, only=(name,))
    with closing(LocalExecutor()) as executor:
        found = gather.gather(request, executor)
    if name is not None:
        found = naming.pick([name], found)
    usable = [contestant for contestant in found if not contestant.refusal]
    if not usable:
        raise UsageError(f"cannot use {found[0].name}. {found[0].message}")
    if len(usable) > 1:
        raise UsageError(f"that could mean any of {', '.join(contestant.name for contestant in usable)}. Name one.")
    return usable[0]


def _workload(contestant: Contestant, game: Game, seed: int, open_cells: int | None) -> Workload:
    from harness.tasks.move_selection import (
        timing as move_selection_timing,  # brings in the solved tables, which `load` does without
    )
    from harness.tasks.win_check import timing as win_check_timing

    if contestant.task is Task.ENCODING:
        raise UsageError(f"{contestant.name} is a codec: time it with compare")
    if contestant.task is Task.WIN_CHECK:
        if open_cells is not None:
            raise UsageError(f"open_cells is for a selector, and {contestant.name} is a win check")
        return win_check_timing.for_win_checks(game, seed)
    if open_cells is None and game.is_mnk:
        return move_selection_timing.for_selectors(game, seed)
    open_cells = move_selection_timing.TWIST_OPEN_CELLS if open_cells is None else open_cells
    if (
        0 < open_cells <= game.cells
        and (choices := move_selection_timing.from_open_cells(game, seed, open_cells, 1)).units
    ):
        return choices
    raise UsageError(f"found no unfinished position of {game} with {open_cells} open cells")


def _endless(one_pass: Pass) -> Iterator[Callable[[], object]]:
    while True:
        yield from one_pass()


@contextmanager
def _leaving_no_trace() -> Iterator[None]:
    """Building a strategy executes its modules afresh, and the caller must get its own back afterwards."""
    modules, chance = dict(sys.modules), random.getstate()
    try:
        yield
    finally:
        for name, module in modules.items():
            if sys.modules.get(name) is not module:
                sys.modules[name] = module
                parent, _, child = name.rpartition(".")
                if parent in modules:
                    setattr(modules[parent], child, module)
        random.setstate(chance)
