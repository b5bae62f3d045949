"""Turning a recipe into a class that the judge can treat like any other strategy."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from harness.games.referee import Referee
from harness.terms import Claim
from harness.user_scripts.conventions import observe, probes, win_answers
from harness.user_scripts.conventions.calls import LAST_MOVE, Caller, find
from harness.user_scripts.conventions.move_answers import IN_PLACE, answer
from harness.user_scripts.conventions.observe import Channel, Stop
from harness.user_scripts.conventions.played import Unreachable, caller_for
from harness.user_scripts.conventions.reading import BoardCheck, Chooser, MoveByMove, MoveList, WinQuery
from harness.user_scripts.conventions.win_answers import WON_BY, Meaning
from harness.user_scripts.execution.program import Program
from harness.user_scripts.execution.step_limit import Needed
from harness.user_scripts.execution.stubs import Stub
from harness.user_scripts.interface import NOT_JUDGED, Adapter, BoardAdapter, CannotJudge
from strategies import Game, O, X


def assemble(program: Program, recipe: Any) -> type[Adapter]:
    bases: dict[type, type[Adapter]] = {
        BoardCheck: _BoardCheck,
        Chooser: _Chooser,
        MoveByMove: _MoveByMove,
        MoveList: _MoveList,
    }
    last_move = isinstance(recipe, BoardCheck) and any(query.call.uses(*LAST_MOVE) for query in recipe.queries)
    members = {"program": program, "recipe": recipe, "sees_last_move": last_move}
    return type("Foreign", (bases[type(recipe)],), members)


class _Asker:
    def __init__(self, program: Program, query: WinQuery, game: Game, is_whole: bool) -> None:
        call = replace(query.call, game=game, form=query.call.form.resized(game.rows, game.cols) or query.call.form)
        self.query, self.caller = query, caller_for(program, call)
        self._source, self._is_whole = query.answers.source, is_whole
        self.answer: object = None
        self.was_reached = True

    def ask(self, moves: Sequence[int], player: int) -> Meaning:
        self.was_reached = True
        try:
            call = self.caller.prepare(moves, player)
        except Unreachable:
            self.was_reached = False
            end = probes.outcome(self.caller.call.game, moves)
            return Meaning.NOTHING if end is None else WON_BY.get(end, Meaning.DRAW)
        outcome = observe.run(self.caller, call, (self._source,))
        said = win_answers.answer_kind(self._source, value := outcome[self._source])
        self.answer = said.text if self._source is Channel.PRINTED else None if isinstance(value, Stub) else value
        meaning = self.query.answers.meaning(said)
        if value is Stop.NOT_CALLED and self._is_whole:
            end = probes.outcome(self.caller.call.game, moves)
            if end or (end == 0 and self.query.answers.knows_draws):
                raise CannotJudge(f"{NOT_JUDGED}the program does not call it at the end of every game.")
        # What goes wrong after a result has been announced is the rest of the game, not the check.
        if outcome.error and (self._source is Channel.RESULT or meaning in (None, Meaning.NOTHING)):
            observe.fail(self.caller.program, outcome.error)
        if meaning is None:
            raise CannotJudge(f"{NOT_JUDGED}we do not know what its answer {said.text} means.")
        return meaning


class _BoardCheck(BoardAdapter):
    program: ClassVar[Program]
    recipe: ClassVar[BoardCheck]

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        queries = self.recipe.queries
        self._askers = [_Asker(self.program, query, game, len(queries) == 1) for query in queries]
        self._knows_draws = any(query.answers.knows_draws or query.draw_line for query in queries)
        self._moves: list[int] = []

    @classmethod
    def supports(cls, game: Game) -> bool:
        is_square = game.is_mnk and game.rows == game.cols == game.k >= 3
        return game in cls.recipe.games or (cls.recipe.any_square and is_square)

    def play(self, cell: int, player: int) -> Claim:  # type: ignore[override]
        self._moves.append(cell)
        return self.claim(self._moves)

    def undo(self, cell: int, player: int) -> None:
        self._moves.pop()

    def claim(self, moves: Sequence[int]) -> Claim:
        if self.sees_last_move and not moves:
            return Claim.NO_WIN
        claims = []
        for asker in self._askers:
            claims.append(self._claim(asker, moves))
            self.answer, self.was_reached = asker.answer, asker.was_reached
            if claims[-1] in (Claim.WON, Claim.OTHER_WON, Claim.NONSENSE):
                return claims[-1]
        return Claim.DRAW if Claim.DRAW in claims else claims[-1] if len(claims) == 1 else Claim.NO_WIN

    def bind(self, moves: Sequence[int]) -> Callable[[], object]:
        calls = [asker.caller.bind(moves, probes.mover(moves)) for asker in self._askers]
        return calls[0] if len(calls) == 1 else lambda: [call() for call in calls]

    def _claim(self, asker: _Asker, moves: Sequence[int]) -> Claim:
        mover = probes.mover(moves)
        if asker.query.at_end_only and probes.outcome(self.game, moves) is None:
            return Claim.NO_WIN
        if asker.query.about_both and asker.ask(moves, -mover) is Meaning.WIN:
            both = asker.ask(moves, mover) is Meaning.WIN
            asker.ask(moves, -mover)  # the call at fault must be the last
            return Claim.NONSENSE if both else Claim.OTHER_WON
        meaning = asker.ask(moves, mover)
        if meaning is Meaning.NOTHING:
            return Claim.UNFINISHED if self._knows_draws else Claim.NO_WIN
        if meaning in (Meaning.DRAW, Meaning.OVER):
            return self._ending(meaning, moves)
        return Claim.OTHER_WON if meaning is WON_BY[-mover] else Claim.WON

    def _ending(self, meaning: Meaning, moves: Sequence[int]) -> Claim:
        """Code may call a draw as soon as nobody can win, and may say only that the game is over."""
        outcome = probes.outcome(self.game, moves)
        if outcome is None and not probes.can_be_won(self.game, moves):
            return Claim.NO_WIN
        return Claim.WON if meaning is Meaning.OVER and outcome != 0 else Claim.DRAW


class _Chooser(Adapter):
    program: ClassVar[Program]
    recipe: ClassVar[Chooser]
    _prepared_by: ClassVar[object] = None
    """The instance whose position is in the program's globals."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._referee = Referee(game)
        self._sides = {side: (query, Caller(self.program, query.call)) for side, query in self.recipe.queries}
        self._prepare()

    @classmethod
    def supports(cls, game: Game) -> bool:
        return game == cls.recipe.game

    def play(self, cell: int, player: int) -> bool:
        won = self._referee.play(cell) == player
        self._prepare()
        return won

    def undo(self, cell: int, player: int) -> None:
        self._referee.undo()
        self._prepare()

    def choose(self, player: int) -> Any:
        if self._prepared_by is not self:
            self._prepare()
        type(self)._prepared_by = None
        query, caller, moves = self._query, self._caller, self._referee.history
        in_place = query.decoder == IN_PLACE
        outcome = observe.run(caller, self._call, () if in_place else [query.decoder.source])
        self.answer = answer(caller, outcome, query.decoder)
        cell = query.decoder.cell(self.answer, query.call.form, moves, query.call.marks)
        if in_place and moves and not any(held in query.call.marks for held in self.answer):
            raise CannotJudge(f"{NOT_JUDGED}it clears the board for a new game, so its move cannot be seen.")
        doubt = next((doubt for doubt in query.doubts if len(moves) <= doubt.until), None)
        if doubt and cell not in probes.best_moves(self.game, moves):
            raise CannotJudge(str(doubt))
        if outcome.error and (cell is None or not in_place or not observe.our_fault(self.program, outcome.error)):
            observe.fail(self.program, outcome.error)
        if cell is None and isinstance(self.answer, int):
            return f"{self.answer}, which is no cell"  # as a number it might pass for one of ours
        return self.answer if cell is None else cell

    def _prepare(self) -> None:
        """Set up the next call now, so that only the call itself is timed."""
        self._query, self._caller = self._sides.get(self._referee.player) or next(iter(self._sides.values()))
        if self._referee.outcome is None:
            try:
                self._call = self._caller.prepare(self._referee.history, self._referee.player)
            except Unreachable:
                raise CannotJudge(f"{NOT_JUDGED}its own moves do not lead to every legal position.") from None
            type(self)._prepared_by = self


