"""Interfaces that many programs share. Their rules are published, so nothing about them is learned from the code."""

from collections.abc import Iterator
from dataclasses import replace

from harness.terms import Task, Verdict
from harness.user_scripts.conventions import observe, probes, win_answers
from harness.user_scripts.conventions.boards import BoardLayout, is_plain, portable
from harness.user_scripts.conventions.calls import Call, Caller
from harness.user_scripts.conventions.move_answers import Decoder
from harness.user_scripts.conventions.observe import Channel
from harness.user_scripts.conventions.options import Numbering, Role
from harness.user_scripts.conventions.probes import CLASSIC
from harness.user_scripts.conventions.reading import BoardCheck, Chooser, MoveByMove, MoveList, WinQuery
from harness.user_scripts.conventions.win_answers import AnswerKind, AnswerMeanings, Meaning
from harness.user_scripts.inference import messages
from harness.user_scripts.inference.code_analysis import Routine
from harness.user_scripts.inference.declared_values import Evidence
from harness.user_scripts.interface import FoundFunction
from strategies import O

_CS50 = {"initial_state": 0, "player": 1, "actions": 1, "result": 2, "winner": 1, "terminal": 1}
_STEPS = 200_000


def findings(evidence: Evidence, wanted: list[Routine]) -> Iterator[FoundFunction]:
    for routine in wanted:
        names = [parameter.name for parameter in routine.parameters]
        if routine.short.lower() == "tictactoe" and len(names) == 1 and "move" in names[0].lower():
            reading = "LeetCode 1275: a list of [row, col] moves; returns 'A', 'B', 'Draw' or 'Pending'"
            timed = f"one call of {routine.name}() after each move, on the moves so far"
            yield _finding(routine, MoveList(routine.name, bool(routine.owner)), reading, timed)
        elif (
            routine.short == "move" and len(names) == 3 and "player" in names[2].lower() and _takes_n(evidence, routine)
        ):
            reading = f"LeetCode 348: {routine.owner}(n).move(row, col, player) returns the winner, 1 or 2, or else 0"
            yield _finding(routine, MoveByMove(routine.name), reading, f"one call of {routine.name}() for each move")
    yield from _cs50(evidence, {routine.name: routine for routine in wanted})


def _takes_n(evidence: Evidence, method: Routine) -> bool:
    constructors = [it for it in evidence.outline.routines if it.name == f"{method.owner}.__init__"]
    return 0 in method.constants and [[it.name for it in one.parameters] for one in constructors] == [["n"]]


def _finding(routine: Routine, recipe: object, reading: str, timed: str, task: Task = Task.WIN_CHECK) -> FoundFunction:
    summary = routine.doc.partition("\n")[0]
    return FoundFunction(
        function=routine.name, task=task, game=CLASSIC, recipe=recipe, reading=reading, timed=timed, description=summary
    )


def _cs50(evidence: Evidence, wanted: dict[str, Routine]) -> Iterator[FoundFunction]:
    program = evidence.outline.program
    arity = {it.name: sum(p.default is p.empty for p in it.parameters) for it in evidence.outline.routines}
    layouts = [it for it in evidence.layouts_for({"initial_state"}) if (it.rows, it.cols, it.inner) == (3, 3, "list")]
    marks = portable(program.names.get("X")), portable(program.names.get("O"))
    if not (layouts and _CS50.items() <= arity.items() and None not in marks and all(map(is_plain, marks))):
        return
    call = Call(function="winner", arguments=(Role.BOARD,), layout=layouts[0], marks=marks, game=CLASSIC)
    board, timed = f"CS50 AI: {messages.board(call)}", "one call of {}(), on a board that is already in its own form"
    queries = [it for it in _cs50_queries(call) if it.call.function in wanted]
    if queries:
        # The three are one contestant, named for the first of them that goes wrong.
        asked = next((it for it in queries if _is_faulty(evidence, it)), queries[0])
        name = asked.call.function
        found = _finding(wanted[name], BoardCheck((asked,), (CLASSIC,)), board, timed.format(name))
        yield _unless_unwritten(evidence, asked.call, found)
    if "minimax" in wanted and arity["minimax"] == 1:
        chooser = Chooser(replace(call, function="minimax"), Decoder(Channel.RESULT, None, Numbering.ROW_COL))
        found = _finding(wanted["minimax"], chooser, board, timed.format("minimax"), Task.MOVE_SELECTION)
        yield _unless_unwritten(evidence, chooser.call, found)


def _cs50_queries(call: Call) -> list[WinQuery]:
    def query(name: str, meanings: list[tuple[object, Meaning]]) -> WinQuery:
        entries = tuple((win_answers.answer_kind(Channel.RESULT, value), meaning) for value, meaning in meanings)
        return WinQuery(
            replace(call, function=name), AnswerMeanings(Channel.RESULT, entries), at_end_only=name == "utility"
        )

    assert isinstance(call.layout, BoardLayout)
    x, o = call.marks
    return [
        query("winner", [(None, Meaning.NOTHING), (x, Meaning.X_WON), (o, Meaning.O_WON)]),
        query("terminal", [(False, Meaning.NOTHING), (True, Meaning.OVER)]),
        query("utility", [(0, Meaning.NOTHING), (1, Meaning.X_WON), (-1, Meaning.O_WON)]),
    ]


def _is_faulty(evidence: Evidence, asked: WinQuery) -> bool:
    caller, meanings = Caller(evidence.outline.program.again(), asked.call), dict(asked.answers.entries)
    for probe in probes.positions(CLASSIC, 12):
        if probe.outcome is not None or not asked.at_end_only:
            outcome = observe.probe(caller, probe.moves, probe.mover, [Channel.RESULT], _STEPS)
            if isinstance(outcome.error, NotImplementedError):
                return False
            said: AnswerKind = win_answers.answer_kind(Channel.RESULT, outcome.seen[Channel.RESULT])
            meaning = meanings.get(said) or asked.answers.guess(said) or Meaning.NOTHING
            if outcome.error or not win_answers.fits(meaning, probe, asked.answers.knows_draws):
                return True
    return False


def _unless_unwritten(evidence: Evidence, call: Call, finding: FoundFunction) -> FoundFunction:
    caller = Caller(evidence.outline.program.again(), call)
    error = observe.probe(caller, probes.puzzles(O)[0].moves, O, [Channel.RESULT], _STEPS).error
    reason = error and observe.our_fault(caller.program, error)
    reason = (
        "it is not written yet: it raises NotImplementedError" if isinstance(error, NotImplementedError) else reason
    )
    return (
        replace(finding, recipe=None, refusal=Verdict.UNSUPPORTED, message=f"Not judged: {reason}.")
        if reason
        else finding
    )
