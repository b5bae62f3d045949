"""The body of a test that fails while a script's function is wrong on one position. This runs in a worker."""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from harness.system.standalone import RESULTS, gist
from harness.user_scripts.conventions import observe, probes, win_answers
from harness.user_scripts.conventions.calls import Caller
from harness.user_scripts.conventions.move_answers import IN_PLACE, Decoder, Part
from harness.user_scripts.conventions.observe import Channel, Stop
from harness.user_scripts.conventions.options import Numbering
from harness.user_scripts.conventions.played import caller_for
from harness.user_scripts.conventions.reading import BoardCheck, Chooser, MoveByMove, MoveList, WinQuery
from harness.user_scripts.conventions.win_answers import WON_BY, Meaning
from harness.user_scripts.conventions.written_calls import Unwritable, WrittenCall
from harness.user_scripts.execution.program import Program
from strategies import Game, O, X

Moves = Sequence[int]
_MOVE_LIST_ANSWERS: dict[int | None, object] = {X: "A", O: "B", 0: "Draw", None: "Pending"}
_MOVE_BY_MOVE_ANSWERS: dict[int | None, object] = {X: 1, O: 2}


def calls(program: Program, recipe: object, game: Game, moves: Moves) -> list[str]:
    """Lines that only ask about the position, which is enough to show a crash or a hang."""
    if isinstance(recipe, BoardCheck):
        return [line for each in _questions(program, recipe, game, moves) for line in each.lines]
    if isinstance(recipe, Chooser):
        return _choice(program, recipe, moves)[0]
    if isinstance(recipe, MoveByMove):
        owner, _, method = recipe.function.partition(".")
        turns = [(*divmod(cell, game.k), 1 + turn % 2) for turn, cell in enumerate(moves)]
        loop = [f"for row, col, player in {turns}:", f"    answer = ask(game.{method}, row, col, player)"]
        return [f"game = program.{owner}({game.k})", *loop]
    assert isinstance(recipe, MoveList)
    function = recipe.function.replace(".", "().") if recipe.is_method else recipe.function
    return [f"answer = ask(program.{function}, {[list(divmod(cell, 3)) for cell in moves]})"]


def of_win_check(program: Program, recipe: object, game: Game, moves: Moves, truth: str) -> list[str]:
    """`truth` says how the game stands, for the message of the assertion."""
    outcome, message = probes.outcome(game, moves), f'f"{truth}, but the answer is {{answer!r}}"'
    if not isinstance(recipe, BoardCheck):
        words = _MOVE_LIST_ANSWERS if isinstance(recipe, MoveList) else _MOVE_BY_MOVE_ANSWERS
        test = f"answer == {words[outcome]!r}" if outcome in words else "not answer"
        return [*calls(program, recipe, game, moves), f"assert {test}, {message}"]
    questions = _questions(program, recipe, game, moves)
    for question in questions:
        question.put()
    false_claims = [each for each in questions if each.meaning is not Meaning.NOTHING and not each.fits(each.meaning)]
    at_fault = false_claims[:1] or [each for each in questions if each.is_about_mover]
    if len(at_fault) == 1:
        return [*at_fault[0].lines, f"assert {at_fault[0].test()}, {message}"]
    lines = [line for each in at_fault for line in (*each.lines, f"seen.append({each.test()})")]
    return ["seen = []", *lines, f'assert any(seen), "{truth}, but none of these functions says so"']


def of_selector(program: Program, recipe: Chooser, moves: Moves, right: Moves) -> list[str]:
    lines, written, decoder, caller = _choice(program, recipe, moves)
    move = _part(decoder.part) + (f".{decoder.field}" if decoder.field else "")
    if decoder.numbering is Numbering.BOARD:
        mark = written.literal(caller.marks[O if len(moves) % 2 else X])
        cells = ", ".join(written.cell_of(move, cell) for cell in right)
        return [*lines, f'assert {mark} in [{cells}], f"it did not make a best move, and left {{answer!r}}"']
    form = caller.call.form
    if decoder.numbering is Numbering.KEY:
        best, move = [gist(caller.constant(form.key(cell))) for cell in right], f"gist({move})"
    else:
        best, move = [ast.literal_eval(decoder.cell_names(form)[cell]) for cell in right], f"numbers({move})"
    return [*lines, f"best = {best}", f'assert {move} in best, f"the best moves are {{best}}, not {{answer!r}}"']


def _choice(program: Program, recipe: Chooser, moves: Moves) -> tuple[list[str], WrittenCall, Decoder, Caller]:
    player = O if len(moves) % 2 else X
    query = dict(recipe.queries).get(player) or recipe.queries[0][1]
    written = WrittenCall(caller := Caller(program, query.call), moves, player)
    source = written.held_board if query.decoder == IN_PLACE else query.decoder.source
    return written.ask(source), written, query.decoder, caller


