"""Made-up results, in the shapes that real runs have."""

import random
import statistics
from dataclasses import replace

from harness.games.notation import format_board
from harness.games.referee import Referee
from harness.results import (
    Control,
    Counterexample,
    Environment,
    Growth,
    Interval,
    MatrixPoint,
    OpenCellsPoint,
    Results,
    Row,
    Stage,
    Timing,
)
from harness.terms import Clock, Coverage, Task, Verdict
from strategies import Game

WIN, SELECT = Task.WIN_CHECK, Task.MOVE_SELECTION
MACHINE = Environment("a1b2c3", "Made-up CPU", 2, 8192, "Linux", "3.11.9", {"numpy": "2.0"})
SERIES = {
    "k = n": ("3x3", "4x4", "8x8", "16x16", "32x32", "64x64"),
    "k = 3": ("3x3", "5x5k3", "8x8k3", "16x16k3", "32x32k3"),
}
HOSTILE = "<img src=x onerror=alert(1)> $\\frac{$ [red]|`*x*` @team \x1b[2J\udcff 日本"


def around(value, spread=0.03):
    return Interval(value, value * (1 - spread), value * (1 + spread))


def timing(seconds, noise=0.0, rng=None, processes=5, rounds=3):
    """Each process has its own luck, which all its samples share."""
    rng = rng or random.Random(0)
    lucks = [rng.lognormvariate(0, noise) for _ in range(processes)]
    samples = tuple(seconds * luck * rng.lognormvariate(0, noise / 2) for luck in lucks for _ in range(rounds))
    median = statistics.median(samples)
    return {"seconds": around(median), "samples": samples, "rounds": rounds, "clock": Clock.CPU, "machine": "a1b2c3"}


def row(strategy="scan", game="3x3", time=None, **fields):
    defaults = {"source": None, "task": WIN, "verdict": Verdict.CORRECT, "cases": 5478, "digest": strategy}
    defaults["coverage"] = Coverage.EXHAUSTIVE if game == "3x3" else Coverage.SAMPLED
    return Row(strategy=strategy, game=game, **defaults | (timing(time) if time else {}) | fields)


def wrong(strategy="tree", game="3x3", moves=(0, 1, 2, 3, 4), example=None, **fields):
    referee = Referee(Game.parse(game), moves)
    won = bool(referee.outcome)
    facts = {"expected": won, "got": not won, "winning_cells": referee.winning_cells()} | (example or {})
    found = Counterexample(moves=tuple(moves), board=format_board(referee.game, referee.board), **facts)
    return row(strategy, game, **{"verdict": Verdict.WRONG, "failures": 9, "counterexample": found} | fields)


def foreign(path="tictactoe.py"):
    return wrong(
        f"{path}:winner",
        moves=(1, 2, 4, 5, 7),
        example={"returned": "None", "returned_at": f"{path}:31"},
        source=path,
        reading="3x3 nested list, blank None, marks 'X' and 'O'",
    )


def fallible(**fields):
    example = {"expected": (4,), "got": 1, "losing_game": (0, 1, 3, 6, 4, 5, 8)}
    return wrong("mcts", moves=(0,), example=example, **{"task": SELECT, "cases": 4520, "failures": 113} | fields)


