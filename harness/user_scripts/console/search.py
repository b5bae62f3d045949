"""Finding the answers that start a game, one set for each mode and mark that a program offers."""

import math
import re
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial

from harness.user_scripts.console import notations, questions, text
from harness.user_scripts.console.controls import Controls, is_larger, try_notations
from harness.user_scripts.console.notations import Keys, Notation
from harness.user_scripts.console.player import play
from harness.user_scripts.console.program import Playable, Screen, State, screens_after

_MOST_SETUPS = 12
_MOST_QUESTIONS = 8
_MOST_RUNS = 1500
_MOST_PATIENCE = 15.0
_RUNS_FOR_A_FURTHER_SETUP, _SECONDS_FOR_FURTHER_SETUPS = 150, 20.0
_NOTATIONS_ONCE_ONE_IS_KNOWN = 3
_TRIAL_GAME = 1, 8, 3, 2, 4, 7, 5
_LEAST_MOVES_FOLLOWED = 5
_PATIENCE_OF_A_TRIAL = 0.2
"""A trial game that is cut short passes, and the games that count will tell."""

_TWO_EDGES = 1, 5
"""Moves that a computer is unlikely to be in the way of."""

Setup = tuple[str, ...]
"""The answers to the questions before a game."""


def prefixes(setups: Iterable[Setup]) -> set[Setup]:
    """From no answer to all of them."""
    return {setup[:count] for setup in setups for count in range(len(setup) + 1)}


@dataclass(frozen=True)
class Branch:
    """An answer that was on offer, after those that led to its question."""

    setup: Setup
    is_dead_end: bool = False
    """It ends the program, or leads back to an earlier question."""
    is_shunned: bool = False
    """It is never typed, since it promises another game, a network or a long training."""


@dataclass(frozen=True)
class GameLoop:
    controls: tuple[Controls, ...] = ()
    obstacle: str = ""
    """Why it cannot be played or, if there are controls, why one of its modes cannot. A clause."""
    branches: tuple[Branch, ...] = ()
    crash: Screen | None = None
    """One that came before a game was under way, and that is the program's own fault."""

    @property
    def can_be_judged(self) -> bool:
        return bool(self.controls or self.crash)


def find_modes(program: Playable, seconds: float, seconds_for_the_first: float = math.inf) -> GameLoop:
    """Controls for each way through the set-up, within limits."""
    started = program.clock()
    search, found = _Search(program, started + min(seconds, seconds_for_the_first)), list[Controls]()
    with suppress(_GaveUp):
        for controls in search.explore((), ()):
            if controls not in found:
                found.append(controls)
            search.runs_left = _RUNS_FOR_A_FURTHER_SETUP
            search.deadline = started + min(seconds / 2, _SECONDS_FOR_FURTHER_SETUPS)
            if len(found) == _MOST_SETUPS:
                break
    if not found and program.clock() > search.deadline:
        return GameLoop(obstacle=f"no way to play it was found within {seconds:.2g} s (--budget)")
    return search.conclude(found)


class _GaveUp(Exception):
    pass


@dataclass(frozen=True)
class _Question:
    setup: Setup
    screen: Screen
    offered: Sequence[str]
    follows_offers: bool
    """Every answer so far was one that the program offered."""

    @property
    def prompt(self) -> str:
        return text.prompt(self.screen.text)

    @property
    def is_for_a_move(self) -> bool:
        return questions.may_ask_for_a_move(self.screen.text)