def _part(part: Part) -> str:
    if isinstance(part, tuple):
        return f"({_part(part[0])}, {_part(part[1])})"
    if isinstance(part, str):
        return f"(answer[{part!r}] if isinstance(answer, dict) else getattr(answer, {part!r}))"
    return "answer" if part is None else f"answer[{part}]"


def _questions(program: Program, recipe: BoardCheck, game: Game, moves: Moves) -> "list[_WrittenQuestion]":
    mover = probes.mover(moves)
    return [
        _WrittenQuestion(program, query, game, moves, player)
        for query in recipe.queries
        for player in ((-mover, mover) if query.about_both else (mover,))
    ]


class _WrittenQuestion:
    """One call of a win check, about one player."""

    def __init__(self, program: Program, query: WinQuery, game: Game, moves: Moves, player: int) -> None:
        call = replace(query.call, game=game, form=query.call.form.resized(game.rows, game.cols) or query.call.form)
        self._query, self._caller, self._moves, self._player = query, caller_for(program, call), moves, player
        self.is_about_mover = player == probes.mover(moves)
        self._outcome = probes.outcome(game, moves) if self.is_about_mover else None
        self.lines = WrittenCall(self._caller, moves, player).ask(query.answers.source)

    def put(self) -> None:
        source = self._query.answers.source
        self._value = observe.run(self._caller, self._caller.prepare(self._moves, self._player), [source])[source]
        self._said = win_answers.answer_kind(source, self._value)
        self.meaning = self._query.answers.meaning(self._said) or Meaning.NOTHING

    def fits(self, meaning: Meaning) -> bool:
        if not self.is_about_mover:
            return meaning is not Meaning.WIN
        if self._outcome:
            return meaning in (WON_BY[self._outcome], Meaning.WIN, Meaning.OVER)
        if self._outcome is None:
            return meaning is Meaning.NOTHING
        knows_draws = self._query.answers.knows_draws or self._query.draw_line
        return meaning in (Meaning.DRAW, Meaning.OVER) or (meaning is Meaning.NOTHING and not knows_draws)

    def test(self) -> str:
        """An expression that is false for the answers known to be wrong here. Mended code may give a new one."""
        known = {**dict(self._query.answers.entries), self._said: self.meaning}
        wrong = [said.text for said, meaning in known.items() if not self.fits(meaning)]
        right = [said.text for said, meaning in known.items() if self.fits(meaning)]
        if self._query.answers.source is Channel.PRINTED:
            if self._outcome == 0 and re.search("(?i)draw|tie", self._said.text):  # its fault lies in other positions
                raise Unwritable
            usual = [said.text for said, meaning in known.items() if meaning is Meaning.NOTHING]
            test = _test_of_words(_phrases(wrong), _phrases(right), _phrases(usual), self.fits(Meaning.NOTHING))
            telling = [each for each in _phrases(right) if each not in _phrases(usual + wrong)]
            return f"{test} and {self._confirmation(telling)}"
        if right == ["True"] or (
            right in (["False"], ["None"]) and all(said.truthy for said in known if said.text in wrong)
        ):
            return "answer" if right == ["True"] else "not answer"
        if self._outcome and len(right) == 1 and known[next(s for s in known if s.text in right)] in WON_BY.values():
            with suppress(ValueError, SyntaxError):
                return f"gist(answer) == {ast.literal_eval(right[0])!r}"
        values = [repr(self._value) if isinstance(self._value, Stop) else gist(self._value)]
        values += [None] if self._outcome else []
        for text in wrong:
            with suppress(ValueError, SyntaxError):
                values.append(ast.literal_eval(text))
        return f"gist(answer) not in {list(dict.fromkeys(values))}"

    def _confirmation(self, right: list[str]) -> str:
        """New words may give the same wrong result, so they must be read before the test can pass."""
        names = {str(self._caller.marks[side]).lower(): RESULTS[side] for side in (X, O)}
        truth = [] if self._outcome is None else [RESULTS[self._outcome]]
        known = {phrase: result for phrase in right for result in truth}
        allowed = [truth, []] if truth and self.fits(Meaning.NOTHING) else [truth]
        return f"confirm(list(results_in([answer], {names}, {known})) in {allowed})"


def _phrases(answers: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(" ".join(part.split()) for text in answers for part in text.split(" / ") if part))


def _test_of_words(wrong: list[str], right: list[str], usual: list[str], may_be_silent: bool) -> str:
    false = [phrase for phrase in wrong if not any(phrase in other for other in (*right, *usual))]
    tests = [f"{phrase!r} not in answer" for phrase in false]
    tests += [] if may_be_silent else [f"has_news({', '.join(['answer', *map(repr, usual)])})"]
    if not tests:
        raise Unwritable
    return " and ".join(tests)
