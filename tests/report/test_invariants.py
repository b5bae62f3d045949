"""What must hold of a report, whatever the results."""

import gzip
import math
import re
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from random import Random

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from harness.report import outline
from harness.report.content import numbers, playing, rankings
from harness.report.content.conclusions import answer, conclusions
from harness.report.content.leaderboard import Leaderboard
from harness.report.content.selection import Selection
from harness.report.content.table import Name
from harness.results import Interval, Results, load, unranked
from harness.stats import proportions, ranking, tiers
from harness.tasks.move_selection import accuracy
from harness.terms import Coverage, Verdict
from tests.report.records import MACHINE, SELECT, WIN, row, timing

NAMES, GAMES = ("ant", "bee", "cat", "doe", "elk", "scan"), ("3x3", "4x4", "8x8")
PLAYED = "8x8"
"""Selectors are rated there, and not ranked by time."""
VERDICTS = [*[Verdict.CORRECT] * 14, *Verdict]
ANY = settings(
    derandomize=True, max_examples=100, deadline=None, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
)


def with_accuracy(selector, rng):
    if not selector.seconds:
        return selector
    right = 60 if selector.verdict is Verdict.CORRECT else rng.choice([30, 50, 52, 59])
    return replace(
        selector, accuracy=proportions.wilson(right, 60), suite="s", suite_marks=("r" * right).ljust(60, "w")
    )


def with_ratings(rows, rng):
    elo = {
        each.strategy: rng.choice([-50, 900, 1000, 1080, 1500]) for each in rows if each.game == PLAYED and each.seconds
    }
    ranks = tiers.ranks({name: -elo[name] for name in elo}, lambda a, b: elo[a] - elo[b] > 150)

    def rated(each):
        rating = elo[each.strategy]
        return replace(
            each, rank=None, elo=Interval(rating, rating - 60, rating + 60), strength_rank=ranks[each.strategy]
        )

    return [rated(each) if each.game == PLAYED and each.seconds else each for each in rows]


@st.composite
def leaderboards(draw):
    """Win checks or selectors in a crowd, ranked as a run ranks them. Some rows are doubled, and some runs cut down."""
    rng, rows = Random(draw(st.integers(0, 10**6))), []
    task = draw(st.sampled_from([WIN, SELECT]))
    for name in draw(st.lists(st.sampled_from(NAMES), unique=True, min_size=1)):
        source = rng.choice([None, None, f"{name}.py"])
        for game in rng.sample(GAMES, rng.choice([1, 3, 3])):
            verdict, time = rng.choice(VERDICTS), timing(1e-6 * rng.choice([1, 1, 1.04, 1.08, 1.2, 3]), 0.01, rng)
            measured = rng.choice([*[time] * 6, {"slower_than": 2.0}, {}])
            measured = measured if verdict in (Verdict.CORRECT, Verdict.WRONG) else {}
            rows.append(row(name, game, task=task, source=source, verdict=verdict, **measured))
    barred = {name for name, _ in unranked(rows)}
    by_game = [{each.strategy: each for each in rows if each.game == game} for game in GAMES]
    rows = [each for own in by_game for each in ranking.ranked(own, own.keys() - barred, 0.05).values()]
    if task is SELECT:
        rows = with_ratings([*accuracy.ranked([with_accuracy(each, rng) for each in rows])], rng)
    rows += rng.sample(rows, rng.choice([0, 0, 1]))
    whole = Results(results=tuple(rows), environment=MACHINE, series={"k = n": GAMES})
    if only := draw(st.lists(st.sampled_from(NAMES), unique=True)) if rng.random() < 0.3 else ():
        return Leaderboard(Selection(only).of(whole), whole), whole
    return Leaderboard(whole), whole


def tables_of(leaderboard, contest):
    """The one in detail, and the one on the first screen."""
    if contest.is_played:
        return playing.tables(leaderboard, contest)[0], playing.standings(contest)
    return rankings.ranking(contest), rankings.standings(leaderboard, contest)


def figure(contest, own):
    """What the table's rank goes by, lower being better."""
    if contest.is_played:
        return -(own.elo if any(each.elo for each in contest.rows) else own.accuracy).median
    return own.bits or (own.seconds.median if own.seconds else math.inf)


@ANY
@given(leaderboards())
def test_no_table_or_chart_has_a_strategy_twice(drawn):
    leaderboard, _ = drawn
    parts = outline.outline(leaderboard)
    tables = [
        *outline.tables(parts),
        *(table for each in leaderboard.contests for table in tables_of(leaderboard, each)),
    ]
    listed = [[cell.text for line in table.rows for cell in line if isinstance(cell, Name)] for table in tables]
    listed += [[each.name.text for each in chart.series] for chart in outline.charts(parts, every=True)]
    assert all(len(names) == len(set(names)) for names in listed)


