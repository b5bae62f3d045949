"""Why a win check ranks where it does: its three workloads, its steps, and the lines that spend them."""

from collections.abc import Iterator, Sequence
from functools import partial

from harness.report.content import growth
from harness.report.content.contests import Contest, ContestantResults, Entry, cost
from harness.report.content.leaderboard import Leaderboard
from harness.report.content.numbers import joined, listing, shorten, time_or_cap, times
from harness.report.content.parts import Conclusion
from harness.report.content.rankings import GAME, STRATEGY
from harness.report.content.ranks import OTHER_WORKLOADS, By
from harness.report.content.table import Column, Table, Value, tabulate
from harness.results import LineCost, Row
from harness.terms import Task

_NOTABLY_SLOWER = 4
"""Than its own typical time. A move and its undo usually take up to twice as long as the move."""
_LONGEST_LINE = 100


def steps(count: float) -> str:
    return f"{count:,.0f} steps" if count >= 100 else f"{count:.1f} steps"


def _cell(by: By, entry: Entry) -> Value | None:
    timing = by.timing(entry.row)
    if not (cost(timing) or timing.steps):
        return None
    tone = "best" if timing.rank == 1 else "" if timing.seconds else "muted"
    note = joined(entry.rank(by, "#"), timing.steps and steps(timing.steps))
    return Value(time_or_cap(timing) or "not timed", note, tone)


_WORKLOADS = (
    Column("Typical games", partial(_cell, By.COST), missing="not timed"),
    Column("Worst case", partial(_cell, By.WORST_CASE), missing="not run"),
    Column("In a search", partial(_cell, By.IN_SEARCH), note="with undo", missing="not run"),
)


def explained(entries: Sequence[Entry]) -> Entry | None:
    """The last with more than a time. Of one check's, it is that of the largest game, where workloads differ most."""
    return next((entry for entry in reversed(entries) if entry.row.steps or entry.row.worst_case), None)


def workloads(contest: Contest) -> Table:
    caption = "A step is one bytecode instruction."
    if any(row.worst_case or row.in_search for row in contest.rows):
        caption = (
            "Each column has its own rank, and the first is the main one. Each check has its own worst case, the "
            f"dearest for it of many moves on nearly full lines. A search needs undo. {caption}"
        )
    title = f"{contest.heading}: time per move by workload"
    return tabulate(contest.entries if explained(contest.entries) else [], (STRATEGY, *_WORKLOADS), title, caption)


def featured_workloads(leaderboard: Leaderboard) -> list[Table]:
    """The table of the largest game among those with the most of the user's checks, if there is one."""
    contests = leaderboard.contests_at(Task.WIN_CHECK)
    contests.sort(key=lambda contest: sum(bool(row.source) for row in contest.rows))
    return [*filter(None, map(workloads, contests[-1:]))]


def by_game(entries: Sequence[Entry]) -> Table:
    case = Column[Entry]("Its worst case", _worst_case, "prose", minor=True, missing="not run")
    return tabulate(entries, (GAME, *_WORKLOADS, case))


def _worst_case(entry: Entry) -> str | None:
    return entry.row.worst_case.case if entry.row.worst_case else None


def other_winners(leaderboard: Leaderboard) -> Iterator[Conclusion]:
    """Where all who are first on typical games are beaten on another workload. The largest game comes first."""
    for contest in reversed(leaderboard.contests_at(Task.WIN_CHECK)):
        said, winners = [], contest.winners()
        for by, words in OTHER_WORKLOADS.items():
            beaten = {entry.name for entry in contest.ranked(by)}.difference(contest.winners(by))
            if winners and beaten.issuperset(winners):
                said.append(f"{words} to {listing(contest.winners(by), 3)}")
        if said:
            lead = f"On {contest.title}, first place goes to {listing(winners, 3)} on typical games"
            yield Conclusion(f"{lead}, but {', and '.join(said)}.", contest.anchor)


def setback(row: Row) -> str:
    """A sentence with a leading space, if its time on typical games alone would mislead."""
    ratios = {words: cost(by.timing(row)) / cost(row) for by, words in OTHER_WORKLOADS.items() if by.rank(row)}
    said = [f"{times(ratio)} as long {words}" for words, ratio in ratios.items() if ratio > _NOTABLY_SLOWER]
    return f" Its typical time hides a cost: a move takes {listing(said)}." if said else ""


def account(leaderboard: Leaderboard, contestant: ContestantResults) -> str:
    """What the author of a check wants to know first."""
    entry = explained(leaderboard.entries(contestant))
    if entry is None:
        return ""
    row = entry.row
    said = [f"On {row.game}, a typical move of {row.strategy} takes {steps(row.steps)}."] if row.steps else []
    ranked = {by: words for by, words in OTHER_WORKLOADS.items() if by.rank(row)}
    if others := listing(f"{time_or_cap(by.timing(row))} {words} ({entry.place(by)})" for by, words in ranked.items()):
        said.append(f"It takes {others}." if said else f"On {row.game}, a move of {row.strategy} takes {others}.")
    if line := max(row.line_costs, key=lambda line: line.share, default=None):
        text = shorten(line.text.strip(), _LONGEST_LINE)
        said.append(f"Its dearest line is {line.place}, with {line.share:.0%} of the steps: “{text}”.")
    return " ".join([*said, *growth.orders_of(leaderboard, contestant)[:1]])


def listing_of(row: Row) -> list[tuple[LineCost, str]]:
    """Its source, with each line's share and place in columns. Lines that are all from one file need only a number."""
    files = {line.place.rpartition(":")[0] for line in row.line_costs}
    places = [line.place.rpartition(":" if len(files) == 1 else "/")[2] for line in row.line_costs]
    return [
        (line, f"{f'{line.share:.1%}' if line.share else '':>6}  {place:<{max(map(len, places))}}  {line.text}")
        for line, place in zip(row.line_costs, places, strict=True)
    ]