class _MoveByMove(Adapter):
    program: ClassVar[Program]
    recipe: ClassVar[MoveByMove]

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        owner, _, method = self.recipe.function.partition(".")
        self._move = getattr(_guarded(self.program, self.program.names[owner], game.k), method)
        self._side = game.k

    @classmethod
    def supports(cls, game: Game) -> bool:
        return game.is_mnk and game.rows == game.cols == game.k >= 2

    def play(self, cell: int, player: int) -> Claim:  # type: ignore[override]
        number = 1 if player == X else 2
        try:
            self.answer = winner = self._move(cell // self._side, cell % self._side, number)
        except Needed as error:
            observe.fail(self.program, error)
        if not winner:
            return Claim.NO_WIN
        return Claim.WON if winner == number else Claim.OTHER_WON if winner == 3 - number else Claim.NONSENSE


class _MoveList(Adapter):
    program: ClassVar[Program]
    recipe: ClassVar[MoveList]
    _CLAIMS: ClassVar = {
        X: {"A": Claim.WON, "B": Claim.OTHER_WON, "Draw": Claim.DRAW, "Pending": Claim.UNFINISHED},
        O: {"B": Claim.WON, "A": Claim.OTHER_WON, "Draw": Claim.DRAW, "Pending": Claim.UNFINISHED},
    }

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        owner, _, method = self.recipe.function.partition(".")
        self._owner = self.program.names[owner] if self.recipe.is_method else None
        self._method, self._function = method, None if self._owner else find(self.program, self.recipe.function)
        self._moves: list[tuple[int, int]] = []

    @classmethod
    def supports(cls, game: Game) -> bool:
        return game == probes.CLASSIC

    def play(self, cell: int, player: int) -> Claim:  # type: ignore[override]
        self._moves.append(divmod(cell, 3))
        function = self._function or getattr(self._owner(), self._method)  # type: ignore[misc]  # a new object, as on LeetCode
        self.answer = said = _guarded(self.program, function, list(map(list, self._moves)))
        return self._CLAIMS[player].get(said, Claim.NONSENSE) if isinstance(said, str) else Claim.NONSENSE

    def undo(self, cell: int, player: int) -> None:
        self._moves.pop()


def _guarded(program: Program, function: Callable[[Any], Any], argument: object) -> Any:
    try:
        return function(argument)
    except Needed as error:
        observe.fail(program, error)
