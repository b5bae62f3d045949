"""What the labels of an endgame file mean, in whichever language it has them."""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from harness.tools.datasets.endgame.final_boards import LABELS

_PAIRS = """
    positive/negative positivo/negativo positiva/negativa positif/negatif positiv/negativ positief/negatief
    pozitif/negatif pozitiv/negativ pozytywny/negatywny положительный/отрицательный pos/neg +/-
    true/false t/f wahr/falsch vrai/faux verdadero/falso verdadeiro/falso vero/falso waar/onwaar истина/ложь
    yes/no y/n ja/nein oui/non si/no sim/nao да/нет win/loss win/lose won/lost 1/0 1/-1
"""
_MOSTLY = 0.9
_FEWEST_TO_LEARN_FROM = 10


@dataclass(frozen=True)
class Vocabulary:
    won: str
    not_won: str
    others: Mapping[str, bool]
    """Further words that are understood."""
    is_inferred: bool = False

    def meaning(self, label: str) -> bool | None:
        word = plain(label)
        return True if word == plain(self.won) else False if word == plain(self.not_won) else self.others.get(word)

    def word(self, won: bool) -> str:
        return self.won if won else self.not_won


@lru_cache(maxsize=256)
def plain(word: str) -> str:
    """The word without capitals or accents, and a whole number without its `+` or `.0`."""
    letters = unicodedata.normalize("NFKD", word.lower().replace("−", "-"))
    word = "".join(letter for letter in letters if not unicodedata.combining(letter)).removesuffix(".")
    return {"+1": "1", "1.0": "1", "0.0": "0", "-1.0": "-1"}.get(word, word)


_OPPOSITES = {plain(word): pair.split("/") for pair in reversed(_PAIRS.split()) for word in pair.split("/")}
_KNOWN = {word: word == plain(pair[0]) for word, pair in _OPPOSITES.items()}


def is_known(label: str) -> bool:
    return plain(label) in _KNOWN


def find_vocabulary(evidence: Sequence[tuple[str, bool]]) -> Vocabulary:
    """Work it out from labels, each with whether X has really won. Raise ValueError if that would be a guess.

    A known word keeps its meaning however the file uses it, or a file with every label reversed would pass.
    """
    words = Counter(label for label, _ in evidence if label)
    known = sum(count for word, count in words.items() if is_known(word))
    inferred = None if known >= _MOSTLY * words.total() else _infer(evidence, words)
    if inferred:
        return inferred
    unknown = [count for word, count in words.items() if not is_known(word)]
    if known < _MOSTLY * words.total() and (not known or max(unknown) > 1):  # a word used once is a slip
        common = ", ".join(repr(word) for word, _ in words.most_common(4))
        raise ValueError(f"cannot tell which of its labels ({common}) means that X has won. Give --labels WON NOT_WON")
    used = [word for word, _ in words.most_common() if is_known(word)] or [LABELS[True]]
    by_meaning = {_KNOWN[plain(word)]: word for word in [*_OPPOSITES[plain(used[0])], *reversed(used)]}
    return Vocabulary(by_meaning[True], by_meaning[False], _KNOWN)


def _infer(evidence: Sequence[tuple[str, bool]], words: Counter[str]) -> Vocabulary | None:
    """The two commonest words, if each nearly always goes with one result."""
    uses = Counter(evidence)
    by_meaning = {
        won: word
        for word, count in words.most_common(2)
        for won in (True, False)
        if count >= _FEWEST_TO_LEARN_FROM and uses[word, won] >= _MOSTLY * count
    }
    if len(by_meaning) < 2 or sum(words[word] for word in by_meaning.values()) < _MOSTLY * words.total():
        return None
    if any(_KNOWN.get(plain(word), won) != won and not word.isdigit() for won, word in by_meaning.items()):
        return None
    return Vocabulary(by_meaning[True], by_meaning[False], {}, is_inferred=True)
