"""Showing a selector's fault on the shortest position that brings it out."""

from collections.abc import Sequence
from dataclasses import replace

from harness.games.notation import format_board
from harness.games.random_games import Moves
from harness.games.referee import Referee
from harness.results import Counterexample
from harness.tasks.asking import FreshProcess, Stopped
from harness.tasks.move_selection import in_worker
from harness.tasks.move_selection.ask import MarkedChoice, legal_move
from harness.tasks.move_selection.examination import Examination
from harness.tasks.move_selection.in_worker import Query
from harness.tasks.shrinking import fewest
from harness.terms import Verdict

_TRIES_FOR_CHANCE = 8
_COST_OF_WATCHING = 3


class Counterexamples:
    def __init__(self, exam: Examination) -> None:
        self.exam, self.asked, self.game = exam, exam.asked, exam.game
        patient = replace(exam.settings, timeout=exam.settings.timeout * _COST_OF_WATCHING)
        self.fresh = FreshProcess(exam.contestant.code, exam.game, patient)

    def of_failure(self, stopped: Stopped) -> Counterexample:
        """A hang is not waited for twice."""
        (query, best), has_crashed = stopped.case, stopped.failure.verdict is Verdict.CRASHED
        reproduced = has_crashed and self.fresh.ask(in_worker.choose_all, [query]) is None
        return replace(self._example(query, best, None), reproduced=reproduced)

    def of_mistake(self, wrong: list[MarkedChoice]) -> Counterexample:
        """The shortest mistake that happens again, on its own if it will, or else after what went before it."""
        groups = wrong, [answer for answer in wrong if answer.is_alone]
        shortest = [
            min(group, key=lambda each: (len(each.question.moves), each.question.moves)) for group in groups if group
        ]
        for answer in shortest:
            alone = answer.query._replace(asks=answer.query.asks[-1:])
            tries = [alone] * (_TRIES_FOR_CHANCE if self.exam.uses_chance else 1) + [answer.query]
            if example := next(filter(None, (self._reproduce([], query, answer) for query in tries)), None):
                return example
        first = wrong[0]
        before = self.asked.answers[: self.asked.answers.index(first)]
        earlier = [answer.query for answer in before if answer.process == first.process]
        if not self.exam.uses_chance:
            needed = fewest(earlier, lambda queries: self._reproduce(queries, first.query, first))
            if needed and (example := self._reproduce(needed, first.query, first)):
                return example
        return replace(
            self._example(shortest[0].query, shortest[0].question.best, shortest[0].choice.move), reproduced=False
        )

    def _reproduce(self, earlier: Sequence[Query], query: Query, answer: MarkedChoice) -> Counterexample | None:
        """The counterexample, if the choice is wrong in a fresh process too."""
        if reply := self.fresh.ask(in_worker.watch_choice, earlier, query):
            choice, returned = reply
            if choice.changed_board or not answer.question.allows(legal_move(self.game, answer.question, choice)):
                text, place = returned or (None, None)
                example = self._example(query, answer.question.best, choice.move)
                return replace(example, returned=text, returned_at=place, earlier=tuple(t.moves for t in earlier))
        return None

    def _example(self, query: Query, best: Moves | None, got: int | str | None) -> Counterexample:
        board = Referee(self.game, query.moves).board
        return Counterexample(
            query.moves,
            format_board(self.game, board),
            best,
            got,
            asked_at=query.asks[:-1],
            seed=query.seed if self.exam.uses_chance else None,
        )

    def with_loss(self, example: Counterexample) -> Counterexample:
        """Add the shortest game that it loses, unless its answers depend on what it was asked before."""
        if example.earlier or example.asked_at or any(each.choice.changed_board for each in self.asked.answers):
            return example
        lost = min(self.exam.lost_games, key=len, default=None)
        return replace(example, losing_game=lost, never_loses=self.exam.met_every_opponent and not lost)
