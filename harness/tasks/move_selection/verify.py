"""Verifying a move selector."""

from collections import defaultdict, deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from harness.games.notation import format_board, format_move
from harness.games.random_games import Moves
from harness.games.referee import Referee
from harness.loading.contestant import Contestant
from harness.results import Counterexample, Row
from harness.settings import Settings
from harness.tasks import shrinking
from harness.tasks.move_selection import in_worker
from harness.tasks.move_selection.ask import ENOUGH_TELLING, Answer, SelectorQueries, legal_move
from harness.tasks.move_selection.in_worker import Trial
from harness.tasks.rows import row_of
from harness.terms import Coverage, Verdict
from harness.truth import oracle
from harness.workers.pool import borrowed
from harness.workers.worker import Worker, WorkerFailure, start
from strategies import Game, O, X

_TRIES_FOR_CHANCE = 8
_COST_OF_WATCHING = 3


def verify(contestant: Contestant, game: Game, settings: Settings) -> Row:
    with borrowed(contestant.code, game, settings) as worker:
        interview = SelectorQueries(worker, contestant, game, settings)
        assessment = _Assessment(contestant, game, settings, interview)
        try:
            interview.conduct()
        except WorkerFailure as failure:
            return assessment.after_failure(worker, failure)
    return assessment.row()


