"""The win-result axis: what a function's answers mean, learned from how it uses them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple

from harness.user_scripts.conventions.boards import Member, is_plain, portable
from harness.user_scripts.conventions.observe import Channel, Source, Stop
from harness.user_scripts.conventions.probes import Probe
from harness.user_scripts.execution.stubs import UNSET, Stub
from strategies import O, X

_WORDY = re.compile(r"(?![XOxo]+\b)[^\W\d_]{3}|[\u3040-\ud7af]")
_REFUSAL = re.compile(r"impossible|invalid|illegal", re.IGNORECASE)
_DRAW = re.compile(r"draw|tie", re.IGNORECASE)
_MOST_QUIET_WORDS = 5
_MOSTLY, _HALF, _SELDOM = 0.7, 0.5, 0.4
"""Shares of the probes with one outcome on which an answer is given."""


class Meaning(Enum):
    NOTHING = "no win"
    X_WON = "X's win"
    O_WON = "O's win"
    WIN = "a win"
    DRAW = "a draw"
    OVER = "a win or a draw"


WINS = (Meaning.X_WON, Meaning.O_WON, Meaning.WIN, Meaning.OVER)
WON_BY = {X: Meaning.X_WON, O: Meaning.O_WON}


class AnswerKind(NamedTuple):
    """An answer without its details, such as which cells won."""

    text: str
    truthy: bool


NO_CALL = AnswerKind(repr(Stop.NOT_CALLED), truthy=False)


def answer_kind(source: Source, value: Any) -> AnswerKind:
    if value is Stop.NOT_CALLED:
        return NO_CALL
    if source is Channel.PRINTED:
        lines = (" ".join(str(word) for word in values if is_plain(word)) for values in value or ())
        said = dict.fromkeys(part.strip() for line in lines for part in line.split("\n") if _WORDY.search(part))
        return AnswerKind(" / ".join(said), bool(said))
    return _kind(portable(value) if not isinstance(value, Stop) else value)


def _kind(value: Any, depth: int = 0) -> AnswerKind:
    if depth and isinstance(value, str | bytes) and len(value) >= 9 and not _WORDY.search(str(value)):
        return AnswerKind("cells", True)  # the observation of an environment
    if is_plain(value) or isinstance(value, Stop | bytes):
        return AnswerKind(repr(value), bool(value))
    if isinstance(value, Stub):
        return AnswerKind("nothing", False) if UNSET in value.origin else AnswerKind("an object", True)
    if isinstance(value, dict):
        value = list(value.values())
    if type(value).__name__ == "ndarray":
        value = value.tolist()
    if isinstance(value, list | tuple | set | frozenset | range):
        items = [portable(item) for item in value]
        numbers = len(items) > 2 and all(type(item) is int for item in items) and len(set(items)) > 2
        if not items or depth or numbers or not any(map(is_plain, items)):
            return AnswerKind("cells" if items else "no cells", bool(items))
        parts = [_kind(item, depth + 1) for item in items]
        return AnswerKind(f"({', '.join(part.text for part in parts)})", any(part.truthy for part in parts))
    fields = [portable(field) for field in getattr(value, "__dict__", {}).values()]
    return AnswerKind(f"{type(value).__name__}({', '.join(repr(field) for field in fields if is_plain(field))})", True)


@dataclass(frozen=True)
class AnswerMeanings:
    source: Source
    entries: tuple[tuple[AnswerKind, Meaning], ...]

    @property
    def knows_draws(self) -> bool:
        return any(meaning in (Meaning.DRAW, Meaning.OVER) for _, meaning in self.entries)

    @property
    def is_concise(self) -> bool:
        """A function with many ways to say nothing is computing something else, such as a score."""
        return sum(meaning is Meaning.NOTHING for _, meaning in self.entries) <= _MOST_QUIET_WORDS

    def meaning(self, said: AnswerKind) -> Meaning | None:
        return dict(self.entries).get(said) or self._guess(said)

    def _guess(self, unseen: AnswerKind) -> Meaning | None:
        """The meaning of an answer that no probe produced, if the code answers by truth or falsehood."""
        if any(said.truthy != (meaning is not Meaning.NOTHING) for said, meaning in self.entries):
            return Meaning.NOTHING if unseen.text == "None" else None
        only_over = {meaning for _, meaning in self.entries} == {Meaning.NOTHING, Meaning.OVER}
        return Meaning.NOTHING if not unseen.truthy else Meaning.OVER if only_over else Meaning.WIN


def learn(
    source: Source,
    heard: Sequence[tuple[Probe, AnswerKind]],
    marks: tuple[Any, Any],
    blank: Any,
    cells: int,
    sentences: Sequence[str],
) -> AnswerMeanings:
    """Infer what each answer means from where it is given. A faulty function is right more often than not.

    `sentences` are announcements of a draw, or of the winner by mark, that the code spells out. Those are believed.
    """
    by_outcome = {end: Counter(said for probe, said in heard if probe.outcome == end) for end in (X, O, 0, None)}
    del by_outcome[None][NO_CALL]  # one that is asked only after X's moves still says "no win" whenever it is asked
    early_wins = Counter(said for probe, said in heard if probe.outcome and len(probe.moves) < cells)
    plain = Counter(said for probe, said in heard if probe.outcome is None and not probe.has_empty_line)
    usual = _commonest(plain + Counter(said for probe, said in heard if len(probe.moves) < 5) or by_outcome[None])
    ties = [
        said for said in by_outcome[0] if not any(_includes(other, said) for other in early_wins + by_outcome[None])
    ]
    blank_wins = {_tight(text) for said in early_wins for mark in marks if (text := _said_of(blank, said, mark))}
    # A number may be a score or a player's index, but a letter that is a mark can only name that player.
    named = {
        repr(mark): WON_BY[side] for side, mark in zip((X, O), marks, strict=True) if isinstance(mark, str | Member)
    }

    def winner(said: AnswerKind, x: float, o: float) -> Meaning:
        if source is Channel.RESULT and said.text in named:
            return named[said.text]
        words = {word for sentence in sentences if sentence in said.text for word in re.findall(r"\w+", sentence)}
        if len(winners := {named[repr(word)] for word in words if repr(word) in named}) == 1:
            return winners.pop()
        # One player's answer may be given for the other by mistake, if the other has an answer of their own.
        has_own = {side: any(_is_only_for(side, other, by_outcome) for other in early_wins) for side in (X, O)}
        if x > _HALF and (2 * o < _HALF or has_own[O]):
            return Meaning.X_WON
        return Meaning.O_WON if o > _HALF and (2 * x < _HALF or has_own[X]) else Meaning.WIN

    def meaning(said: AnswerKind) -> Meaning:
        x, o, draws, going = (_share(by_outcome[end], said) for end in (X, O, 0, None))
        wins = _share(early_wins, said)
        if said == NO_CALL or (_REFUSAL.search(said.text) and wins < _SELDOM):
            return Meaning.NOTHING
        is_late = all(len(probe.moves) >= cells - 2 for probe, each in heard if each == said)
        if going and is_late and not wins and any(_DRAW.search(text) and text in said.text for text in sentences):
            return Meaning.DRAW
        if x + o and not draws + going:
            if said.truthy and not wins:  # kept for a win on the last cell, or for two lines at once
                return Meaning.DRAW if any(_includes(said, tie) for tie in ties) else winner(said, x, o)
            if said.text == "0" and sum(win.text.isdigit() for win in early_wins) > 4:  # the number of a line
                return Meaning.WIN
        if said not in plain and said != usual and _tight(said.text) in blank_wins:
            return Meaning.WIN
        if not said.truthy and (said.text == "None" or (usual and not usual.truthy)) and max(x, o, draws) < _MOSTLY:
            return Meaning.NOTHING
        if draws > _MOSTLY and going < _SELDOM and said.text not in named:
            if source is Channel.PRINTED and max(x, o) > _MOSTLY and not min(x, o):  # one player's victory
                return winner(said, x, o)
            return Meaning.OVER if wins > going + 1 - _MOSTLY else Meaning.DRAW
        if wins <= going:
            return Meaning.DRAW if draws > going and said != usual and said.truthy and not wins else Meaning.NOTHING
        return winner(said, x, o)

    return AnswerMeanings(source, tuple((said, meaning(said)) for said in dict.fromkeys(said for _, said in heard)))


def fits(meaning: Meaning, probe: Probe, knows_draws: bool) -> bool:
    if probe.outcome:
        return meaning in (WON_BY[probe.outcome], Meaning.WIN, Meaning.OVER)
    if probe.outcome == 0:
        return meaning in (Meaning.DRAW, Meaning.OVER) or (meaning is Meaning.NOTHING and not knows_draws)
    return meaning is Meaning.NOTHING


def _said_of(blank: Any, said: AnswerKind, mark: Any) -> str | None:
    """A sentence that names the winner, as it would run for a line of blanks."""
    if not isinstance(mark, str) or not _WORDY.search(said.text.replace(mark, "").replace("cells", "")):
        return None
    text, count = re.subn(rf"(?<!\w){re.escape(mark)}(?!\w)", lambda _: str(blank), said.text)
    return text if count else None


def _tight(text: str) -> str:
    return "".join(text.split())


def _includes(said: AnswerKind, other: AnswerKind) -> bool:
    """Does it print every line that the other does?"""
    return other.truthy and set(other.text.split(" / ")) <= set(said.text.split(" / "))


def _is_only_for(side: int, said: AnswerKind, by_outcome: dict[int | None, Counter[AnswerKind]]) -> bool:
    others = (counts for end, counts in by_outcome.items() if end != side)
    return _share(by_outcome[side], said) > _HALF and not any(said in counts for counts in others)


def _share(counts: Counter[AnswerKind], said: AnswerKind) -> float:
    return counts[said] / (counts.total() or 1)


def _commonest(counts: Counter[AnswerKind]) -> AnswerKind | None:
    return counts.most_common(1)[0][0] if counts else None
