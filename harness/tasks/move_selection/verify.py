"""Verifying a move selector."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace

from harness.games.notation import format_board, format_move
from harness.games.random_games import Moves
from harness.games.referee import Referee
from harness.loading.contestant import Contestant
from harness.results import Counterexample, Row
from harness.settings import Settings
from harness.tasks.move_selection import in_worker
from harness.tasks.move_selection.ask import ENOUGH_DECISIVE, MarkedChoice, SelectorQueries, legal_move
from harness.tasks.move_selection.in_worker import Query
from harness.tasks.reproduce import FreshProcess, needed_history
from harness.tasks.rows import counted, row_of
from harness.terms import Coverage, Verdict
from harness.truth import oracle
from harness.workers.pool import borrowed
from harness.workers.worker import Worker, WorkerFailure
from strategies import Game, O, X

_TRIES_FOR_CHANCE = 8
_COST_OF_WATCHING = 3


def verify(contestant: Contestant, game: Game, settings: Settings) -> Row:
    with borrowed(contestant.code, game, settings) as worker:
        asked = SelectorQueries(worker, contestant, game, settings)
        assessment = _Assessment(contestant, game, settings, asked)
        try:
            asked.ask_all()
        except WorkerFailure as failure:
            return assessment.after_failure(worker, failure)
    return assessment.row()


class _Assessment:
    def __init__(self, contestant: Contestant, game: Game, settings: Settings, asked: SelectorQueries) -> None:
        self.contestant, self.game, self.settings, self.asked = contestant, game, settings, asked
        self.fresh = FreshProcess(
            contestant.code, game, replace(settings, timeout=settings.timeout * _COST_OF_WATCHING)
        )

    def after_failure(self, worker: Worker, failure: WorkerFailure) -> Row:
        if failure.verdict is Verdict.UNSUPPORTED:
            return row_of(self.contestant, self.game, failure.verdict, message=str(failure))
        if not all(answer.is_right for answer in self.asked.answers):
            row = self.row()
            return replace(row, warnings=(*row.warnings, f"The check stopped early. {failure}"))
        query = self.asked.under_way[failure.case]
        if not failure.fatal:
            shown = max(worker.call(in_worker.asked_when_stopped), query.asks[0])
            query = Query(query.moves[:shown], tuple(ask for ask in query.asks if ask <= shown), query.seed)
        example = self._example(query, None)
        return row_of(
            self.contestant,
            self.game,
            failure.verdict,
            cases=len(self.asked.answers) + 1,
            failures=1,
            message=str(failure),
            counterexample=replace(example, reproduced=failure.verdict is Verdict.CRASHED and self._crashes(query)),
        )

    def row(self) -> Row:
        asked = self.asked
        if not asked.answers:
            message = "No unfinished position of this game was found with few enough open cells to solve."
            return row_of(self.contestant, self.game, Verdict.UNSUPPORTED, message=message)
        wrong = [answer for answer in asked.answers if not answer.is_right]
        if asked.is_too_slow and not wrong:
            message = (
                f"It is too slow to judge: a verdict needs {ENOUGH_DECISIVE} positions in which a move can be wrong, "
                f"and it had time for {asked.decisive}. Raise --budget."
            )
            return row_of(self.contestant, self.game, Verdict.UNSUPPORTED, message=message)
        distinct = [answer for answer in asked.answers if answer.counted]
        unit = "choice" if asked.uses_chance else "position"
        if wrong and not any(answer.counted for answer in wrong):
            distinct, unit = asked.answers, "choice"
        failures = sum(not answer.is_right for answer in distinct)
        exhaustive = asked.complete and not asked.uses_chance
        row = row_of(
            self.contestant,
            self.game,
            Verdict.WRONG if wrong else Verdict.CORRECT,
            coverage=Coverage.EXHAUSTIVE if exhaustive else Coverage.SAMPLED,
            cases=len(distinct),
            failures=failures,
            warnings=(*self._passed_wins(distinct), *(() if wrong else self._thin_evidence())),
        )
        limits = ", under several seeds" if asked.uses_chance else ""
        if asked.most_open_cells < self.game.cells:
            limits += f", with up to {asked.most_open_cells} open cell{'s' * (asked.most_open_cells != 1)}"
        if not wrong:
            return counted(row, unit, f"{limits}.")
        example = self._counterexample(wrong)
        row = replace(row, pattern=self._pattern(wrong), counterexample=self._with_loss(example))
        return counted(row, unit, f"{limits}.{self._cause(wrong, example)}")

    def _thin_evidence(self) -> tuple[str, ...]:
        if self.asked.complete or self.asked.decisive >= ENOUGH_DECISIVE:
            return ()
        return (f"This says little: a move could be wrong in only {self.asked.decisive} of those positions.",)

    def _passed_wins(self, answers: list[MarkedChoice]) -> tuple[str, ...]:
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

    def _cause(self, wrong: list[MarkedChoice], example: Counterexample) -> str:
        if any(answer.choice.changed_board for answer in wrong):
            return " choose must leave the position as it was, and it changed the board."
        if example.asked_at or example.earlier:
            return " The same position on its own is answered rightly, so an earlier search leaves something behind."
        illegal = sum(answer.move is None for answer in wrong)
        return f" {'All' if illegal == len(wrong) else 'Some'} of those answers are illegal moves." if illegal else ""

    def _pattern(self, wrong: list[MarkedChoice]) -> str | None:
        players = {answer.question.player for answer in wrong}
        if len(players) == 1 < len(self.contestant.sides) and len(wrong) > 20:
            return f"Every wrong move is {'X' if players == {X} else 'O'}'s."
        if all(answer.question.value == answer.question.player and answer.move is not None for answer in wrong):
            return "Every wrong move gives up a forced win."
        return None

    def _counterexample(self, wrong: list[MarkedChoice]) -> Counterexample:
        """The shortest mistake that happens again, on its own if it will, or else after what went before it."""
        groups = wrong, [answer for answer in wrong if len(answer.query.asks) == 1]
        shortest = [
            min(group, key=lambda each: (len(each.question.moves), each.question.moves)) for group in groups if group
        ]
        for answer in shortest:
            alone = answer.query._replace(asks=answer.query.asks[-1:])
            tries = [alone] * (_TRIES_FOR_CHANCE if self.asked.uses_chance else 1) + [answer.query]
            if example := next(filter(None, (self._reproduce([], query, answer) for query in tries)), None):
                return example
        first = wrong[0]
        earlier = [answer.query for answer in self.asked.answers[: self.asked.answers.index(first)]]
        if not self.asked.uses_chance:
            needed = needed_history(earlier, lambda queries: self._reproduce(queries, first.query, first))
            if needed and (example := self._reproduce(needed, first.query, first)):
                return example
        return replace(self._example(shortest[0].query, shortest[0].choice.move), reproduced=False)

    def _reproduce(self, earlier: Sequence[Query], query: Query, answer: MarkedChoice) -> Counterexample | None:
        """The counterexample, if the choice is wrong in a fresh process too."""
        if reply := self.fresh.ask(in_worker.watch_choice, earlier, query):
            choice, returned = reply
            if choice.changed_board or legal_move(self.game, answer.question, choice) not in answer.question.best:
                text, place = returned or (None, None)
                example = self._example(query, choice.move)
                return replace(example, returned=text, returned_at=place, earlier=tuple(t.moves for t in earlier))
        return None

    def _crashes(self, query: Query) -> bool:
        return self.fresh.ask(in_worker.choose_all, [query]) is None

    def _example(self, query: Query, got: int | str | None) -> Counterexample:
        board = Referee(self.game, query.moves).board
        return Counterexample(
            query.moves,
            format_board(self.game, board),
            self.asked.posed[query.moves].best,
            got,
            asked_at=query.asks[:-1],
            seed=query.seed if self.asked.uses_chance else None,
        )

    def _with_loss(self, example: Counterexample) -> Counterexample:
        """Add the shortest game that the selector loses by its own answers, against every defence."""
        answers = self.asked.answers
        is_stateful = example.earlier or example.asked_at or any(each.choice.changed_board for each in answers)
        if oracle.reach(self.game) < self.game.cells or is_stateful:
            return example
        said: dict[Moves, set[int | None]] = defaultdict(set)
        for answer in (each for each in answers if len(each.query.asks) == 1):
            said[tuple(Referee(self.game, answer.question.moves).board)].add(answer.move)
        value = oracle.analyse(self.game, Referee(self.game).board).value
        is_sure = self.asked.complete and not self.asked.uses_chance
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
        if self.asked.uses_chance:
            return True
        turns = range(side == O, len(moves), 2)
        if replies := self.fresh.ask(in_worker.choose_all, [Query(moves[:turn], (turn,), 0) for turn in turns]):
            return all(
                isinstance(move := choice.move, int) and Referee(self.game, moves[:turn]).canonical(move) == moves[turn]
                for turn, (choice,) in zip(turns, replies, strict=True)
            )
        return False
