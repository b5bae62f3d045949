"""How the cost of a win check's move grows with the board."""

import math
import re
import statistics
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from harness.games.notation import parse_game
from harness.report.charts.chart import INTERVALS, Axis, Chart
from harness.report.content.contests import ContestantResults, cost
from harness.report.content.leaderboard import Leaderboard
from harness.report.content.numbers import duration, exponent, exponent_range, listing, times
from harness.report.content.parts import Conclusion, Panel, Part
from harness.report.content.ranks import By
from harness.report.content.table import Cell, Column, Table, Value, tabulate
from harness.report.content.time_charts import floor, per_machine, time_axis, time_lines
from harness.report.content.words import series_in_words, slug
from harness.results import Growth, GrowthWorkload
from harness.terms import Task

_WORDS = {GrowthWorkload.TYPICAL: "on typical games", GrowthWorkload.WORST_CASE: "at worst"}
_ORDERS = ("1", "log n", "n", "n log n", "n^2", "n^3")


@dataclass(frozen=True)
class Fits:
    """One check's growth along one series, on each workload."""

    contestant: ContestantResults
    by_workload: dict[GrowthWorkload, Growth]

    @property
    def orders(self) -> str:
        """As in `O(1) on typical games, not settled at worst`. Empty if none is settled."""
        fits = [fit for fit in self.by_workload.values() if fit.order or fit.doubt]
        said = (f"{f'O({fit.order})' if fit.order else 'not settled'} {_WORDS[fit.workload]}" for fit in fits)
        return ", ".join(said) if any(fit.order for fit in fits) else ""

    @property
    def doubts(self) -> str:
        return "; ".join(dict.fromkeys(fit.doubt for fit in self.by_workload.values() if fit.doubt))

    def least_first(self) -> list[int]:
        return [_ORDERS.index(fit.order) if fit.order in _ORDERS else len(_ORDERS) for fit in self.by_workload.values()]

    def order_cell(self, workload: GrowthWorkload) -> Cell:
        fit = self.by_workload.get(workload)
        if fit and fit.order:
            return f"O({fit.order})"
        return Value("not settled", tone="muted", link=self.contestant.anchor) if fit and fit.doubt else ""

    def exponent_cell(self) -> Value | None:
        fit = self.by_workload.get(GrowthWorkload.TYPICAL)
        return Value(exponent(fit.exponent.median), exponent_range(fit.exponent)) if fit else None


def _fits(leaderboard: Leaderboard, series: str) -> list[Fits]:
    """The one whose time on typical games grows most slowly comes first."""
    checks, found = leaderboard.by_task[Task.WIN_CHECK], defaultdict[str, dict[GrowthWorkload, Growth]](dict)
    for fit in sorted(leaderboard.results.growth, key=lambda fit: (fit.workload, fit.exponent.median)):
        if fit.series == series and fit.task == Task.WIN_CHECK and fit.strategy in checks:
            found[fit.strategy][fit.workload] = fit
    return [Fits(checks[name], own) for name, own in found.items()]


def part(leaderboard: Leaderboard) -> Part:
    """The series with the most lines of the user's comes first."""
    panels, own_lines = [], {}
    for name in leaderboard.results.series:
        if charts := list(_charts(leaderboard, name, By.COST)):
            items: list[Chart | Table] = [
                *charts,
                _table(leaderboard, name),
                *_charts(leaderboard, name, By.WORST_CASE),
            ]
            panels.append(Panel(slug("growth", name), name, items))
            own_lines[name] = sum(each.name.look.mine and len(each.points) > 1 for c in charts for each in c.series)
    return Part("growth", "Growth", "", sorted(panels, key=lambda panel: -own_lines[panel.title]))


def _charts(leaderboard: Leaderboard, name: str, by: By) -> Iterator[Chart]:
    in_series = [
        each for each in leaderboard.contests_at(Task.WIN_CHECK) if each.game in leaderboard.results.series[name]
    ]
    for where, contests in per_machine(each for each in in_series if any(cost(by.timing(row)) for row in each.rows)):
        boards = {contest: parse_game(contest.game) for contest in contests}
        lines = time_lines({contest: board.cells for contest, board in boards.items()}, by.timing)
        ticks = {float(board.cells): f"{board.rows}x{board.cols}" for board in boards.values()}
        yield Chart(
            name=slug("growth" if by is By.COST else "worst-case", name, where),
            title=f"Win checks {'' if by is By.COST else 'at their worst '}as the board grows, with {name}{where}",
            caption=f"{series_in_words(name)} Lower is faster. {INTERVALS}",
            x=Axis(title="Board (log scale of its cells)", ticks=ticks, log=True),
            y=time_axis("Time per move"),
            series=[each for each in lines if len(each.points) > 1 or each.name.look.mine] or lines,
            references=floor(leaderboard.results, contests[0]),
        )


