"""Verifying a win check."""

import time
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from itertools import islice

from harness.games.notation import MARKS, format_board
from harness.games.random_games import Moves
from harness.games.referee import Referee
from harness.loading.contestant import Contestant
from harness.results import Counterexample, Row
from harness.settings import Settings
from harness.tasks import shrinking
from harness.tasks.asking import FreshProcess, side_by_side
from harness.tasks.base import has_answered, is_exhaustive
from harness.tasks.game_trees import Status, status_of
from harness.tasks.rows import counted, row_of
from harness.tasks.win_check import batches, costs, fault_patterns, in_worker
from harness.tasks.win_check.batches import Batch, CasePlan, Mistake, is_right
from harness.tasks.win_check.fault_patterns import false_line
from harness.terms import Claim, Coverage, Verdict
from harness.workers import job_context
from harness.workers.pool import borrowed
from harness.workers.worker import Worker, WorkerFailure
from strategies import Game

_FEWEST_BATCHES_FOR_A_WORKER = 16
_ALMOST_DONE = 0.99


@dataclass(frozen=True)
class Marked:
    index: int
    batch: Batch
    earlier: Batch | None
    """The one that its worker answered just before."""
    cases: int
    """Those that it was asked. An environment's own replies may not lead to them all."""
    failures: int
    mistakes: list[Mistake]
    stopped_by: WorkerFailure | None


def verify(contestant: Contestant, game: Game, settings: Settings, cores: int = 1) -> Row:
    """In `compare`, the first worker goes on to count the steps, as starting another would take longer than that."""
    with borrowed(contestant.code, game, settings) as worker:
        row = _Verification(contestant, game, settings, worker).run(cores)
        is_to_be_timed = not settings.thorough and has_answered(row) and worker.is_alive
        return costs.with_steps(row, contestant, game, settings, worker) if is_to_be_timed else row


