"""Finding the answers that start a game, one set for each mode and mark that a program offers."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from harness.user_scripts.console import notations, questions, text
from harness.user_scripts.console.controls import Controls, is_larger, try_notations
from harness.user_scripts.console.notations import Keys, Notation
from harness.user_scripts.console.player import play
from harness.user_scripts.console.program import CannotPlay, Program, Screen, State, screens_after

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

_Setup = tuple[str, ...]


def find_controls(program: Program, seconds: float) -> tuple[Controls, ...]:
    """One for each way through the set-up, within limits. Raises CannotPlay if there is none."""
    started = program.clock()
    search, found = _Search(program, started + seconds), list[Controls]()
    try:
        for controls in search.explore((), ()):
            found += [controls] * (controls not in found)
            search.runs_left = _RUNS_FOR_A_FURTHER_SETUP
            search.deadline = started + min(seconds / 2, _SECONDS_FOR_FURTHER_SETUPS)
            if len(found) == _MOST_SETUPS:
                break
    except _GaveUp:
        pass
    if found:
        return tuple(
            replace(
                each,
                branches=tuple(branch for branch in each.branches if branch not in search.dead_ends),
                crash=search.crash,
            )
            for each in found
        )
    is_late = program.clock() > search.deadline
    raise CannotPlay(f"no way to play it was found within {seconds:.2g} s (--budget)" if is_late else search.obstacle)


class _GaveUp(Exception):
    pass


@dataclass(frozen=True)
class _Question:
    setup: _Setup
    screen: Screen
    offered: Sequence[str]

    @property
    def prompt(self) -> str:
        return text.prompt(self.screen.text)


class _Search:
    def __init__(self, program: Program, deadline: float) -> None:
        self.deadline = deadline
        self.runs_left = _MOST_RUNS
        self.obstacle = ""
        """Why the likeliest way led nowhere."""
        self.dead_ends: set[_Setup] = set()
        """The answers that end the program, or lead back to an earlier question."""
        self.crash: Screen | None = None
        """The first to follow nothing but answers that the program offered."""
        self._program = program
        self._known: Notation | None = None
        self._move_prompts: set[text.Wording] = set()
        self._has_seen_a_move_prompt = False

    def explore(self, setup: _Setup, earlier: tuple[_Question, ...]) -> Iterator[Controls]:
        """Answers that the screen offers are all followed. Guesses are a last resort, and the first to work will do."""
        question = self._ask(setup)
        is_repeated = any((each.prompt, each.offered) == (question.prompt, question.offered) for each in earlier)
        if is_repeated or question.screen.state is State.EXITED:
            self.dead_ends.add(setup)
        if not question.screen.waits:
            self._note_a_crash(question.screen, earlier)
            self.obstacle = self.obstacle or _why_no_prompt(question.screen)
            return
        is_move = questions.may_ask_for_a_move(question.screen.text)
        if len(setup) > _MOST_QUESTIONS or (is_repeated and not is_move):
            return
        if not self._has_seen_a_move_prompt and (is_move or not question.offered or not self.obstacle):
            self.obstacle = f"no answer to {question.prompt[:80]!r} led to a game that could be followed"
            self._has_seen_a_move_prompt = is_move
        is_tried_first = is_move or not question.offered or questions.shows_a_board(question.screen.text)
        if is_tried_first and (controls := self._first_move(question, earlier)):
            yield controls
            return
        if is_repeated:
            return
        path, any_found = (*earlier, question), False
        for controls in _interleaved(self.explore((*setup, answer), path) for answer in question.offered):
            any_found = True
            yield controls
        if any_found or is_move:
            return
        if not is_tried_first and (controls := self._first_move(question, earlier)):
            yield controls
            return
        yield from self._guess(question, path)

    def _guess(self, question: _Question, path: tuple[_Question, ...]) -> Iterator[Controls]:
        """Answers that are met with the same words count as one, unless they may be marks or names."""
        replies = [self._ask((*question.setup, answer)) for answer in question.offered]
        if any(reply.screen.waits and reply.prompt != question.prompt for reply in replies) and self._known:
            return
        tried = {reply.screen.gist for reply in replies if reply.setup[-1] not in questions.MARKS}
        for answer in questions.guesses(question.setup):
            reply = self._ask((*question.setup, answer)).screen
            if answer not in question.offered and reply.waits and reply.gist not in tried:
                tried |= set() if answer in text.NAMES else {reply.gist}
                if found := list(self.explore((*question.setup, answer), path)):
                    yield from found
                    return

    def _note_a_crash(self, screen: Screen, earlier: Sequence[_Question]) -> None:
        answers = [key for key in screen.keys if key]
        is_offered = all(answer in each.offered for answer, each in zip(answers, earlier, strict=False))
        if earlier and is_offered and screen.error and not screen.may_be_a_refusal:
            self.crash = self.crash or screen

    def _ask(self, setup: _Setup) -> _Question:
        (screen,) = self._run(setup, ())
        return _Question(setup, screen, questions.offered(screen.text, setup))

    def _first_move(self, question: _Question, earlier: Sequence[_Question]) -> Controls | None:
        """The controls, if this is the prompt for the first move."""
        run, candidates = partial(self._run, question.setup), notations.likeliest_first(question.screen.text)
        if self._known:
            candidates = list(dict.fromkeys([self._known, *candidates[:_NOTATIONS_ONCE_ONE_IS_KNOWN]]))
        attempt = partial(try_notations, run, can_follow=cache(partial(self._can_follow, question.setup)))
        found = attempt(candidates)
        if not found and not self._known:  # some programs name the cells only when they refuse a move
            found = attempt([each for each in notations.listed(run([("?",)])[-1].text) if each not in candidates])
        if not found and not self._known and questions.may_ask_for_a_move(question.screen.text):
            found = attempt([each for plain in candidates[:2] for each in notations.with_a_mark(plain)])
        if not found and self._known and text.asks(question.screen.text) in self._move_prompts:
            self._note_a_crash(run([self._known.cells[0]])[-1], earlier)
        if not found:
            return None
        notation, controls = found
        if controls.computer is None and is_larger(run, notation):
            self.obstacle, self._has_seen_a_move_prompt = "its board is larger than 3x3", True
            return None
        self._known = notation
        self._move_prompts.add(controls.prompt)
        # An answer that was in truth a refused move may have cost a turn, and so must be no part of the set-up.
        for index, each in enumerate(earlier):
            if text.asks(each.screen.text) == controls.prompt and (sooner := self._first_move(each, earlier[:index])):
                return sooner
        branches = tuple((*each.setup, answer) for each in earlier for answer in each.offered)
        return replace(controls, setup=question.setup, branches=branches)

    def _can_follow(self, setup: _Setup, controls: Controls) -> bool:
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

    def _run(self, setup: _Setup, moves: Iterable[Keys]) -> list[Screen]:
        screens = screens_after(self._program, [setup, *moves], self._patience())
        self.obstacle = screens[-1].obstacle or self.obstacle
        return screens


def _why_no_prompt(screen: Screen) -> str:
    if screen.state is State.CRASHED:
        return f"before it asked for a move, it {screen.error}"
    return f"when it is run, it {'ends' if screen.state is State.EXITED else 'goes on'} without asking for a move"


def _interleaved(branches: Iterable[Iterator[Controls]]) -> Iterator[Controls]:
    """One from each branch in turn, so that the options of the first mode do not crowd out the second."""
    queue = deque(branches)
    while queue:
        if controls := next(branch := queue.popleft(), None):
            yield controls
            queue.append(branch)