class _Search:
    def __init__(self, program: Playable, deadline: float) -> None:
        self.deadline = deadline
        self.runs_left = _MOST_RUNS
        self._obstacle = ""
        """Why the likeliest way led nowhere."""
        self._asked: dict[Setup, _Question] = {}
        self._dead_ends: set[Setup] = set()
        self._unfollowed: list[_Question] = []
        """Prompts for a move, from which no game could be followed."""
        self._program = program
        self._known: Notation | None = None
        self._has_seen_a_move_prompt = False

    def explore(self, setup: Setup, earlier: tuple[_Question, ...]) -> Iterator[Controls]:
        """Answers that the screen offers are all followed. Guesses are a last resort."""
        question = self._ask(setup)
        is_repeated = any((each.prompt, each.offered) == (question.prompt, question.offered) for each in earlier)
        if is_repeated or question.screen.state is State.EXITED:
            self._dead_ends.add(setup)
        if not question.screen.waits:
            self._obstacle = self._obstacle or _why_no_prompt(question.screen)
            return
        is_move = question.is_for_a_move
        if len(setup) > _MOST_QUESTIONS or (is_repeated and not is_move):
            return
        if not self._has_seen_a_move_prompt and (is_move or not question.offered or not self._obstacle):
            self._obstacle = f"no answer to {question.prompt[:80]!r} led to a game that could be followed"
            self._has_seen_a_move_prompt = is_move
        is_tried_first = is_move or not question.offered or questions.shows_a_board(question.screen.text)
        if is_tried_first and (controls := self._first_move(question, earlier)):
            yield controls
            return
        if is_repeated:
            return
        path = (*earlier, question)
        if (yield from self._follow(question.offered, path)) or is_move:
            return
        if not is_tried_first and (controls := self._first_move(question, earlier)):
            yield controls
            return
        if not (yield from self._follow(self._implied(question), path)):
            yield from self._guess(question, path)

    def conclude(self, found: Sequence[Controls]) -> GameLoop:
        """A mode that crashes, or that draws the same board and cannot be followed, must not hide behind the others."""
        on_the_way = prefixes(each.setup[:-1] for each in found if each.setup)
        played = prefixes(each.setup for each in found)
        stuck = [self._two_moves(each) for each in self._unfollowed if each.follows_offers and each.setup not in played]
        ends = [each.screen for each in self._asked.values() if each.follows_offers] + stuck
        doubts = [f"after {each.typed}, it {each.error}" for each in ends if each.error and not each.may_be_a_refusal]
        drawings = {each.drawing for each in found if each.drawing}
        doubts += [
            f"after {screen.typed}, its game could not be followed, though that of another mode could"
            for screen in stuck
            if any(any(each.boards(screen.text, as_wide=True)) for each in drawings)
        ]
        return GameLoop(
            tuple(found),
            next(iter(doubts), "") if found else self._obstacle,
            tuple(branch for setup, each in self._asked.items() if setup in on_the_way for branch in self._from(each)),
            next((each for each in (stuck if found else ends) if each.is_a_slip), None),
        )

    def _two_moves(self, question: _Question) -> Screen:
        """The last screen, with all that was printed from this prompt on."""
        notation = self._known or notations.likeliest_first(question.screen.text)[0]
        entries = [question.setup, *(notation.cells[cell] for cell in _TWO_EDGES)]
        screens = screens_after(self._program, entries, _PATIENCE_OF_A_TRIAL)
        return replace(screens[-1], text="\n".join(each.text for each in screens))

    def _from(self, question: _Question) -> Iterator[Branch]:
        for answer in *question.offered, *questions.for_self_play(question.screen.text):
            yield Branch(setup := (*question.setup, answer), is_dead_end=setup in self._dead_ends)
        for answer in questions.shunned(question.screen.text):
            yield Branch((*question.setup, answer), is_shunned=True)

    def _follow(self, answers: Sequence[str], path: tuple[_Question, ...]) -> Generator[Controls, None, bool]:
        """Follow each answer to the last question, and return whether any led to a game.

        The answers take turns, so that the options of the first mode do not crowd out the second.
        """
        branches, any_found = deque(self.explore((*path[-1].setup, answer), path) for answer in answers), False
        while branches:
            if controls := next(branch := branches.popleft(), None):
                any_found = True
                yield controls
                branches.append(branch)
        return any_found

    def _guess(self, question: _Question, path: tuple[_Question, ...]) -> list[Controls]:
        """The first guess to work will do. Those that are met with the same words count as one."""
        tried = {self._ask((*question.setup, answer)).screen.gist for answer in question.offered}
        for answer in questions.guesses(question.setup):
            reply = self._ask((*question.setup, answer)).screen
            is_a_name_or_mark = answer in (*text.NAMES, *questions.MARKS)
            if answer in question.offered or not reply.waits or (reply.gist in tried and not is_a_name_or_mark):
                continue
            if not is_a_name_or_mark:
                tried.add(reply.gist)
            if found := list(self.explore((*question.setup, answer), path)):
                return found
        return []

    def _implied(self, question: _Question) -> Sequence[str]:
        """The first set of answers that the program is seen to tell apart, or else the last."""
        answers: Sequence[str] = ()
        for answers in questions.implied(question.screen.text):
            if len({self._ask((*question.setup, answer)).screen.text for answer in answers}) > 1:
                break
        return answers

    def _ask(self, setup: Setup) -> _Question:
        if setup not in self._asked:
            (screen,), before = self._run(setup, ()), self._asked.get(setup[:-1])
            follows_offers = not before or (before.follows_offers and setup[-1] in before.offered)
            self._asked[setup] = _Question(setup, screen, questions.offered(screen.text, setup), follows_offers)
        return self._asked[setup]

    def _first_move(self, question: _Question, earlier: Sequence[_Question]) -> Controls | None:
        """The controls, if this is the prompt for the first move."""
        run, candidates = partial(self._run, question.setup), notations.likeliest_first(question.screen.text)
        if self._known:
            candidates = list(dict.fromkeys([self._known, *candidates[:_NOTATIONS_ONCE_ONE_IS_KNOWN]]))
        attempt = partial(try_notations, run, can_follow=cache(partial(self._can_follow, question.setup)))
        found = attempt(candidates)
        if not found and not self._known:  # some programs name the cells only when they refuse a move
            found = attempt([each for each in notations.listed(run([("?",)])[-1].text) if each not in candidates])
        if not found and not self._known and question.is_for_a_move:
            found = attempt([each for plain in candidates[:2] for each in notations.with_a_mark(plain)])
        if not found:
            if question.is_for_a_move:
                self._unfollowed.append(question)
            return None
        notation, controls = found
        if controls.computer is None and is_larger(run, notation):
            self._obstacle, self._has_seen_a_move_prompt = "its board is larger than 3x3", True
            return None
        if any(_took_for_a_mark(controls, each, answer) for each, answer in zip(earlier, question.setup, strict=True)):
            return None
        self._known = notation
        # An answer that was in truth a refused move may have cost a turn, and so must be no part of the set-up.
        for index, each in enumerate(earlier):
            if text.asks(each.screen.text) == controls.prompt and (sooner := self._first_move(each, earlier[:index])):
                return sooner
        return replace(controls, setup=question.setup)

    def _can_follow(self, setup: Setup, controls: Controls) -> bool:
        """A drawing that was found from first moves alone may be a coincidence."""
        game = play(
            self._program,
            replace(controls, setup=setup),
            _TRIAL_GAME,
            patience=min(self._patience(), _PATIENCE_OF_A_TRIAL),
        )
        return game.in_step or game.breach is not None or len(game.turns[-2].moves) >= _LEAST_MOVES_FOLLOWED

    def _patience(self) -> float:
        """That for one more run, if there may be one."""
        self.runs_left -= 1
        if (left := self.deadline - self._program.clock()) < 0 or self.runs_left < 0:
            raise _GaveUp
        return min(left, _MOST_PATIENCE)

    def _run(self, setup: Setup, moves: Iterable[Keys]) -> list[Screen]:
        screens = screens_after(self._program, [setup, *moves], self._patience())
        self._obstacle = screens[-1].obstacle or self._obstacle
        return screens


def _took_for_a_mark(controls: Controls, question: _Question, answer: str) -> bool:
    """Did it make a mark of an answer that it cannot have meant? Its win check need not know that mark."""
    marks = controls.marks or ()
    if answer not in (*questions.MARKS, *question.offered):
        is_a_name = any(each in text.NAMES for each in question.offered)
        return not is_a_name and any(answer.lower().startswith(mark.lower()) for mark in marks)
    if answer not in questions.MARKS or answer not in marks:
        return False
    is_named = re.search(rf"\b{answer}\b", question.screen.text)
    return answer.swapcase() in marks or (not is_named and set(marks) in ({"X", "o"}, {"x", "O"}))


def _why_no_prompt(screen: Screen) -> str:
    if screen.state is State.CRASHED:
        return f"before it asked for a move, it {screen.error}"
    return f"when it is run, it {'ends' if screen.state is State.EXITED else 'goes on'} without asking for a move"