@ANY
@given(leaderboards())
def test_a_table_reads_as_a_ranking(drawn):
    assert_reads_as_a_ranking(drawn[0])


def test_the_ranks_of_a_release_that_had_no_tiers_are_drawn_as_tiers(tmp_path):
    stored = Path(__file__).parents[1] / "data" / "results-format-1.json.gz"
    (tmp_path / "results.json").write_bytes(gzip.decompress(stored.read_bytes()))
    assert_reads_as_a_ranking(Leaderboard(load(tmp_path)))
    old = zip(NAMES, (1, 2, 2.1, 2.11, 2.2, 4), (1, 2, 3, 2, 4, 6), strict=True)
    rows = tuple(row(name, time=time, rank=rank) for name, time, rank in old)
    leaderboard = Leaderboard(Results(results=rows, environment=MACHINE))
    assert [(each.name, each.row.rank) for each in leaderboard.contests[0].entries] == [
        *zip(NAMES, (1, 2, 3, 3, 5, 6), strict=True)
    ]


def assert_reads_as_a_ranking(leaderboard):
    for contest in leaderboard.contests:
        for table in tables_of(leaderboard, contest):
            shown = [(line[0], line[1].text) for line in table.rows if table.columns[0].holds == "ranks"]
            shown = [(rank, name) for rank, name in shown if isinstance(rank, str)]
            assert [name for _, name in shown] == [each.name for each in contest.entries[: len(shown)]]
            figures = [figure(contest, contest.entry_of(name).row) for _, name in shown]
            assert figures == sorted(figures)
            ranks = [int(rank.lstrip("=")) for rank, _ in shown]
            for place, (before, rank) in enumerate(pairwise([0, *ranks]), 1):
                assert rank in (before, place)
            assert [rank.startswith("=") for rank, _ in shown] == [ranks.count(rank) > 1 for rank in ranks]


