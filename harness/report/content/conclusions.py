"""What a run showed, in plain sentences. Each says no more than the ranks and intervals support."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from harness.report.content import encodings, explanation, growth, places, playing, solving, win_checks
from harness.report.content.contests import ContestantResults, cost, game_order
from harness.report.content.leaderboard import Leaderboard
from harness.report.content.numbers import count, listing, moment, share
from harness.report.content.parts import Conclusion
from harness.report.content.rankings import noise_effect
from harness.report.content.words import task_words
from harness.terms import Clock, Coverage, Verdict

_MOST_OF_A_KIND = 5
_MOST_OPENING_SENTENCES = 3


def answer(leaderboard: Leaderboard, first: Sequence[Conclusion] = ()) -> list[Conclusion]:
    """The few short sentences that open the page. The winners are named where there is room."""
    opening = [*first, *unfinished(leaderboard), *_mine_in_brief(leaderboard)]
    closing = [*islice(win_checks.other_winners(leaderboard), 1), *at_fault(leaderboard)]
    room = max(0, _MOST_OPENING_SENTENCES - len(opening) - len(closing))
    return [*opening, *places.winners(leaderboard)[:room], *closing]


def conclusions(leaderboard: Leaderboard) -> list[Conclusion]:
    """All of them, the most pressing first. To add a kind of conclusion, add its function here."""
    makers = (
        unfinished,
        mine,
        _correctness,
        _faults_of_ours,
        places.fastest,
        win_checks.other_winners,
        places.strongest,
        places.lead_changes,
        growth.orders,
        growth.claims,
        solving.savings,
        places.shortest,
        encodings.claims,
        caveats,
    )
    return [conclusion for make in makers for conclusion in make(leaderboard)]


def unfinished(leaderboard: Leaderboard) -> Iterator[Conclusion]:
    if leaderboard.results.partial:
        yield Conclusion("This run is partial: it was stopped before its end.", tone="caveat")
    if not leaderboard.contestants:
        yield Conclusion("No strategy was judged.", tone="caveat")


def _about(contestant: ContestantResults, text: str, link: str = "") -> Conclusion:
    """In the tone of its verdict. `link` serves where there is no fault to show."""
    if contestant.verdict is Verdict.CORRECT:
        return Conclusion(text, link or contestant.anchor, "good")
    is_mild = contestant.is_fallible or contestant.verdict is Verdict.UNSUPPORTED
    return Conclusion(text, contestant.fault_anchor, "caveat" if is_mild else "bad")


def mine(leaderboard: Leaderboard) -> Iterator[Conclusion]:
    """The user's verdicts and places, then why their checks cost what they do, and what was not judged."""
    own = leaderboard.own
    for each in own[:_MOST_OF_A_KIND]:
        entries = leaderboard.entries(each)
        said = " ".join([_verdict(each), *places.standings(entries)])
        yield _about(each, said, next((entry.contest.anchor for entry in entries if entry.rank()), ""))
    if rest := Counter(contestant.verdict for contestant in own[_MOST_OF_A_KIND:]):
        tally = listing(f"{number:,} {verdict}" for verdict, number in rest.most_common())
        yield Conclusion(f"The rest of yours: {tally}.", "strategies")
    for each in [each for each in own if each.verdict is Verdict.CORRECT][:_MOST_OF_A_KIND]:
        if said := win_checks.account(leaderboard, each):
            yield Conclusion(said, each.anchor)
    for notice in leaderboard.results.notices:
        yield Conclusion(f"{notice.source}: {notice.text}", tone="caveat")


def _mine_in_brief(leaderboard: Leaderboard) -> Iterator[Conclusion]:
    own = leaderboard.own
    if len(own) <= 2:
        yield from (_in_brief(leaderboard, each) for each in own)
    elif faulty := [each.name for each in own if each.verdict.is_fault]:
        yield _about(own[0], f"Of your {len(own):,} strategies, {listing(faulty, 3)} did not pass every check.")
    else:
        passed = sum(each.verdict is Verdict.CORRECT for each in own)
        yield _about(own[0], f"{passed:,} of your {len(own):,} strategies passed every check.", "strategies")


def _in_brief(leaderboard: Leaderboard, contestant: ContestantResults) -> Conclusion:
    entries = leaderboard.entries(contestant)
    if contestant.verdict is not Verdict.CORRECT:
        rated = [playing.standing(entry) for entry in entries if entry.row.elo and contestant.is_fallible]
        return _about(contestant, " ".join([_verdict(contestant), *rated[-1:]]))
    said = "was right in every case we tried" if contestant.rests_on_a_sample else "is right in every case"
    for row in reversed(contestant.rows):
        if short := explanation.shortfall(row):
            return _about(contestant, f"{contestant.name} {said}, but on {row.game} it answered {short}.")
    play = "".join(f" {sentence}" for sentence in places.play(entries))
    timed = [entry for entry in entries if entry.behind and len(entry.contest.ranked()) > 1]
    timed = [entry for entry in timed if entry.contest.task in leaderboard.timed_tasks and not entry.contest.is_played]
    if entry := min(timed, key=lambda entry: entry.contest not in leaderboard.featured_contests, default=None):
        said += f", and ranks {entry.place()} for speed on {entry.contest.title}{places.after_setup(entry)}"
        play += win_checks.setback(entry.row)
    return _about(contestant, f"{contestant.name} {said}.{play}", entry.contest.anchor if entry else "")


def _verdict(contestant: ContestantResults) -> str:
    return f"{contestant.name} {_passed(contestant) if contestant.verdict is Verdict.CORRECT else _fault(contestant)}."