class _Verification:
    def __init__(self, contestant: Contestant, game: Game, settings: Settings, first_worker: Worker) -> None:
        self.contestant, self.game, self.settings, self.first_worker = contestant, game, settings, first_worker
        self.marked: list[Marked] = []
        self.budget = contestant.seconds_to_verify(game)
        self.fresh = FreshProcess(contestant.code, game, settings)
        self.complete = True
        self.has_reported_a_win = False

    def run(self, cores: int) -> Row:
        """The workers take the batches in turn, and their marks are put back in the order of a single one's."""
        plan = self._plan()
        workers = max(1, min(cores, plan.expected // _FEWEST_BATCHES_FOR_A_WORKER))
        side_by_side(lambda first: self._answer_share(plan, first, workers), range(workers))
        self.marked.sort(key=lambda each: each.index)
        for count, each in enumerate(self.marked, 1):
            if each.stopped_by:
                self.marked, self.complete = self.marked[:count], False
                return self._after_failure(each.batch, each.stopped_by)
        return self._row()

    def _answer_share(self, plan: CasePlan, first: int, step: int) -> None:
        """The budget covers the judge's own work too, of which building the cases is the most."""
        started, earlier, failure = time.thread_time(), None, None
        own = borrowed(self.contestant.code, self.game, self.settings) if first else nullcontext(self.first_worker)
        with own as worker:
            for index, batch in islice(enumerate(plan.batches), first, None, step):
                spent = (worker.busy_seconds + time.thread_time() - started) / self.budget
                if spent > 1 and not (batch.essential and self.contestant.effort.is_asked_about):
                    self.complete = False
                    return
                job_context.report_progress(min(index / plan.expected, _ALMOST_DONE))
                try:
                    answers = batch.ask(worker, self.contestant.has_undo)
                except WorkerFailure as error:
                    failure, answers = error, b"" if error.fatal else worker.call(in_worker.answers_so_far)
                if Claim.WON in answers or Claim.OTHER_WON in answers:
                    self.has_reported_a_win = True
                cases = batch.size - answers.count(in_worker.NOT_REACHED) if answers else 0
                self.marked.append(Marked(index, batch, earlier, cases, *batch.mark(answers), failure))
                if failure:
                    return
                earlier = batch

    def _plan(self) -> CasePlan:
        thorough = self.contestant.effort.sees_every_case
        if self.contestant.is_board_function:
            return batches.positions_for(self.game, self.settings.seed, thorough, self.contestant.sees_last_move)
        return batches.games_for(self.game, self.settings.seed, thorough)

    def _after_failure(self, batch: Batch, failure: WorkerFailure) -> Row:
        """A wrong answer often leads to an exception later, and then it is the better thing to show."""
        if failure.verdict is Verdict.UNSUPPORTED:
            return row_of(self.contestant, self.game, failure.verdict, message=str(failure))
        if any(each.mistakes for each in self.marked):
            return replace(self._row(), warnings=(f"The check stopped early. {failure}",))
        moves = batch.moves(failure.case)
        example = replace(self._example(moves, None), reproduced=False)
        if failure.verdict is Verdict.CRASHED:
            example = self._crash_example(batch, failure, example)
        return row_of(
            self.contestant, self.game, failure.verdict, failures=1, message=str(failure), counterexample=example
        )

    def _crash_example(self, batch: Batch, failure: WorkerFailure, example: Counterexample) -> Counterexample:
        def crashes(earlier: Sequence[Moves]) -> bool:
            return self.fresh.ask(in_worker.watch_claim, earlier, example.moves, taken_back) is None

        taken_back = self.contestant.has_undo and not batch.fresh
        if crashes(()):
            return replace(example, reproduced=True)
        if not (earlier := shrinking.fewest(batch.before(failure.case), crashes)):
            return example
        return replace(example, earlier=tuple(earlier), taken_back=taken_back, reproduced=True)

    def _row(self) -> Row:
        distinct = [each for each in self.marked if each.batch.counted]
        if not distinct or sum(each.failures for each in distinct) == 0 < sum(each.failures for each in self.marked):
            distinct = self.marked  # only the repeats were run, or only they failed
        cases, failures = sum(each.cases for each in distinct), sum(each.failures for each in distinct)
        exhaustive = self.complete and is_exhaustive(self.game) and cases == sum(each.batch.size for each in distinct)
        coverage = Coverage.EXHAUSTIVE if exhaustive else Coverage.SAMPLED
        row = row_of(self.contestant, self.game, Verdict.CORRECT, coverage=coverage, cases=cases, failures=failures)
        unit = "position" if self.contestant.is_board_function else "game"
        if not failures:
            warnings = () if self.complete else ("It used up its time (--budget) before it had seen every case.",)
            return counted(replace(row, warnings=warnings), unit)
        mistakes = [mistake for each in self.marked for mistake in each.mistakes]
        example = self._counterexample(exhaustive)
        detail, pattern = ".", None
        if example.earlier:
            cause = "undo leaves something behind" if example.taken_back else "one game leaves something for the next"
            detail += f" The same moves on their own are answered rightly, so {cause}."
        elif self.complete and not self.has_reported_a_win and any(each.status == Status.WON for each in mistakes):
            pattern = "It never reports a win. Does it look before the mark is placed, or forget to return?"
        else:
            pattern = fault_patterns.describe(self.game, mistakes)
            played = (moves for each in self.marked for moves in each.batch.before())
            if fault_patterns.follows_exactly_k(self.game, mistakes, played):
                detail += f" It is right under the exactly-{self.game.k} rule of standard Gomoku, where more don't win."
        return counted(replace(row, verdict=Verdict.WRONG, pattern=pattern, counterexample=example), unit, detail)

    def _counterexample(self, exhaustive: bool) -> Counterexample:
        """The shortest mistake that happens on its own, or else the first, with what has to go before it."""
        every = [mistake for each in self.marked for mistake in each.mistakes]
        fresh = [mistake for each in self.marked if each.batch.fresh for mistake in each.mistakes]
        shortest = [min(group, key=lambda each: (len(each.moves), each.moves)) for group in (every, fresh) if group]
        for moves in dict.fromkeys(each.moves for each in shortest):
            if example := self._reproduce((), moves, False):
                shrunk = moves if exhaustive else self._shrink(moves)
                return self._with_false_line((shrunk != moves and self._reproduce((), shrunk, False)) or example)
        return self._with_history() or replace(self._example(shortest[0].moves, shortest[0].claim), reproduced=False)

    def _with_history(self) -> Counterexample | None:
        first = next(each for each in self.marked if each.mistakes)
        moves, own = first.mistakes[0].moves, first.batch.before(first.mistakes[0].case)
        histories = [(own, self.contestant.has_undo and not first.batch.fresh)]
        if first.earlier:
            histories.append((first.earlier.before() + own, False))
        histories.append((first.batch.before(), False))  # the answer may have come as a later game was replayed
        for history, taken_back in histories:
            if needed := self._least_history(history, moves, taken_back):
                return self._reproduce(needed, moves, taken_back)
        return None

    def _least_history(self, history: list[Moves], moves: Moves, taken_back: bool) -> list[Moves]:
        history = shrinking.fewest(history, lambda games: self._reproduce(games, moves, taken_back))
        if len(history) == 1:
            starts = (history[0][:length] for length in range(1, min(len(history[0]), 12)))
            history = next(([game] for game in starts if self._reproduce([game], moves, taken_back)), history)
        return history

    def _shrink(self, moves: Moves) -> Moves:
        def first_failing(games: list[Moves]) -> Moves | None:
            for game in games:
                with suppress(ValueError):  # leaving moves out can make a game illegal
                    status = status_of(Referee(self.game, game))
                    if not is_right(status, worker.call(in_worker.claim_after, game)):
                        return game
            return None

        with suppress(WorkerFailure), borrowed(self.contestant.code, self.game, self.settings) as worker:
            return shrinking.shortest_game(moves, first_failing)
        return moves

    def _with_false_line(self, example: Counterexample) -> Counterexample:
        def claims_a_win(moves: Moves) -> bool:
            return worker.call(in_worker.claim_after, moves) is Claim.WON

        if example.got is True and self.game.is_mnk:
            with suppress(WorkerFailure), borrowed(self.contestant.code, self.game, self.settings) as worker:
                return replace(example, false_line=false_line(self.game, example.moves, claims_a_win))
        return example

    def _reproduce(self, earlier: Sequence[Moves], moves: Moves, taken_back: bool) -> Counterexample | None:
        """The counterexample, if the answer is wrong in a fresh process too."""
        reply = self.fresh.ask(in_worker.watch_claim, earlier, moves, taken_back)
        if reply is None or is_right(status_of(Referee(self.game, moves)), reply[0]):
            return None
        claim, returned = reply
        text, place = returned or (None, None)
        example = self._example(moves, claim)
        return replace(example, returned=text, returned_at=place, earlier=tuple(earlier), taken_back=taken_back)

    def _example(self, moves: Moves, claim: Claim | None) -> Counterexample:
        referee = Referee(self.game, moves)
        status = status_of(referee)
        words: dict[Claim | None, bool | str | None] = {
            Claim.NO_WIN: False,
            Claim.WON: True,
            Claim.OTHER_WON: f"{MARKS[referee.player]} has won",
            Claim.DRAW: "a draw",
            Claim.UNFINISHED: "the game goes on",
            Claim.NONSENSE: "an answer that fits no position",
            None: None,
        }
        expected = "a draw" if status == Status.DRAWN and claim is Claim.UNFINISHED else status == Status.WON
        board = format_board(self.game, referee.board)
        return Counterexample(moves, board, expected, words[claim], referee.winning_cells())
