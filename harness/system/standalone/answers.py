"""Reading what a program printed or returned."""

import enum
import re
from typing import Any

RESULTS = {1: "first player", -1: "second player", 0: "draw"}


def lines_of(text: str) -> "list[str]":
    plain = re.sub(r"\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x08\x0b-\x1f\ufe0f]", "", text)
    return [line.strip() for line in plain.split("\n") if line.strip()]


def has_news(text: str, *usual: str) -> bool:
    """Has it any words but the usual ones?"""
    for words in usual:
        text = text.replace(words, " ")
    return bool(re.search(r"(?![XOxo]+\b)[^\W\d_]{3}|[\u3040-\ud7af]", text))


def confirm(is_seen: Any) -> bool:
    """That the old mistake is gone is not enough for a pass: the test must see what is right."""
    if not is_seen:
        raise SystemExit("Cannot tell: the program now does something that this test does not know. Have it checked.")
    return True


def results_in(lines: "list[str]", names: "dict[str, str]", known: "dict[str, str]") -> "set[str]":
    """The results that are announced, in the program's `known` words or in common ones. `names` has the players'."""
    text = "\n".join(lines)
    found = {result for words, result in known.items() if words in text}
    for sentence in re.split(r"[\n.!?|]", re.sub(r"player\W*(?=\d)", "player", text.lower())):
        named = {names[word] for word in re.findall(r"\w+", sentence) if word in names}
        if re.search(r"\bnot\b|n't|score|[:=] *\d", sentence):
            continue
        if re.search(r"\b(drawn?|tied?|stalemate|cat'?s|empate|unentschieden|nul|no ?(one|body|winner))\b", sentence):
            found.add("draw")
        elif len(named) == 1 and re.search(
            r"\b(wins?|won|winner|gan[aoó]\w*|vence\w*|gagn\w+|gew[io]nn\w+)\b", sentence
        ):
            found |= named
    return found


def prompt_in(lines: "list[str]") -> str:
    """The words of the last line, whoever's turn it is."""
    return " ".join(re.findall(r"[^\W\d]{2,}", "".join(lines[-1:]).lower()))


def is_over(game: Any, questions: "list[str]") -> bool:
    """It has ended, or asks what a program asks after a game."""
    offer = re.search(r"(?i)play again|another game|y(es)? ?/ ?n|press (enter|any)", "".join(game.lines[-1:]))
    return bool(not game.waits or offer or prompt_in(game.lines) in questions)


def gist(answer: Any, depth: int = 0) -> Any:
    """An answer in plain values, without its details, such as a board."""
    answer = answer.tolist() if type(answer).__module__ == "numpy" else answer
    if isinstance(answer, enum.Enum):
        return f"{type(answer).__name__}.{answer.name}"
    if answer is None or isinstance(answer, (str, int, float)):
        return answer
    if depth:
        return "empty" if hasattr(answer, "__len__") and not len(answer) else "..."
    parts = answer if isinstance(answer, (dict, list, tuple, set, frozenset)) else getattr(answer, "__dict__", {})
    return tuple(gist(part, 1) for part in (parts.values() if isinstance(parts, dict) else parts))


def numbers(move: Any) -> Any:
    """A move as a number or a pair of numbers, even if it is given as text."""
    move = gist(move)
    if isinstance(move, tuple):
        return tuple(map(numbers, move))
    return int(move) if isinstance(move, str) and move.strip().isdigit() else move
