"""Interfaces that many programs share. Their rules are published, so nothing about them is learned from the code."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from harness.games.notation import format_board
from harness.games.referee import Referee
from harness.terms import Task, Verdict
from harness.user_scripts.conventions import observe, probes, win_answers
from harness.user_scripts.conventions.boards import Builder, is_plain, portable
from harness.user_scripts.conventions.calls import Call, Caller
from harness.user_scripts.conventions.move_answers import Decoder
from harness.user_scripts.conventions.observe import Channel, Outcome
from harness.user_scripts.conventions.options import Numbering, Role
from harness.user_scripts.conventions.probes import CLASSIC
from harness.user_scripts.conventions.reading import BoardCheck, Chooser, MoveByMove, MoveList, MoveQuery, WinQuery
from harness.user_scripts.conventions.win_answers import AnswerMeanings, Meaning
from harness.user_scripts.execution.step_limit import Halt
from harness.user_scripts.inference import messages
from harness.user_scripts.inference.declared_values import Declarations
from harness.user_scripts.interface import FoundFunction
from harness.user_scripts.outline import Routine
from strategies import O, X

_CS50 = {"initial_state": 0, "player": 1, "actions": 1, "result": 2, "winner": 1, "terminal": 1}
_CS50_WIN_CHECKS = ("winner", "terminal", "utility")
_ILLEGAL_MOVES = {"taken": "the taken cell", "outside": "the move off the board"}
"""No legal game shows these breaches, so alone they are no ground for a verdict."""
_STEPS = 600_000


def findings(declared: Declarations, wanted: list[Routine]) -> Iterator[FoundFunction]:
    parameters = {each.name: [one.name for one in each.parameters.values()] for each in declared.outline.routines}
    for routine in wanted:
        names, found = (
            parameters[routine.name],
            partial(FoundFunction, function=routine.name, task=Task.WIN_CHECK, game=CLASSIC),
        )
        takes_n = parameters.get(f"{routine.owner}.__init__") == ["n"] and 0 in routine.constants
        if routine.short.lower() == "tictactoe" and len(names) == 1 and "move" in names[0].lower():
            reading = "LeetCode 1275. It is given a list of [row, col] moves, and returns 'A', 'B', 'Draw' or 'Pending'"
            timed = f"one call of {routine.name}() after each move, on the moves so far"
            yield found(recipe=MoveList(routine.name, bool(routine.owner)), reading=reading, timed=timed)
        elif routine.short == "move" and len(names) == 3 and "player" in names[2].lower() and takes_n:
            reading = f"LeetCode 348. {routine.owner}(n).move(row, col, player) returns the winner, 1 or 2, or else 0"
            yield found(
                recipe=MoveByMove(routine.name), reading=reading, timed=f"one call of {routine.name}() for each move"
            )
    arity = {
        each.name: sum(one.default is one.empty for one in each.parameters.values())
        for each in declared.outline.routines
    }
    grids = [
        grid
        for grid in declared.grids_called({"initial_state"})
        if (grid.rows, grid.cols, grid.inner) == (3, 3, "list")
    ]
    marks = portable(declared.program.names.get("X")), portable(declared.program.names.get("O"))
    if grids and _CS50.items() <= arity.items() and None not in marks and all(map(is_plain, marks)):
        call = Call(function="winner", arguments=(Role.BOARD,), form=grids[0], marks=marks, game=CLASSIC)
        yield from _CS50File(declared, call).findings({each.name: each for each in wanted if arity[each.name] == 1})


class _CS50File:
    def __init__(self, declared: Declarations, call: Call) -> None:
        self._declared, self._call, self._program = declared, call, declared.outline.program.again()
        self._reading = f"the CS50 AI project, with {messages.board(call)}"

    def findings(self, wanted: dict[str, Routine]) -> Iterator[FoundFunction]:
        if queries := [query for query in self._queries() if query.call.function in wanted]:
            # The three are one contestant, named for the first of them that goes wrong.
            query = next(filter(self._is_faulty, queries), None)
            written = [] if query else [each.call.function for each in queries]
            query = query or queries[0]
            found = self._finding(wanted[query.call.function], Task.WIN_CHECK, BoardCheck((query,), (CLASSIC,)))
            yield self._unless_unwritten(found, written)
        if "minimax" in wanted:
            move = MoveQuery(replace(self._call, function="minimax"), Decoder(Channel.RESULT, None, Numbering.ROW_COL))
            found = self._finding(wanted["minimax"], Task.MOVE_SELECTION, Chooser(((X, move), (O, move)), CLASSIC))
            found = self._unless_unwritten(found, ["player", "actions", "result", *_CS50_WIN_CHECKS, "minimax"])
            breaches = dict(reversed(list(self._breaches()))) if found.recipe and self._solves_puzzles() else {}
            message = f"It breaks the CS50 specification. {' '.join(words for words, _ in reversed(breaches.values()))}"
            if breaches.keys() - _ILLEGAL_MOVES.keys():
                tests = [test for rule, (_, test) in breaches.items() if rule not in _ILLEGAL_MOVES]
                test = "\n".join([f"program = Definitions({Path(self._program.filename).name!r})", *tests])
                found = replace(found, recipe=None, refusal=Verdict.WRONG, message=message, test=test)
            elif breaches:
                found = replace(found, warnings=(message,))
            yield found

    def _finding(self, routine: Routine, task: Task, recipe: object) -> FoundFunction:
        return messages.finding(routine, task, self._call, recipe, self._reading)

    def _queries(self) -> Iterator[WinQuery]:
        x, o = self._call.marks
        answers: tuple[dict[Any, Meaning], ...] = (
            {None: Meaning.NOTHING, x: Meaning.X_WON, o: Meaning.O_WON},
            {False: Meaning.NOTHING, True: Meaning.OVER},
            {0: Meaning.NOTHING, 1: Meaning.X_WON, -1: Meaning.O_WON},
        )
        for name, meanings in zip(_CS50_WIN_CHECKS, answers, strict=True):
            entries = tuple(
                (win_answers.answer_kind(Channel.RESULT, value), meaning) for value, meaning in meanings.items()
            )
            yield WinQuery(
                replace(self._call, function=name),
                AnswerMeanings(Channel.RESULT, entries),
                at_end_only=name == "utility",
            )

    def _ask(self, name: str, moves: tuple[int, ...], *more: Any) -> tuple[Outcome, Any]:
        """The outcome of one call, and the board as it left it."""
        self._declared.deadline.check()
        caller = Caller(self._program, replace(self._call, function=name, arguments=(Role.BOARD, *more)))
        return observe.probe(caller, moves, X, [Channel.RESULT], _STEPS), caller.board

    def _is_faulty(self, query: WinQuery) -> bool:
        for probe in probes.positions(CLASSIC, 12):
            if probe.outcome is not None or not query.at_end_only:
                outcome, _ = self._ask(query.call.function, probe.moves)
                if isinstance(outcome.error, NotImplementedError) or query.call.function not in self._program.names:
                    return False
                said = win_answers.answer_kind(Channel.RESULT, outcome.seen[Channel.RESULT])
                meaning = query.answers.meaning(said) or Meaning.NOTHING
                if outcome.error or not win_answers.fits(meaning, probe, query.answers.knows_draws):
                    return True
        return False

    def _unless_unwritten(self, found: FoundFunction, names: list[str]) -> FoundFunction:
        moves = probes.puzzles(CLASSIC, O)[0].moves
        action = [divmod(min(set(range(9)) - set(moves)), 3)]
        names = [name for name in names if name in self._program.names]
        errors = {name: self._ask(name, moves, *action * (name == "result"))[0].error for name in names}
        unwritten = [f"{name}()" for name, error in errors.items() if isinstance(error, NotImplementedError)]
        reasons = [observe.our_fault(self._program, error) for error in errors.values() if error]
        verb = "is not written yet: it raises" if len(unwritten) == 1 else "are not written yet: they raise"
        reason = (
            f"{', '.join(unwritten)} {verb} NotImplementedError" if unwritten else next(filter(None, reasons), None)
        )
        return (
            replace(found, recipe=None, refusal=Verdict.UNSUPPORTED, message=f"Not judged: {reason}.")
            if reason
            else found
        )

    def _solves_puzzles(self) -> bool:
        """If not, a bad move says more than a breach of the contract would."""
        puzzles = [puzzle for side in (X, O) for puzzle in probes.puzzles(CLASSIC, side)]
        answers = ((self._ask("minimax", puzzle.moves)[0].seen[Channel.RESULT], puzzle.best) for puzzle in puzzles)
        return all(
            isinstance(move, tuple | list) and tuple(move) in [divmod(cell, 3) for cell in best]
            for move, best in answers
        )

    def _breaches(self) -> Iterator[tuple[str, tuple[str, str]]]:
        """Each rule that it breaks, on the shortest games first, with a sentence and the lines of a test."""
        build = self._call.form.builder(Caller(self._program, self._call))
        for probe in sorted(probes.positions(CLASSIC), key=lambda probe: len(probe.moves)):
            board = format_board(CLASSIC, Referee(CLASSIC, probe.moves).board)
            for rule, words, test in self._breaches_on(probe.moves, build):
                rule_alone = f"On {board} {words.partition(', but it')[0]}."
                yield rule, (f"On {board} {words}.", f"board = {build(probe.moves, X)}\n{test}, {rule_alone!r}")

    def _breaches_on(self, moves: tuple[int, ...], build: Builder) -> Iterator[tuple[str, str, str]]:
        if probes.outcome(CLASSIC, moves) is not None:
            outcome, _ = self._ask("minimax", moves)
            if outcome.error or outcome.seen[Channel.RESULT] is not None:
                words = f"the game is over, so minimax() must return None, but it {_did(outcome)}"
                yield "over", words, "assert ask(program.minimax, board) is None"
            return
        free = [cell for cell in range(9) if cell not in moves]
        outcome, _ = self._ask("player", moves)
        if outcome.seen[Channel.RESULT] != (mark := self._call.marks[len(moves) % 2]):
            words = f"player() must return {mark!r}, but it {_did(outcome)}"
            yield "player", words, f"assert ask(program.player, board) == {mark!r}"
        outcome, _ = self._ask("actions", moves)
        if not _are_actions(outcome.seen[Channel.RESULT], free):
            test = f"assert set(map(tuple, ask(program.actions, board))) == { {divmod(cell, 3) for cell in free} }"
            yield "actions", f"actions() must return the free cells, but it {_did(outcome)}", test
        outcome, left = self._ask("result", moves, action := divmod(free[0], 3))
        if left != build(moves, X):
            test = f"ask(program.result, board, {action})\nassert board == {build(moves, X)}"
            yield "copy", "result() must leave its argument alone, but it changes it", test
        elif outcome.seen[Channel.RESULT] != (after := build((*moves, free[0]), X)):
            test = f"assert ask(program.result, board, {action}) == {after}"
            yield "result", f"result() must play {action}, but it {_did(outcome)}", test
        row, col = divmod(free[0], 3)
        taken = [("taken", divmod(cell, 3)) for cell in moves[:1]]
        for rule, action in (
            *taken,
            *(("outside", each) for each in ((row - 3, col), (row, col - 3), (3, col), (row, 3))),
        ):
            if not (outcome := self._ask("result", moves, action)[0]).error:
                words = f"result() must raise an exception for {_ILLEGAL_MOVES[rule]} {action}, but it {_did(outcome)}"
                yield rule, words, ""  # it is only warned of, and so gets no test


def _are_actions(actions: Any, free: list[int]) -> bool:
    try:
        return {tuple(action) for action in actions} == {divmod(cell, 3) for cell in free}
    except (Exception, Halt):
        return False


def _did(outcome: Outcome) -> str:
    return (
        f"raises {type(outcome.error).__name__}" if outcome.error else f"returns {outcome.seen[Channel.RESULT]!r:.80}"
    )
