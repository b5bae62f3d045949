"""What a tournament found, in sentences with no markup."""

from collections import defaultdict
from itertools import pairwise

from harness.report.content import numbers
from harness.report.content.numbers import elo, elo_range
from harness.report.content.parts import Conclusion
from harness.results import Interval
from harness.settings import MEAN_OVERRUN
from harness.tournament_results import Pairing, Sprt, TournamentResults

_MOST_COMPARISONS = 6


def conclusions(results: TournamentResults) -> list[Conclusion]:
    said = [Conclusion(sentence) for sentence in (headline(results), *comparisons(results))]
    return said + [Conclusion(sentence, tone="caveat") for sentence in caveats(results)]


def conditions(results: TournamentResults) -> str:
    who = "for each pair" if results.against is None else f"against {results.against}"
    return (
        f"{numbers.count(len(results.games), 'game')}: {numbers.count(results.openings, 'opening')} from both "
        f"sides {who}, with {numbers.round_duration(results.move_time)} a move and a forfeit after "
        f"{numbers.round_duration(results.move_limit or results.move_time)}."
    )


def progress(test: Sprt) -> str:
    most = round(test.bound, 2) - 0.01  # a ratio just short of the bound must not be rounded up to it
    llr = max(-most, min(test.llr, most))
    return (
        f"After {numbers.count(2 * sum(test.pairs), 'game')}, the log-likelihood ratio is {llr:+.2f}. "
        f"The test ends at {-test.bound:+.2f} (not stronger) or {test.bound:+.2f} (stronger)."
    )


def headline(results: TournamentResults) -> str:
    if len(results.players) == 2 and (twins := _twins(results)):
        return _same_moves(twins[0])
    if results.sprt:
        return _answer(results, results.sprt)
    if not any(each.separated for each in results.pairings):
        return "These games do not show that any player is stronger than another."
    if results.against:
        return _against(results, results.against)
    first = [each.strategy for each in results.players if each.rank == results.players[0].rank]
    if len(first) == 1:
        return f"{first[0]} is the strongest."
    return f"These games cannot say which is the strongest of {numbers.listing(first)}."


def comparisons(results: TournamentResults) -> list[str]:
    """How each player compares with the next, or with the one that all played. In a large field, only the user's."""
    twins = _twins(results)
    if len(results.players) == 2 and (twins or results.sprt):
        return []
    neighbours = {*pairwise(each.strategy for each in results.players)}
    shown = [each for each in results.pairings if results.against or (each.strategy, each.opponent) in neighbours]
    if len(shown) > _MOST_COMPARISONS:
        own = {each.strategy for each in results.players if each.source or each.variant_of} - {results.against}
        shown = [each for each in shown if own & {each.strategy, each.opponent}]
    return [_same_moves(each) if each in twins else _comparison(each) for each in shown[:_MOST_COMPARISONS]]


def caveats(results: TournamentResults) -> list[str]:
    said, twins = [], _twins(results)
    if forfeited := [each.strategy for each in results.players if each.forfeits]:
        said.append(f"Forfeits count as losses, so {numbers.listing(forfeited)} may play better than rated.")
    if slow := [each.strategy for each in results.players if each.seconds > MEAN_OVERRUN * results.move_time]:
        said.append(f"On average, {numbers.listing(slow)} took longer for a move than the players were told.")
    if len(twins) == len(results.pairings):
        return said
    played = {each: (each.wins + each.draws + each.losses) // 2 for each in results.pairings}
    if repeated := [each.openings for each in results.pairings if each.openings < played[each]]:
        counts = " to ".join(f"{each:,}" for each in sorted({min(repeated), max(repeated)}))
        said.append(
            f"Openings or whole games were repeated. A repeat adds no evidence, so "
            f"{'each pair' if len(repeated) == len(played) else numbers.count(len(repeated), 'pair')} "
            f"had {counts} of the {results.openings:,} openings counted."
        )
    ranks = {each.strategy: each.rank for each in results.players}
    are_level = any(ranks[each.strategy] == ranks[each.opponent] for each in results.pairings if each not in twins)
    if results.games and all(game.result == results.games[0].result for game in results.games):
        what = {1: "won by X", 0: "drawn", -1: "won by O"}[results.games[0].result]
        said.append(f"Every game was {what}, so more openings are unlikely to separate these players.")
    elif are_level and not (repeated or results.sprt):
        said.append("Four times the --openings would about halve the intervals.")
    return said


def _twins(results: TournamentResults) -> list[Pairing]:
    """The pairs that played each of their games again, move for move, when they had changed sides."""
    played = defaultdict(list)
    for game in results.games:
        played[game.x, game.o].append(game.moves if game.forfeit is None else object())
    return [
        each
        for each in results.pairings
        if played[each.strategy, each.opponent] == played[each.opponent, each.strategy] != []
    ]


def _same_moves(pairing: Pairing) -> str:
    return f"{pairing.strategy} and {pairing.opponent} made the same moves in every game, so neither is stronger."


def _answer(results: TournamentResults, test: Sprt) -> str:
    (pairing,) = results.pairings
    tested, gap = pairing.strategy, pairing.elo
    if tested == results.against:
        tested, gap = pairing.opponent, Interval(-gap.median, -gap.high, -gap.low)
    measured = f"{elo(gap.median)} Elo ({elo_range(gap)}) after {numbers.count(len(results.games), 'game')}"
    if test.result == "undecided":
        advice = "the board has no more openings" if test.out_of_openings else "--resume with more --openings to go on"
        advice = "--resume to go on" if results.partial else advice
        return f"It is not known whether {tested} is stronger than {results.against}: {measured}; {advice}."
    if test.result == "stronger":
        return f"{tested} {_beyond(test.elo0)} {results.against}: {measured}."
    return f"{tested} {_short_of(test.elo1)} {results.against}: {measured}."


def _beyond(gap: float) -> str:
    """Accepting the larger gap shows only that the smaller one is too small."""
    if gap < 0:
        return f"is not {-gap:g} Elo weaker than"
    return f"is more than {gap:g} Elo stronger than" if gap else "is stronger than"


def _short_of(gap: float) -> str:
    if gap > 0:
        return f"is not stronger, by {gap:g} Elo or more, than"
    return f"is more than {-gap:g} Elo weaker than" if gap else "is weaker than"


def _against(results: TournamentResults, opponent: str) -> str:
    clear = [each for each in results.pairings if each.separated]
    weaker = [each.opponent for each in clear if each.strategy == opponent]
    stronger = [each.strategy for each in clear if each.opponent == opponent]
    parts = [f"{word} than {numbers.listing(who)}" for word, who in (("stronger", weaker), ("weaker", stronger)) if who]
    return f"{opponent} is {', and '.join(parts)}."


def _comparison(pairing: Pairing) -> str:
    gap = f"{elo(pairing.elo.median)} Elo ({elo_range(pairing.elo)})"
    if pairing.separated:
        return f"{pairing.strategy} is stronger than {pairing.opponent}: {gap}."
    if pairing.elo.low > 0:
        return f"{pairing.strategy} leads {pairing.opponent}: {gap}. Among so many pairs, that could be chance."
    return f"{pairing.strategy} and {pairing.opponent} are too close to call: {gap}."
