"""The columns that rankings share, and the tables that any task has."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from harness.games.notation import MARKS
from harness.report.content import explanation, numbers
from harness.report.content.contests import Contest, ContestantResults, Entry, cost
from harness.report.content.leaderboard import Leaderboard
from harness.report.content.numbers import joined, time_or_cap, whole
from harness.report.content.palette import ALWAYS_IN_VIEW
from harness.report.content.ranks import By
from harness.report.content.table import Column, Name, Table, Value, tabulate
from harness.report.content.words import game_in_words, series_in_words, slug, task_words
from harness.results import Control, Row
from harness.stats.ranking import LEAST_GAP
from harness.terms import Clock, Coverage, Task, Verdict

_MOST_NOTES = 3
_SHADES = (1.5, 3, 10, 100)
"""A cell gets darker at each of these multiples of the best time."""


def _name(entry: Entry) -> Name:
    row = entry.row
    return entry.contestant.label(joined(row.compiled and "compiled", row.clock is Clock.WALL and "wall clock"))


def _verdict_here(row: Row, brief: bool = False) -> Value:
    """A sample is never a bare `right`."""
    unbeaten = explanation.never_loses(row) and ("never loses" if brief else "never loses a game")
    if row.verdict is not Verdict.CORRECT:
        unbeaten = unbeaten and f"at times, but {unbeaten}"
        return Value(row.verdict, joined(unbeaten, explanation.shortfall(row)), row.verdict)
    if row.coverage is Coverage.EXHAUSTIVE:
        return Value("right", tone=row.verdict)
    return Value("right", joined("on a sample", explanation.shortfall(row), not brief and unbeaten), row.verdict)


def _verdict(entry: Entry, brief: bool = False) -> Value:
    """On this game, unless a fault on another is what keeps it from a rank."""
    here, contestant = _verdict_here(entry.row, brief), entry.contestant
    if entry.row.verdict is Verdict.CORRECT and entry.fault:
        note = joined(f"on {contestant.main_row.game}", not brief and f"but right here {here.note}".strip())
        here = Value(entry.fault, note, entry.fault)
    return replace(here, link=contestant.fault_anchor if entry.fault else "")


def _accuracy(entry: Entry) -> Value | None:
    row, share = entry.row, entry.row.accuracy
    if share is None:  # release 1.0 had no suites, and stored only its counts of failures
        is_old = row.task == Task.MOVE_SELECTION and not any(
            r.accuracy or r.workload or r.suite for r in entry.contest.rows
        )
        is_scored = is_old and row.cases and row.verdict in (Verdict.CORRECT, Verdict.WRONG)
        return Value(numbers.share(row.cases - row.failures, row.cases)) if is_scored else None
    return Value(numbers.share(share.median), numbers.share_range(share) if share.low < share.high else "")


def _time(entry: Entry, with_interval: bool = False) -> Value:
    row = entry.row
    if not cost(row):
        return Value(entry.contestant.why_untimed(entry.contest.game), tone="muted")
    interval = with_interval and row.seconds and numbers.duration_range(row.seconds)
    return Value(time_or_cap(row), joined(interval, entry.setup_note))


def _nodes(entry: Entry) -> str:
    return whole((entry.row.timed_game or entry.row).nodes)


def _set_up(*rows: Row) -> str:
    longest = max(row.setup_seconds or 0 for row in rows)
    return numbers.duration(longest, 2) if longest else ""


RANK = Column("Rank", Entry.rank, "ranks", missing="–")
STRATEGY = Column("Strategy", _name, "words")
GAME = Column[Entry]("Game", lambda entry: entry.contest.title, "words")
ACCURACY = Column("Accuracy", _accuracy, note="95% interval", missing="not scored")
_RANK_BY_COST = replace(RANK, cell=lambda entry: entry.rank(By.COST))
_COSTS: list[Column[Entry]] = [
    Column("Memory", lambda entry: numbers.megabytes(entry.row.peak_memory_mb), minor=True, missing="not measured"),
    Column("Set-up", lambda entry: _set_up(entry.row), minor=True, missing="not measured"),
]


def standings(leaderboard: Leaderboard, contest: Contest) -> Table:
    """A contest at a glance, followed by those that were not in it and are at fault or always in view."""
    absent = [
        Entry(replace(each.main_row, rank=None), each, contest)
        for each in leaderboard.contestants_at(contest.task)
        if not contest.entry_of(each.name) and (each.mine or each.verdict.is_fault or each.name in ALWAYS_IN_VIEW)
    ]

    def time(entry: Entry) -> Value:
        if entry in absent:
            return Value(f"not on {contest.game}", tone="muted")
        return replace(_time(entry), bar=1 / entry.behind if entry.behind else 0)

    verdict = Column("Verdict", partial(_verdict, brief=True), "words")
    columns = RANK, STRATEGY, verdict, Column(f"Time/{task_words(contest.task).unit}", time)
    return tabulate(contest.entries + absent, columns, contest.heading)


def ranking(contest: Contest) -> Table:
    """A contest by time, in detail."""
    is_whole_game = any(row.timed_game for row in contest.rows)
    columns: list[Column[Entry]] = [
        _RANK_BY_COST,
        STRATEGY,
        Column(f"Time per {task_words(contest.task).unit}", partial(_time, with_interval=True), note="95% interval"),
        Column("To fastest", lambda e: numbers.times(e.behind) if e.behind else "", minor=True, missing="no rank"),
        Column("Verdict", _verdict, "words"),
        *_COSTS,
        Column(f"Nodes per {'game' if is_whole_game else 'choice'}", _nodes, minor=True, missing="not counted"),
        ACCURACY,
        Column("Accuracy rank", lambda entry: entry.rank(By.ACCURACY), minor=True, missing="no rank"),
    ]
    caption = game_in_words(contest.game)
    if timed := dict.fromkeys(row.timed for row in contest.rows if row.timed and cost(row)):
        caption += f" A script's time is that of {'; or '.join([*timed][:_MOST_NOTES])}."
    if contest.control and contest.noisy:
        caption += f" The machine was noisy here, so {noise_effect(contest.control)}."
    entries = sorted(contest.entries, key=lambda entry: By.COST.order(entry.row))
    return tabulate(entries, columns, contest.heading + _one_side([contest]), caption + work_note([contest]))


def evidence(entries: Sequence[Entry]) -> Table:
    """One strategy on every game that it played."""
    columns: list[Column[Entry]] = [
        GAME,
        Column("Verdict", lambda entry: _verdict_here(entry.row), "words"),
        Column("Cases", lambda entry: f"{entry.row.cases:,}", minor=True),
        Column("Failures", lambda entry: f"{entry.row.failures:,}", minor=True),
        ACCURACY,
        Column("Time", lambda entry: _time(entry) if cost(entry.row) else "", missing="not timed"),
        _RANK_BY_COST,
        *_COSTS,
    ]
    return tabulate(entries, columns)


def overviews(leaderboard: Leaderboard, task: Task) -> list[Table]:
    return [overview(contests, name) for name, contests in leaderboard.series(task).items() if len(contests) > 1]


def overview(contests: Sequence[Contest], series: str = "") -> Table:
    """A row for each strategy, and a column for each contest.

    The best on the largest game come first, and then those that were last ranked on each smaller one.
    """
    task, words = contests[0].task, task_words(contests[0].task)
    entries = [entry for contest in reversed(contests) for entry in contest.ranked()]
    entries += [entry for contest in contests for entry in contest.entries]
    columns = [Column[ContestantResults]("Strategy", ContestantResults.label, "words")]
    columns += [Column(each.title, partial(_in_contest, each), note="noisy" * each.noisy) for each in contests]
    if task is Task.MOVE_SELECTION:  # a search at import shows only there
        columns.append(Column("Max set-up", lambda each: _set_up(*each.rows), missing="not measured"))
    title = f"{words.title}{series and f' with {series}'}: time per {words.unit}, and rank{_one_side(contests)}"
    contestants = [*{entry.name: entry.contestant for entry in entries}.values()]
    return tabulate(contestants, columns, title, series_in_words(series), slug("time", task, series))


def _in_contest(contest: Contest, contestant: ContestantResults) -> Value:
    entry = contest.entry_of(contestant.name)
    if entry and entry.behind:
        is_first, shade = entry.row.rank == 1, sum(limit < entry.behind for limit in _SHADES)
        note = entry.standing if is_first else f"{entry.standing} · {numbers.times(entry.behind)}"
        return Value(time_or_cap(entry.row), note, "best" if is_first else "", shade=shade)
    if entry and cost(entry.row):
        return Value(time_or_cap(entry.row), entry.standing, entry.fault or "muted")
    if entry and entry.row.verdict.is_fault:
        return Value(entry.row.verdict, tone=entry.row.verdict)
    return Value(contestant.why_untimed(contest.game), tone="muted")


def noise_effect(*controls: Control) -> str:
    if round(gap := max(control.least_gap for control in controls), 2) > LEAST_GAP:
        return f"gaps of up to {gap:.0%} count as ties unless every sample shows them"
    return "the intervals are wide, and more strategies tie"


def work_note(contests: Sequence[Contest]) -> str:
    """A sentence with a leading space, on what selectors were timed on."""
    if not any(row.timed_game for contest in contests for row in contest.rows):
        return ""
    return f" One new instance is built, which counts, and chooses each move of a whole game{_one_side(contests)}."


def _one_side(contests: Sequence[Contest]) -> str:
    """Words to add where a selector that plays only one side had everyone timed on that side's moves."""
    played = {each.game: row.timed_game.sides for each in contests for row in each.rows if row.timed_game}
    said = [f"only {MARKS[sides[0]]}'s moves of {game} are timed" for game, sides in played.items() if len(sides) == 1]
    return f" ({'; '.join(said)})" if said else ""
