"""Selectors on the games that are solved: accuracy against time, and what a search costs as the game grows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from harness.report.charts.chart import INTERVALS, Axis, Chart, Point, Series, join
from harness.report.content import numbers
from harness.report.content.contests import Contest, cost
from harness.report.content.leaderboard import Leaderboard
from harness.report.content.parts import Conclusion, Panel, Part
from harness.report.content.rankings import work_note
from harness.report.content.time_charts import per_machine, time_axis, time_lines, time_point
from harness.report.content.words import game_in_words, slug
from harness.results import Interval, Row
from harness.terms import Task

_UNPRUNED, _PRUNED, _SYMMETRIC = "minimax", "alpha-beta", "cached-symmetric"
"""The searches that differ in one idea each, and so show what that idea saves."""
_SPANS = ((365.25 * 86_400, "years"), (86_400, "days"), (3_600, "hours"), (60, "minutes"), (1, "seconds"))
_LARGE_NUMBERS = ((1e12, "trillion"), (1e9, "billion"), (1e6, "million"))


def best_trade_offs(rows: Sequence[Row]) -> list[str]:
    """Those that no other beats: by being more accurate and no slower, or as accurate and clearly faster."""
    scored = [(row.strategy, row.accuracy.median, row.seconds) for row in rows if row.accuracy and row.seconds]
    return [
        name
        for name, share, time in scored
        if not any(
            (other > share and rival.median <= time.median) or (other == share and rival.high < time.low)
            for _, other, rival in scored
        )
    ]


def accuracy_chart(contest: Contest) -> Chart:
    points, best = [], best_trade_offs(contest.rows)
    for entry in contest.entries:
        if (share := entry.row.accuracy) and cost(entry.row):
            point = time_point(entry, f"{numbers.share(share.median)} best moves ({numbers.share_range(share)})")
            point = replace(point, y=share, label=f"{entry.name} {entry.setup_note}".strip(), best=entry.name in best)
            points.append((entry.row.variant_of or entry.name, entry.contestant.label(), point))
    return Chart(
        name=slug("accuracy", contest.title),
        title=f"{contest.heading}: accuracy against time",
        caption=f"{game_in_words(contest.game)} Up and left is better. A ring is a best trade-off: nothing is both "
        f"faster and as accurate. {INTERVALS}",
        x=time_axis("Time per choice"),
        y=Axis(title="Share of best moves (stretched near 100%)", format=numbers.percent, ceiling=1),
        series=join(points),
        labels="points",
    )


def search_part(leaderboard: Leaderboard) -> Part:
    intro = " ".join(["What a search costs as the game grows.", *(each.text for each in savings(leaderboard))])
    return Part("search", "Search cost", intro, [Panel("search-charts", "", [*game_charts(leaderboard)])])


def game_charts(leaderboard: Leaderboard) -> Iterator[Chart]:
    """Selectors along the solved games: their time, and then their nodes, which are exact where time is noisy."""
    for where, contests in per_machine(leaderboard.timed_contests(Task.MOVE_SELECTION)):
        unit = "whole game" if any(row.timed_game for each in contests for row in each.rows) else "choice"
        games = [contest.game for contest in contests]
        axis = Axis(title="Game, in order of size", ticks=dict(enumerate(games)))
        yield Chart(
            name=slug("search-time-by-game", where),
            title=f"Move selectors: time for a {unit}, by game{where}",
            caption=INTERVALS + work_note(contests),
            x=axis,
            y=time_axis(f"Time for a {unit}"),
            series=time_lines({contest: x for x, contest in enumerate(contests)}, _for_the_whole_game),
        )
        trees = {games.index(tree.game): tree for tree in leaderboard.results.trees if tree.game in games}
        sizes = {
            "whole tree": [(x, trees[x].nodes) for x in sorted(trees)],
            "symmetry classes": [(x, trees[x].classes) for x in sorted(trees)],
        }
        yield Chart(
            name=slug("search-nodes-by-game", where),
            title=f"Move selectors: nodes for a {unit}, by game{where}",
            caption="A node is one move made during a search, and a game has a search for each of its moves. Nodes do "
            "not depend on the machine, unless a selector reads its clock.",
            x=axis,
            y=Axis(title=f"Nodes for a {unit} (log scale)", log=True, format=_node_count),
            series=_node_lines(contests),
            references=sizes if len(trees) > 1 else {},
        )


def _node_lines(contests: Sequence[Contest]) -> list[Series]:
    points = []
    for x, contest in enumerate(contests):
        for entry in contest.entries:
            if entry.row.seconds and (nodes := _for_the_whole_game(entry.row).nodes):
                tip = f"{entry.name} on {contest.game}\n{numbers.count(nodes, 'node')}"
                point = Point(x=x, y=nodes, tip=tip, hollow=bool(entry.contestant.barred_as))
                points.append((entry.name, entry.contestant.label(), point))
    return join(points)


def _node_count(nodes: float) -> str:
    """A whole tree can have fourteen digits."""
    size, word = next(((size, word) for size, word in _LARGE_NUMBERS if nodes >= size), (1, ""))
    return f"{numbers.plain_number(nodes / size)} {word}".strip()


def _for_the_whole_game(row: Row) -> Row:
    """With totals in place of the means for a choice."""
    if not (row.timed_game and row.seconds):
        return row
    choices, seconds = row.timed_game.choices, row.seconds
    total = Interval(seconds.median * choices, seconds.low * choices, seconds.high * choices)
    return replace(row, seconds=total, nodes=row.timed_game.nodes)


def savings(leaderboard: Leaderboard) -> list[Conclusion]:
    """What pruning and symmetry save, on the largest game that the plain search finished."""
    trees = {tree.game: tree for tree in leaderboard.results.trees}
    contests = [each for each in leaderboard.contests_at(Task.MOVE_SELECTION) if each.game in trees]
    for contest in reversed(contests):
        rows = {row.strategy: _for_the_whole_game(row) for row in contest.rows if row.timed_game and not row.source}
        nodes = {name: row.nodes for name, row in rows.items() if row.nodes and row.seconds}
        if whole := nodes.get(_UNPRUNED):
            break
    else:
        return []
    said, tree, largest = [], trees[contest.game], trees[contests[-1].game]
    against = f"where {_UNPRUNED} visits {whole:,}"
    if (pruned := nodes.get(_PRUNED, whole)) < whole:
        said.append(
            f"Pruning saves {numbers.share(whole - pruned, whole)} of the nodes in a game of {tree.game}: "
            f"{_PRUNED} visits {pruned:,}, {against}."
        )
    if (cached := nodes.get(_SYMMETRIC, whole)) < whole:
        said.append(
            f"Symmetry, with a cache, saves {numbers.share(whole - cached, whole)}: the {tree.positions:,} positions "
            f"of {tree.game} fall into {tree.classes:,} classes, and {_SYMMETRIC} visits {cached:,} nodes, {against}."
        )
    if largest.nodes > whole:
        seconds = cost(rows[_UNPRUNED]) * largest.nodes / whole
        size, unit = next((span for span in _SPANS if seconds >= 2 * span[0]), _SPANS[-1])
        span = f"{numbers.significant(seconds / size, 2)} {unit}"
        said.append(f"At the speed of {_UNPRUNED}, the whole tree of {largest.game} would take {span}.")
    return [Conclusion(sentence, "search") for sentence in said]
