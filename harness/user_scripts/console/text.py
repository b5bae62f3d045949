"""The wording of a screen, apart from the numbers, marks and names that change from move to move."""

import re
from functools import lru_cache

NAMES = "Ann", "Bob"
"""What the players are called, where a program asks."""

Wording = tuple[str, ...]

_CONTROL = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07]*\x07|\(B|.)|[\x00-\x08\x0b-\x1f\ufe0f]")
_WORD = re.compile(r"[^\W\d_]+")
_NO_WORD = re.compile(rf"[xoхо]+|[a-z]|none|null|{'|'.join(NAMES).lower()}")
_PAUSE = re.compile(
    r"(?<!or )(?<!and )(?<!then )\b(press|hit|pres+ione|pulsa|aperte|appuyez sur) (the )?\W?"
    r"(enter|return|any (other )?key|any button|a key|entr[ée]e)\b(?!.*\b(or|quit)\b)"
    r"|[(\[,] ?enter to (continue|start|begin)\W*$",
    re.IGNORECASE,
)


def plain(output: str) -> str:
    """Without colours and the other control codes of a terminal."""
    return _CONTROL.sub("", output)


@lru_cache(maxsize=4096)
def wording(line: str) -> Wording:
    return tuple(word for word in _WORD.findall(line.lower()) if not _NO_WORD.fullmatch(word))


def sentences(screen: str) -> list[str]:
    """The lines that have words, which the rows of a board do not."""
    return [line.strip() for line in screen.split("\n") if wording(line)]


def prompt(screen: str) -> str:
    return next((line.strip() for line in reversed(screen.split("\n")) if wording(line)), "")


@lru_cache(maxsize=4096)
def asks(screen: str) -> Wording:
    return wording(prompt(screen))


@lru_cache(maxsize=4096)
def is_pause(screen: str) -> bool:
    return bool(_PAUSE.search(prompt(screen)))
