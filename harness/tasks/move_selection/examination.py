"""What a selector is asked, in what order, and for how long."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from statistics import median

from harness.games.random_games import Moves
from harness.games.referee import Referee
from harness.tasks.asking import Stopped
from harness.tasks.base import is_exhaustive
from harness.tasks.move_selection import cases
from harness.tasks.move_selection.ask import MarkedChoice, SelectorQueries
from harness.tasks.move_selection.cases import SolvedPosition
from harness.tasks.move_selection.suite import is_ending, is_solved, suite_of
from harness.tasks.replay import to_move
from harness.terms import Verdict
from harness.truth import oracle

ENOUGH_DECISIVE = 12
"""The positions in which a move can be wrong that a selector must answer, whatever its budget."""
_SEEDS_FOR_CHANCE = 5
_SECONDS_FOR_A_SUITE, _SECONDS_FOR_A_QUICK_SUITE = 180.0, 45.0
"""Far more than for other positions, as only a whole suite gives an accuracy."""
_SECONDS_WORTH_MORE_CORES = 4.0
_SHARE_FOR_A_SAMPLE = 1 / 6
_SECONDS_TO_ASK = 0.0002
"""Roughly what a position costs on top of the choice: a new instance, and the request."""
_FIRST_OF_A_PLY, _SECONDS_FOR_THEM = 8, 0.02
_MARGIN, _SLOW_SECONDS = 1.5, 0.1
"""A forecast of a choice's time may be out by this factor, and one below these seconds is mostly noise."""
_PAIRING_STRIDE = 7
"""A SEARCH+CHECK pairing is asked one position in so many, as each of its parts is verified on its own."""
_REPEATS = 150


