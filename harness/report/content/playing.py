"""Selectors on a board that is too large to solve: their strength in games, and their skills."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from harness.games.notation import parse_game
from harness.report.charts.chart import INTERVALS, Axis, Chart, Point, join
from harness.report.content import explanation, numbers
from harness.report.content.contests import Contest, Entry
from harness.report.content.leaderboard import Leaderboard
from harness.report.content.parts import Panel, Part
from harness.report.content.rankings import ACCURACY, RANK, STRATEGY, ranking
from harness.report.content.ranks import By
from harness.report.content.solving import accuracy_chart
from harness.report.content.table import Cell, Column, Name, Table, Value, tabulate
from harness.report.content.time_charts import time_axis
from harness.report.content.words import game_in_words, slug
from harness.results import Interval
from harness.terms import Verdict


def _elo(entry: Entry) -> Value | None:
    if (elo := entry.row.elo) is None:
        return None
    note = numbers.rating_range(elo) if elo.low < elo.high else "fixed"
    return Value(numbers.rating(elo.median), note, "best" if entry.row.strength_rank == 1 else "")


def _time(entry: Entry) -> Cell:
    time = numbers.time_or_cap(entry.row)
    return Value(time, "over time", Verdict.TIMEOUT) if entry.row.overran else time


def _tested(entry: Entry) -> Value:
    """On a board that nobody can solve, a bare `right` would read as "plays well"."""
    verdict, note = entry.row.verdict, explanation.shortfall(entry.row)
    if verdict is Verdict.CORRECT:
        return Value("no proved mistake", note, verdict)
    return Value(verdict, note, verdict, link=entry.contestant.fault_anchor)


def _score(entry: Entry) -> Value | None:
    share = entry.row.accuracy
    return Value(numbers.share(share.median), bar=share.median) if share else None


def _skill(name: str, entry: Entry) -> Value | None:
    for skill in entry.row.skills:
        if skill.name == name and skill.answered:
            note = f"{skill.positions - skill.answered} unanswered" if skill.answered < skill.positions else ""
            return Value(f"{skill.right}/{skill.answered}", note, bar=skill.right / skill.answered)
    return None


def _tally(rung: str, entry: Entry) -> str | None:
    scores = (each for each in entry.row.scores if each.opponent == rung)
    return next((numbers.tally(each.wins, each.draws, each.losses) for each in scores), None)


_ELO = Column("Elo", _elo, note="95% interval", missing="not rated")
_TIME = Column("Time per move", _time, missing="not timed")
_VERDICT = Column("Verdict", _tested, "words", minor=True)


def part(leaderboard: Leaderboard) -> Part:
    panels, contests = [], leaderboard.played_contests
    for contest in contests:
        items: list[Chart | Table] = [*tables(leaderboard, contest), _ladder_table(contest)]
        items.insert(1, strength_chart(leaderboard, contest))
        if any(row.rank or row.stages for row in contest.rows):  # releases up to 1.1 ranked these by time too
            items += accuracy_chart(contest), ranking(contest)
        misses = [(entry.contestant.label(), explanation.missed_scenes(entry.row)) for entry in contest.entries]
        misses = sorted((each for each in misses if each[1]), key=lambda each: not each[0].look.mine)
        panels.append(Panel(contest.anchor, contest.title, items, contest is contests[-1], misses))
    intro = "On a board that is too large to solve, how well does a selector play?"
    if any(row.skills for contest in contests for row in contest.rows):
        intro += (
            " A forcing attack is won by a run of moves that each threaten to win at once. A quiet attack needs a "
            "slower threat. In a defence, the opponent is about to win by force."
        )
    return Part("playing", "Playing", intro, panels)


def standings(contest: Contest) -> Table:
    """At a glance, for the top of the page."""
    played = [replace(_ELO, note=""), _TIME] if contest.by is By.STRENGTH else [replace(_VERDICT, minor=False)]
    score = Column("Accuracy", _score, missing="not scored")
    return tabulate(contest.entries, (RANK, STRATEGY, *played, score), contest.heading)


def tables(leaderboard: Leaderboard, contest: Contest) -> list[Table]:
    """Their strength, if games were played, and their skills. Only the first table has ranks."""
    names = dict.fromkeys(skill.name for row in contest.rows for skill in row.skills)
    skills = [ACCURACY, *(Column(f"{n.capitalize()}s", partial(_skill, n), missing="not asked") for n in names)]
    title = f"{contest.heading}: skills"
    caption = (
        f"{game_in_words(contest.game)} It is too large to solve, so a move is a miss only where it is proved to lose. "
        "A selector that left any position unanswered has no accuracy."
    )
    if contest.by is not By.STRENGTH:
        return [tabulate(contest.entries, (RANK, STRATEGY, _TIME, *skills, _VERDICT), title, caption)]
    columns = RANK, STRATEGY, _ELO, _TIME, _VERDICT
    strength = tabulate(contest.entries, columns, f"{contest.heading}: strength", _conditions(leaderboard, contest))
    scored = [entry for entry in contest.entries if entry.row.accuracy or any(s.answered for s in entry.row.skills)]
    return [strength, tabulate(scored, (STRATEGY, *skills), title, caption)] if scored else [strength]


def _conditions(leaderboard: Leaderboard, contest: Contest) -> str:
    anchor = "rules" if parse_game(contest.game).is_mnk else "its second rung"
    told = numbers.round_duration(leaderboard.results.settings.time_told)
    said = f"Ratings come from games against a fixed ladder, with {told} for each move."
    said += f" The rating of {anchor} is set at 1,000 Elo."
    if any(row.overran for row in contest.rows):
        said += " A player that is over time took longer, and cannot rank first ahead of one that did not."
    return said


def _ladder_table(contest: Contest) -> Table:
    """The games behind the ratings."""
    columns, longest_first = [STRATEGY], sorted(contest.rows, key=lambda row: -len(row.scores))
    for rung in dict.fromkeys(score.opponent for row in longest_first for score in row.scores):
        name, _, values = rung.removesuffix("]").partition("[")
        columns.append(Column(name, partial(_tally, rung), note=values.replace(",", ", "), missing="not played"))
    caption = (
        "Wins, draws and losses against each rung. Every player has the same time for its games, so a slow one plays "
        "fewer. A rung plays only its neighbours."
    )
    rated = [entry for entry in contest.entries if entry.row.scores]
    return tabulate(rated, columns, f"Games against the ladder on {contest.title}", caption)


def _rungs(contest: Contest) -> dict[str, float]:
    """The ratings of the ladder's own players."""
    return {score.opponent: score.elo.median for row in contest.rows for score in row.scores if score.elo}