def _passed(contestant: ContestantResults) -> str:
    rows = [row for row in contestant.rows if row.verdict is Verdict.CORRECT]
    proven = [row.game or "" for row in rows if row.coverage is Coverage.EXHAUSTIVE]
    sampled = [row.game or "" for row in rows if row.coverage is not Coverage.EXHAUSTIVE]
    parts = [f"is right in every case on {listing(proven, 3)}"] if proven else []
    if sampled:
        others = count(len(sampled), "other game" if proven else "game")
        parts.append(f"passed a sample of cases on {listing(sampled) if len(sampled) <= 2 else others}")
    short = [row for row in rows if explanation.shortfall(row)]
    reach = f", from {short[-1].reach}" + f" on {short[-1].game}" * (len(sampled) > 1) if short else ""
    return ", and ".join(parts) + reach


def _fault(contestant: ContestantResults) -> str:
    row = contestant.main_row
    if row.verdict is Verdict.UNSUPPORTED:
        return "could not be judged"
    if row.game is None:
        return "could not be loaded" if row.verdict is Verdict.CRASHED else "timed out while loading"
    if contestant.is_fallible and (right := explanation.accuracy(row)):
        erred_on = (each for each in contestant.rows if each.verdict is Verdict.WRONG)
        unbeaten = listing(each.game or "" for each in erred_on if explanation.never_loses(each))
        return f"{right} on {row.game}{unbeaten and f', and never loses from the empty board of {unbeaten}'}"
    if row.verdict is Verdict.WRONG and row.failures:
        extent = f"{row.failures:,} of {count(row.cases, 'case')} ({share(row.failures, row.cases)})"
        return f"is wrong: on {row.game} it fails {extent}"
    return f"{explanation.FAULTS[row.verdict]} on {row.game}"


def at_fault(leaderboard: Leaderboard) -> Iterator[Conclusion]:
    """How many are, unless the only one is the user's, which has a sentence of its own."""
    faulty = leaderboard.faulty
    if not faulty or (len(faulty) == 1 and faulty[0].mine):
        return
    broken, fallible = [each for each in faulty if not each.is_fallible], [each for each in faulty if each.is_fallible]
    parts = [listing((each.name for each in broken), 3)] if broken else []
    if fallible:
        who = f"{fallible[0].name}, which misses" if len(fallible) == 1 else f"{len(fallible):,} selectors that miss"
        parts.append(f"{who} the best move at times")
    are_wrong = "is wrong" if len(faulty) == 1 else "are wrong"
    verb = are_wrong if all(each.verdict is Verdict.WRONG for each in faulty) else "did not pass"
    said = f"{len(faulty):,} of {count(len(leaderboard.judged), 'strategy', 'strategies')} {verb}"
    yield Conclusion(f"{said}: {', and '.join(parts)}.", (broken or fallible)[0].fault_anchor)


def _correctness(leaderboard: Leaderboard) -> Iterator[Conclusion]:
    judged = leaderboard.judged
    passed = [each for each in judged if each.verdict is Verdict.CORRECT]
    if len(judged) == 1 and passed and not passed[0].mine:
        yield Conclusion(_verdict(passed[0]), passed[0].anchor)
    if len(judged) < 2:
        return
    who = "All" if passed == judged else f"{len(passed):,} of" if passed else "None of"
    said = f"{who} {len(judged):,} strategies passed every check."
    if short := [row for each in passed for row in each.rows if explanation.shortfall(row)]:
        games, names = dict.fromkeys(row.game or "" for row in short), dict.fromkeys(row.strategy for row in short)
        said += f" But on {listing(games, 3)}, {listing(names, 3)} left positions unanswered."
    if any(each.rests_on_a_sample for each in passed):
        said += " Where there are too many cases to try them all, that rests on a sample."
    yield Conclusion(said, "strategies")


def _faults_of_ours(leaderboard: Leaderboard) -> Iterator[Conclusion]:
    built_in = [each for each in leaderboard.faulty if not each.mine]
    for each in [each for each in built_in if not each.is_fallible][:_MOST_OF_A_KIND]:
        yield Conclusion(_verdict(each), each.fault_anchor)
    if fallible := [each for each in built_in if each.is_fallible]:
        opening = [f"{len(fallible):,} built-in selectors miss the best move at times."] if len(fallible) > 1 else []
        yield Conclusion(" ".join([*opening, *map(_verdict, fallible[:_MOST_OF_A_KIND])]), fallible[0].fault_anchor)


def caveats(leaderboard: Leaderboard) -> Iterator[Conclusion]:
    rows = leaderboard.results.results
    if noisy := [each for each in leaderboard.results.controls if each.noisy and each.task in leaderboard.timed_tasks]:
        games = listing(sorted({control.game for control in noisy}, key=game_order))
        said = f"The machine was too noisy to rank finely on {games}. There, {noise_effect(*noisy)}."
        yield Conclusion(said, "controls", "caveat")
    if reused := [row for row in rows if row.reused]:  # releases up to 1.1 did that
        tasks = listing(dict.fromkeys(task_words(row.task).title.lower() for row in reused if row.task))
        since = moment(min(row.reused or "" for row in reused))
        yield Conclusion(f"The {tasks} were not timed again. Their times are reused from {since}.", "method")
    if names := dict.fromkeys(row.strategy for row in rows if row.clock is Clock.WALL):
        said = f"The wall clock, not CPU time, was used for {listing(names)}, because of threads or waiting."
        yield Conclusion(said, "method", "caveat")
    if len(machines := {row.machine or leaderboard.results.environment.machine for row in rows if cost(row)}) > 1:
        said = f"Times come from {len(machines)} machines. They are never ranked or fitted across machines."
        yield Conclusion(said, "method", "caveat")
