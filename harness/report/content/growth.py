"""How the cost of a move grows with the board, in words."""

import math
import re
import statistics

from harness.games.notation import parse_game
from harness.report.content.leaderboard import ContestantResults, Leaderboard, anchor
from harness.report.content.numbers import duration, exponent, exponent_range, listing, times
from harness.report.content.table import Cell, Column, Table, Value
from harness.results import Growth
from harness.terms import Task, Verdict

_FLAT = 0.1
"""An exponent this near 0 at most doubles the time on a board with a thousand times the cells."""


def fits(leaderboard: Leaderboard, series: str) -> list[Growth]:
    """Slowest growth first."""
    found = [fit for fit in leaderboard.results.growth if fit.series == series and fit.task == Task.WIN_CHECK]
    return sorted(found, key=lambda fit: fit.exponent.median)


def series_anchor(series: str) -> str:
    return anchor("growth", *series.replace("=", " ").split())


def exponents(leaderboard: Leaderboard, series: str) -> Table:
    rows: list[list[Cell]] = []
    for fit in fits(leaderboard, series):
        name = leaderboard.name(fit.strategy, fit.task, leaderboard.barred_as(fit.strategy, fit.task) or "")
        rows.append([name, Value(exponent(fit.exponent.median), exponent_range(fit.exponent)), name.about])
    columns = Column("Strategy", "words"), Column("Exponent", note="95% interval"), Column("What it does", "prose")
    caption = (
        "Time is fitted to a power of the number of cells. An exponent of 0 is constant cost, 0.5 grows with the side "
        "of the board, and 1 with its area. Fixed costs flatten a fit on small boards, and the interval "
        "covers noise alone."
    )
    return Table(columns, rows, f"Growth with {series}", caption).filled()


def _power(fit: Growth) -> str:
    return f"cells^{exponent(fit.exponent.median)}"


def law(fit: Growth) -> str:
    return f"{_power(fit)} (95% interval {exponent_range(fit.exponent)})"


def summary(leaderboard: Leaderboard, series: str) -> str | None:
    right = [fit for fit in fits(leaderboard, series) if not leaderboard.barred_as(fit.strategy, fit.task)]
    if not right:
        return None
    flat = [fit for fit in right if fit.exponent.low >= -_FLAT and fit.exponent.high <= _FLAT]
    steepest, said = right[-1], []
    if flat:
        said.append(f"the time of a move barely changes for {listing(fit.strategy for fit in flat)}")
    elif alike := _overlapping(right[0], right):
        names = listing(fit.strategy for fit in (right[0], *alike))
        said.append(f"{names} have the flattest fits, and this run cannot tell them apart")
        said.append(f"The time of {right[0].strategy} goes as {law(right[0])}")
    elif len(right) > 1:
        said.append(f"{right[0].strategy} has the flattest fit")
        said.append(f"Its time goes as {law(right[0])}")
    else:
        return f"As the board grows with {series}, the time of a move goes as {law(steepest)} for {steepest.strategy}."
    if steepest not in (flat or _overlapping(right[0], right)):
        rivals = listing(fit.strategy for fit in _overlapping(steepest, right))
        doubt = f", though its interval overlaps that of {rivals}" if rivals else ""
        said.append(f"The steepest fit is {steepest.strategy}, at {law(steepest)}{doubt}")
    return f"As the board grows with {series}, {'. '.join(said)}."


def _overlapping(fit: Growth, among: list[Growth]) -> list[Growth]:
    """The others whose intervals overlap this one's."""
    low, high = fit.exponent.low, fit.exponent.high
    return [other for other in among if other is not fit and other.exponent.low <= high and low <= other.exponent.high]


def claim_beside_measurement(leaderboard: Leaderboard, contestant: ContestantResults) -> tuple[str, str] | None:
    """Set what was measured beside a description's claim of logarithmic cost. With the anchor of the fit."""
    claim = re.search(r"O\(\s*log\s*\(?\w+\)?\s*\)", contestant.rows[0].description)
    fitted = [
        fit for fit in leaderboard.results.growth if (fit.strategy, fit.task) == (contestant.name, contestant.task)
    ]
    if claim is None or not fitted or "claim" not in contestant.rows[0].description.lower():
        return None
    fit = max(fitted, key=lambda fit: len(fit.games))
    rows = [row for row in contestant.rows if row.game in fit.games and row.verdict is not Verdict.UNSUPPORTED]
    points = [(parse_game(row.game).cells, row.game, row.seconds.median) for row in rows if row.game and row.seconds]
    if len({cells for cells, _, _ in points if cells > 2}) < max(2, len(points)):
        return None
    (_, small, first), (_, large, last) = points[0], points[-1]
    limit = _logarithmic_exponent([cells for cells, _, _ in points])
    judgement = "does not hold" if fit.exponent.low > limit else "is not refuted by this run"
    return (
        f"The claim of {claim[0]} a move for {contestant.name} {judgement}. It measures {law(fit)}: from "
        f"{duration(first)} on {small} to {duration(last)} on {large}, {times(last / first)} as long. "
        f"Logarithmic cost would fit as about cells^{exponent(limit)} or less."
    ), series_anchor(fit.series)


def _logarithmic_exponent(sizes: list[int]) -> float:
    """What a power law makes of log(marks), where one player holds half the cells. Any fixed cost only lowers it."""
    return statistics.linear_regression(
        [math.log(cells) for cells in sizes], [math.log(math.log(cells / 2)) for cells in sizes]
    ).slope