def elo_against_time(
    game: str, players: Iterable[tuple[Name, str | None, float, Interval]], elo: Callable[[float], str]
) -> Chart:
    """Each player has a name, the strategy that it varies, its time for a move and its rating, which `elo` writes."""
    points = []
    for name, variant_of, seconds, rating in players:
        label = f"{name.text} ({name.note})" if name.note else name.text
        tip = f"{label}\n{elo(rating.median)} Elo ({elo(rating.low)} to {elo(rating.high)})"
        point = Point(x=seconds, y=rating, tip=f"{tip}, {numbers.duration(seconds)} a move", label=label)
        points += [(variant_of or name.text, name, point)] if seconds else []
    return Chart(
        name=slug("elo", game),
        title=f"Elo against time per move on {game}",
        caption=f"Higher and further left is better. {INTERVALS}",
        x=time_axis("Mean time per move"),
        y=Axis(title="Elo", format=elo),
        series=join(points),
        labels="points",
    )


def strength_chart(leaderboard: Leaderboard, contest: Contest) -> Chart:
    players = [
        (
            contest.contestants[row.strategy].label("over time" * row.overran),
            row.variant_of,
            row.seconds.median,
            row.elo,
        )
        for row in contest.rows
        if row.elo and row.seconds
    ]
    drawn = {name.text for name, *_ in players if not name.look.mine}
    rungs = {name: elo for name, elo in _rungs(contest).items() if name not in drawn}
    chart = elo_against_time(contest.title, players, numbers.rating)
    lines = " Dashed lines are players of the ladder." if rungs else ""
    return replace(chart, caption=f"{chart.caption} {_conditions(leaderboard, contest)}{lines}", references=rungs)


def standing(entry: Entry) -> str:
    """Sentences about a selector, which is "it": how it is rated or, where no games were played, what was tested."""
    row, contest = entry.row, entry.contest
    measure = "strength" if contest.by is By.STRENGTH else "accuracy"
    place = f", and ranks {entry.place()} for {measure}" if entry.rank() and len(contest.ranked()) > 1 else ""
    if not (row.elo and row.seconds):
        return f"On {contest.title}, which is too large to solve, it {explanation.accuracy(row)}{place}."
    said = f"On {contest.title} it is rated {numbers.rating(row.elo.median)} Elo ({numbers.rating_range(row.elo)})"
    said += f" at {numbers.duration(row.seconds.median, 2)} a move{place}."
    if above := sum(rating > row.elo.median for rating in _rungs(contest).values()):
        said += f" The ladder has {numbers.count(above, 'player')} with a higher rating."
    if row.overran:
        said += " It took longer than it was told (--move-time), so it cannot rank first ahead of one that did not."
    if row.scores and not any(each.draws or each.losses for each in row.scores):
        said += " It won every game, so it may be far stronger; `tournament` can set it against your own players."
    return said
