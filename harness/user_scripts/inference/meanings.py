"""Learning the one meaning of each answer of a win check, from its words and from where it is given."""

import re
from collections import Counter
from collections.abc import Sequence, Set
from typing import Any, NamedTuple

from harness.user_scripts.console import vocabulary
from harness.user_scripts.conventions.boards import Member
from harness.user_scripts.conventions.observe import Channel, Source
from harness.user_scripts.conventions.probes import Probe, mover
from harness.user_scripts.conventions.win_answers import NO_CALL, WON_BY, WORDY, AnswerKind, AnswerMeanings, Meaning
from strategies import O, X

REFUSAL = re.compile(r"impossible|invalid|illegal", re.IGNORECASE)
_REWARD = re.compile(r"^\(.*, [1-9][\d.]*, True")
"""A step that is done, with a reward. It says more than that the game is over."""
_MOSTLY, _HALF, _SELDOM = 0.7, 0.5, 0.4
"""Shares of the probes with one outcome on which an answer is given."""


class Clues(NamedTuple):
    """What is known of the answers, apart from where they are given."""

    marks: tuple[Any, Any]
    blank: Any
    texts: Sequence[str]
    """Those in the code that name a winner."""
    final: Set[AnswerKind]
    """The answers on which the program ends its games."""


def learn(source: Source, heard: Sequence[tuple[Probe, AnswerKind]], clues: Clues) -> AnswerMeanings:
    """A faulty function is right more often than not, but what its words spell out is believed."""
    learner = _Learner(source, heard, clues)
    return AnswerMeanings(source, tuple((said, learner.meaning(said)) for said in dict.fromkeys(dict(heard).values())))


