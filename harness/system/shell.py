"""Commands as they are typed into this platform's shell."""

import re
import shlex
import sys
from collections.abc import Iterable

_PLAIN_ON_WINDOWS = re.compile(r"[\w@+:./\\-]+")


def join(words: Iterable[str]) -> str:
    if sys.platform != "win32":
        return shlex.join(words)
    return " ".join(word if _PLAIN_ON_WINDOWS.fullmatch(word) else _double_quoted(word) for word in words)


def split(command: str) -> list[str]:
    """The words of a command. Raise ValueError for a quote that is not closed."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if sys.platform == "win32":
        lexer.escape, lexer.quotes = "", '"'
    return list(lexer)


def _double_quoted(word: str) -> str:
    """`subprocess.list2cmdline` would leave bare the characters that cmd.exe acts on, such as & and ^."""
    return '"' + re.sub(r'(\\*)("|\Z)', r"\1\1\2\2", word) + '"'
