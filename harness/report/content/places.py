"""Sentences about tiers: who is first in a contest, and where one strategy stands."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from harness.report.content import encodings, playing
from harness.report.content.contests import Contest, Entry
from harness.report.content.leaderboard import Leaderboard
from harness.report.content.numbers import duration, first_and_last, listing, rating, round_duration, times
from harness.report.content.parts import Conclusion
from harness.report.content.ranks import By
from harness.report.content.words import slug, task_words
from harness.terms import Task
from strategies import CHESS


def _first_tier(contest: Contest, best: str, noun: str) -> str:
    """`On 3x3, a is the fastest win check`, or `On 3x3, a and b tie as the fastest win checks`."""
    names = contest.winners()
    verb = f"is the {best} {noun}" if len(names) == 1 else f"tie as the {best} {noun}s"
    return f"On {contest.title}, {listing(names, 3)} {verb}"


def _fastest_in(leaderboard: Leaderboard, contest: Contest) -> str:
    """One that is at fault may be faster still."""
    any_faulty = any(each.task == contest.task for each in leaderboard.faulty)
    return _first_tier(contest, "fastest", task_words(contest.task).noun) + " that made no mistake" * any_faulty


def after_setup(entry: Entry) -> str:
    return f", after {duration(entry.row.setup_seconds or 0, 2)} of set-up" if entry.setup_note else ""


def winners(leaderboard: Leaderboard) -> list[Conclusion]:
    """In brief, for each task and then for strength."""
    said = []
    for contest in leaderboard.featured_contests:
        if len(ranked := contest.ranked()) > 1:
            setup = after_setup(ranked[0]) if len(contest.winners()) == 1 else ""
            said.append(Conclusion(f"{_fastest_in(leaderboard, contest)}{setup}.", contest.anchor))
    return [*said, *strongest(leaderboard)]


def fastest(leaderboard: Leaderboard) -> Iterator[Conclusion]:
    """For each task: who is first on which games, the figures of the featured one, and who passed the cap."""
    for featured in leaderboard.featured_contests:
        said = _firsts(leaderboard.timed_contests(featured.task))
        if len(ranked := featured.ranked()) > 1:
            first, last = ranked[0], ranked[-1]
            gap = f"; {last.name} takes {times(last.behind)} as long" if last.row.rank != 1 else ""
            at = "at" if len(featured.winners()) == 1 else "near"
            said.append(f"{_fastest_in(leaderboard, featured)}, {at} {first.pace}{gap}.")
        capped = defaultdict(list)
        for contestant in leaderboard.contestants_at(featured.task):
            if entry := next((each for each in leaderboard.entries(contestant) if each.row.slower_than), None):
                capped[entry.contest].append(contestant.name)
        if parts := [f"{listing(capped[each])} on {each.game}" for each in leaderboard.contests if each in capped]:
            said.append(f"Past the timing cap: {'; '.join(parts)}.")
        if said:
            yield Conclusion(" ".join(said), featured.anchor)


def _firsts(every_contest: Sequence[Contest]) -> list[str]:
    contests = [contest for contest in every_contest if len(contest.ranked()) > 1]
    if len(contests) < 2:
        return []
    won = defaultdict(list)
    for contest in contests:
        for name in contest.winners():
            won[name].append(contest)
    most = max(map(len, won.values()))
    leaders = [name for name in won if len(won[name]) == most]
    games = f"{most} of {len(contests)}" if most < len(contests) else "both" if most == 2 else f"all {most}"
    games += " games that have a ranked rival" if len(contests) < len(every_contest) else " games"
    if len(leaders) == 1 and (tied := sum(len(each.winners()) > 1 for each in won[leaders[0]])):
        games += f", {tied} of them in a tie" if tied < most else ", in a tie"
    verb = "ranks" if len(leaders) == 1 else "each rank"
    said = [f"Among {task_words(contests[0].task).noun}s, {listing(leaders)} {verb} first on {games}."]
    by_games = defaultdict(list)
    for name in sorted(won, key=lambda name: -len(won[name]))[len(leaders) :]:
        by_games[listing((each.title for each in won[name]), 3)].append(name)
    if others := [f"{listing(names, 3)} on {titles}" for titles, names in by_games.items()]:
        said.append(f"Also first: {'; '.join(others[:3])}{'; and others' if others[3:] else ''}.")
    return said


def strongest(leaderboard: Leaderboard) -> Iterator[Conclusion]:
    """On the largest board, unless all tie."""
    for contest in leaderboard.played_contests[-1:]:
        ranked, tied = contest.ranked(), len(contest.winners())
        if 0 < tied < len(ranked) and (elo := ranked[0].row.elo):
            at = f", at {rating(elo.median)} Elo" if tied == 1 else ""
            yield Conclusion(f"{_first_tier(contest, 'strongest', 'selector')}{at}.", contest.anchor)


def shortest(leaderboard: Leaderboard) -> Iterator[Conclusion]:
    """The codecs on the smallest and the largest board, and for chess."""
    contests = [contest for contest in encodings.contests(leaderboard) if len(contest.ranked()) > 1]
    boards = [contest for contest in contests if contest.game != CHESS.name]
    for contest in *first_and_last(boards), *contests[len(boards) :]:
        first, *_, last = contest.ranked()
        said = f"{_first_tier(contest, 'shortest', 'encoding')}, at a mean of {first.row.bits:,.1f} bits"
        if len(contest.winners()) == 1 and encodings.kept(first):
            said += f", keeping {encodings.kept(first)}"
        if last.row.rank != 1:
            said += f"; {last.name} takes {last.row.bits:,.1f}"
        yield Conclusion(f"{said}, and the floor is {encodings.sample(contest).floor_bits:,.1f}.", contest.anchor)


def lead_changes(leaderboard: Leaderboard) -> Iterator[Conclusion]:
    """Along each series, the longest stretches of games on which some strategy is always first."""
    for series, contests in leaderboard.series(Task.WIN_CHECK).items():
        stretches: list[tuple[set[str], list[str]]] = []
        for contest in filter(Contest.winners, contests):
            if stretches and stretches[-1][0].intersection(contest.winners()):
                stretches[-1][0].intersection_update(contest.winners())
                stretches[-1][1].append(contest.title)
            else:
                stretches.append((set(contest.winners()), [contest.title]))
        if series and len(stretches) > 1:
            parts = (f"{listing(sorted(names))} on {' to '.join(first_and_last(games))}" for names, games in stretches)
            said = f"With {series}, the lead changes as the board grows: {', then '.join(parts)}."
            yield Conclusion(said, slug("time", Task.WIN_CHECK, series))


def standings(entries: Sequence[Entry]) -> list[str]:
    """Where one strategy, which is "it", stands on the smallest and the largest game that ranked it."""
    measured = [entry for entry in entries if (entry.row.seconds or entry.row.bits) and not entry.contest.is_played]
    ranked = [entry for entry in measured if entry.row.rank or entry.row.accuracy_rank]
    said = [*map(_standing, first_and_last(ranked)), *play(entries)]
    for row in [entry.row for entry in entries if entry.row.slower_than][:1]:
        said.append(f"On {row.game} it takes over {round_duration(row.slower_than or 0)}, past the timing cap.")
    return said


def play(entries: Sequence[Entry]) -> list[str]:
    """How a selector did on the largest board that it played, if any."""
    played = [entry for entry in entries if entry.contest.is_played and (entry.row.accuracy or entry.row.elo)]
    return [playing.standing(entry) for entry in played[-1:]]


def _standing(entry: Entry) -> str:
    row, ranked, there = entry.row, entry.contest.ranked(), f"On {entry.contest.title} it"
    if row.bits:
        return f"{there} ranks {entry.place()} at {row.bits:,.1f} bits a position."
    if not row.rank:
        return f"{there} ranks {entry.place(By.ACCURACY)} for accuracy, at {entry.pace}."
    if len(ranked) == 1:
        return f"{there} takes {entry.pace}, with no ranked rival."
    gap = f", {times(entry.behind)} the time of {ranked[0].name}" if row.rank != 1 else ""
    return f"{there} ranks {entry.place()} at {entry.pace}{gap}."