class _Learner:
    def __init__(self, source: Source, heard: Sequence[tuple[Probe, AnswerKind]], clues: Clues) -> None:
        self._source, (marks, blank, self._texts, self._final) = source, clues
        self._by_outcome = {end: Counter(said for probe, said in heard if probe.outcome == end) for end in (X, O, 0)}
        # One that is asked only after X's moves still says "no win" whenever it is asked.
        going = [(probe, said) for probe, said in heard if probe.outcome is None and said != NO_CALL]
        self._going = Counter(said for _, said in going)
        self._going_after = [Counter(said for probe, said in going if mover(probe.moves) == side) for side in (X, O)]
        self._early_wins = Counter(said for probe, said in heard if probe.outcome and not probe.is_full)
        self._crowded = Counter(said for probe, said in going if not probe.has_empty_line)
        usual = self._crowded + Counter(said for probe, said in heard if len(probe.moves) < 5) or self._going
        self._usual = max(usual, key=usual.__getitem__, default=None)
        self._blank_wins = {_said_of(blank, said, mark) for said in self._early_wins for mark in marks}
        # A number may be a score or a player's index, but a letter that is a mark can only name that player.
        self._named = {
            repr(mark): side for side, mark in zip((X, O), marks, strict=True) if isinstance(mark, str | Member)
        }

    def meaning(self, said: AnswerKind) -> Meaning:
        wins = _share(self._early_wins, said)
        if said == NO_CALL or (REFUSAL.search(said.text) and wins < _SELDOM):
            return Meaning.NOTHING
        ends_draws = said in self._final and said in self._by_outcome[0] and not wins
        if ends_draws or (wins < _SELDOM and vocabulary.says_draw(said.text) and self._has_other_words_for_going_on()):
            return Meaning.DRAW
        if said not in self._going and said not in self._by_outcome[0] and (meaning := self._only_for_wins(said)):
            return meaning
        if said not in self._crowded and said != self._usual and "".join(said.text.split()) in self._blank_wins:
            return Meaning.WIN
        return self._by_shares(said)

    def _has_other_words_for_going_on(self) -> bool:
        """Some functions say "tie" for any board without a winner, and leave the rest to their caller."""
        return any(said not in self._early_wins and not vocabulary.says_draw(said.text) for said in self._going)

    def _only_for_wins(self, said: AnswerKind) -> Meaning | None:
        if said.truthy and said not in self._early_wins:  # kept for a win on the last cell, or for two lines at once
            others = self._early_wins + self._going
            ties = (tie for tie in self._by_outcome[0] if not any(_includes(other, tie) for other in others))
            return Meaning.DRAW if any(_includes(said, tie) for tie in ties) else self._winner(said)
        is_number_of_a_line = said.text == "0" and sum(win.text.isdigit() for win in self._early_wins) > 4
        return Meaning.WIN if is_number_of_a_line else None

    def _by_shares(self, said: AnswerKind) -> Meaning:
        x, o, draws = (_share(self._by_outcome[end], said) for end in (X, O, 0))
        wins, going = _share(self._early_wins, said), _share(self._going, said)
        is_quiet = not said.truthy and (said.text == "None" or (self._usual and not self._usual.truthy))
        if is_quiet and max(x, o, draws) < _MOSTLY:
            return Meaning.NOTHING
        if not wins and max(_share(each, said) for each in self._going_after) > _MOSTLY:  # it may tell whose turn it is
            return Meaning.NOTHING
        if draws > _MOSTLY and (going < _SELDOM or going < min(x, o) == 1) and said.text not in self._named:
            is_one_victory = self._source is Channel.PRINTED and max(x, o) > _MOSTLY and not min(x, o)
            if is_one_victory or (wins > _MOSTLY and _REWARD.search(said.text)):
                return self._winner(said)
            return Meaning.OVER if wins > going + 1 - _MOSTLY or min(x, o) == 1 else Meaning.DRAW
        if wins > going:
            return self._winner(said)
        return Meaning.DRAW if draws > going and said != self._usual and said.truthy and not wins else Meaning.NOTHING

    def _winner(self, said: AnswerKind) -> Meaning:
        if self._source is Channel.RESULT and said.text in self._named:
            return WON_BY[self._named[said.text]]
        x, o = (_share(self._by_outcome[side], said) for side in (X, O))
        names = {name for text in self._texts if text.strip() in said.text for name in vocabulary.winners(text)}
        if x and o and len({name for win in self._early_wins for name in vocabulary.winners(win.text)}) > 1:
            names = names or vocabulary.winners(said.text)  # the name varies, but not with the winner
        for name in names if len(names) == 1 else ():  # it cannot then stand for a win by either player
            by_mark = {mark.lower(): side for mark, side in self._named.items()}.get(repr(name))
            return WON_BY[by_mark or (X if (x, name in ("x", "player1")) > (o, False) else O)]
        # One player's answer may be given for the other by mistake, if the other has an answer of their own.
        if x > _HALF and (2 * o < _HALF or self._has_own_answer(O)):
            return Meaning.X_WON
        return Meaning.O_WON if o > _HALF and (2 * x < _HALF or self._has_own_answer(X)) else Meaning.WIN

    def _has_own_answer(self, side: int) -> bool:
        others = self._by_outcome[-side] + self._by_outcome[0] + self._going
        return any(_share(self._by_outcome[side], said) > _HALF and said not in others for said in self._early_wins)


def _said_of(blank: Any, said: AnswerKind, mark: Any) -> str | None:
    """A sentence that names the winner, as it would run for a line of blanks, without its spaces."""
    if not isinstance(mark, str) or not WORDY.search(said.text.replace(mark, "").replace("cells", "")):
        return None
    text, count = re.subn(rf"(?<!\w){re.escape(mark)}(?!\w)", lambda _: str(blank), said.text)
    return "".join(text.split()) if count else None


def _includes(said: AnswerKind, other: AnswerKind) -> bool:
    """Does it print every line that the other does?"""
    return other.truthy and set(other.text.split(" / ")) <= set(said.text.split(" / "))


def _share(counts: Counter[AnswerKind], said: AnswerKind) -> float:
    return counts[said] / (counts.total() or 1)
