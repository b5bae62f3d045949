"""A program that can be typed into, whatever its language."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import cycle

from harness.system import heartbeat
from harness.user_scripts.console.text import Wording, is_pause, plain, sentences, wording
from harness.user_scripts.interface import CannotJudge

BYTES_KEPT_OF_A_HANG = 2**13
"""Reading all that it printed would take seconds."""
MARK = "<mark>"
"""In a line to type, this stands for X and O by turns."""
_LINES_THAT_TELL_A_MENU = 3
_MOST_PAUSES = 12
"""Enough for a computer that plays itself, and pauses after each move."""


class CannotPlay(CannotJudge):
    """The fault may be ours. The message is a clause, such as `it opens a window`."""


class State(Enum):
    WAITING = auto()
    EXITED = auto()
    CRASHED = auto()
    HUNG = auto()


@dataclass(frozen=True)
class Screen:
    """What a program printed after the last line was typed, and what it did then."""

    text: str
    state: State = State.WAITING
    error: str = ""
    """How it crashed, as words to follow "it"."""
    place: tuple[str, int] | None = None
    """The file and the line of the crash or the hang."""
    keys: tuple[str, ...] = ()
    """Every line typed since the program started."""
    obstacle: str = ""
    """Why it ended, as a clause, if the cause may be where and how we run it."""
    is_a_slip: bool = False
    """It crashed on a line that no input could get past, such as one with a misspelt name."""
    may_be_a_refusal: bool = False
    """It crashed as it would on an answer that it never offered."""

    @property
    def typed(self) -> str:
        return "the keys " + ", ".join(key or "Enter" for key in self.keys)

    @property
    def waits(self) -> bool:
        return self.state is State.WAITING

    @property
    def gist(self) -> tuple[State, tuple[Wording, ...]]:
        """The same for screens that differ only in their boards, numbers and names."""
        return self.state, tuple(map(wording, sentences(self.text)))

    def repeats(self, question: "Screen") -> bool:
        """The prompt alone would not tell, since two menus may share it."""
        menu = question.gist[1][-_LINES_THAT_TELL_A_MENU:]
        return bool(menu) and self.gist[1][-len(menu) :] == menu


Typist = Callable[[str], str | None]
"""At each prompt it is given the new output, and returns a line, or None to stop the program."""


class Playable(ABC):
    is_slow = False
    """It has searched for so long that games should share their seeds, and so that search."""
    ignored_refusal = ""
    """What it tried and was refused, if in any run it went on all the same. Any fault may come of that."""

    @abstractmethod
    def run(self, typist: Typist, seed: int, patience: float) -> Screen | None:
        """Start afresh. Returns the last screen if it ended, or took over `patience` seconds to reach a prompt."""

    @abstractmethod
    def clock(self) -> float:
        """Seconds, on the clock that its runs use up."""


Dialogue = Generator[str, Screen, None]
"""Is sent each screen, and yields the line to type. What it yields to a program that has ended is dropped."""


def converse(program: Playable, dialogue: Callable[[Screen], Dialogue], seed: int, patience: float) -> None:
    """Run the program once. A pause for Enter is passed, and is no screen of its own."""
    keys: list[str] = []
    paused: list[str] = []
    running: Dialogue | None = None
    marks = cycle("XO")

    def show(screen: Screen) -> str | None:
        nonlocal running
        whole = replace(screen, text="\n".join([*paused, screen.text]), keys=tuple(keys))
        paused.clear()
        if running is None:
            return next(running := dialogue(whole), None)
        try:
            return running.send(whole)
        except StopIteration:
            return None

    def typist(output: str) -> str | None:
        heartbeat.beat()
        output = plain(output)
        key: str | None = ""
        if len(paused) < _MOST_PAUSES and is_pause(output):
            paused.append(output)
        else:
            key = show(Screen(output))
        if key is not None:
            keys.append(key := key.replace(MARK, next(marks)) if MARK in key else key)
        return key

    if last := program.run(typist, seed, patience):
        show(replace(last, text=plain(last.text)))


def enter(screen: Screen, keys: Iterable[str]) -> Generator[str, Screen, Screen]:
    """Type these lines, for as long as the program waits. Returns the last screen."""
    for key in keys:
        if screen.waits:
            screen = yield key
    return screen


def screens_after(program: Playable, entries: Iterable[Iterable[str]], patience: float) -> list[Screen]:
    """One run: the screen after each group of lines. Once the program has ended, its last screen repeats."""
    screens = []

    def dialogue(screen: Screen) -> Dialogue:
        for keys in entries:
            screen = yield from enter(screen, keys)
            screens.append(screen)

    converse(program, dialogue, 0, patience)
    return screens