def _table(leaderboard: Leaderboard, series: str) -> Table:
    columns: list[Column[Fits]] = [
        Column("Strategy", lambda fits: fits.contestant.label(fits.contestant.barred_as or ""), "words"),
        Column("Typical games", partial(Fits.order_cell, workload=GrowthWorkload.TYPICAL), missing="not run"),
        Column("At worst", partial(Fits.order_cell, workload=GrowthWorkload.WORST_CASE), missing="not run"),
        Column("Exponent", Fits.exponent_cell, note="95% interval", minor=True, missing="not run"),
    ]
    caption = (
        "An order is that of a move, where n is the side of the board. It is given only where the exact steps fit it "
        "and the times agree. The exponent is the slope of log time against log cells, on typical games alone. Fixed "
        "costs flatten it, so it is no order of growth."
    )
    return tabulate(_fits(leaderboard, series), columns, f"Growth with {series}", caption)


def orders_of(leaderboard: Leaderboard, contestant: ContestantResults) -> list[str]:
    """A sentence for each series, with the reason for any order that is missing."""
    said = []
    for series in leaderboard.results.series:
        for fits in _fits(leaderboard, series):
            if fits.contestant is contestant and (fits.orders or fits.doubts):
                reason = fits.doubts and f", because {fits.doubts}"
                said.append(f"With {series}, its order is {fits.orders or 'not settled'}{reason}.")
    return said


def orders(leaderboard: Leaderboard) -> Iterator[Conclusion]:
    """For each series, the right checks, gathered by their orders."""
    for series in leaderboard.results.series:
        alike = defaultdict(list)
        for fits in sorted(_fits(leaderboard, series), key=Fits.least_first):
            if (fits.orders or fits.doubts) and not fits.contestant.barred_as:
                alike[fits.orders].append(fits.contestant.name)
        said = [f"For {listing(names)}, the order is {words}." for words, names in alike.items() if words]
        if unsettled := alike.get(""):
            said.append(f"The data do not settle the order of {listing(unsettled)}.")
        if said:
            lead = f"Orders of growth with {series}, where n is the side of the board."
            yield Conclusion(" ".join([lead, *said]), slug("growth", series))


def claims(leaderboard: Leaderboard) -> Iterator[Conclusion]:
    """What was measured, beside any description's claim of logarithmic cost."""
    for check in leaderboard.contestants_at(Task.WIN_CHECK):
        description = check.rows[0].description
        claim = "claim" in description.lower() and re.search(r"O\(\s*log\s*\(?\w+\)?\s*\)", description)
        own = (
            f for f in leaderboard.results.growth if (f.strategy, f.workload) == (check.name, GrowthWorkload.TYPICAL)
        )
        if not claim or not (fit := max(own, key=lambda fit: len(fit.games), default=None)):
            continue
        rows = {
            parse_game(row.game).cells: row for row in check.rows if row.game and row.game in fit.games and cost(row)
        }
        if len(rows) < 2 or min(rows) <= 2:
            continue
        first, last, limit = rows[min(rows)], rows[max(rows)], _logarithmic_exponent([*rows])
        judgement = "does not hold" if fit.exponent.low > limit else "is not refuted by this run"
        yield Conclusion(
            f"The claim of {claim[0]} a move for {check.name} {judgement}. Its time on typical games goes as "
            f"cells^{exponent(fit.exponent.median)} (95% interval {exponent_range(fit.exponent)}): from "
            f"{duration(cost(first))} on {first.game} to {duration(cost(last))} on {last.game}, "
            f"{times(cost(last) / cost(first))} as long. Logarithmic cost would fit as about cells^{exponent(limit)} "
            "or less.",
            slug("growth", fit.series),
        )


def _logarithmic_exponent(sizes: list[int]) -> float:
    """What a power law makes of log(marks), where one player holds half the cells. Any fixed cost only lowers it."""
    return statistics.linear_regression(
        [math.log(cells) for cells in sizes], [math.log(math.log(cells / 2)) for cells in sizes]
    ).slope
