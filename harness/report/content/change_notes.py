"""What changed since a baseline, in sentences: one for each strategy and kind of change."""

from collections import defaultdict

from harness.report.content.contests import game_order
from harness.report.content.numbers import count, listing, moment, rating, share, times, times_range, whole
from harness.report.content.parts import Conclusion
from harness.results import Row
from harness.stats.regression import Change, Changes, Kind


def conclusions(changes: Changes) -> list[Conclusion]:
    """The verdict, then each change, and then the warnings."""
    warnings = [Conclusion(f"Warning: {warning}", tone="caveat") for warning in changes.warnings]
    return [Conclusion(verdict(changes), "changes", "bad" if changes.regressed else ""), *notes(changes), *warnings]


def verdict(changes: Changes) -> str:
    since = f"the baseline of {moment(changes.since)}" if changes.since else "the baseline"
    if changes.regressed:
        names = dict.fromkeys(change.strategy for change in changes.changes if change.kind.is_regression)
        return f"Regression since {since}, in {listing(names)}."
    if not changes.verdicts_compared:
        return f"Nothing could be compared with {since}."
    verdicts, left_out = count(changes.verdicts_compared, "verdict"), changes.times_not_compared
    if left_out and not changes.times_compared:
        return f"Times could not be compared with {since}. Of {verdicts}, none has regressed."
    said = f"No regression since {since}: {verdicts} and {count(changes.times_compared, 'time')} compared"
    said += f", at a threshold of {changes.threshold:g}%."
    return f"{said} {count(left_out, 'time')} could not be compared." if left_out else said


def notes(changes: Changes) -> list[Conclusion]:
    groups: dict[tuple[Kind, str], list[Change]] = defaultdict(list)
    for change in sorted(changes.changes, key=lambda each: (list(Kind).index(each.kind), game_order(each.game))):
        groups[change.kind, change.strategy if change.kind not in (Kind.NEW, Kind.GONE) else ""].append(change)
    return [
        Conclusion(_sentence(group), tone="bad" if group[0].kind.is_regression else "") for group in groups.values()
    ]


def _sentence(group: list[Change]) -> str:
    kind, name, old, new = group[0].kind, group[0].strategy, group[0].before, group[0].after
    games = listing(dict.fromkeys(change.game for change in group if change.game))
    if not (old and new):
        return f"{'Not in the baseline' if new else 'In the baseline, but not in this run'}: {_unmatched(group)}."
    if kind in (Kind.SLOWER, Kind.FASTER):
        return f"{name} is {kind} on {games}{_speed(group)}."
    if kind in (Kind.MORE_STEPS, Kind.FEWER_STEPS):
        return f"{name} takes {kind} a move: {listing(map(_steps, group), len(group))}."
    if kind in (Kind.BROKEN, Kind.FIXED, Kind.OTHER_VERDICT):
        if new.game is None:
            return f"{name} was {old.verdict}, and its file no longer loads ({new.verdict})."
        return f"{name} went from {old.verdict} to {new.verdict} on {games}."
    figures = (f"from {_figure(kind, each.before)} to {_figure(kind, each.after)} on {each.game}" for each in group)
    return f"{name} {'visits' if kind in (Kind.MORE_NODES, Kind.FEWER_NODES) else 'is'} {kind}: {listing(figures, 3)}."


def _figure(kind: Kind, row: Row | None) -> str:
    assert row is not None
    if kind in (Kind.WEAKER, Kind.STRONGER):
        return f"{rating(row.elo.median)} Elo" if row.elo else "no rating"
    if kind in (Kind.LESS_ACCURATE, Kind.MORE_ACCURATE) and row.accuracy:
        return share(row.accuracy.median)
    return whole(row.nodes)


def _steps(change: Change) -> str:
    assert change.steps is not None
    workload, was, now = change.steps
    return f"from {was:,.1f} to {now:,.1f} ({now / was - 1:+.1%}) on {change.game} {workload}".rstrip()


def _unmatched(group: list[Change]) -> str:
    """Any that is at fault comes first, and says so."""
    games: dict[tuple[str, str], list[str]] = defaultdict(list)
    for change in group:
        fault = f", {change.after.verdict}" if change.after and change.after.verdict.is_fault else ""
        games[change.strategy, fault].append(change.game or "no game")
    return listing(
        f"{name} ({found[0] if len(found) == 1 else count(len(found), 'game')}{fault})"
        for (name, fault), found in sorted(games.items(), key=lambda item: not item[0][1])
    )


def _speed(group: list[Change]) -> str:
    measured = [(change.ratio, change) for change in group if change.ratio]
    ratio, change = (max if group[0].kind is Kind.SLOWER else min)(measured, key=lambda pair: pair[0].median)
    where = f" on {change.game}" if len(group) > 1 else ""
    if change.after and change.after.slower_than:
        return f": it now passes the timing cap{where}, at over {times(ratio.median)} its old time"
    return f": {times(ratio.median)} its old time{where} ({times_range(ratio)}), allowing for the machine's speed"
