"""Putting questions to a selector, within a budget of time."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import count

from harness.games.family import family_of
from harness.games.random_games import Moves
from harness.games.referee import Referee
from harness.loading.contestant import Contestant
from harness.settings import Settings
from harness.tasks.base import is_exhaustive
from harness.tasks.move_selection import cases, in_worker
from harness.tasks.move_selection.cases import SolvedPosition
from harness.tasks.move_selection.in_worker import Choice, Query
from harness.tasks.rows import budget
from harness.terms import Verdict
from harness.truth import oracle
from harness.workers import job_context
from harness.workers.worker import Worker, WorkerFailure
from strategies import Game

SEEDS_FOR_CHANCE = 5
_QUICK_BATCH_SECONDS = 0.05
_LARGEST_BATCH = 256
_REPEATS = 150
_PAIRING_STRIDE = 7
_TURNS = 60
_SHARE_FOR_A_SAMPLE = 1 / 6
_MARGIN, _SLOW_SECONDS = 1.5, 0.1
_USUAL_ANSWERS = 8_000
"""Only for showing progress."""
_FEW_MOVES = 7
"""With no more legal moves than this any search is quick, so one that gives no answer has hung."""
ENOUGH_DECISIVE = 12
"""The positions in which a move can be wrong that a selector must get right, whatever its budget."""
_SECONDS_FOR_AN_OPENING = 1.0


@dataclass(frozen=True)
class MarkedChoice:
    question: SolvedPosition
    query: Query
    """It ends with this question."""
    choice: Choice
    move: int | None
    """The choice as its least integer, or None if it is illegal."""
    counted: bool
    """It is no repeat of another case."""

    @property
    def is_right(self) -> bool:
        return self.move in self.question.best and not self.choice.changed_board


class SelectorQueries:
    """Afterwards `answers` holds all that was said, in order, even if the selector failed."""

    def __init__(self, worker: Worker, contestant: Contestant, game: Game, settings: Settings) -> None:
        self.answers: list[MarkedChoice] = []
        self.complete = False
        """It saw every position of the game."""
        self.uses_chance = False
        self.is_too_slow = False
        """It answered so few decisive positions in the time that its being right on them says nothing."""
        self.under_way: Sequence[Query] = ()
        self.posed: dict[Moves, SolvedPosition] = {}
        self.decisive = 0
        """How many of the counted answers could have been wrong."""
        self._worker, self._contestant, self._game, self._settings = worker, contestant, game, settings
        self._budget = budget(settings, contestant, game, _brief_budget(settings, contestant))
        self._patience = max(self._budget, settings.timeout)
        self._thorough = settings.in_full
        self._slowest = 0.0
        self._cannot_finish = self._has_erred = False

    @property
    def most_open_cells(self) -> int:
        """In any position that it answered. If it saw all that it plays, the whole board."""
        plies = (len(answer.question.moves) for answer in self.answers if answer.counted)
        return self._game.cells - (0 if self.complete else min(plies, default=self._game.cells))

    def ask_all(self) -> None:
        (self._ask_everything if is_exhaustive(self._game) else self._climb)()
        reached_the_top = self.most_open_cells >= oracle.reach(self._game)
        if self._worker.is_alive and not self.is_too_slow:
            self._ask_again()
        if self.complete and not self._has_erred and not self._contestant.reading:
            self._play_every_opponent()
        elif reached_the_top and not self._has_erred:
            self._ask_openings()

    def _ask_everything(self) -> None:
        """The plies take turns of equal time, so a slow selector sees some of each. The empty board comes last.

        It is left out where the next ply shows that a search which is only slow would be taken for one that hangs.
        """
        is_pairing = self._contestant.code.check is not None
        empty, *waiting = (
            [[each] for each in ply[:: _PAIRING_STRIDE if is_pairing else 1] if each.player in self._contestant.sides]
            for ply in cases.every_question(self._game, self._settings.seed)
        )
        while any(waiting) and self._has_time():
            seconds_needed = sum(self._take_turn(ply) for ply in reversed(waiting) if ply and self._has_time())
            self._cannot_finish = self._worker.busy_seconds + seconds_needed > self._budget
        self.is_too_slow = any(waiting) and self._lacks_evidence()
        would_time_out = self._slowest > max(_SLOW_SECONDS, self._settings.timeout / self._game.cells / _MARGIN)
        if not any(waiting) and self._has_time() and not would_time_out:
            self._ask(empty, self._budget)
            self.complete = not is_pairing

    def _take_turn(self, ply: list[list[SolvedPosition]]) -> float:
        """Ask some of the ply's questions and remove them. Returns the seconds that the rest should take."""
        before = self._worker.busy_seconds
        asked = self._ask(ply, before + self._budget / _TURNS)
        del ply[:asked]
        return (self._worker.busy_seconds - before) * len(ply) / asked

    def _has_time(self) -> bool:
        share = _SHARE_FOR_A_SAMPLE if not self._thorough and self._is_settled() else 1
        return self._wants_evidence() or not self.answers or self._worker.busy_seconds < self._budget * share

    def _is_settled(self) -> bool:
        """A fallible player has no shortest mistake to seek, and a built-in search gains little by a larger sample."""
        if by_chance := [answer for answer in self.answers if answer.choice.used_chance]:
            return not all(answer.is_right for answer in by_chance)
        return self._cannot_finish and self._contestant.code.is_built_in and self._settings.budget is None

    def _wants_evidence(self) -> bool:
        return self._lacks_evidence() and self._worker.busy_seconds < self._patience

    def _lacks_evidence(self) -> bool:
        return self.decisive < ENOUGH_DECISIVE and not self._has_erred

    def _climb(self) -> None:
        """From one open cell upwards, for as long as the next step promises to fit the budget."""
        game, reach = self._game, min(oracle.reach(self._game), self._game.cells)
        moves_per_cell = family_of(game).moves_per_cell
        for open_cells in range(1, reach + 1):
            left = self._budget - self._worker.busy_seconds
            branching = open_cells * moves_per_cell
            is_shallow = open_cells <= (_FEW_MOVES if moves_per_cell == 1 else 2)
            insists = is_shallow and self._wants_evidence()
            if self.answers and self._slowest * branching > left and not insists:
                self.is_too_slow = is_shallow and self._lacks_evidence()
                return
            level = cases.with_open_cells(game, self._settings.seed, open_cells, self._per_level(open_cells))
            may_be_slow = bool(self.answers) and branching > _FEW_MOVES
            with self._excusing_slowness(self._patience if insists else max(left, 1.0), may_be_slow):
                until = self._worker.busy_seconds + left / min(3, reach + 1 - open_cells)
                self._ask([[question] for question in level], until, insist=insists)
            if not self._worker.is_alive:
                self.is_too_slow = insists and self._lacks_evidence()
                return

    @contextmanager
    def _excusing_slowness(self, seconds: float, applies: bool = True) -> Iterator[None]:
        """Slow is not wrong: a call that outlasts these seconds only ends the worker."""
        self._worker.timeout = min(self._settings.timeout, seconds) if applies else self._settings.timeout
        try:
            yield
        except WorkerFailure as failure:
            if not (applies and failure.verdict is Verdict.TIMEOUT):
                raise
        finally:
            self._worker.timeout = self._settings.timeout

    def _ask_openings(self) -> None:
        if self._worker.is_alive:
            found = cases.openings(self._game, self._settings.seed, 30 if self._thorough else 8)
            with self._excusing_slowness(_SECONDS_FOR_AN_OPENING):
                self._ask([[question] for question in found], self._worker.busy_seconds + self._budget / 4)

    def _play_every_opponent(self) -> None:
        """Every game that it can meet from the empty board, as its answer may depend on the order of the moves."""
        game, until = self._game, self._worker.busy_seconds + self._budget / 4
        by_board = {_marks(moves): question for moves, question in self.posed.items()}
        said = {answer.question.moves: answer.move for answer in self.answers if len(answer.query.asks) == 1}
        for side in self._contestant.sides:
            games: list[Moves] = [()]
            while games:
                if Referee(game, games[0]).player == side:
                    before, new = len(self.answers), [moves for moves in games if moves not in said]
                    self._ask([[replace(by_board[_marks(each)], moves=each)] for each in new], until, counted=False)
                    said |= {answer.question.moves: answer.move for answer in self.answers[before:]}
                    games = [(*moves, move) for moves in games if (move := said.get(moves)) is not None]
                else:
                    games = [(*moves, move) for moves in games for move in Referee(game, moves).moves()]
                games = [moves for moves in games if Referee(game, moves).outcome is None]

    def _per_level(self, open_cells: int) -> int:
        is_cheap = oracle.reach(self._game) - open_cells > 3 or oracle.reach(self._game) == self._game.cells
        plenty = min(40, 1200 // self._game.cells) if is_cheap else 4
        return max(2, plenty * 5 if self._thorough else plenty // 2)

    def _ask_again(self) -> None:
        """Whole games on one instance, which finds stale caches; then other seeds, if chance plays a part."""
        seed, spare = self._settings.seed, min(self._budget / 10, max(1.0, self._worker.busy_seconds))
        first = list(self.answers)
        if not first:
            return
        is_slow = self._slowest > spare / 20
        opening = min(self.most_open_cells - 2 * is_slow, self._game.cells if self._game.cells <= 16 else 10)
        number = (200 if self._thorough else 40) if self._game.cells <= 16 and self._game.is_mnk else 4
        games = cases.whole_games(self._game, seed, max(1, opening), number)
        sides = [game[start::step] for game in games for start, step in ((0, 1), (0, 2), (1, 2))]
        self._ask(sides, self._worker.busy_seconds + spare, counted=False)
        self.uses_chance = any(answer.choice.used_chance for answer in self.answers) or self._varies(first, spare)
        if self.uses_chance and all(answer.is_right for answer in self.answers):
            for _ in range(SEEDS_FOR_CHANCE - 1):
                self._ask([[answer.question] for answer in first], self._budget, least=0)

    def _varies(self, first: list[MarkedChoice], seconds: float) -> bool:
        """Chance from a generator of the selector's own shows only as another answer to the same question."""
        open_ended = [answer for answer in first if len(answer.question.best) > 1 or not answer.is_right]
        sample = open_ended[:: len(open_ended) // _REPEATS + 1]
        before = len(self.answers)
        self._ask([[answer.question] for answer in sample], self._worker.busy_seconds + seconds / 4, counted=False)
        return any(old.move != new.move for old, new in zip(sample, self.answers[before:], strict=False))

    def _ask(
        self,
        games: Sequence[Sequence[SolvedPosition]],
        until: float,
        counted: bool = True,
        least: int = 1,
        insist: bool = False,
    ) -> int:
        """Put each game's questions to one new instance. Returns how many it got through by the time `until`.

        To insist is to go on past that time with decisive questions, for as long as evidence is wanted.
        """
        games = [own for game in games if (own := [each for each in game if each.player in self._contestant.sides])]
        seeds = count(self._settings.seed + len(self.answers))
        done, size = 0, 1
        while done < len(games):
            before = self._worker.busy_seconds
            is_needed = done < least or (insist and games[done][0].is_decisive and self._wants_evidence())
            if before > until and not is_needed:
                break
            batch = games[done : done + size]
            self.under_way = [Query(g[-1].moves, tuple(len(each.moves) for each in g), next(seeds)) for g in batch]
            self.posed |= {question.moves: question for game in batch for question in game}
            replies = self._worker.call(in_worker.choose_all, self.under_way)
            for game, query, choices in zip(batch, self.under_way, replies, strict=True):
                self._note(game, query, choices, counted)
            seconds = self._worker.busy_seconds - before
            self._slowest = max(self._slowest, seconds / len(batch))
            job_context.report_progress(
                max(self._worker.busy_seconds / self._budget, len(self.answers) / _USUAL_ANSWERS)
            )
            done += len(batch)
            size = min(2 * size, _LARGEST_BATCH) if seconds < _QUICK_BATCH_SECONDS else max(1, size // 4)
        return done

    def _note(self, game: Sequence[SolvedPosition], query: Query, choices: list[Choice], counted: bool) -> None:
        for index, (question, choice) in enumerate(zip(game, choices, strict=True)):
            so_far = Query(question.moves, query.asks[: index + 1], query.seed)
            self.answers.append(
                MarkedChoice(question, so_far, choice, legal_move(self._game, question, choice), counted)
            )
            self.decisive += counted and question.is_decisive
            self._has_erred |= not self.answers[-1].is_right


def _brief_budget(settings: Settings, contestant: Contestant) -> tuple[float, float]:
    if contestant.source:
        return (7.5, 0.5) if settings.quick else (30.0, 2.0)
    return (1.5, 0.15) if settings.quick else (12.0, 0.3)


def _marks(moves: Moves) -> tuple[frozenset[int], frozenset[int]]:
    return frozenset(moves[::2]), frozenset(moves[1::2])


def legal_move(game: Game, question: SolvedPosition, choice: Choice) -> int | None:
    if choice.move in question.best:
        return int(choice.move)
    referee = Referee(game, question.moves)
    return referee.canonical(choice.move) if isinstance(choice.move, int) and referee.is_legal(choice.move) else None