def selector(name, right, time, accuracy_rank, game="3x3", answered=(20, 20, 20), **fields):
    """On a suite of 60 positions, of which it got `right`."""
    stages = tuple(
        Stage(name=stage, positions=20, answered=done, right=min(done, right // 3), nodes=7)
        for stage, done in zip(("opening", "middle game", "ending"), answered, strict=True)
    )
    stages = tuple(
        replace(each, seconds=around(time)) if each.answered else replace(each, slower_than=2) for each in stages
    )
    measured = timing(time) if all(answered) else {"slower_than": 2.0}
    share = right / 60
    scored = {
        "task": SELECT,
        "accuracy": Interval(share, share * 0.9, min(1, share * 1.05)),
        "accuracy_rank": accuracy_rank,
        "stages": stages,
        "cases": sum(answered),
        "workload": "suite",
    }
    if right < sum(answered):
        example = {"expected": (4,), "got": 1}
        return wrong(name, game, (0,), example, **scored | measured | {"failures": sum(answered) - right} | fields)
    return row(name, game, **scored | measured | fields)


def ladder():
    """Selectors on a solved board and a large one, with variants, and one of the user's."""
    first_move = Timing(seconds=around(0.9), nodes=549945)
    endings = {"answered": (0, 0, 20), "reach": "endings only, with up to 6 open cells"}
    rows = [
        selector("prover", 60, 1e-4, 1, compiled=True, setup_seconds=6.0, peak_memory_mb=140.0),
        selector("minimax", 60, 2e-2, 1, empty_board=first_move, nodes=900),
        selector("mine", 57, 1e-5, 3, source="mine.py", never_loses=True),
        selector("minimax", 20, 1e-2, 5, "15x15k5", **endings),
        selector("mine", 42, 1e-4, 2, "15x15k5", source="mine.py"),
    ]
    for playouts, right, rank in ("10", 30, 4), ("100", 39, 2), ("1000", 57, 1):
        varied = {"variant_of": "mcts", "parameters": {"playouts": playouts}}
        rows.append(selector(f"mcts[playouts={playouts}]", right, int(playouts) * 1e-4, rank, "15x15k5", **varied))
    return rows


def whole_game(path="play.py"):
    example = {"expected": "X has won", "got": "it announced a draw", "keys": ("", "1", "4", "2", "5", "3")}
    example["printed"] = "X | X | X\n\x1b[2JIt's a <b>draw</b>"
    names = tuple("123456789")
    return wrong(path, moves=(0, 3, 1, 4, 2), example=example, task=Task.WHOLE_GAME, source=path, cell_names=names)


def unloadable(path="broken.py"):
    return row(path, None, source=path, task=None, verdict=Verdict.CRASHED, cases=0, message="SyntaxError at line 3.")


def long_game():
    """X fills the anti-diagonal of 64x64."""
    moves = [cell for i in range(64) for cell in (i * 64 + 63 - i, i)][:-1]
    return wrong("wide", "64x64", moves)


def twist():
    example = {"expected": (40, 41, 50), "got": 123}
    return wrong("turner", "tritego", (0, 26, 83), example, task=SELECT)


def ranked(items, key=lambda each: (each.task, each.game, each.machine), barred=()):
    """Give ranks and ratios: a gap of 5% beats."""

    def competes(each):
        return each.seconds and each.verdict is Verdict.CORRECT and getattr(each, "strategy", None) not in barred

    def place(each):
        field = [other.seconds.median for other in items if competes(other) and key(other) == key(each)]
        time = each.seconds.median
        ratio = around(time / min(field), 0.02 * (time > min(field)))
        return replace(each, rank=1 + sum(other * 1.05 < time for other in field), ratio=ratio)

    return tuple(place(each) if competes(each) else each for each in items)


def run(*rows, **fields):
    barred = {each.strategy for each in rows if each.verdict is Verdict.WRONG}
    defaults = {"environment": MACHINE, "started": "2026-03-01T09:30:00+00:00", "elapsed": 71.0}
    return Results(results=ranked(rows, barred=barred), **defaults | fields)


def checked(*rows, **fields):
    return Results(results=rows, **{"environment": MACHINE, "command": "check"} | fields)


def full_run(mine="mine", **fields):
    laws = {
        "scan": (2e-7, 1.0),
        "counters": (2.5e-7, 0.0),
        "window-counters": (2.55e-7, 0.0),
        "last-move": (6e-7, 0.1),
        "bitboard": (2e-7, 0.35),
        "packed-counters": (8e-8, 0.25),
        "sorted-tracker": (2e-6, 0.08),
        "equidistant-tree": (3e-7, 0.9),
        mine: (3e-7, 0.45),
    }
    rows, growth = [], []
    for name, (scale, power) in laws.items():
        series = {"counters": ["k = n"], "equidistant-tree": ["k = 3"]}.get(name, SERIES)
        games = {game for each in series for game in SERIES[each]} | ({"15x15k5"} if series is SERIES else set())
        for game in sorted(games):
            time = scale * Game.parse(game).cells ** power
            if name == "equidistant-tree":
                rows.append(wrong(name, game, time=time, description="A tree. Its author claims O(log n) a move."))
            else:
                rows.append(row(name, game, time, source="mine.py" if name == mine else None, description="A check."))
        fit = Interval(power, power - 0.02, power + 0.02)
        growth += [Growth(name, WIN, each, SERIES[each], fit, scale) for each in series]
    searches = {"minimax": (549945, 3.2), "alpha-beta": (18296, 2.2), "cached-symmetric": (2270, 1.8)}
    points = []
    for name, (nodes, base) in searches.items():
        for game, factor in ("3x3", 1), ("3x4", 12), ("4x4", 900):
            time = nodes * factor * 1e-6
            measured = {"time": time, "nodes": nodes * factor} if time < 1 else {"slower_than": 1.0}
            rows.append(row(name, game, task=SELECT, **measured))
        for cells in range(4, 13):
            time = base**cells * 3e-6
            measured = timing(time) | {"nodes": int(base**cells)} if time < 1 else {"slower_than": 1.0}
            points.append(OpenCellsPoint(strategy=name, game="4x4", open_cells=cells, **measured))
    matrix = [
        MatrixPoint(
            search=search, check=check, game="4x4", verdict=Verdict.CORRECT, **timing(nodes * scale * 16**power)
        )
        for search, (nodes, _) in searches.items()
        for check, (scale, power) in laws.items()
        if check != "equidistant-tree"
    ]
    extras = {
        "series": SERIES,
        "growth": tuple(growth),
        "open_cells": tuple(points),
        "matrix": ranked(matrix, key=lambda each: each.search),
        "controls": (Control("scan", WIN, "3x3", around(1.0), False, 0.05),),
    }
    return run(*rows, fallible(time=0.02, nodes=9000), **extras | fields)