class _Assessment:
    def __init__(self, contestant: Contestant, game: Game, settings: Settings, interview: SelectorQueries) -> None:
        self.contestant, self.game, self.settings, self.interview = contestant, game, settings, interview

    def after_failure(self, worker: Worker, failure: WorkerFailure) -> Row:
        if failure.verdict is Verdict.UNSUPPORTED:
            return row_of(self.contestant, self.game, failure.verdict, message=str(failure))
        if not all(answer.is_right for answer in self.interview.answers):
            row = self.row()
            return replace(row, warnings=(*row.warnings, f"The check stopped early. {failure}"))
        trial = self.interview.under_way[failure.case]
        if not failure.fatal:
            shown = max(worker.call(in_worker.asked_when_stopped), trial.asks[0])
            trial = Trial(trial.moves[:shown], tuple(ask for ask in trial.asks if ask <= shown), trial.seed)
        example = self._example(trial, None)
        return row_of(
            self.contestant,
            self.game,
            failure.verdict,
            cases=len(self.interview.answers) + 1,
            failures=1,
            message=str(failure),
            counterexample=replace(example, reproduced=failure.verdict is Verdict.CRASHED and self._crashes(trial)),
        )

    def row(self) -> Row:
        interview = self.interview
        if not interview.answers:
            message = "No unfinished position of this game was found with few enough open cells to solve."
            return row_of(self.contestant, self.game, Verdict.UNSUPPORTED, message=message)
        wrong = [answer for answer in interview.answers if not answer.is_right]
        if interview.is_too_slow and not wrong:
            message = (
                f"It is too slow to judge: a verdict needs {ENOUGH_TELLING} positions in which a move can be wrong, "
                f"and it had time for {interview.telling}. Raise --budget."
            )
            return row_of(self.contestant, self.game, Verdict.UNSUPPORTED, message=message)
        counted = [answer for answer in interview.answers if answer.counted]
        noun = "choices, under several seeds" if interview.uses_chance else "positions"
        if wrong and not any(answer.counted for answer in wrong):
            counted, noun = interview.answers, noun.replace("positions", "choices")
        failures = sum(not answer.is_right for answer in counted)
        exhaustive = interview.complete and not interview.uses_chance
        row = row_of(
            self.contestant,
            self.game,
            Verdict.WRONG if wrong else Verdict.CORRECT,
            coverage=Coverage.EXHAUSTIVE if exhaustive else Coverage.SAMPLED,
            cases=len(counted),
            failures=failures,
            warnings=(*self._passed_wins(counted), *(() if wrong else self._thin_evidence())),
        )
        scope = f"{len(counted):,} {noun}"
        if interview.most_open_cells < self.game.cells:
            scope += f", with up to {interview.most_open_cells} open cell{'s' * (interview.most_open_cells != 1)}"
        if not wrong:
            return row if exhaustive else replace(row, message=f"Right on a sample of {scope}.")
        example = self._counterexample(wrong)
        message = f"Wrong on {failures:,} of {scope}.{self._cause(wrong, example)}"
        return replace(row, message=message, pattern=self._pattern(wrong), counterexample=self._with_loss(example))

    def _thin_evidence(self) -> tuple[str, ...]:
        if self.interview.complete or self.interview.telling >= ENOUGH_TELLING:
            return ()
        return (f"This says little: a move could be wrong in only {self.interview.telling} of those positions.",)

    def _passed_wins(self, answers: list[Answer]) -> tuple[str, ...]:
        passed = [
            each for each in answers if each.is_right and each.question.wins and each.move not in each.question.wins
        ]
        if not passed:
            return ()
        first = min(passed, key=lambda answer: len(answer.question.moves))
        board = format_board(self.game, Referee(self.game, first.question.moves).board)
        played, win = format_move(self.game, first.move or 0), format_move(self.game, first.question.wins[0])
        return (
            f"It passes over an immediate win in {len(passed):,} of its choices, though each still wins by force: "
            f"on {board} it plays {played}, where {win} wins at once.",
        )

    def _cause(self, wrong: list[Answer], example: Counterexample) -> str:
        if any(answer.choice.changed_board for answer in wrong):
            return " choose must leave the position as it was, and it changed the board."
        if example.asked_at or example.earlier:
            return " The same position on its own is answered rightly, so an earlier search leaves something behind."
        illegal = sum(answer.move is None for answer in wrong)
        return f" {'All' if illegal == len(wrong) else 'Some'} of those answers are illegal moves." if illegal else ""

    def _pattern(self, wrong: list[Answer]) -> str | None:
        players = {answer.question.player for answer in wrong}
        if len(players) == 1 < len(self.contestant.sides) and len(wrong) > 20:
            return f"Every wrong move is {'X' if players == {X} else 'O'}'s."
        if all(answer.question.value == answer.question.player and answer.move is not None for answer in wrong):
            return "Every wrong move gives up a forced win."
        return None

    def _counterexample(self, wrong: list[Answer]) -> Counterexample:
        """The shortest mistake that happens again, on its own if it will, or else after what went before it."""
        groups = wrong, [answer for answer in wrong if len(answer.trial.asks) == 1]
        shortest = [
            min(group, key=lambda each: (len(each.question.moves), each.question.moves)) for group in groups if group
        ]
        for answer in shortest:
            alone = answer.trial._replace(asks=answer.trial.asks[-1:])
            tries = [alone] * (_TRIES_FOR_CHANCE if self.interview.uses_chance else 1) + [answer.trial]
            if example := next(filter(None, (self._reproduce([], trial, answer) for trial in tries)), None):
                return example
        first = wrong[0]
        earlier = [answer.trial for answer in self.interview.answers[: self.interview.answers.index(first)]]
        if earlier and not self.interview.uses_chance and self._reproduce(earlier, first.trial, first):
            earlier = shrinking.fewest(earlier, lambda trials: bool(self._reproduce(trials, first.trial, first)))
            if example := self._reproduce(earlier, first.trial, first):
                return example
        return replace(self._example(shortest[0].trial, shortest[0].choice.move), reproduced=False)

    def _reproduce(self, earlier: Sequence[Trial], trial: Trial, answer: Answer) -> Counterexample | None:
        """The counterexample, if the choice is wrong in a fresh process too."""
        with suppress(WorkerFailure), start(self.contestant.code, self.game, self.settings) as worker:
            worker.timeout *= _COST_OF_WATCHING
            choice, returned = worker.call(in_worker.watch_choice, earlier, trial)
            if choice.changed_board or legal_move(self.game, answer.question, choice) not in answer.question.best:
                text, place = returned or (None, None)
                example = self._example(trial, choice.move)
                return replace(example, returned=text, returned_at=place, earlier=tuple(t.moves for t in earlier))
        return None

    def _crashes(self, trial: Trial) -> bool:
        try:
            with start(self.contestant.code, self.game, self.settings) as worker:
                worker.call(in_worker.choose_all, [trial])
        except WorkerFailure:
            return True
        return False

    def _example(self, trial: Trial, got: int | str | None) -> Counterexample:
        board = Referee(self.game, trial.moves).board
        return Counterexample(
            trial.moves,
            format_board(self.game, board),
            self.interview.posed[trial.moves].best,
            got,
            asked_at=trial.asks[:-1],
            seed=trial.seed if self.interview.uses_chance else None,
        )

    def _with_loss(self, example: Counterexample) -> Counterexample:
        """Add the shortest game that the selector loses by its own answers, against every defence."""
        answers = self.interview.answers
        is_stateful = example.earlier or example.asked_at or any(each.choice.changed_board for each in answers)
        if oracle.reach(self.game) < self.game.cells or is_stateful:
            return example
        said: dict[Moves, set[int | None]] = defaultdict(set)
        for answer in (each for each in answers if len(each.trial.asks) == 1):
            said[tuple(Referee(self.game, answer.question.moves).board)].add(answer.move)
        value = oracle.analyse(self.game, Referee(self.game).board).value
        is_sure = self.interview.complete and not self.interview.uses_chance
        queue: deque[tuple[int, Moves]] = deque((side, ()) for side in self.contestant.sides if value != -side)
        seen = set()
        while queue:
            side, moves = queue.popleft()
            referee = Referee(self.game, moves)
            if referee.outcome == -side:
                return replace(example, losing_game=moves) if self._plays(moves, side) else example
            if referee.outcome is None and (key := (side, tuple(referee.board))) not in seen:
                seen.add(key)
                options = said[key[1]] if referee.player == side else set(referee.moves())
                is_sure = is_sure and None not in options
                queue.extend((side, (*moves, move)) for move in sorted(move for move in options if move is not None))
        return replace(example, never_loses=is_sure)

    def _plays(self, moves: Moves, side: int) -> bool:
        """Its answers were to the same positions, but perhaps reached in another order, so ask again."""
        if self.interview.uses_chance:
            return True
        turns = range(side == O, len(moves), 2)
        with suppress(WorkerFailure), start(self.contestant.code, self.game, self.settings) as worker:
            replies = worker.call(in_worker.choose_all, [Trial(moves[:turn], (turn,), 0) for turn in turns])
            return all(
                isinstance(move := choice.move, int) and Referee(self.game, moves[:turn]).canonical(move) == moves[turn]
                for turn, (choice,) in zip(turns, replies, strict=True)
            )
        return False
