"""What a run showed, in plain sentences. Each says no more than the ranks and intervals support."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from harness.report.content import encodings, growth
from harness.report.content.explanation import score
from harness.report.content.leaderboard import Contest, ContestantResults, Leaderboard, cost, game_order
from harness.report.content.numbers import count, duration, first_and_last, listing, round_duration, share, times
from harness.report.content.task_words import task_words
from harness.results import Row
from harness.terms import Clock, Coverage, Task, Verdict

_MOST_OF_A_KIND = 5


@dataclass(frozen=True)
class Conclusion:
    text: str
    section: str = ""
    """The anchor of the part of the page that holds the evidence."""
    mine: bool = False
    caveat: bool = False

    @property
    def parts(self) -> tuple[str, str]:
        """The first sentence, which is written to stand alone, and the rest."""
        lead, stop, rest = self.text.partition(". ")
        return lead + stop.strip(), rest


def conclusions(leaderboard: Leaderboard) -> list[Conclusion]:
    """Most pressing first. To add a kind of conclusion, add a generator here."""
    makers = _partial, _mine, _correctness, _fastest, _growth, _claims, _nodes, _encodings, _caveats
    return [conclusion for make in makers for conclusion in make(leaderboard)]


def _partial(leaderboard: Leaderboard) -> Iterator[Conclusion]:
    if leaderboard.results.partial:
        yield Conclusion(
            "This run is partial. It was stopped before its end, and shows what was done by then.", caveat=True
        )
    if not leaderboard.contestants:
        yield Conclusion("No strategy was judged.", caveat=True)


def _mine(leaderboard: Leaderboard) -> Iterator[Conclusion]:
    mine = [contestant for contestant in leaderboard.contestants if contestant.mine]
    for contestant in mine[:_MOST_OF_A_KIND]:
        if contestant.verdict is not Verdict.CORRECT:
            said, section = f"{_fault(contestant)}.", "faults"
        elif contestant.task == Task.ENCODING:
            said, section = f"{_passed(contestant)}.{encodings.places(leaderboard, contestant.name)}", "encodings"
        else:
            said, section = f"{_passed(contestant)}.{_places(leaderboard, contestant)}", "rankings"
        yield Conclusion(f"{contestant.name} (yours) {said}", section, mine=True)
    if rest := Counter(contestant.verdict for contestant in mine[_MOST_OF_A_KIND:]):
        tally = listing(f"{number:,} {verdict}" for verdict, number in rest.most_common())
        yield Conclusion(f"The rest of yours: {tally}.", "strategies", mine=True)


def _passed(contestant: ContestantResults) -> str:
    rows = [row for row in contestant.rows if row.verdict is Verdict.CORRECT]
    proven = [row.game or "" for row in rows if row.coverage is Coverage.EXHAUSTIVE]
    sampled = [row.game or "" for row in rows if row.coverage is not Coverage.EXHAUSTIVE]
    parts = [f"is right in every case on {listing(proven, 3)}"] if proven else []
    if sampled:
        others = count(len(sampled), "other game" if proven else "game")
        parts.append(f"passed a sample of cases on {listing(sampled) if len(sampled) <= 2 else others}")
    return ", and ".join(parts)


def _places(leaderboard: Leaderboard, contestant: ContestantResults) -> str:
    """Its place on the smallest and the largest game that it was ranked on."""
    contests = leaderboard.contests_at(contestant.task)
    entries = [(contest, row) for contest in contests if (row := contest.row_of(contestant.name))]
    ranked = [(contest, row) for contest, row in entries if row.rank and row.seconds]
    said = [_place(leaderboard, contest, row) for contest, row in first_and_last(ranked)]
    capped = next((row for _, row in entries if row.slower_than), None)
    if capped and capped.slower_than:
        said.append(f"On {capped.game} it takes over {round_duration(capped.slower_than)}, past the timing cap.")
    return "".join(f" {sentence}" for sentence in said)


def _place(leaderboard: Leaderboard, contest: Contest, row: Row) -> str:
    time = f"{duration(cost(row) or 0)} a {task_words(contest.task).unit}"
    if len(contest.ranked) == 1:
        return f"On {contest.title} it takes {time}, with no ranked rival."
    verb = "shares rank" if leaderboard.placing(row, contest.rows).tied else "ranks"
    best = contest.ranked[0]
    gap = f", {times(row.ratio.median)} the time of {best.strategy}" if row.ratio and row.rank != 1 else ""
    return f"On {contest.title} it {verb} {row.rank} of {len(contest.ranked)} at {time}{gap}."


def _fault(contestant: ContestantResults) -> str:
    row = contestant.main_row
    if row.verdict is Verdict.UNSUPPORTED:
        return "could not be judged"
    if row.game is None:
        return "could not be loaded" if row.verdict is Verdict.CRASHED else "timed out while loading"
    if row.verdict is not Verdict.WRONG:
        return f"{'crashed' if row.verdict is Verdict.CRASHED else 'timed out'} on {row.game}"
    if right := score(row):
        return f"is wrong at times: {right} of its {row.cases:,} moves on {row.game} were right"
    if not row.failures:
        return f"is wrong on {row.game}"
    extent = f"{row.failures:,} of {count(row.cases, 'case')} ({share(row.failures, row.cases)})"
    return f"is wrong: on {row.game} it fails {extent}"


def _correctness(leaderboard: Leaderboard) -> Iterator[Conclusion]:
    judged = [contestant for contestant in leaderboard.contestants if contestant.verdict is not Verdict.UNSUPPORTED]
    right = len(judged) - len(leaderboard.faulty)
    built_in = [contestant for contestant in leaderboard.faulty if not contestant.mine]
    said = [f"{contestant.name} {_fault(contestant)}." for contestant in built_in[:_MOST_OF_A_KIND]]
    if len(judged) > 1:
        who = f"All {right:,}" if right == len(judged) else f"{f'{right:,}' if right else 'None'} of {len(judged):,}"
        said.insert(0, f"{who} strategies passed every check.")
    elif right and not judged[0].mine:
        said.append(f"{judged[0].name} {_passed(judged[0])}.")
    if said:
        yield Conclusion(" ".join(said), "faults" if leaderboard.faulty else "strategies")


def _fastest(leaderboard: Leaderboard) -> Iterator[Conclusion]:
    for task in leaderboard.timed_tasks:
        contests = [contest for contest in leaderboard.contests_at(task) if len(contest.ranked) > 1]
        said = []
        if len(contests) > 1:
            said.append(_wins(task, contests, uncontested=len(contests) < len(leaderboard.contests_at(task))))
        if contests and (featured := leaderboard.featured_contest(task)):
            said.append(_win(featured))
        if said := [*said, *_capped(leaderboard, task)]:
            yield Conclusion(" ".join(said), "rankings")


def _capped(leaderboard: Leaderboard, task: Task) -> Iterator[str]:
    """Where each strategy first became too slow to time."""
    first = {
        row.strategy: contest.game
        for contest in reversed(leaderboard.contests_at(task))
        for row in contest.rows
        if row.slower_than
    }
    games = sorted(set(first.values()), key=game_order)
    if parts := [f"{listing(sorted(name for name in first if first[name] == game))} on {game}" for game in games]:
        yield f"Past the timing cap: {'; '.join(parts)}."


def _win(contest: Contest) -> str:
    winners, last, kind = contest.winners, contest.ranked[-1], task_words(contest.task).noun
    if not winners:
        return f"No {kind} on {contest.title} ranks first."
    time = f"{duration(cost(winners[0]) or 0)} a {task_words(contest.task).unit}"
    if len(winners) == 1:
        said = f"The fastest {kind} on {contest.title} is {winners[0].strategy}, at {time}"
    else:
        said = f"On {contest.title}, {listing(row.strategy for row in winners)} tie as fastest {kind}, near {time}"
    gap = f"; {last.strategy} takes {times(last.ratio.median)} as long" if last.ratio and last.rank != 1 else ""
    return f"{said}{gap}."


def _wins(task: Task, contests: list[Contest], uncontested: bool) -> str:
    firsts = Counter(row.strategy for contest in contests for row in contest.winners)
    if not firsts:
        return f"No {task_words(task).noun} ranks first on any game."
    most = max(firsts.values())
    leaders = [name for name, number in firsts.items() if number == most]
    every = "both games" if most == 2 else f"all {most} games"
    games = f"{most} of {len(contests)} games" if most < len(contests) else every
    games += " that have a ranked rival" if uncontested else ""
    tied = sum(len(each.winners) > 1 for each in contests if leaders[0] in (row.strategy for row in each.winners))
    ties = "" if not tied or len(leaders) > 1 else f", {tied} of them in a tie" if tied < most else ", in a tie"
    verb = "ranks" if len(leaders) == 1 else "each rank"
    others = [
        f"{name} on {listing((each.title for each in contests if name in (row.strategy for row in each.winners)), 3)}"
        for name, number in firsts.most_common()
        if number < most
    ]
    also = f" Also first: {'; '.join(others[:3])}{'; and others' if others[3:] else ''}." if others else ""
    return f"Among {task_words(task).noun}s, {listing(leaders)} {verb} first on {games}{ties}.{also}"


def _growth(leaderboard: Leaderboard) -> Iterator[Conclusion]:
    for series in leaderboard.results.series:
        if said := growth.summary(leaderboard, series):
            yield Conclusion(said, "growth")


def _claims(leaderboard: Leaderboard) -> Iterator[Conclusion]:
    for contestant in leaderboard.contestants:
        if said := growth.claim_beside_measurement(leaderboard, contestant):
            yield Conclusion(said, "growth", mine=contestant.mine)


def _nodes(leaderboard: Leaderboard) -> Iterator[Conclusion]:
    for contest in leaderboard.contests_at(Task.MOVE_SELECTION):
        counted = sorted(((row.nodes, row.strategy) for row in contest.ranked if row.nodes), reverse=True)
        if len(counted) > 1:
            (most, first), *rest = counted
            others = listing((f"{name} {nodes:,}" for nodes, name in rest), 6)
            yield Conclusion(
                f"To choose a move on {contest.game}, {first} visits {count(most, 'node')}. The others: {others}.",
                "search",
            )
            return


def _encodings(leaderboard: Leaderboard) -> Iterator[Conclusion]:
    return (Conclusion(said, "encodings") for said in encodings.sentences(leaderboard))


def _caveats(leaderboard: Leaderboard) -> Iterator[Conclusion]:
    if noisy := [control for control in leaderboard.results.controls if control.noisy]:
        games = listing(dict.fromkeys(control.game for control in noisy))
        yield Conclusion(
            f"The machine was too noisy to rank finely on {games}. A strategy timed against itself did not agree "
            f"closely, so gaps of up to {max(control.least_gap for control in noisy):.0%} count as ties there. "
            "Run again on a quieter machine.",
            "method",
            caveat=True,
        )
    if names := [each.name for each in leaderboard.contestants if any(row.clock is Clock.WALL for row in each.rows)]:
        said = f"The wall clock, not CPU time, was used for {listing(names)}, because of threads or waiting."
        yield Conclusion(said, "method", caveat=True)
    machines = {leaderboard.machine_of(row) for row in leaderboard.results.results if cost(row)}
    if len(machines) > 1:
        said = f"Times come from {len(machines)} machines. They are never ranked or fitted across machines."
        yield Conclusion(said, "method", caveat=True)