class Examination:
    """Afterwards its attributes say how far the selector got, even if it failed."""

    def __init__(self, asked: SelectorQueries) -> None:
        self.asked, self.game, self.settings, self.contestant = asked, asked.game, asked.settings, asked.contestant
        self.effort = self.contestant.effort
        self.suite = suite_of(self.game, self.settings.seed)
        self._own_suite = self.asked.own(position for _, position in self.suite.in_order())
        self.cap = self.settings.cap
        self.passed_cap = False
        self.too_slow: set[Moves] = set()
        """Positions that it did not answer in time, or was spared for that reason."""
        self.complete = False
        """It saw every position of the game."""
        self.uses_chance = False
        self.lost_games: list[Moves] = []
        """Games from the empty board that it loses by its own answers, though it need not have."""
        self.met_every_opponent = False

    @property
    def decisive(self) -> int:
        """How many of the counted answers could have been wrong."""
        return sum(answer.counted and answer.question.is_decisive for answer in self.asked.answers)

    @property
    def is_too_slow_to_judge(self) -> bool:
        """It ran out of time with so few decisive positions answered that its being right on them says nothing."""
        return self.decisive < ENOUGH_DECISIVE and bool(self._unasked(self._own_suite))

    def carry_out(self) -> None:
        if not self._own_suite:
            return
        self.asked.start()
        (self._ask_everything if is_exhaustive(self.game) else self._ask_suite)()
        if self.is_too_slow_to_judge or not self.asked.answers:
            return
        self._ask_again()
        is_predictable = self.complete and not self.uses_chance
        may_have_lost = self._has_erred() and oracle.reach(self.game) >= self.game.cells
        if may_have_lost or (is_exhaustive(self.game) and is_predictable and self.effort.is_asked_about):
            until = self.asked.seconds + self.asked.budget / 4
            played_out = [self._play_every_opponent(side, until) for side in self.contestant.sides]
            self.met_every_opponent = is_predictable and all(played_out)

    def _ask_everything(self) -> None:
        """The suite, then the other positions from the earliest on, which also starts the longest searches first."""
        asked, is_pairing = self.asked, self.contestant.code.check is not None
        every = cases.every_question(self.game, self.settings.seed)
        suite = self._own_suite
        positions = self.asked.own(each for ply in every for each in ply[:: _PAIRING_STRIDE if is_pairing else 1])
        self._try_each_ply(list(dict.fromkeys([*suite, *positions])))
        asked.ask(_alone(self._unasked(suite)), self._suite_seconds(), least=0)
        while self._wants_evidence():
            asked.ask(_alone(self._unasked(suite)[:1]), 0)
        rest, until = self._unasked(positions), self._seconds_for_every_position()
        needed = (self._seconds_for(rest) + len(rest) * _SECONDS_TO_ASK) / len(asked.workers)
        if cannot_finish := asked.seconds + needed > until:
            rest.sort(key=lambda position: not position.moves)
        if not self.effort.sees_every_case and self._gains_little(cannot_finish):
            until *= _SHARE_FOR_A_SAMPLE
        try:
            asked.ask(_alone(rest), until, least=0)
        except Stopped as stopped:
            if stopped.case[0].moves or stopped.failure.verdict is not Verdict.TIMEOUT or not self._may_time_out(0):
                raise
            self.too_slow.add(())
            asked.ask(_alone(self._unasked(rest)), until, least=0)
        self.complete = not (is_pairing or self.too_slow or self._unasked(rest))
        if self.effort.is_asked_about and not self.too_slow and any(not each.question.moves for each in asked.answers):
            self._ask_from_the_empty_board()

    def _seconds_for_every_position(self) -> float:
        """The suite holds every position in which a move can be wrong, up to symmetry.

        So a rival that nobody asked about, and that was right on all of those, is not searched for faults much longer.
        """
        return self.asked.budget if self.effort.is_asked_about or self._has_erred() else self.effort.other_game_seconds

    def _try_each_ply(self, positions: Sequence[SolvedPosition]) -> None:
        """From the last ply back, and stopping short of a search that would be taken for one that hangs.

        The empty board alone is tried where that is in doubt, as it is all that the check lacks to be exhaustive.
        """
        for ply in sorted({len(each.moves) for each in positions}, reverse=True):
            if self._may_time_out(ply) and (ply or self._seconds_at(0) > self.settings.timeout * _MARGIN):
                self.too_slow = {each.moves for each in positions if len(each.moves) <= ply}
                return
            if self._seconds_for(positions) > _SECONDS_WORTH_MORE_CORES:
                self.asked.use_every_core()
            if ply and (self.asked.seconds < self._suite_seconds() or self._wants_evidence()):
                first = [each for each in positions if len(each.moves) == ply][:_FIRST_OF_A_PLY]
                self.asked.ask(_alone(first), self.asked.seconds + _SECONDS_FOR_THEM)

    def _may_time_out(self, ply: int) -> bool:
        return self._seconds_at(ply) > max(_SLOW_SECONDS, self.settings.timeout / _MARGIN)

    def _seconds_at(self, ply: int) -> float:
        """The median for a choice so far; for a ply that has had none, as it has grown over the later ones."""
        usual = {each: median(seconds) for each, seconds in self._seconds_by_ply().items() if each >= ply}
        if ply in usual or not usual:
            return usual.get(ply, 0.0)
        nearest, *later = sorted(usual)
        most_growth = (self.game.cells - ply) ** (nearest - ply)
        return usual[nearest] * (min(most_growth, usual[nearest] / max(usual[later[0]], 1e-9)) if later else 1)

    def _seconds_for(self, positions: Iterable[SolvedPosition]) -> float:
        return sum(count * self._seconds_at(ply) for ply, count in Counter(len(p.moves) for p in positions).items())

    def _seconds_by_ply(self) -> dict[int, list[float]]:
        seconds = defaultdict(list)
        for answer in self.asked.answers:
            seconds[len(answer.question.moves)].append(answer.choice.seconds)
        return seconds

    def _gains_little(self, cannot_finish: bool) -> bool:
        """A fallible player has no shortest mistake to seek, and a sample will do for one that fills a table."""
        if by_chance := [answer for answer in self.asked.answers if answer.choice.used_chance]:
            return not (self.effort.is_asked_about and all(answer.is_right for answer in by_chance))
        return cannot_finish and not self.effort.is_asked_about

    def _ask_suite(self) -> None:
        asked = self.asked
        if self._is_ending(latest := max(self._own_suite, key=lambda position: len(position.moves))):
            asked.warm_up(latest)
        if is_solved(self.game):
            self._ask_from_the_empty_board()
        late, on_time = Counter[str](), Counter[str]()
        for part, position in self.suite.in_order():
            if asked.seconds > self._suite_seconds() and not self._wants_evidence():
                return
            if position.player not in self.contestant.sides:
                continue
            if self._is_spared(position, late[part], on_time[part]) or not self._answers([position]):
                late[part] += 1
                self.too_slow.add(position.moves)
            else:
                on_time[part] += 1
        asked.ask(_alone(self.suite.lost), asked.seconds + asked.budget, counted=False)
        if self.effort.is_asked_about:
            self._ask_beyond_the_suite()
        if not (is_solved(self.game) or self.too_slow):
            self._ask_from_the_empty_board()

    def _is_spared(self, position: SolvedPosition, late: int, on_time: int) -> bool:
        """After one choice past the cap it has no rank on this game, and further positions can only find a fault.

        For a selector that the user asked about, that search goes on in each part of the suite until it has been late
        there twice, and as often as not.
        """
        if self._is_ending(position):
            return False
        return late >= max(2, on_time) if self.effort.is_asked_about else self.passed_cap

    def _ask_beyond_the_suite(self) -> None:
        """Rare faults need more positions: from one open cell upwards, until it errs or its time is up."""
        game, asked = self.game, self.asked
        reach, until = min(oracle.reach(game), game.cells), asked.seconds + asked.budget
        for open_cells in range(1, reach + 1):
            is_cheap = reach - open_cells > 3 or reach == game.cells
            plenty = min(40, 1200 // game.cells) if is_cheap else 4
            count = max(2, plenty * 5 if self.effort.sees_every_case else plenty // 2)
            is_too_early = any(game.cells - len(moves) <= open_cells for moves in self.too_slow)
            if is_too_early or asked.seconds > until or self._has_erred():
                return
            level_until = asked.seconds + (until - asked.seconds) / min(3, reach + 1 - open_cells)
            level = cases.with_open_cells(game, self.settings.seed, open_cells, count)
            for position in self._unasked(self.asked.own(level)):
                if asked.seconds < level_until and not self._answers([position]):
                    return

    def _ask_from_the_empty_board(self) -> None:
        """The game that is timed. On a larger board any first move will do, but some code finds none at all."""
        game = self.game
        line = cases.line_of_best_play(game) if is_solved(game) else [cases.with_any_answer(Referee(game))]
        if own := self.asked.own(line):
            self._answers(own, counted=False)

    def _ask_again(self) -> None:
        """Whole games on one instance, which finds stale caches; then other seeds, if chance plays a part."""
        game, asked = self.game, self.asked
        first = [answer for answer in asked.answers if answer.counted]
        spare = min(asked.budget / 10, max(1.0, asked.seconds / 20))
        is_cheap = oracle.is_solved_whole(game) and self.effort.is_asked_about
        number = (200 if self.effort.sees_every_case else 40) if is_cheap else 4
        games = cases.whole_games(game, self.settings.seed, self._quick_open_cells(spare / 20), number)
        sides = [each[start::step] for each in games for start, step in ((0, 1), (0, 2), (1, 2))]
        self._ask_until(sides, asked.seconds + spare, counted=False)
        self.uses_chance = any(answer.choice.used_chance for answer in asked.answers) or self._varies(first, spare / 4)
        for _ in range(_SEEDS_FOR_CHANCE - 1 if self.uses_chance and self.effort.is_asked_about else 0):
            if not self._has_erred() and asked.seconds < asked.budget:
                self._ask_until(_alone(answer.question for answer in first), asked.budget, counted=True)

    def _quick_open_cells(self, seconds: float) -> int:
        """The most open cells up to which it has answered everything within these seconds."""
        game, by_ply = self.game, self._seconds_by_ply()
        slow = [ply for ply, each in by_ply.items() if max(each) > seconds] + [len(moves) for moves in self.too_slow]
        quick = [game.cells - ply for ply in by_ply if ply > max(slow, default=-1)]
        most = game.cells if game.cells <= 16 else 10
        return max((each for each in quick if each <= most), default=min(2, game.cells))

    def _varies(self, first: list[MarkedChoice], seconds: float) -> bool:
        """Chance from a generator of the selector's own shows only as another answer to the same question."""
        open_ended = [answer for answer in first if len(answer.question.best) > 1 or not answer.is_right]
        quick = [answer for answer in open_ended if answer.choice.seconds < seconds] or open_ended[:1]
        said = {answer.question: answer.move for answer in quick[:: len(quick) // _REPEATS + 1]}
        before = len(self.asked.answers)
        self._ask_until(_alone(said), self.asked.seconds + seconds, counted=False)
        return any(said.get(new.question, new.move) != new.move for new in self.asked.answers[before:])

    def _play_every_opponent(self, side: int, until: float) -> bool:
        """Every game that it can meet from the empty board. Was there an answer for each position of them?"""
        games, is_whole = list[Moves]([()]), True
        could_hold = cases.line_of_best_play(self.game)[0].value != -side
        while games:
            if to_move(games[0]) == side:
                replies = self._replies(games, until)
                is_whole &= all(replies.values())
            else:
                replies = {moves: Referee(self.game, moves).moves() for moves in games}
            longer = ((*moves, move) for moves in replies for move in replies[moves])
            outcomes = {moves: Referee(self.game, moves).outcome for moves in longer}
            self.lost_games += [moves for moves in outcomes if outcomes[moves] == -side and could_hold]
            games = [moves for moves in outcomes if outcomes[moves] is None]
        return is_whole

    def _replies(self, games: list[Moves], until: float) -> dict[Moves, list[int]]:
        """The legal moves that it has made after each game. Its answer may depend on the order of the moves.

        That is not so for a script's function, which is shown only the board, and it cannot be told from chance. For
        those, one game stands for all that reach the same board.
        """
        goes_by_board = self.uses_chance or self.contestant.reading
        key: Callable[[Moves], object] = _marks if goes_by_board else tuple
        alone = {each.question.moves: each.question for each in self.asked.answers if each.is_alone}
        if not goes_by_board:
            known = {_marks(moves): question for moves, question in alone.items()}
            new = [moves for moves in games if moves not in alone and _marks(moves) in known]
            self.asked.ask(_alone(replace(known[_marks(moves)], moves=moves) for moves in new), until, counted=False)
        said = defaultdict(set)
        for answer in self.asked.answers:
            if answer.is_alone and answer.move is not None:
                said[key(answer.question.moves)].add(answer.move)
        distinct = {key(moves): moves for moves in reversed(games)}
        return {moves: sorted(said[key(moves)]) for moves in sorted(distinct.values())}

    def _ask_until(self, games: Sequence[Sequence[SolvedPosition]], until: float, counted: bool) -> None:
        if is_exhaustive(self.game):
            self.asked.ask(games, until, counted)
            return
        for questions in games:
            if (own := self.asked.own(questions)) and (not self._answers(own, counted) or self.asked.seconds > until):
                return

    def _answers(self, questions: Sequence[SolvedPosition], counted: bool = True) -> bool:
        """The cap does not hold in an ending, where only a selector that has hung gives no answer."""
        is_in_time = self.asked.answers_within(None if self._is_ending(questions[0]) else self.cap, questions, counted)
        self.passed_cap |= not is_in_time
        return is_in_time

    def _is_ending(self, position: SolvedPosition) -> bool:
        return is_ending(self.game, self.game.cells - len(position.moves))

    def _suite_seconds(self) -> float:
        return self.settings.budget or (_SECONDS_FOR_A_QUICK_SUITE if self.effort.is_quick else _SECONDS_FOR_A_SUITE)

    def _wants_evidence(self) -> bool:
        is_lacking = self._unasked(self._own_suite[:ENOUGH_DECISIVE]) or (
            self.decisive < ENOUGH_DECISIVE and self._unasked(self._own_suite)
        )
        return bool(is_lacking) and self.asked.seconds < self.settings.timeout

    def _has_erred(self) -> bool:
        return not all(answer.is_right for answer in self.asked.answers)

    def _unasked(self, positions: Iterable[SolvedPosition]) -> list[SolvedPosition]:
        done = self.too_slow | {answer.question.moves for answer in self.asked.answers if answer.counted}
        return [each for each in positions if each.moves not in done]


def _alone(positions: Iterable[SolvedPosition]) -> list[list[SolvedPosition]]:
    return [[position] for position in positions]


def _marks(moves: Moves) -> tuple[frozenset[int], frozenset[int]]:
    return frozenset(moves[::2]), frozenset(moves[1::2])
