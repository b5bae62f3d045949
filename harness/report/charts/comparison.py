"""The charts of a comparison. Times from different machines never share one."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from matplotlib.axes import Axes
from matplotlib.markers import CARETRIGHTBASE

from harness.games.notation import parse_game
from harness.report.charts import style
from harness.report.charts.line_chart import Chart, Curve, Frame, label, line_chart, log_axis, marker
from harness.report.content import growth, numbers
from harness.report.content.leaderboard import Contest, Leaderboard, Placing, cost, either, extent, game_order
from harness.report.content.palette import Look
from harness.report.content.task_words import task_words
from harness.results import Interval, OpenCellsPoint, Row, Timing
from harness.terms import Task, Verdict

T = TypeVar("T", Row, OpenCellsPoint)
Placed = list[tuple[float, Timing]]
"""The timings of one strategy, each at its x."""

_MOST_BARS = 24
_INTERVALS = "Points are medians, with 95% intervals."


def file_name(*parts: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", "-".join(parts).lower()).strip("-") + ".png"


def _per_machine(leaderboard: Leaderboard, timings: Iterable[T]) -> Iterator[tuple[str, list[T]]]:
    """With the words that tell the machine apart in a title, where there are several."""
    machines: dict[str, list[T]] = defaultdict(list)
    for timing in timings:
        if cost(timing):
            machines[leaderboard.machine_of(timing)].append(timing)
    for machine, found in machines.items():
        yield f", on machine {machine}" if len(machines) > 1 else "", found


def _by_strategy(placed: Iterable[tuple[float, T]]) -> dict[str, Placed]:
    grouped: dict[str, Placed] = defaultdict(list)
    for x, timing in sorted(placed, key=lambda pair: pair[0]):
        grouped[timing.strategy].append((x, timing))
    return grouped


def _time_curve(leaderboard: Leaderboard, name: str, task: Task, placed: Placed) -> Curve:
    points = [(x, timing.seconds) for x, timing in placed if timing.seconds]
    bounds = [(x, timing.slower_than) for x, timing in placed if timing.slower_than and not timing.seconds][:1]
    if points and bounds and bounds[0][0] > points[-1][0] and bounds[0][1] < points[-1][1].median:
        bounds = []  # it says less than the point before it, and would read as a fall
    look, barred_as = leaderboard.look(name, task), leaderboard.barred_as(name, task)
    return Curve(name=name, look=look, barred_as=barred_as, points=points, bounds=bounds)


def _key(any_bounds: bool, barred: Iterable[Verdict | None]) -> str:
    """The sentences of a caption that explain the arrows and the hollow markers."""
    bounds = " An arrow is a lower bound: timing stopped there." if any_bounds else ""
    verdicts = either(barred)
    return bounds + (f" A hollow marker is a {verdicts} strategy, timed but not ranked." if verdicts else "")


def _curves_key(curves: Sequence[Curve]) -> str:
    return _key(any(curve.bounds for curve in curves), (curve.barred_as for curve in curves))


def growth_charts(leaderboard: Leaderboard, series: str) -> Iterator[Chart]:
    games = leaderboard.results.series[series]
    rows = (row for row in leaderboard.results.results if row.task == Task.WIN_CHECK and row.game in games)
    for where, timed in _per_machine(leaderboard, rows):
        boards = {parse_game(row.game) for row in timed if row.game}
        ticks = {float(game.cells): f"{game.rows}x{game.cols}\n{game.cells:,}" for game in boards}
        if len(ticks) < 2:
            continue
        curves = [
            _fitted(_time_curve(leaderboard, name, Task.WIN_CHECK, placed), leaderboard, series)
            for name, placed in _by_strategy((parse_game(row.game).cells, row) for row in timed if row.game).items()
        ]
        curves = [curve for curve in curves if len(curve.points) > 1 or curve.look.mine] or curves
        fitted = " Straight lines are fits of time ∝ cellsᵇ." if any(each.fit for each in curves) else ""
        yield line_chart(
            file_name("growth", series, where),
            f"Win checks: time per move as the board grows, {series}{where}",
            _INTERVALS + fitted + _curves_key(curves),
            Frame(
                x_label="Board, and its cells (log scale)",
                ticks=ticks,
                log_x=True,
                y_label="Time per move (log scale)",
                y_format=numbers.round_duration,
            ),
            curves,
        )


def _fitted(curve: Curve, leaderboard: Leaderboard, series: str) -> Curve:
    xs = {x for x, _ in curve.points}
    for fit in growth.fits(leaderboard, series):
        sizes = sorted(parse_game(game).cells for game in fit.games)
        if fit.strategy == curve.name and sizes and xs.issuperset(sizes):
            ends = [(float(cells), fit.scale * cells**fit.exponent.median) for cells in (sizes[0], sizes[-1])]
            return replace(curve, fit=ends, note=f"b = {numbers.exponent(fit.exponent.median)}")
    return curve


def game_charts(leaderboard: Leaderboard) -> Iterator[Chart]:
    """Selectors from game to game."""
    rows = (row for row in leaderboard.results.results if row.task == Task.MOVE_SELECTION and row.game)
    for where, timed in _per_machine(leaderboard, rows):
        games = sorted({row.game for row in timed if row.game}, key=game_order)
        if len(games) > 1:
            grouped = _by_strategy((games.index(row.game), row) for row in timed if row.game)
            frame = _search_frame("Game, in order of size", {float(x): game for x, game in enumerate(games)})
            yield from _search_charts(leaderboard, f"by game{where}", replace(frame, categories=True), grouped)


def open_cells_charts(leaderboard: Leaderboard) -> Iterator[Chart]:
    for game in sorted({point.game for point in leaderboard.results.open_cells}, key=game_order):
        points = (point for point in leaderboard.results.open_cells if point.game == game)
        for where, timed in _per_machine(leaderboard, points):
            grouped = _by_strategy((point.open_cells, point) for point in timed)
            frame = _search_frame("Open cells", {float(point.open_cells): str(point.open_cells) for point in timed})
            yield from _search_charts(leaderboard, f"by open cells on {game}{where}", frame, grouped)


def _search_frame(x_label: str, ticks: dict[float, str]) -> Frame:
    return Frame(x_label=x_label, ticks=ticks, y_label="Time per choice (log scale)", y_format=numbers.round_duration)


def _search_charts(leaderboard: Leaderboard, against: str, frame: Frame, grouped: dict[str, Placed]) -> Iterator[Chart]:
    """Time, and then nodes, which are exact where time is noisy."""
    times = [_time_curve(leaderboard, name, Task.MOVE_SELECTION, placed) for name, placed in grouped.items()]
    title = f"Move selectors: time per choice {against}"
    yield line_chart(file_name("search-time", against), title, _INTERVALS + _curves_key(times), frame, times)
    counted = [
        replace(curve, bounds=(), points=points)
        for curve, placed in zip(times, grouped.values(), strict=True)
        if (points := [(x, Interval(n, n, n)) for x, timing in placed if timing.seconds and (n := timing.nodes)])
    ]
    if counted:
        yield line_chart(
            file_name("search-nodes", against),
            f"Move selectors: nodes per choice {against}",
            "A node is one move made during the search. The counts are exact." + _curves_key(counted),
            replace(frame, y_label="Nodes per choice (log scale)", y_format=lambda value: f"{value:,.10g}"),
            counted,
        )


@style.styled()
def ranking_chart(leaderboard: Leaderboard, contest: Contest) -> Chart:
    timed = [row for row in contest.rows if cost(row)]
    kept = {id(row) for row in sorted(timed, key=lambda row: row.source is None)[:_MOST_BARS]}
    rows = [row for row in timed if id(row) in kept]
    placings = [leaderboard.placing(row, contest.rows) for row in rows]
    title = f"{task_words(contest.task).title} on {contest.title}: time per {task_words(contest.task).unit}"
    caption = f"{_INTERVALS} Strategies that tie share a rank."
    caption += _key(any(row.seconds is None for row in rows), (placing.barred_as for placing in placings))
    caption += f" {len(rows)} of {len(timed):,} are drawn." if len(rows) < len(timed) else ""
    figure, axes = style.new_chart(title, caption, (7.6, 1.7 + 0.32 * len(rows)))
    names = []
    for place, (row, placing) in enumerate(zip(rows, placings, strict=True)):
        look = leaderboard.look(row.strategy, row.task)
        _draw_time(axes, place, placing, look)
        rank = placing.rank() or "–"
        names.append(f"{label(row.strategy, look, placing.barred_as)}  {rank:\N{FIGURE SPACE}>3}")
    axes.set_yticks(range(len(rows)), names)
    for tick, row in zip(axes.get_yticklabels(), rows, strict=True):
        tick.set(color=style.INK, weight="bold" if row.source else "normal")
    axes.set_xscale("log")
    low, high = log_axis(axes.xaxis, [end for row in rows for end in extent(row)], numbers.round_duration)
    axes.set(xlim=(low, high * (high / low) ** 0.17), ylim=(len(rows) - 0.4, -0.6))
    axes.set_xlabel(f"Time per {task_words(contest.task).unit} (log scale)")
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    return Chart(file_name("ranking", contest.task, contest.title), title, caption, style.to_png(figure))


def _draw_time(axes: Axes, place: int, placing: Placing, look: Look) -> None:
    end, text = extent(placing.timing)[-1], placing.time()
    if seconds := placing.timing.seconds:
        axes.hlines(place, seconds.low, seconds.high, colors=look.colour, linewidth=2)
        axes.plot([seconds.median], [place], **marker(look, placing.barred_as))
    else:
        axes.plot([end], [place], marker=CARETRIGHTBASE, markersize=8, color=look.colour)
    box = {"facecolor": "white", "edgecolor": "none", "pad": 1}
    axes.annotate(text, (end, place), (11, 0), textcoords="offset points", va="center_baseline", fontsize=9, bbox=box)