class Facts:
    """Each method checks one kind of sentence, which its docstring matches, against the rows themselves."""

    def __init__(self, shown, whole):
        self.rows, self.whole = list({(each.strategy, each.game): each for each in shown}.values()), whole
        names = {each.strategy for each in shown}
        self.verdicts = {name: {each.verdict for each in whole if each.strategy == name} for name in names}
        self.faulty = {name for name, found in self.verdicts.items() if any(each.is_fault for each in found)}
        self.judged = {name for name, found in self.verdicts.items() if found != {Verdict.UNSUPPORTED}}
        self.fallible = {each.strategy for each in shown if each.task is SELECT} & {
            name
            for name, found in self.verdicts.items()
            if {each for each in found if each.is_fault} == {Verdict.WRONG}
        }
        self.own = {each.strategy for each in shown if each.source}

    def check(self, sentence):
        """How many claims of the sentence were checked."""
        kinds = [method for name, method in vars(Facts).items() if name.startswith("says_")]
        matches = [(kind, found) for kind in kinds for found in re.finditer(kind.__doc__, sentence)]
        for kind, found in matches:
            kind(self, *found.groups())
        return len(matches)

    def ranks(self, game):
        return {each.strategy: each.rank for each in self.rows if each.game == game and each.rank}

    def first(self, game):
        return {name for name, rank in self.ranks(game).items() if rank == 1}

    def assert_lists(self, listing, names):
        listed, more = re.findall("|".join(NAMES), listing), re.search(r"(\d+) more", listing)
        assert set(listed) <= names
        assert len(set(listed)) + (int(more[1]) if more else 0) == len(names)
        assert len(set(listed)) == len(listed)

    def says_fastest(self, game, listing, only_right):
        r"""^On (\w+), (.+) (?:is|tie as) the fastest (?:win check|move selector)s?( that made no mistake)?"""
        self.assert_lists(listing, self.first(game))
        times = {each.strategy: each.seconds.median for each in self.rows if each.game == game and each.seconds}
        assert only_right or min(times, key=times.get) in self.first(game)

    def says_the_fastest(self, game, name, only_right, time):
        r"""^On (\w+), (\w+) is the fastest (?:win check|move selector)( that made no mistake)?, at (\S+ \w+)"""
        self.says_fastest(game, name, only_right)
        [own] = [each for each in self.rows if (each.strategy, each.game) == (name, game)]
        assert time == numbers.duration(own.seconds.median)

    def says_place(self, name, joint, rank, field, game):
        r"""^(\w+) .* and ranks (joint )?(\d+) of (\d+) for speed on (\w+)"""
        ranks = self.ranks(game)
        assert (ranks[name], len(ranks)) == (int(rank), int(field))
        assert bool(joint) == (list(ranks.values()).count(int(rank)) > 1)

    def says_firsts(self, listing, games):
        r"""^Among (?:win checks|move selectors), (.+?) (?:ranks|each rank) first on (?:all )?(\d+|both)"""
        for name in re.findall("|".join(NAMES), listing):
            won = sum(name in self.first(game) and len(self.ranks(game)) > 1 for game in GAMES)
            assert won == (2 if games == "both" else int(games))

    def says_right(self, name, is_proven):
        r"""^(\w+) (?:(is) right in every case[.,]|was right in every case we tried)"""
        assert name in self.judged - self.faulty
        passed = [each for each in self.whole if each.strategy == name and each.verdict is Verdict.CORRECT]
        assert bool(is_proven) == all(each.coverage is Coverage.EXHAUSTIVE for each in passed)

    def says_fault(self, name, fault, game):
        r"""^(\w+) (is wrong|crashed|timed out):? on (\w+)"""
        verdict = Verdict.WRONG if "wrong" in fault else Verdict.CRASHED if fault == "crashed" else Verdict.TIMEOUT
        assert (name, game, verdict) in {(each.strategy, each.game, each.verdict) for each in self.whole}

    def says_unjudged(self, name):
        r"""^(\w+) could not be judged"""
        assert name not in self.judged

    def says_count_of_faults(self, number, judged, verb, listing):
        r"""^(\d+) of (\d+) strateg\w+ (is wrong|are wrong|did not pass): (.+)"""
        assert (int(number), int(judged)) == (len(self.faulty), len(self.judged))
        if several := re.search(r"(\d+) selectors that miss", listing):
            assert int(several[1]) == len(self.fallible)
        if self.fallible:
            listing, _, fallible = listing.rpartition(", and ")
            assert several or fallible.startswith(f"{''.join(self.fallible)}, which misses")
        self.assert_lists(listing, self.faulty - self.fallible)
        assert "wrong" not in verb or all(Verdict.WRONG in self.verdicts[name] for name in self.faulty)

    def says_count_of_passes(self, number, judged):
        r"""^(?:All|(\d+|None) of) (\d+) strategies passed"""
        assert int(judged) == len(self.judged)
        assert int((number or judged).replace("None", "0")) == len(self.judged - self.faulty)

    def says_own_faults(self, own, listing):
        r"""^Of your (\d+) strategies, (.+) did not pass"""
        assert int(own) == len(self.own)
        self.assert_lists(listing, self.own & self.faulty)

    def says_own_passes(self, number, own):
        r"""^(\d+) of your (\d+) strategies passed"""
        assert (int(number), int(own)) == (len(self.own & self.judged - self.faulty), len(self.own))

    def rated(self):
        return {each.strategy: each for each in self.rows if each.strength_rank}

    def says_strongest(self, listing):
        r"""^On \w+, (.+) (?:is|tie as) the strongest selector"""
        first = {name for name, each in self.rated().items() if each.strength_rank == 1}
        self.assert_lists(listing, first)
        assert max(self.rated().values(), key=lambda each: each.elo.median).strategy in first
        assert len(first) < len(self.rated())

    def says_rating(self, name, elo, joint, rank, field):
        r"""^(?!On )(\w+) .* it is rated (\S+) Elo .* ranks (joint )?(\d+) of (\d+) for strength"""
        own, ranks = self.rated()[name], [each.strength_rank for each in self.rated().values()]
        assert (numbers.rating(own.elo.median), own.strength_rank, len(ranks)) == (elo, int(rank), int(field))
        assert bool(joint) == (ranks.count(int(rank)) > 1)

    def says_accuracy(self, name, share, game):
        r"""^(\w+) chose a best move in ([\d.]+%) of 60 scored positions on (\dx\d)"""
        [own, *_] = [each for each in self.whole if (each.strategy, each.game) == (name, game)]
        assert share == numbers.share(own.accuracy.median)

    def says_misses(self, name, game):
        r"""^(\w+) chose a best move in \S+ of \S+ choices on (\dx\d)"""
        self.says_fault(name, "is wrong", game)

    def says_nobody(self):
        r"""^No strategy was judged"""
        assert not self.rows


@ANY
@given(leaderboards())
def test_every_sentence_of_the_summary_is_true_of_the_table(drawn):
    leaderboard, whole = drawn
    facts = Facts(leaderboard.results.results, whole.results)
    for sentence in answer(leaderboard):
        assert facts.check(sentence.text), f"nothing checks: {sentence.text}"
    for finding in conclusions(leaderboard):
        for sentence in finding.text.split(". "):
            facts.check(sentence)
    said = " ".join(each.text for each in answer(leaderboard))
    assert len(facts.faulty) < 2 or f"{len(facts.faulty)} of {len(facts.judged)}" in said
